// The numbers and verdicts of the last accepted run.
#pragma once

#include "rflab/claims/verdict.hpp"
#include "rflab/harness/record.hpp"

namespace rflab {

/// A metric's mean over the seeds, and how far it may move.
struct BaselineEntry {
  double value, tolerance;

  /// Never for NaN.
  [[nodiscard]] bool is_within_tolerance(double other) const {
    return std::abs(other - value) <= tolerance;
  }
};

/// The tolerance follows the metric's Hold. Nothing for a metric that is never held.
std::optional<BaselineEntry> make_baseline_entry(const Metric& metric);

/// In how many seeds a reading and its control passed.
struct PassCounts {
  Evidence reading;
  std::optional<Evidence> control;
};

struct Baseline {
  std::map<std::string, std::map<std::string, BaselineEntry>> metrics;  // by experiment and name
  std::map<std::string, Verdict> verdicts;                              // by claim
  // The files of earlier releases may lack the following three.
  std::map<std::string, std::vector<std::string>> criteria;         // each claim's tests()
  std::map<std::string, std::map<std::string, PassCounts>> counts;  // by claim and reading
  std::optional<std::map<std::string, std::string>> published;      // by claim, if it has a value

  [[nodiscard]] const BaselineEntry* find(const std::string& experiment,
                                          const std::string& metric) const;
};

Baseline read_baseline(const Path& path);
std::string format_baseline(const Baseline& baseline);

}  // namespace rflab
