// What the computation and the figures of lenz.block-learning share.
#pragma once

#include <vector>

#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::block_learning {

inline constexpr double goal = 0.9;

std::vector<Figure> draw(const Result& result);

}  // namespace rflab::lenz::block_learning
