// All eigenvalues and eigenvectors of a random operator with the square's symmetry. Our time runs
// from the dense matrix to dense eigenvectors, and includes building the grid and its basis. The
// peer is LAPACK's divide and conquer (dsyevd), which also solves our blocks.
#include "benchmarks/peer.hpp"
#include "rflab/core/error.hpp"
#include "rflab/symmetry/blocks.hpp"
#include "rflab/symmetry/measures.hpp"

extern "C" void openblas_set_num_threads(int count);

namespace rflab::bench::eigensolver {
namespace {

constexpr Count size{.name = "size",
                     .value = 32,
                     .least = 2,
                     .most = 48,
                     .help = "Side of the smaller of two squares; the other has twice that"};

/// The program keeps BLAS on one thread. The peer is allowed its own for the length of a scope.
struct BlasThreads {
  explicit BlasThreads(size_t count) { openblas_set_num_threads(static_cast<int>(count)); }
  ~BlasThreads() { openblas_set_num_threads(1); }
};

/// The larger of the eigenvalues' distance from the peer's and |C V - V Lambda|, over |C|.
double disagreement(const Matrix& matrix, const Eigensystem& ours, Vector peer_values) {
  add_scaled(elements(peer_values), -1, elements(ours.values));
  Matrix residual = product(ours.vectors, matrix);
  for (size_t i = 0; i < ours.values.size(); ++i) {
    add_scaled(row(residual, i), -ours.values(i), row(ours.vectors, i));
  }
  return std::max(norm(elements(peer_values)), norm(elements(residual))) / norm(elements(matrix));
}

void run_race(Record& record, const std::string& name, size_t side, double target, Random& random) {
  const Matrix matrix = random_symmetric_operator(square_grid(side), random);
  Race race{name, std::format("Eigenvectors on {0} × {0}", side), "dense LAPACK", target};
  Eigensystem ours;
  Vector peer_values;
  for (size_t i = 0; i < thread_counts.size(); ++i) {
    race.ours[i] = best_seconds(thread_counts[i], [&] {
      const SymmetryBasis basis = symmetry_basis(square_grid(side));
      ours = block_eigensystem(basis, reduce_to_blocks(basis, matrix).blocks);
    });
    const BlasThreads threads(thread_counts[i]);
    race.theirs[i] = best_seconds(1, [&] { peer_values = symmetric_eigensystem(matrix).values; });
  }
  const double error = disagreement(matrix, ours, peer_values);
  if (!(error < 1e-10)) throw Failure(std::format("the two solvers differ by {:.2g}", error));
  record.metric(name + "_disagreement", error, "Relative error of our eigenvalues and vectors");
  record_race(record, race);
}

Record compute(Context& context) {
  Record record;
  run_race(record, "small", context[size], 10, context.random);
  run_race(record, "large", 2 * context[size], 20, context.random);
  return record;
}

const Registered<Experiment> registered{{.id = "bench.eigensolver",
                                         .summary = "The block eigensolver against dense LAPACK",
                                         .seeds = 5,
                                         .parameters = {size},
                                         .compute = compute,
                                         .draw = draw_races}};

}  // namespace
}  // namespace rflab::bench::eigensolver
