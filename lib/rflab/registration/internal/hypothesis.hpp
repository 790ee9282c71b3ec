// One hypothesis about a pair of patches: that they are jointly Gaussian with a given covariance,
// plus white noise, each at an unknown contrast.
//
// Let the joint covariance of the K + K coefficients x = [u; v] have eigenvalues s and eigenvectors
// U, and let the noise have variance lambda. With W = U diag(1 / (s + lambda)) U^T scaled to
// determinant one, and both contrasts at their best values, the log-likelihood is, up to a
// constant,
//
//   -K log(cost),    cost = min over g > 0 of  [u / g; g v]^T W [u / g; g v]
//                         = x^T W x - (sqrt(u^T W_uu u) - sqrt(v^T W_vv v))^2.
//
// The noise level is the best of a ladder, for which one factorisation serves.
#pragma once

#include "rflab/core/kernels.hpp"

namespace rflab {

class Hypothesis {
 public:
  /// The blocks of the joint covariance [first, cross; cross^T, second], each K x K. If signs
  /// R are given with R cross R = cross^T, and first = second, it is factorised four times as fast.
  Hypothesis(const Matrix& first, const Matrix& cross, const Matrix& second,
             std::span<const double> reversal = {});
  Hypothesis(const Hypothesis&) = delete;
  Hypothesis& operator=(const Hypothesis&) = delete;

  /// The cost of each pair, whose coefficients are a row of `first` and a row of `second`.
  [[nodiscard]] std::vector<double> costs(View<const float> first, View<const float> second) const;

  /// lambda, relative to the mean of s: from 30 dB to -5 dB in steps of 5 dB.
  static constexpr size_t noise_level_count = 8;
  static double noise_level(size_t index);

 private:
  /// The eigenvectors' parts for u and for v, an eigenvector to a column.
  std::array<Block, 2> vectors_;
  std::array<Factor, 2> rounded_{Factor(Precision::coarse), Factor(Precision::coarse)};
  MatrixF precisions_;  // a noise level to a column: 1 / (s + lambda), scaled to a product of one
};

}  // namespace rflab
