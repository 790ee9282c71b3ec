// The pass over the samples that is nearly all of ICA's work: y = W x, the score of y, and its
// products with y, over blocks that stay in the cache.
#pragma once

#include "rflab/ica/internal/sample_blocks.hpp"
#include "rflab/ica/internal/shape.hpp"

namespace rflab {

/// Means over the samples. In coarse precision they have errors of about 1e-5.
struct SourceMoments {
  Matrix weights;                   // W^T, as it was rounded
  std::vector<SourceShape> shapes;  // of each y_i
  Matrix score_by_source;           // (i, j): phi_i(y_i) y_j
  Matrix slope_by_square;           // (i, j): phi_i'(y_i) y_j^2, if a curvature is wanted
};

/// `unmixing` is K x K.
SourceMoments source_moments(const Batch& batch, const Matrix& unmixing,
                             std::span<const Density> densities, Curvature curvature);

}  // namespace rflab
