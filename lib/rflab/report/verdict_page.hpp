#pragma once

#include "rflab/claims/evaluation.hpp"

namespace rflab {

/// The verdict tables as Markdown, for someone who only browses the repository.
std::string verdict_page(const RunEvaluation& evaluation);

}  // namespace rflab
