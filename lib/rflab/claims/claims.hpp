// What a paper says, and the criteria by which metrics bear it out. paper/README.md gives the
// format of the files.
#pragma once

#include <optional>
#include <vector>

#include "rflab/io/files.hpp"

namespace rflab {

struct Criterion {
  std::optional<double> at_least, above, at_most, below;

  /// Never for NaN.
  [[nodiscard]] bool holds(double value) const;
  /// "≥ 0.9 and < 1".
  [[nodiscard]] std::string text() const;
};

/// A metric of an experiment, as a claims file names it.
struct Measure {
  std::string experiment, metric;
  std::string experiment_location, metric_location;  // "file:line"

  [[nodiscard]] std::string text() const { return experiment + "/" + metric; }
};

/// The same measurement on something of which the claim is plainly false.
struct Control {
  Measure measure;
  std::string is;  // "stripes"
};

/// One way to understand a claim, and its test.
struct Reading {
  std::string name, words, reason;  // `words`: what in the paper allows it
  Measure measure;
  Criterion criterion;
  std::optional<Control> control;

  /// Its own and its control's.
  [[nodiscard]] std::vector<Measure> measures() const {
    return control ? std::vector{measure, control->measure} : std::vector{measure};
  }
};

struct Claim {
  std::string id, where, says;
  std::string published;   // empty if the paper gives no value
  std::string reason;      // for the criterion, or for there being none
  std::string no_control;  // why it has none
  std::vector<Reading> readings;

  /// Those of its readings and of their controls.
  [[nodiscard]] std::vector<Measure> measures() const;
  /// Each reading's metric, criterion and control in words, sorted: all that decides the verdict.
  [[nodiscard]] std::vector<std::string> tests() const;
  [[nodiscard]] bool is_testable() const { return !readings.empty(); }
  /// Whose claim it is: its id up to the first dot.
  [[nodiscard]] std::string source() const { return id.substr(0, id.find('.')); }
};

/// The claims of every .toml file in a directory, in the order of the files' names. Refuses a
/// mistake, with its line.
std::vector<Claim> read_claims(const Path& directory);

}  // namespace rflab
