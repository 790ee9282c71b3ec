// The table of section 3: the sizes of the six blocks on squares of 2 x 2 to 11 x 11 pixels. Ours
// are counted on the basis that the projection formulas build, and all 60 should match.

#include "lenz1992/block_sizes.hpp"

#include "rflab/core/linalg.hpp"
#include "rflab/core/statistics.hpp"
#include "rflab/harness/experiment.hpp"
#include "rflab/symmetry/measures.hpp"
#include "rflab/symmetry/transform.hpp"

namespace rflab::lenz::block_size_table {
namespace {

/// Writes out P_11 of Eq. 39, times n_j / |G|, for every representation. Returns the largest of
/// |P P - P| and |trace P - c_j|.
double projection_error(const SymmetryBasis& basis) {
  const Dihedral& group = basis.grid.group;
  const auto all = irreducibles(group);
  const auto moves = permutations(basis.grid);
  double error = 0;
  for (const auto& block : basis.blocks) {
    const Irreducible& irreducible = all[block.irreducible];
    const double scale =
        static_cast<double>(irreducible.dimension) / static_cast<double>(group.order());
    Matrix projection = zeros(basis.size(), basis.size());
    for (size_t g = 0; g < group.order(); ++g) {
      const double entry =
          represent(group, irreducible, group.inverse(g), Scalars::real)[0][0].real();
      for (size_t s = 0; s < basis.size(); ++s) projection(moves[g][s], s) += scale * entry;
    }
    Matrix excess = projection;
    multiply(excess, projection, projection, 1, -1);
    error = std::max({error, norm(elements(excess)),
                      std::abs(trace(projection) - static_cast<double>(block.size))});
  }
  return error;
}

/// The real basis of a 5 x 5 square, a block to a row, with NaN after a block's last vector.
Stack basis_tiles() {
  const SymmetryBasis basis = symmetry_basis(square_grid(5));
  const Matrix vectors = copy_of(transposed(dense_basis(basis).real));
  const size_t widest = std::ranges::max(block_sizes(basis));
  Stack tiles = zeros(basis.blocks.size() * widest, 5, 5);
  tiles.fill(NAN);
  for (size_t b = 0; b < basis.blocks.size(); ++b) {
    for (size_t i = 0; i < basis.blocks[b].size; ++i) {
      std::ranges::copy(row(vectors, basis.blocks[b].first + i),
                        row(tiles, b * widest + i).begin());
    }
  }
  return tiles;
}

Record compute(Context& /*context*/) {
  Matrix table = zeros(published.size(), 6);
  std::vector<double> shrinkage(published.size());
  double matching = 0;
  double other_entries = 0;
  double error = 0;
  double additions = 0;
  for (size_t i = 0; i < published.size(); ++i) {
    const SymmetryBasis basis = symmetry_basis(square_grid(first_size + i), Scalars::complex);
    const auto pixels = static_cast<double>(basis.size());
    const auto sizes = block_sizes(basis);
    std::ranges::copy(sizes, row(table, i).begin());
    for (size_t b = 0; b < sizes.size(); ++b) matching += sizes[b] == published[i][b] ? 1 : 0;
    shrinkage[i] = pixels / std::ranges::max(row(table, i));
    other_entries += static_cast<double>(entries_off_roots(basis));
    error = std::max(error, projection_error(basis));
    additions = std::max(additions, static_cast<double>(transform_cost(basis).additions) / pixels);
  }
  Record record;
  record.metric("matching_entries", matching, "Block sizes that equal the published ones, of 60");
  record.metric("shrinkage", median(shrinkage), "Pixels over the largest block, in the median row");
  record.metric("other_entries", other_entries,
                "Entries of the unscaled M other than 0, 1, -1, i and -i");
  record.metric("additions_per_pixel", additions, "Of the fast transform, on the dearest square");
  record.metric("projection_error", error,
                "How far the scaled P_11 is from a projection of its block's rank");
  record.array("block_sizes", table);
  record.array("basis", basis_tiles());
  return record;
}

const Registered<Experiment> registered{{.id = "lenz.block-sizes",
                                         .reproduces = "Table of section 3",
                                         .summary = "Block sizes from the projection formulas",
                                         .seeds = 1,
                                         .compute = compute,
                                         .draw = draw}};

}  // namespace
}  // namespace rflab::lenz::block_size_table
