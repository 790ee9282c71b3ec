// The verdicts at each point of a sweep, and what is made of them.
#pragma once

#include "rflab/claims/verdict.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/sweep.hpp"

namespace rflab {

struct SweepEvaluation {
  const Sweep& sweep;
  std::vector<Claim> claims;  // with only the readings that rest on this experiment
  std::vector<std::vector<ClaimResult>> results;  // by point and claim
};

/// Under a header, each step between neighbouring points at which a verdict changes: that of a
/// claim or, where the claim's stays, that of a reading, named CLAIM/READING.
Rows list_verdict_changes(const SweepEvaluation& evaluation);

inline constexpr std::array sweep_table_names{"sweep.csv", "verdicts.csv", "changes.csv"};
void write_sweep_tables(const SweepEvaluation& evaluation, const Path& directory);

/// One for each metric that a claim uses, or for every metric if there is no claim.
std::vector<Figure> make_sweep_figures(const Sweep& sweep, const std::vector<Claim>& claims);

}  // namespace rflab
