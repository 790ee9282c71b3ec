#include "rflab/ica/internal/pair_search.hpp"

#include <cmath>
#include <numbers>

#include "rflab/core/kernels.hpp"

namespace rflab {
namespace {

/// A false minimum is plain from a few thousand samples. They are taken in runs, since a periodic
/// source might be constant at every n-th sample.
constexpr size_t sample_runs = 16, run_length = 256;
/// Sparser sources have no false minima, and a few outliers would decide their cumulants.
constexpr double highest_kurtosis = 4;
/// Turning two like sources by 45 degrees leaves a quarter of their contrast, or less.
constexpr double least_gain = 2;
/// Chance gives a pair of Gaussians a contrast of about 5 / N, and there are many pairs to try.
constexpr double chance_contrast = 25;
/// In a quarter turn. The solver finds the rest of the way.
constexpr int pair_angles = 8;

/// Some values of the sources, a sample to a row.
MatrixF sampled_sources(View<const float> white, const Matrix& unmixing) {
  const size_t runs = std::clamp<size_t>(white.rows / run_length, 1, sample_runs);
  const size_t length = std::min(white.rows / runs, 2 * run_length);
  const MatrixF weights = converted<float>(copy_of(transposed(unmixing)));
  auto sources = MatrixF::from_shape({runs * length, white.columns});
  for (size_t run = 0; run < runs; ++run) {
    const size_t first = white.rows / runs * run;
    multiply_small(row_range(sources, run * length, (run + 1) * length),
                   white.part(first, 0, length, white.columns), weights);
  }
  return sources;
}

/// E[left_i right_j], for matrices with a sample to a row.
Matrix mean_products(const MatrixF& left, const MatrixF& right) {
  return converted<double>(product(transposed(left), right)) / left.shape(0);
}

/// E[y_i^p y_j^q] for each pair of sources, at mean zero and variance one.
struct PairMoments {
  Matrix m11, m21, m22, m31;

  explicit PairMoments(MatrixF sources) {
    const size_t samples = sources.shape(0), count = sources.shape(1);
    const MatrixF means = converted<float>(mean_products(zeros<float>(samples, 1) + 1, sources));
    for (size_t n = 0; n < samples; ++n) {
      for (size_t k = 0; k < count; ++k) sources.data()[n * count + k] -= means.data()[k];
    }
    m11 = mean_products(sources, sources);
    MatrixF powers = sources * sources;
    m21 = mean_products(powers, sources), m22 = mean_products(powers, powers);
    xt::noalias(powers) = powers * sources;
    m31 = mean_products(powers, sources);

    const Vector gains = 1 / xt::sqrt(xt::diagonal(m11));
    for (size_t i = 0; i < count; ++i) {
      for (size_t j = 0; j < count; ++j) {
        const double a = gains(i), b = gains(j);
        m11(i, j) *= a * b, m21(i, j) *= a * a * b;
        m22(i, j) *= a * a * b * b, m31(i, j) *= a * a * a * b;
      }
    }
  }

  /// skewness^2 / 12 + kurtosis^2 / 48 of c y_i + s y_j, which approximates its negentropy.
  [[nodiscard]] double contrast(size_t i, size_t j, double c, double s) const {
    const double second = 1 + 2 * c * s * m11(i, j);
    const double third =
        c * c * (c * m21(i, i) + 3 * s * m21(i, j)) + s * s * (s * m21(j, j) + 3 * c * m21(j, i));
    const double fourth = c * c * c * (c * m31(i, i) + 4 * s * m31(i, j)) +
                          s * s * s * (s * m31(j, j) + 4 * c * m31(j, i)) +
                          6 * c * c * s * s * m22(i, j);
    const double kurtosis = fourth / (second * second) - 3;
    return third * third / (12 * second * second * second) + kurtosis * kurtosis / 48;
  }
};

}  // namespace

bool turn_mixed_pairs(View<const float> white, Matrix& unmixing) {
  const Matrix unit = unit_rows(unmixing);
  MatrixF sources = sampled_sources(white, unit);
  const size_t samples = sources.shape(0);
  const PairMoments moments(std::move(sources));
  std::vector<size_t> mild;
  for (size_t k = 0; k < white.columns; ++k) {
    if (moments.m22(k, k) - 3 < highest_kurtosis) mild.push_back(k);
  }

  std::vector<bool> is_turned(mild.size());
  for (size_t i = 0; i < mild.size(); ++i) {
    for (size_t j = 0; j < i && !is_turned[i]; ++j) {
      if (is_turned[j]) continue;
      const auto contrast = [&](double c, double s) {
        return moments.contrast(mild[i], mild[j], c, s) + moments.contrast(mild[i], mild[j], -s, c);
      };
      double best = least_gain * contrast(1, 0) + chance_contrast / samples;
      for (int step = 1; step < pair_angles; ++step) {
        const double angle = std::numbers::pi / 2 * step / pair_angles;
        const double c = std::cos(angle), s = std::sin(angle);
        if (!(contrast(c, s) > best)) continue;
        best = contrast(c, s);
        is_turned[i] = is_turned[j] = true;
        const auto first = xt::row(unit, mild[i]), second = xt::row(unit, mild[j]);
        xt::row(unmixing, mild[i]) = c * first + s * second;
        xt::row(unmixing, mild[j]) = c * second - s * first;
      }
    }
  }
  return std::ranges::contains(is_turned, true);
}

}  // namespace rflab
