#include "rflab/report/verdict_page.hpp"

#include "rflab/core/text.hpp"
#include "rflab/report/internal/verdict_text.hpp"

namespace rflab {

std::string verdict_page(const RunEvaluation& evaluation) {
  std::string page = std::format(
      "# Verdicts\n\nWritten by `accept`. The reasons for each reading and criterion are in "
      "[paper/claims](../paper/claims).\n\n{}\n",
      report::verdict_rule);
  for (const VerdictTable& table : make_verdict_tables(evaluation)) {
    page += std::format(
        "\n## {}\n\n{}.\n\n| Claim, and its readings | Where | Published | Ours | Criterion | "
        "Control | Verdict |\n"
        "|---|---|---|---|---|---|---|\n",
        markdown_text(table.title), table.tally);
    for (const VerdictRow& claim : table.rows) {
      for (bool is_first = true; const report::VerdictLine& line : report::lines_of(claim)) {
        const std::string test = line.reading != nullptr
                                     ? std::format("`{}` {}", line.reading->metric, line.criterion)
                                 : claim.readings.empty() ? markdown_text(claim.reason)
                                                          : "";
        page += std::format(
            "| {} {} {} | {} | {}{}{} {} |\n",
            is_first ? std::format("{} `{}`", markdown_text(line.says), claim.id)
                     : "↳ " + markdown_text(line.says),
            report::markdown_row({is_first ? claim.where : "", line.published, line.ours}), test,
            markdown_text(line.control), is_first ? "**" : "", name_of(line.verdict),
            is_first ? "**" : "", line.count.empty() ? "" : "(" + line.count + ")");
        is_first = false;
      }
    }
  }
  return page;
}

}  // namespace rflab
