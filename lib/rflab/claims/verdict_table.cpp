#include "rflab/claims/verdict_table.hpp"

#include <ranges>

#include "rflab/core/text.hpp"
#include "rflab/harness/resources.hpp"
#include "rflab/harness/toml_file.hpp"

namespace rflab {
namespace {

std::string control_text(const Claim& claim, const ReadingResult& judged) {
  if (const auto& control = judged.reading.control) {
    const Evidence evidence = judged.control.value_or(Evidence());
    if (evidence.seeds == 0) return control->is;
    return std::format("{}: {}", control->is,
                       !evidence.is_exact  ? evidence.count()
                       : evidence.held > 0 ? "passes"
                                           : "fails");
  }
  if (!claim.is_testable()) return "";
  return claim.no_control.empty() ? "none" : "none: " + claim.no_control;
}

VerdictRow claim_row(const ClaimResult& judged) {
  const Claim& claim = judged.claim;
  const auto reading_row = [&](const ReadingResult& entry) {
    const auto& [reading, verdict, evidence, control, meaning] = entry;
    return ReadingRow{.name = reading.name,
                      .words = reading.words,
                      .reason = reading.reason,
                      .experiment = reading.measure.experiment,
                      .metric = reading.measure.metric,
                      .meaning = meaning,
                      .ours = evidence.seeds == 0 ? "" : std::format("{:.4g}", evidence.median),
                      .criterion = reading.criterion.text(),
                      .verdict = verdict,
                      .evidence = evidence,
                      .count = evidence.count(),
                      .control = control_text(claim, entry)};
  };
  return {claim.id,
          claim.where,
          claim.says,
          claim.published,
          claim.reason,
          judged.verdict,
          judged.count(),
          reading_row(judged.best),
          {std::from_range, std::views::transform(judged.readings, reading_row)}};
}

std::string tally_of(const std::vector<VerdictRow>& rows) {
  std::vector<std::string> parts;
  for (const Verdict verdict : all_verdicts) {
    const auto count = std::ranges::count(rows, verdict, &VerdictRow::verdict);
    if (count > 0) parts.push_back(std::format("{} {}", count, name_of(verdict)));
  }
  return joined(parts, ", ");
}

}  // namespace

std::vector<VerdictTable> make_verdict_tables(const RunEvaluation& evaluation) {
  const Path file = resource("paper/sources.toml");
  const toml::table titles = exists(file) ? read_toml(file) : toml::table();
  std::vector<VerdictTable> tables;
  const auto table_of = [&](const std::string& source) -> VerdictTable& {
    const auto found = std::ranges::find(tables, source, &VerdictTable::source);
    if (found != tables.end()) return *found;
    const auto entry = titles[source];
    return tables.emplace_back(source,
                               (entry.is_table() ? entry["title"] : entry).value_or(source));
  };
  for (const ResultStatus& status : evaluation.statuses)
    table_of(split(status.experiment->id, '.')[0]);
  for (const ClaimResult& entry : evaluation.claims)
    table_of(entry.claim.source()).rows.push_back(claim_row(entry));
  std::erase_if(tables, [](const VerdictTable& table) { return table.rows.empty(); });
  for (VerdictTable& table : tables) table.tally = tally_of(table.rows);
  return tables;
}

}  // namespace rflab
