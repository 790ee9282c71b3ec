// Does it match our last accepted run?
#pragma once

#include "rflab/claims/baseline.hpp"
#include "rflab/claims/evaluation.hpp"

namespace rflab {

/// A departure from the baseline.
struct Drift {
  /// drift, nan, missing, new, verdict, criterion, published, stale, not-run, custom or empty
  std::string kind;
  std::string experiment;
  std::string subject;  // the metric or the claim, if it is about one
  std::string message;  // which number, and by how much
  std::string next;     // what to run next
  std::optional<double> value;
  std::optional<BaselineEntry> accepted;
};

struct CheckOptions {
  /// A run with other parameters, seeds or inputs is not held to the baseline. With `all`, such a
  /// run fails, as does an absent one. A stale one always fails.
  bool all = false;
  std::vector<std::string> named;  // experiments that must have a result
  Path baseline;                   // the user's own, for the hints to repeat
};

struct CheckResult {
  std::vector<Drift> failures;
  /// Changed verdicts whose deciding pass count moved by at most a tenth of the seeds.
  std::vector<Drift> tolerated;
};

/// Having no result at all to check is a failure too.
CheckResult find_drift(const RunEvaluation& evaluation, const Baseline& baseline,
                       const CheckOptions& options = {});

/// The baseline that this run would set. Refuses a run that is not the whole default one.
Baseline make_baseline(const RunEvaluation& evaluation);

}  // namespace rflab
