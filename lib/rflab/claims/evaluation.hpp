// What a directory of results holds, and the verdict on each claim.
#pragma once

#include "rflab/claims/verdict.hpp"
#include "rflab/harness/result_status.hpp"
#include "rflab/harness/selection.hpp"

namespace rflab {

struct RunEvaluation {
  Path directory;
  std::vector<ResultStatus> statuses;
  std::vector<ClaimResult> claims;

  /// Whether it covers every experiment, and so every claim.
  [[nodiscard]] bool is_whole() const { return statuses.size() == select_experiments().size(); }
  [[nodiscard]] const ResultStatus* find_status(const std::string& experiment) const;
  /// " --out DIR", ready to follow a command, or nothing for the default directory.
  [[nodiscard]] std::string format_out_option() const;
};

/// The verdict that these results give. An experiment that is not among them has not been run.
ClaimResult evaluate_claim(const Claim& claim, std::span<const ResultStatus> statuses);

/// Evaluates the claims that rest on the selected experiments, and lists the untestable ones too if
/// every experiment is selected. Refuses a claim that names an unknown experiment.
RunEvaluation evaluate_run(const Path& directory, const Selection& selection,
                           const std::vector<Claim>& claims, InputResolver& resolver);

/// Refuses, with its line, a claim whose experiment ran but has no such metric, unless `is_exempt`.
void require_claimed_metrics(const RunEvaluation& evaluation,
                             const std::function<bool(const Measure&)>& is_exempt = {});

}  // namespace rflab
