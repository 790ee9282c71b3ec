// The paper says that its results hold for every dihedral group, and shows only the square. Here
// the same code splits operators on hexagonal and polar grids, and finds their membranes' modes.

#include "rflab/harness/experiment.hpp"
#include "rflab/symmetry/blocks.hpp"
#include "rflab/symmetry/measures.hpp"
#include "rflab/symmetry/operators.hpp"

namespace rflab::beyond::grids {

std::vector<Figure> draw(const Result& result);

namespace {

constexpr Count size{
    .name = "size", .value = 5, .most = 16, .help = "Rings of the grids whose modes are drawn"};
constexpr Count sectors{
    .name = "sectors", .value = 12, .least = 3, .most = 64, .help = "Sectors of that polar grid"};

constexpr size_t table_rows = 10;  // hexagons of 1 to 10 rings; polar grids of 3 to 12 sectors
constexpr size_t table_rings = 3;
constexpr size_t mode_count = 10;

/// A grid's block sizes to a row, padded with NaN.
Matrix size_table(const std::vector<Grid>& grids) {
  Matrix table = zeros(grids.size(), grids.back().group.sides + 2);
  table.fill(NAN);
  for (size_t i = 0; i < grids.size(); ++i) {
    std::ranges::copy(block_sizes(symmetry_basis(grids[i])), row(table, i).begin());
  }
  return table;
}

/// Returns how far the block solver's spectrum is from the dense one.
double record_modes(Record& record, const std::string& name, const Grid& grid) {
  const SymmetryBasis basis = symmetry_basis(grid);
  const Matrix stiffness = membrane_operator(grid);
  const auto [energies, modes] =
      block_eigensystem(basis, reduce_to_blocks(basis, stiffness).blocks);
  record.array(name + "_positions", grid.positions);
  record.array(name + "_energies", energies);
  record.array(name + "_modes", copy_of(row_range(modes, 0, std::min(mode_count, grid.size()))));
  record.metric(name + "_least_eigenvalue", energies(0), "Of the " + name + " membrane");
  Vector error = symmetric_eigensystem(stiffness).values;
  add_scaled(elements(error), -1, elements(energies));
  return norm(elements(error));
}

Record compute(Context& context) {
  std::vector<Grid> hexagonal(table_rows);
  std::vector<Grid> polar(table_rows);
  for (size_t i = 0; i < table_rows; ++i) {
    hexagonal[i] = hexagonal_grid(i + 1);
    polar[i] = polar_grid(table_rings, i + 3);
  }
  Record record;
  if (context.keeps_arrays) {
    record.array("hexagonal_blocks", size_table(hexagonal));
    record.array("polar_blocks", size_table(polar));
  }

  std::vector<Grid> tried = polar;
  tried.push_back(hexagonal[3]);
  double outside = 0;
  size_t other_entries = 0;
  for (const Grid& grid : tried) {
    const SymmetryBasis basis = symmetry_basis(grid, Scalars::complex);
    const Matrix matrix = random_symmetric_operator(grid, context.random);
    outside = std::max(outside, share_outside_blocks(basis, magnitudes(in_basis(basis, matrix))));
    other_entries += entries_off_roots(basis);
  }
  record.metric("outside_any", outside,
                "Largest share outside the blocks, for random operators with each grid's symmetry",
                Hold::rounding(1e-24));
  record.metric("other_entries", static_cast<double>(other_entries),
                "Entries of the unscaled M that are neither zero nor n-th roots of unity");
  record.metric(
      "eigenvalue_error",
      std::max(record_modes(record, "hexagonal", hexagonal_grid(context[size])),
               record_modes(record, "polar", polar_grid(context[size], context[sectors]))),
      "Distance between the membranes' spectra from blocks and from the dense solver",
      Hold::rounding(1e-10));
  return record;
}

const Registered<Experiment> registered{
    {.id = "beyond.grids",
     .summary = "Blocks and membrane modes on hexagonal and polar grids",
     .parameters = {size, sectors},
     .compute = compute,
     .draw = draw}};

}  // namespace
}  // namespace rflab::beyond::grids
