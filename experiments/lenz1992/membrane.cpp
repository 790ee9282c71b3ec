// Fig. 3. The three modes of least energy of a membrane that is pinned at its border: a blob and
// two edge detectors. The spectrum is known in closed form, so the membrane can also judge the
// paper's remark that computing in blocks is numerically more stable.
#include <set>

#include "lenz1992/block_correlations.hpp"
#include "rflab/core/linalg.hpp"
#include "rflab/core/statistics.hpp"
#include "rflab/symmetry/blocks.hpp"
#include "rflab/symmetry/operators.hpp"

namespace rflab::lenz::membrane {

std::vector<Figure> draw(const Result& result);

namespace {

constexpr Count pairs{.name = "pairs",
                      .value = 40,
                      .least = 2,
                      .most = 1000,
                      .help = "Membranes with random springs, each solved both ways"};

struct Likeness {
  double blob = 0, edge = 0;
};

/// The correlation with a centred Gaussian, and with its derivative in the best direction, each at
/// its best width.
Likeness likeness_of(std::span<const double> mode, const Grid& grid, size_t side) {
  Likeness best;
  Matrix shapes = zeros(3, grid.size());
  for (size_t step = 1; step <= 50; ++step) {
    const double width = static_cast<double>(side * step) / 100;
    for (size_t s = 0; s < grid.size(); ++s) {
      const double x = grid.positions(s, 0);
      const double y = grid.positions(s, 1);
      shapes(0, s) = std::exp(-(x * x + y * y) / (2 * width * width));
      shapes(1, s) = x * shapes(0, s);
      shapes(2, s) = y * shapes(0, s);
    }
    best.blob = std::max(best.blob, std::abs(correlation(mode, row(shapes, 0))));
    best.edge = std::max(best.edge, std::hypot(correlation(mode, row(shapes, 1)),
                                               correlation(mode, row(shapes, 2))));
  }
  return best;
}

/// The root mean square error over the largest eigenvalue.
double relative_error(Vector values, const Vector& exact) {
  add_scaled(elements(values), -1, elements(exact));
  return norm(elements(values)) / std::sqrt(values.size()) / exact(exact.size() - 1);
}

void record_accuracy(Record& record, const SymmetryBasis& basis, Context& context) {
  constexpr double epsilon = std::numeric_limits<double>::epsilon();
  std::vector<double> dense(context[pairs]);
  std::vector<double> blocks(context[pairs]);
  std::vector<double> gains(context[pairs]);
  std::vector<double> null_gains(context[pairs]);
  for (size_t i = 0; i < gains.size(); ++i) {
    const Springs springs{context.random.uniform(0, 1), context.random.uniform(0.5, 2)};
    const Matrix stiffness = membrane_operator(basis.grid, springs);
    const Vector exact = square_membrane_spectrum(context[grid_size], springs);
    const auto in_blocks = block_eigensystem(basis, reduce_to_blocks(basis, stiffness).blocks);
    dense[i] = relative_error(symmetric_eigensystem(stiffness).values, exact) / epsilon;
    blocks[i] = relative_error(in_blocks.values, exact) / epsilon;
    gains[i] = dense[i] - blocks[i];
    const Matrix rescaled = 3 * stiffness;  // the same problem, rounded differently
    null_gains[i] =
        dense[i] - relative_error(symmetric_eigensystem(rescaled).values, 3 * exact) / epsilon;
  }
  // These are rounding errors, which another LAPACK makes differently: the means move by up to
  // 0.03 between OpenBLAS's kernels.
  const Hold hold = Hold::spread(0.05);
  record.metric("dense_rounding", mean(dense),
                "RMS eigenvalue error of the dense solver, in machine epsilons of the largest",
                hold);
  record.metric("block_rounding", mean(blocks), "The same for the block solver", hold);
  record.metric("accuracy_gain_low", mean_interval(gains).low,
                "Low end of the 95% interval of their paired difference", hold);
  record.metric("null_gain_low", mean_interval(null_gains).low,
                "The same with the dense solver on a rescaled matrix in place of the blocks", hold);
}

void record_structure(Record& record, const SymmetryBasis& basis) {
  std::set<size_t> diagonals;
  double departure = 0;
  size_t entries = 0;
  for (const Matrix& matrix :
       {membrane_operator(basis.grid), diffusion_operator(basis.grid, 0.5)}) {
    departure = std::max(departure, reduce_to_blocks(basis, matrix).departure);
    entries = 0;
    for (size_t i = 0; i < matrix.size(); ++i) {
      if (matrix.flat(i) == 0) continue;
      diagonals.insert(basis.size() + i % basis.size() - i / basis.size());
      ++entries;
    }
  }
  size_t in_blocks = 0;
  for (const size_t size : block_sizes(basis)) in_blocks += size * size;
  record.metric("departure", departure,
                "Relative distance of the membrane and diffusion matrices from G-symmetry",
                Hold::rounding(1e-12));
  record.metric("diagonals", static_cast<double>(diagonals.size()),
                "Diagonals on which either matrix has entries");
  record.metric("dense_step", static_cast<double>(basis.size() * basis.size()),
                "Multiplications in a diffusion step with the dense matrix");
  record.metric("block_step", static_cast<double>(in_blocks), "The same with dense blocks");
  record.metric("stencil_step", static_cast<double>(entries), "The same with the kernel of Eq. 9");
}

Record compute(Context& context) {
  const size_t side = context[grid_size];
  const SymmetryBasis basis = symmetry_basis(square_grid(side));
  const auto [energies, modes] =
      block_eigensystem(basis, reduce_to_blocks(basis, membrane_operator(basis.grid)).blocks);
  const auto likeness = [&](size_t mode) {
    return likeness_of(row(modes, mode), basis.grid, side);
  };

  Record record;
  record.metric("eigenvalue_error", relative_error(energies, square_membrane_spectrum(side)),
                "RMS distance of the blocks' eigenvalues from the closed form, over the largest",
                Hold::rounding(1e-12));
  record.metric("blob_likeness", likeness(0).blob, "Correlation of mode 1 with a Gaussian");
  record.metric("edge_likeness", std::min(likeness(1).edge, likeness(2).edge),
                "The lesser correlation of modes 2 and 3 with a Gaussian's derivative");
  const Likeness highest = likeness(basis.size() - 1);
  record.metric("highest_blob_likeness", highest.blob,
                "Correlation of the highest mode with a Gaussian");
  record.metric("blob_edge_likeness", likeness(0).edge,
                "Correlation of mode 1 with a Gaussian's derivative");
  record_structure(record, basis);
  record_accuracy(record, basis, context);
  record.array("energies", energies);
  record.array("modes", reshaped(elements(modes).first(3 * basis.size()), 3, side, side));
  return record;
}

const Registered<Experiment> registered{{.id = "lenz.membrane",
                                         .reproduces = "Fig. 3",
                                         .summary = "The lowest modes of a pinned membrane",
                                         .parameters = {grid_size, pairs},
                                         .compute = compute,
                                         .draw = draw}};

}  // namespace
}  // namespace rflab::lenz::membrane
