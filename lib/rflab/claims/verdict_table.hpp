// The verdicts as every command and page shows them. Each cell is plain text.
#pragma once

#include "rflab/claims/evaluation.hpp"

namespace rflab {

struct ReadingRow {
  std::string name, words, reason, experiment, metric, meaning;
  std::string ours;  // the median over the seeds
  std::string criterion;
  Verdict verdict = Verdict::untestable;
  Evidence evidence;
  std::string count;    // "20 of 20 seeds"
  std::string control;  // "stripes: 0 of 20 seeds", or "none" and why
};

struct VerdictRow {
  std::string id, where, says, published, reason;
  Verdict verdict;
  std::string count;  // "in 1 of 3 readings, 20 of 20 seeds"
  ReadingRow best;    // blank if the claim is untestable
  std::vector<ReadingRow> readings;
};

/// The claims of one source, under its title from paper/sources.toml.
struct VerdictTable {
  std::string source, title;
  std::string tally;  // "31 reproduced, 2 fragile, 5 not-reproduced"
  std::vector<VerdictRow> rows;
};

/// Those about the papers come before our own.
std::vector<VerdictTable> make_verdict_tables(const RunEvaluation& evaluation);

}  // namespace rflab
