#include "rflab/ica/internal/objective.hpp"

#include <bit>
#include <cmath>
#include <ranges>
#include <utility>

namespace rflab {

Matrix moved(const Matrix& unmixing, const Matrix& step) {
  Matrix result = unmixing;
  multiply_small(result, step, unmixing, true);
  return result;
}

IcaObjective::IcaObjective(View<const float> white, std::vector<Density> source_densities)
    : samples(white),
      densities(std::move(source_densities)),
      exact(white, Precision::single),
      batch(exact.all) {}

double IcaObjective::evaluate(const Matrix& unmixing, Matrix& gradient) {
  if (last_ && last_->batch == batch && last_->densities == densities &&
      std::ranges::equal(elements(last_->unmixing), elements(unmixing))) {
    gradient = last_->gradient;
    return last_->cost;
  }
  // Eq. 1. The determinant is that of the rounded matrix, so that both terms describe one point.
  double cost = -log_abs_determinant(differentiate(unmixing, gradient));
  for (const auto& [q, mean] : std::views::zip(densities, shapes_)) {
    cost += q.square * mean[LogCosh::yy] / 2 + q.log_cosh * mean[LogCosh::log_cosh] +
            q.tanh * mean[LogCosh::t];
  }
  last_ = {unmixing, gradient, densities, batch, cost};
  return cost;
}

// The curvature adds half to the cost of a pass, and its ratio to that of independent sources
// changes ever more slowly. So the ratio is measured after 0, 1, 2, 4 and 8 steps, at every
// sixteenth, and whenever a step has failed. Where it is one already, it is left until the eighth.
//
// A step that fails four times over has met a kink. An outlier in one source puts one in the cost
// of every other, where that sample's value crosses zero, and a tangent sees it only from close by.
Curvature IcaObjective::curvature_to_measure() {
  constexpr size_t failures_at_a_kink = 4, longest_gap = 16;
  retries_ = std::exchange(steps_when_evaluated_, steps_) == steps_ ? retries_ + 1 : 0;
  if (steps_ == 0) return retries_ == 0 ? curvature : Curvature::none;
  if (retries_ >= failures_at_a_kink) curvature = Curvature::chord;
  const bool is_doubled = std::has_single_bit(steps_) && (steps_ >= 8 || !looks_independent());
  const bool is_due =
      curvature == Curvature::chord || retries_ > 0 || is_doubled || steps_ % longest_gap == 0;
  return is_due ? curvature : Curvature::none;
}

Matrix IcaObjective::differentiate(const Matrix& unmixing, Matrix& gradient) {
  const size_t count = densities.size();
  const Curvature measured = curvature_to_measure();
  SourceMoments moments = source_moments(batch, unmixing, densities, measured);
  gradient = std::move(moments.score_by_source);
  for (size_t i = 0; i < count; ++i) gradient(i, i) -= 1;  // the bracket of Eq. 2, negated

  shapes_ = std::move(moments.shapes);
  last_.reset();

  std::vector<double> variances(count);
  for (size_t j = 0; j < count; ++j) variances[j] = shapes_[j][LogCosh::yy];
  hessian_.resize({count, count});  // at first, that of independent sources
  for (size_t i = 0; i < count; ++i) {
    const double slope = mean_slope(shapes_[i], densities[i]);
    std::ranges::transform(variances, row(hessian_, i).begin(), [&](double variance) {
      return std::max(slope * variance, 1e-9);  // it is a divisor
    });
    hessian_(i, i) = 1;
  }
  if (measured != Curvature::none) dependence_ = moments.slope_by_square / hessian_;
  xt::noalias(hessian_) = dependence_ * hessian_;
  return std::move(moments.weights);
}

bool IcaObjective::looks_independent() const {
  constexpr double tolerance = 0.05;
  const auto count = static_cast<double>(densities.size());
  const double sum =
      std::ranges::fold_left(elements(dependence_), -trace(dependence_), std::plus());
  return count < 2 || std::abs(sum / (count * (count - 1)) - 1) < tolerance;
}

void IcaObjective::precondition(Matrix& direction) {
  ++steps_;
  for (size_t i = 0; i < densities.size(); ++i) {
    direction(i, i) /= 1 + hessian_(i, i);
    for (size_t j = 0; j < i; ++j) {
      // E_ij and E_ji share the block [a 1; 1 b], which is lifted until safely positive definite.
      double a = hessian_(i, j), b = hessian_(j, i);
      const double least = (a + b - std::sqrt((a - b) * (a - b) + 4)) / 2;
      const double lift = std::max(0.0, least_curvature - least);
      a += lift;
      b += lift;
      const double lower = direction(i, j), upper = direction(j, i);
      direction(i, j) = (b * lower - upper) / (a * b - 1);
      direction(j, i) = (a * upper - lower) / (a * b - 1);
    }
  }
}

Objective IcaObjective::functions() {
  return {.evaluate = [this](const Matrix& point,
                             Matrix& gradient) { return evaluate(point, gradient); },
          .move = moved,
          .precondition = [this](Matrix& direction) { precondition(direction); }};
}

}  // namespace rflab
