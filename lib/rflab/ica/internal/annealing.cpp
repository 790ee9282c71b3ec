// Far from a minimum, a few thousand samples show the way nearly as well as all. Each step is
//
//   V <- m V - (1 - m) rate P G,   W <- exp(V) W,
//
// with G the relative gradient on one batch and P the preconditioner. The batches' noise carries W
// across the shallow minima in which the cost of natural images abounds, and dies away with the
// rate.
#include "rflab/ica/internal/annealing.hpp"

#include <cmath>
#include <ranges>

namespace rflab {

namespace {

/// m. It averages the noise of about seven batches.
constexpr double annealing_momentum = 0.85;
/// In Newton steps. Above one, the noise is strong enough at first to leave a shallow minimum.
constexpr double first_rate = 2;
/// Of one source, in radians. A very sparse one would run away.
constexpr double longest_step = 0.25;
/// A batch has at least so many samples, and so many for each source: the noise of a source's step
/// grows with the number of others.
constexpr size_t least_batch = 2000, batch_per_source = 20;
/// With fewer batches, a step is hardly cheaper than one on all the samples.
constexpr size_t least_batches = 4;
/// The steps number this times the root of the number of batches, so more samples need fewer
/// passes, times the digits to which the gradient is wanted, from two to four.
constexpr double steps_per_root = 25;
/// More than on all the samples, because the curvature of one batch is noisy.
constexpr double least_batch_curvature = 0.2;
/// The weight of each batch in the running means from which densities are chosen. Were it
/// less, a weak source would swing past its place before its density followed, and stay mixed.
constexpr double shape_share = 0.7;
/// Independent sources have one minimum, and gain nothing by a slow descent. They are looked for at
/// every so many steps, and then the rate falls to zero in as many more.
constexpr size_t review_steps = 24;
/// They count as found when they can be told from Gaussian ones, and their total merit has grown by
/// less than this share since the last look.
constexpr double settled = 0.05;

/// One step: V <- m V - (1 - m) rate direction, W <- exp(V) W.
void take_step(Matrix& unmixing, Matrix& velocity, const Matrix& direction, double rate) {
  velocity *= annealing_momentum;
  add_scaled(elements(velocity), (annealing_momentum - 1) * rate, elements(direction));
  for (size_t i = 0; i < velocity.shape(0); ++i) {
    const double scale = std::min(1.0, longest_step / norm(row(velocity, i)));
    for (double& value : row(velocity, i)) value *= scale;
  }
  Matrix turn = velocity;  // exp(V) - I, to second order
  multiply_small(turn, Matrix(velocity / 2), velocity, true);
  unmixing = moved(unmixing, turn);
}

void blend(std::vector<SourceShape>& means, const std::vector<SourceShape>& latest) {
  if (means.empty()) means = latest;
  for (auto [mean, shape] : std::views::zip(means, latest)) {
    for (auto [old, value] : std::views::zip(mean, shape)) old += shape_share * (value - old);
  }
}

}  // namespace

size_t annealing_batches(View<const float> white) {
  const auto is_prime = [](size_t n) {
    return std::ranges::none_of(std::views::iota(2UZ, n), [&](size_t k) { return n % k == 0; });
  };
  size_t count = white.rows / std::max(least_batch, batch_per_source * white.columns);
  if (count < least_batches) return 1;
  // Samples may come from a few images or states in turn, and each batch must have all of them.
  while (!is_prime(count)) ++count;
  return count;
}

void anneal(IcaObjective& objective, const SampleBlocks& blocks, IcaSolution& solution,
            const IcaOptions& options) {
  const size_t count = objective.samples.columns, batches = blocks.parts.size();
  const double digits = std::clamp(-std::log10(options.gradient_tolerance), 2.0, 4.0);
  auto steps = static_cast<size_t>(steps_per_root * digits * std::sqrt(batches));
  if (batches == 1 || steps / batches + 1 >= options.max_iterations) return;

  IcaObjective part(objective.samples, objective.densities);
  part.least_curvature = least_batch_curvature;
  Matrix unmixing = solution.unmixing, gradient = unmixing, velocity = zeros(count, count);
  std::vector<SourceShape> shapes;
  double rate = first_rate, reviewed_merit = 0;
  for (size_t step = 0; step < steps; rate -= rate / static_cast<double>(steps - step++)) {
    options.progress("annealing", 1 - rate / first_rate);
    part.batch = blocks.parts[step % batches];
    part.differentiate(unmixing, gradient);
    part.precondition(gradient);
    take_step(unmixing, velocity, gradient, rate);
    blend(shapes, part.shapes());
    if (options.choose_densities) part.densities = revised(part.densities, shapes);
    if (step % review_steps == 0) {
      const double total =
          std::ranges::fold_left(shapes | std::views::transform(best_merit), 0.0, std::plus());
      if (part.looks_independent() && total < (1 + settled) * reviewed_merit &&
          gaussian_sources(shapes, 2 * part.batch.samples).empty()) {  // the means are worth two
        steps = std::min(steps, step + review_steps);
      }
      reviewed_merit = total;
    }
  }
  solution.summary.iterations = (steps + batches - 1) / batches;

  // At the start, a rotation of white samples, one batch has about the cost of all.
  objective.densities = part.densities;
  if (objective.evaluate(unmixing, gradient) < part.evaluate(solution.unmixing, gradient)) {
    solution.unmixing = std::move(unmixing);
  }
}

}  // namespace rflab
