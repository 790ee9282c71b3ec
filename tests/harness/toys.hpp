// Three toy experiments, so that the harness can be tested without either paper. Given a command
// such as `run`, the test program acts as a paper's program that has them.
#pragma once

#include "rflab/claims/evaluation.hpp"
#include "rflab/harness/json.hpp"
#include "support/program.hpp"
#include "support/refusal.hpp"

namespace rflab::toys {

/// A directory with the toys' one input, and room for their results.
struct Bench : TemporaryDirectory {
  Bench();

  /// The command line of the toy program. `fault`, such as "throw 4 hang 7", is what
  /// toy.coin does in those seeds; it is no parameter, and so in no fingerprint.
  [[nodiscard]] std::vector<std::string> make_command(const std::vector<std::string>& arguments,
                                                      const std::string& fault = "") const;
  /// Runs that command in this directory, after emptying the log.
  [[nodiscard]] ProcessResult call(const std::vector<std::string>& arguments,
                                   const std::string& fault = "") const;
  /// `run toy` with further options.
  [[nodiscard]] ProcessResult run(std::vector<std::string> options = {}) const;

  /// The values that the latest call has logged under a name: for "coin" each seed that toy.coin
  /// began, and for "artefact" how many were alive whenever one was made.
  [[nodiscard]] std::multiset<int> read_log(const std::string& name) const;
  /// Evaluates results() with the claims in this TOML text.
  [[nodiscard]] RunEvaluation evaluate(const std::string& claims = "") const;

  [[nodiscard]] Path results() const { return path() / "results"; }
  [[nodiscard]] InputResolver make_resolver() const;
};

/// Of the first experiment in the output of --json: "COMPUTED + CACHED, failed [SEEDS]".
std::string format_counts(const ProcessResult& result);

/// A claim about toy.coin. Its metric stands on the sixth line, and its criterion on the last.
std::string claim(const std::string& id, const std::string& metric, const std::string& criterion);

}  // namespace rflab::toys
