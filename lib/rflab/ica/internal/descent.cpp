#include "rflab/ica/internal/descent.hpp"

#include <utility>

#include "rflab/ica/internal/natural_gradient.hpp"
#include "rflab/ica/internal/pair_search.hpp"

namespace rflab {
namespace {

/// The cost is summed in single precision.
constexpr double cost_noise = 1e-6;
/// Ten times the errors of a coarse pass: the least gradient that it can be trusted to reach.
constexpr double coarse_tolerance = 1e-4;
/// Iterations without progress after which a stage ends. Coarse passes give way soon, since nothing
/// is lost by it. The last stage waits long, and so does the natural gradient: momentum swings it
/// up and down, and its short pauses say nothing.
constexpr size_t coarse_patience = 10, short_patience = 20, long_patience = 200;
/// How often a solver that has come to rest is sent on. A source that is all but Gaussian might
/// change its density for ever.
constexpr size_t most_restarts = 5;

/// The largest element of the Newton step: about how far the minimum is.
double newton_distance(const IcaObjective& objective, const Matrix& unmixing) {
  IcaObjective fresh(objective.samples, objective.densities);
  fresh.curvature = Curvature::chord;
  Matrix step = unmixing;
  fresh.differentiate(unmixing, step);
  fresh.precondition(step);
  return largest_magnitude(elements(step));
}

/// One run of the solver, until the solution has had `limit` iterations in all.
void run_solver(size_t limit, double tolerance, size_t patience, IcaObjective& objective,
                IcaSolution& solution, const IcaOptions& options) {
  const size_t done = solution.summary.iterations;
  const auto solver = options.solver == IcaSolver::lbfgs ? minimise : descend_natural_gradient;
  solution.summary = solver(objective.functions(), solution.unmixing,
                            {.gradient_tolerance = tolerance,
                             .max_iterations = limit - done,
                             .value_noise = cost_noise,
                             .patience = patience,
                             .progress = options.progress});
  solution.summary.iterations += done;
}

/// One round, under fixed densities and on the objective's batch.
void descend_to(size_t limit, IcaObjective& objective, IcaSolution& solution,
                const IcaOptions& options) {
  const double tolerance = options.gradient_tolerance;
  if (objective.batch.precision() == Precision::coarse) {
    return run_solver(limit, std::max(tolerance, coarse_tolerance), coarse_patience, objective,
                      solution, options);
  }
  Summary& summary = solution.summary;
  const bool is_lbfgs = options.solver == IcaSolver::lbfgs;
  for (const size_t patience : {is_lbfgs ? short_patience : long_patience, long_patience}) {
    run_solver(limit, tolerance, patience, objective, solution, options);
    if (summary.converged || summary.iterations == limit) return;
    // Far outliers make the minimum so sharp that no matrix of floats has a small gradient.
    if (newton_distance(objective, solution.unmixing) <= tolerance) {
      summary.converged = true;
      summary.reason = "rounding holds up the gradient, but Newton's step is within the tolerance";
      return;
    }
  }
}

/// Revises the densities between rounds. Left for long under the wrong density, a source finds a
/// direction that suits it by chance. So a round that follows a change adds only a quarter to the
/// iterations so far, and one that follows none may add four times as many.
void descend_in_rounds(IcaObjective& objective, IcaSolution& solution, const IcaOptions& options) {
  const size_t& done = solution.summary.iterations;
  for (size_t round = 0, restarts = 0;;) {
    const size_t limit = std::min(done + round, options.max_iterations);
    descend_to(limit, objective, solution, options);
    const bool is_at_rest = solution.summary.converged || done < limit;
    if (done == options.max_iterations || (is_at_rest && restarts++ == most_restarts)) return;
    // At rest, no source is on its way to anywhere, and a gain that chance explains is none.
    const double margin = is_at_rest ? merit_noise(objective.samples.rows) : 0;
    const auto before = std::exchange(objective.densities,
                                      revised(objective.densities, objective.shapes(), margin));
    if (is_at_rest && turn_mixed_pairs(objective.samples, solution.unmixing)) {
      round = 0;
    } else if (objective.densities != before) {
      round = 1 + done / 4;
    } else if (!is_at_rest) {
      round = 2 + 4 * done;
    } else {
      return;
    }
  }
}

}  // namespace

void descend(IcaObjective& objective, IcaSolution& solution, const IcaOptions& options) {
  // Coarse passes find the way, and only single precision may say that the solver has converged.
  const auto run = [&] {
    if (options.choose_densities) return descend_in_rounds(objective, solution, options);
    descend_to(options.max_iterations, objective, solution, options);
  };
  if (objective.batch.precision() == Precision::coarse) run();
  objective.batch = objective.exact.all;
  run();
}

}  // namespace rflab
