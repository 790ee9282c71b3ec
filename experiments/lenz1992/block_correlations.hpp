// What Figs. 1-3 share: the size of their square, and a correlation matrix before and after M.
#pragma once

#include <string>

#include "rflab/harness/experiment.hpp"
#include "rflab/symmetry/measures.hpp"

namespace rflab::lenz {

inline constexpr Count grid_size{
    .name = "size", .value = 11, .least = 3, .most = 32, .help = "Pixels along a side"};

/// The share of the squared norm of M' C M that lies outside the blocks.
double share_after_transform(const SymmetryBasis& basis, const Matrix& correlation);

/// Records a correlation matrix C and M' C M for drawing.
void record_blocks(Record& record, const std::string& prefix, const SymmetryBasis& basis,
                   const Matrix& correlation);

}  // namespace rflab::lenz
