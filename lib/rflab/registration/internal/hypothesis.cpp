#include "rflab/registration/internal/hypothesis.hpp"

#include <cmath>
#include <numbers>

#include "rflab/core/internal/formulas.hpp"
#include "rflab/core/statistics.hpp"

namespace rflab {

namespace {

/// Of a line of either factor. Rounding then adds noise 50 dB below the lowest level.
constexpr float rounded_length = 46'000;

Eigensystem joint_eigensystem(const Matrix& first, const Matrix& cross, const Matrix& second) {
  const size_t half = first.shape(0);
  Matrix joint = zeros(2 * half, 2 * half);
  const auto corner = [&](size_t i, size_t j) { return View(&joint(i, j), half, half, 2 * half); };
  copy_into(corner(0, 0), first);
  copy_into(corner(0, half), cross);
  copy_into(corner(half, 0), transposed(cross));
  copy_into(corner(half, half), second);
  return decoupled_eigensystem(joint);
}

/// u + R v and u - R v are uncorrelated, with the covariances 2 (each +- cross R).
Eigensystem reversible_eigensystem(const Matrix& each, Matrix cross,
                                   std::span<const double> signs) {
  const size_t half = each.shape(0);
  for (size_t i = 0; i < half; ++i) assign(row(cross, i), row_array(cross, i) * as_array(signs));
  Eigensystem joint{zeros(2 * half), zeros(2 * half, 2 * half)};
  for (const size_t start : {0UZ, half}) {
    const double sign = start == 0 ? 1 : -1;
    const auto [values, vectors] = decoupled_eigensystem(each + sign * cross);
    for (size_t k = 0; k < half; ++k) {
      const auto whole = row(joint.vectors, start + k);
      joint.values(start + k) = values(k);
      assign(whole.first(half), row_array(vectors, k) / std::numbers::sqrt2);
      assign(whole.last(half), sign * as_array(whole.first(half)) * as_array(signs));
    }
  }
  return joint;
}

/// From the parts of u and of v along each eigenvector to the energies of u, of v and of x.
RFLAB_HOT_FORMULAS void square_parts(std::span<float> u, std::span<float> v, std::span<float> x) {
  assign(x, xt::square(as_array(u) + as_array(v)));
  assign(u, xt::square(as_array(u)));
  assign(v, xt::square(as_array(v)));
}

}  // namespace

double Hypothesis::noise_level(size_t index) { return std::pow(10, index / 2.0 - 3); }

Hypothesis::Hypothesis(const Matrix& first, const Matrix& cross, const Matrix& second,
                       std::span<const double> reversal) {
  constexpr size_t least_coarse = 16;
  const size_t half = first.shape(0);
  const Eigensystem system = reversal.empty() ? joint_eigensystem(first, cross, second)
                                              : reversible_eigensystem(first, cross, reversal);
  for (const size_t side : {0, 1}) {
    vectors_[side] = Block(half, 2 * half);
    const View<const double> part(&system.vectors(0, side * half), 2 * half, half, 2 * half);
    copy_into(vectors_[side].top(half), transposed(part));
    if (half < least_coarse) rounded_[side] = Factor(Precision::single);
    rounded_[side].columns_of(vectors_[side].top(half), rounded_length);
  }

  const double unit = mean(elements(system.values));
  precisions_ = zeros<float>(2 * half, noise_level_count);
  std::vector<double> logarithms(2 * half);
  for (size_t level = 0; level < noise_level_count; ++level) {
    const double noise = noise_level(level);
    std::ranges::transform(elements(system.values), logarithms.begin(), [&](double value) {
      return -std::log(std::max(value / unit, 0.0) + noise);
    });
    centre(logarithms);
    for (size_t k = 0; k < 2 * half; ++k) precisions_(k, level) = std::exp(logarithms[k]);
  }
}

// A few dozen pairs at a time stay in the cache from their coefficients to their cost.
std::vector<double> Hypothesis::costs(View<const float> first, View<const float> second) const {
  constexpr size_t levels = noise_level_count;
  const size_t batch = std::min(first.rows, 40UZ), size = 2 * first.columns;
  // For u, for v and for x: the energy along each eigenvector, and the quadratic form at each
  // level.
  Block energies(3 * batch, size);
  auto forms = MatrixF::from_shape({3 * batch, levels});
  Factor patches(rounded_[0].precision);
  std::vector<double> result(first.rows);
  for (size_t begin = 0; begin < first.rows; begin += batch) {
    const size_t count = std::min(batch, first.rows - begin);
    const View<float> all = energies.top(3 * count);
    for (const size_t side : {0, 1}) {
      const View<const float>& given = side == 0 ? first : second;
      patches.rows_of(given.part(begin, 0, count, given.columns), rounded_length);
      multiply_small(all.part(side * count, 0, count, all.columns), patches, rounded_[side]);
    }
    const auto part = [&](size_t i) {
      return std::span(energies.row(i * count), count * all.stride);
    };
    square_parts(part(0), part(1), part(2));
    multiply_small(row_range(forms, 0, 3 * count), all.part(0, 0, 3 * count, size), precisions_);
    for (size_t p = 0; p < count; ++p) {
      const float *u = &forms(p, 0), *v = &forms(count + p, 0), *x = &forms(2 * count + p, 0);
      std::array<float, levels> costs;
      for (size_t level = 0; level < levels; ++level) {
        const float imbalance = std::sqrt(u[level]) - std::sqrt(v[level]);
        costs[level] = x[level] - imbalance * imbalance;
      }
      result[begin + p] = std::max(std::ranges::min(costs), std::numeric_limits<float>::min());
    }
  }
  return result;
}

}  // namespace rflab
