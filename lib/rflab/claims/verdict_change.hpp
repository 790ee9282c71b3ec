// Another processor's rounding can move a seed or two across a criterion, and so change a verdict.
#pragma once

#include "rflab/claims/baseline.hpp"

namespace rflab {

/// Whether pass counts that moved by at most a tenth of the seeds account for the difference
/// between the claim's verdict and the baseline's.
bool is_verdict_change_tolerated(const ClaimResult& current, const Baseline& baseline);

}  // namespace rflab
