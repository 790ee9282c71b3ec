// What the computation and the figures of lenz.block-sizes share.
#pragma once

#include <array>
#include <vector>

#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::block_size_table {

inline constexpr size_t first_size = 2;
inline constexpr std::array<std::array<size_t, 6>, 10> published{{{1, 0, 0, 1, 1, 1},
                                                                  {3, 0, 1, 1, 2, 2},
                                                                  {3, 1, 1, 3, 4, 4},
                                                                  {6, 1, 3, 3, 6, 6},
                                                                  {6, 3, 3, 6, 9, 9},
                                                                  {10, 3, 6, 6, 12, 12},
                                                                  {10, 6, 6, 10, 16, 16},
                                                                  {15, 6, 10, 10, 20, 20},
                                                                  {15, 10, 10, 15, 25, 25},
                                                                  {21, 10, 15, 15, 30, 30}}};

std::vector<Figure> draw(const Result& result);

}  // namespace rflab::lenz::block_size_table
