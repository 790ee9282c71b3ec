// A run's findings on one screen.
#pragma once

#include "rflab/claims/evaluation.hpp"

namespace rflab {

/// Each paper's counts of verdicts, then the key results of its sources.toml beside the published
/// ones.
std::string format_summary(const RunEvaluation& evaluation, const Path& paper_directory);

}  // namespace rflab
