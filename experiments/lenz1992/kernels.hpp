// What the computation and the figures of lenz.kernels share.
#pragma once

#include <vector>

#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::kernels {

struct EdgeFit {
  double likeness, degrees;
};

/// The best-fitting straight edge for each kernel of `bank`.
std::vector<EdgeFit> edge_fits(const Matrix& bank);

std::vector<Figure> draw(const Result& result);

}  // namespace rflab::lenz::kernels
