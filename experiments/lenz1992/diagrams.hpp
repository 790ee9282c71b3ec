// What the computation and the figures of lenz.diagrams share.
#pragma once

#include <vector>

#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::diagrams {

inline constexpr size_t side = 7;

std::vector<Figure> draw(const Result& result);

}  // namespace rflab::lenz::diagrams
