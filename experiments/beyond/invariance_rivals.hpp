// What the computation and the figures of beyond.invariance-rivals share.
#pragma once

#include "yang2007/scores.hpp"

namespace rflab::beyond::invariance {

inline constexpr std::array noises{yang::no_noise, yang::heavy_noise};

/// Motions are sorted by size into bins of equal width, up to the largest that the family shows.
inline constexpr size_t size_bins = 4;

std::vector<Figure> draw(const Result& result);

}  // namespace rflab::beyond::invariance
