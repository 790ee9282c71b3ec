// Whether a stored result is what this program would compute now.
#pragma once

#include "rflab/harness/result_file.hpp"

namespace rflab {

struct ResultStatus {
  enum class State {
    default_run,  // current, and run with the defaults
    custom,       // current, but with other parameters, seeds or inputs
    stale,        // from other code or other input bytes, or unreadable
    not_run,
  };
  const Experiment* experiment;
  State state = State::not_run;
  std::string reason;  // for a custom or stale one
  RunSpec spec;
  Result result;  // metrics and timings; empty unless current

  [[nodiscard]] bool is_current() const {
    return state == State::default_run || state == State::custom;
  }
  /// Null if there is no such metric, or no current result.
  [[nodiscard]] const Metric* find(const std::string& metric) const;
  /// "current", "custom", "stale" or "not-run".
  [[nodiscard]] std::string get_state_name() const;
};

/// How the code or the inputs differ from those of `stored`; empty if they do not.
std::string describe_staleness(const RunSpec& stored, const Experiment& experiment,
                               InputResolver& resolver);

ResultStatus read_status(const Path& output_directory, const Experiment& experiment,
                         InputResolver& resolver);

}  // namespace rflab
