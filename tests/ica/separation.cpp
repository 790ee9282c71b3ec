// # Independent components
//
// A linear mixture of independent sources, no two of them Gaussian, can be undone up to the order,
// sign and scale of the sources. So each true source must correlate almost perfectly with one that
// ICA finds.
#include "ica/mixtures.hpp"
#include "rflab/ica/ica.hpp"

namespace rflab {
namespace {

Matrix sources_found(const Matrix& samples, const Separation& separation) {
  return product(Matrix(samples - separation.mean), transposed(separation.unmixing));
}

}  // namespace

// The paper's rule and L-BFGS minimise one cost. For well separated sources it has one minimum, up
// to order and sign, so the two must end at the same likelihood and with the same matrix.
SCENARIO("Both solvers recover known sources, and agree") {
  const Matrix truth = laplace_sources(10'000, 8, Random(1));
  const Matrix samples = product(truth, Random(2).normal_matrix(8, 11)) + 3;
  const auto fast = independent_components(samples, {}, {}, Random(3));
  const auto papers =
      independent_components(samples, {}, {.solver = IcaSolver::natural_gradient}, Random(4));
  const Matrix sources = sources_found(samples, fast);
  CHECK(worst_recovery(truth, sources) > 0.995);
  CHECK(papers.summary.value == near(fast.summary.value, 1e-5));
  CHECK(max_difference(papers.mixing, fast.mixing) < 0.01);
  THEN("the sources have unit variance, and mixing them again gives the data") {
    CHECK(max_difference(fast.sources, sources) < 1e-5);
    CHECK(max_difference(sources_of(samples, fast), sources) < 1e-5);
    CHECK(trace(gram(sources, 1e-4)) == near(8));
    CHECK(max_difference(Matrix(product(sources, transposed(fast.mixing)) + fast.mean), samples) <
          1e-9);
  }
}

// Under a peaked density, a sub-Gaussian source is a maximum of the cost and not a minimum, so the
// solver mixes such sources as thoroughly as it can. The sign of $E[y^2]E[\tanh' y] - E[y \tanh y]$
// tells which kind a source is.
SCENARIO("Sub-Gaussian sources need a density of their own") {
  for (size_t seed = 0; seed < 10; ++seed) {
    const Matrix truth = waves_and_spikes(3000, Random(seed));
    const Matrix samples = product(truth, Random(seed, "mixing").normal_matrix(5, 5));
    const IcaSolver solver = seed % 2 == 0 ? IcaSolver::lbfgs : IcaSolver::natural_gradient;
    const auto chosen = independent_components(samples, {}, {.solver = solver}, Random(seed));
    CHECK(chosen.sub_gaussian_count == 3);
    CHECK(worst_recovery(truth, sources_found(samples, chosen)) > 0.99);
    const auto fixed =
        independent_components(samples, {}, {.choose_densities = false}, Random(seed));
    CHECK(worst_recovery(truth, sources_found(samples, fixed)) < 0.9);
  }
}

// Half of the time two square waves cancel, so their sum and their difference have a sharp peak at
// zero, and pass for super-Gaussian. So do those of a sine and an exponential variable. Some starts
// lead to these false minima, and the solver has to find its way out.
SCENARIO("Two sources are not mistaken for their sum and difference") {
  Matrix squares = zeros(2000, 2);
  Matrix skewed = xt::abs(laplace_sources(2000, 2, Random(1)));
  for (size_t t = 0; t < squares.shape(0); ++t) {
    squares(t, 0) = t % 14 < 7 ? 1 : -1;
    squares(t, 1) = t % 38 < 19 ? 1 : -1;
    skewed(t, 0) = std::sin(0.3 * t);
  }
  for (const Matrix& truth : {squares, skewed}) {
    for (size_t seed = 0; seed < 40; ++seed) {
      const auto found = independent_components(truth, {}, {}, Random(seed));
      CHECK(worst_recovery(truth, sources_found(truth, found)) > 0.99);
    }
  }
}

// An even mixture of 30 uniform sources is only just sub-Gaussian, and a finite sample has
// directions that are peaked by chance. A solver that starts with the peaked density and is slow to
// revise it settles on those, in some samples and not in others.
SCENARIO("Many sub-Gaussian sources separate too") {
  for (size_t seed = 1; seed <= 12; ++seed) {
    Random random(seed);
    Matrix truth = zeros(10'000, 30);
    for (double& value : elements(truth)) value = random.uniform();
    const Matrix samples = product(truth, random.normal_matrix(30, 30));
    const auto found = independent_components(samples, {}, {}, random);
    CHECK(worst_recovery(truth, sources_found(samples, found)) > 0.99);
  }
}

// The solver anneals on batches of every seventh sample, or short run of samples. A source with a
// period of 7, 14 or 28 can be constant in each, and the cost on one batch alone has no minimum. A
// source that is nearly always zero makes the cost's curvature change from one step to the next.
SCENARIO("Periodic and very sparse sources do not mislead the solver") {
  for (const size_t period : {2, 7, 14, 28}) {
    Random random(1);
    Matrix truth = laplace_sources(12'000, 4, random.fork("sources"));
    for (size_t t = 0; t < truth.shape(0); ++t) {
      truth(t, 0) = t % period < (3 * period + 1) / 7 ? 0 : 1;
      for (const size_t k : {1, 2, 3}) truth(t, k) *= random.uniform() < 0.003 ? 1 : 0;
    }
    const Matrix samples = product(truth, random.normal_matrix(4, 4));
    const auto found = independent_components(samples, {}, {}, random);
    CHECK(worst_recovery(truth, sources_found(samples, found)) > 0.99);
  }
}

// The density fits a sparse source at a large scale, which magnifies the rounding errors of the
// coarse passes until their gradient cannot reach the tolerance. The solver must notice, and finish
// in single precision, where a swing of the natural gradient must not pass for rounding. The plain
// gradient, in double precision, confirms where it ended.
SCENARIO("Convergence is judged in single precision") {
  Random random(1);
  Matrix truth = laplace_sources(8000, 32, random.fork("sources"));
  for (double& value : elements(truth)) value *= random.uniform() < 0.1 ? 1 : 0.02;
  const Matrix samples = product(truth, random.normal_matrix(32, 32));
  const MatrixF white = whiten(samples, fit_whitening(samples, {}));
  for (const IcaSolver solver : {IcaSolver::lbfgs, IcaSolver::natural_gradient}) {
    for (size_t start = 0; start < 10; ++start) {
      const IcaSolution found = solve_ica(white, {.solver = solver}, Random(start));
      CHECK(found.summary.converged);
      const Matrix sources = product(converted<double>(white), transposed(found.unmixing));
      const Matrix scores = xt::tanh(sources) / 8000;
      CHECK(max_difference(product(transposed(scores), sources), identity(32)) < 1.1e-4);
      CHECK(worst_recovery(truth, sources) > 0.99);
    }
  }
}

// A glitch in a recording is a source of its own, thousands of times its usual size at one instant.
// The true sources must be found in spite of it, and in about the usual number of iterations.
SCENARIO("Glitches do not keep the solver from converging") {
  for (const double height : {1e2, 1e4, 1e6}) {
    Random random(1);
    Matrix truth = laplace_sources(30'000, 12, random.fork("sources"));
    for (const size_t k : {0, 1, 2}) truth(1000 * k + 7, k) = height;
    const Matrix samples = product(truth, random.normal_matrix(12, 12));
    const auto found = independent_components(samples, {}, {.max_iterations = 300}, random);
    CHECK(worst_recovery(truth, sources_found(samples, found)) > 0.99);
  }
}

// Gaussian sources have no preferred axes, and sit on the fence between the two densities. The
// solver must come to rest all the same, and still find the sources that can be found.
SCENARIO("Gaussian noise does not keep the solver from converging") {
  for (size_t seed = 0; seed < 5; ++seed) {
    const Matrix truth = laplace_sources(4000, 2, Random(seed));
    Random random(seed, "noise");
    const Matrix samples = product(truth, random.normal_matrix(2, 8)) +
                           product(random.normal_matrix(4000, 6), random.normal_matrix(6, 8));
    const auto found = independent_components(samples, {}, {}, random);
    CHECK(worst_recovery(truth, sources_found(samples, found)) > 0.98);
  }
}

}  // namespace rflab
