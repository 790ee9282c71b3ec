// Principal components, scaled to unit variance: the step before ICA.
#pragma once

#include "rflab/ica/samples.hpp"

namespace rflab {

struct Whitening {
  Vector mean;      // D
  Matrix whitener;  // K x D: white = (x - mean) whitener^T, by descending variance
  Matrix colourer;  // K x D: x = mean + white colourer, but for the components left out
  size_t rank = 0;
  std::vector<size_t> flat_channels;  // constant but for rounding, and so given no weight
};

struct WhiteningOptions {
  /// How many components to keep, by descending variance. Zero keeps the numerical rank.
  /// Channels that differ in scale more than tenfold are taken to be in different units, and then
  /// the variance is measured with each at the same scale.
  size_t components = 0;
};

/// A component that is made of rounding does not count towards the rank. Refuses constant samples,
/// and more components than their rank.
Whitening fit_whitening(const Samples& samples, const WhiteningOptions& options = {});

/// The samples in white coordinates, in the single precision in which ICA works.
MatrixF whiten(const Samples& samples, const Whitening& whitening);

/// Refuses more components than the rank, and gives the rank.
void require_rank(size_t components, size_t rank);

/// Negates each row of `leader` whose largest element is negative, and the same row of `follower`.
void make_peaks_positive(Matrix& leader, Matrix& follower);

}  // namespace rflab
