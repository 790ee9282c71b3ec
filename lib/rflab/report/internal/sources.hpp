// paper/sources.toml: the report's own title, and what it needs to know of each paper.
#pragma once

#include "rflab/claims/verdict_table.hpp"

namespace rflab::report {

/// A line of the summary that ends a reproduction.
struct KeyResult {
  std::string claim, name;
  std::string published;  // what the paper shows, if the claim has no published value
};

struct Sources {
  std::string title, subtitle, author;  // the subtitle is Markdown
  std::vector<std::string> headlines;   // the ids of the claims that the first page must quote
  std::vector<std::string> bibtex;      // an entry for each paper, in the order of the tables
};

/// The file is optional, and so is each key. Refuses a mistake, with its line.
Sources read_sources(const Path& file, const std::vector<VerdictTable>& tables);

/// Those of the papers in `tables`, which may hold only some of their claims.
std::vector<KeyResult> read_key_results(const Path& file, const std::vector<VerdictTable>& tables);

/// BibTeX for the papers, and for the run itself.
std::string citations(const Sources& sources, const RunEvaluation& evaluation);

}  // namespace rflab::report
