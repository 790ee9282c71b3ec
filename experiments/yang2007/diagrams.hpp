// What the computation and the figures of yang.diagrams share.
#pragma once

#include <array>
#include <vector>

#include "rflab/harness/experiment.hpp"
#include "yang2007/example.hpp"

namespace rflab::yang::diagrams {

/// The stimuli are those of Fig. 6.
inline constexpr std::array<size_t, 2> stimulus_windows{first_patch, second_patch};
inline constexpr size_t shown_components = 4;

std::vector<Figure> draw(const Result& result);

}  // namespace rflab::yang::diagrams
