#include "rflab/report/summary.hpp"

#include "rflab/core/text.hpp"
#include "rflab/report/internal/sources.hpp"

namespace rflab {

std::string format_summary(const RunEvaluation& evaluation, const Path& paper_directory) {
  const std::vector<VerdictTable> tables = make_verdict_tables(evaluation);
  std::string text;
  for (const VerdictTable& table : tables)
    text += std::format("{}\n  {}\n", table.title, table.tally);

  Rows rows{{"", "published", "ours", "verdict"}};
  for (const report::KeyResult& result :
       report::read_key_results(paper_directory / "sources.toml", tables)) {
    for (const VerdictTable& table : tables) {
      const auto claim = std::ranges::find(table.rows, result.claim, &VerdictRow::id);
      if (claim == table.rows.end() || claim->best.evidence.seeds == 0) continue;
      rows.push_back({result.name, claim->published.empty() ? result.published : claim->published,
                      claim->best.ours, name_of(claim->verdict)});
    }
  }
  return text + '\n' + (rows.size() > 1 ? aligned(rows) + '\n' : "");
}

}  // namespace rflab
