#include "rflab/report/tables.hpp"

#include <ranges>

#include "rflab/core/csv.hpp"
#include "rflab/report/internal/article.hpp"
#include "rflab/report/internal/html.hpp"
#include "rflab/report/internal/latex.hpp"
#include "rflab/report/internal/verdict_text.hpp"

namespace rflab {
namespace {

using report::Cell;
using report::Cells;

Cells plain_cells(const Rows& rows) {
  Cells cells;
  for (const auto& texts : rows) {
    cells.emplace_back();
    for (const std::string& text : texts) cells.back().push_back({{text}});
  }
  return cells;
}

std::string as_plain(const report::Span& span) { return span.text; }

std::string as_latex(const report::Span& span) {
  return span.is_maths ? "$" + span.text + "$" : report::latex_text(span.text);
}

Rows texts_of(const Cells& cells, std::string (*spelling)(const report::Span&)) {
  Rows rows;
  for (const auto& line : cells) {
    rows.emplace_back();
    for (const Cell& cell : line)
      rows.back().push_back(joined(std::views::transform(cell, spelling), ""));
  }
  return rows;
}

std::string csv_of(const Cells& cells) {
  std::string csv;
  for (const auto& texts : texts_of(cells, as_plain))
    csv += joined(std::views::transform(texts, csv_field), ",") + '\n';
  return csv;
}

std::string latex_of(const Cells& cells) {
  return report::latex_table(texts_of(cells, as_latex), texts_of(cells, as_plain));
}

/// To compute with: a row for each reading, and one for each untestable claim.
Rows tidy_verdicts(const std::vector<VerdictTable>& tables) {
  Rows rows{{"id", "where", "says", "published", "verdict", "reading", "experiment", "metric",
             "ours", "criterion", "held", "seeds", "reading_verdict", "control"}};
  for (const VerdictRow& claim :
       tables | std::views::transform(&VerdictTable::rows) | std::views::join) {
    const std::vector start{claim.id, claim.where, claim.says, claim.published,
                            name_of(claim.verdict)};
    if (claim.readings.empty()) rows.emplace_back(start).resize(rows[0].size());
    for (const ReadingRow& reading : claim.readings) {
      rows.emplace_back(start).append_range(std::array{
          reading.name, reading.experiment, reading.metric, reading.ours, reading.criterion,
          std::to_string(reading.evidence.held), std::to_string(reading.evidence.seeds),
          name_of(reading.verdict), reading.control});
    }
  }
  return rows;
}

/// To read: as in the report.
Rows printed_verdicts(const std::vector<VerdictTable>& tables) {
  Rows rows{{"Claim, and its readings", "Published", "Ours", "Criterion", "Control", "Verdict"}};
  for (const VerdictTable& table : tables) {
    rows.push_back({table.title, "", "", "", "", ""});
    for (const VerdictRow& claim : table.rows) {
      for (const auto [i, line] : std::views::enumerate(report::lines_of(claim))) {
        rows.push_back({i == 0 ? std::format("{} ({})", line.says, claim.where) : "– " + line.says,
                        line.published, line.ours, line.criterion, line.control,
                        report::with_count(line.verdict, line.count)});
      }
    }
  }
  return rows;
}

}  // namespace

std::map<std::string, std::string> exported_tables(const RunEvaluation& evaluation,
                                                   const Path& paper_folder, TableFormat format) {
  const report::Article article(evaluation);
  const bool is_csv = format == TableFormat::csv;
  std::map<std::string, std::string> files;
  const auto add = [&](const std::string& name, const std::vector<Cells>& tables) {
    for (const auto [i, cells] : std::views::enumerate(tables)) {
      const std::string stem = tables.size() == 1 ? name : std::format("{}-{}", name, i + 1);
      files[stem + (is_csv ? ".csv" : ".tex")] = is_csv ? csv_of(cells) : latex_of(cells);
    }
  };
  add("verdicts",
      {plain_cells(is_csv ? tidy_verdicts(article.tables) : printed_verdicts(article.tables))});
  for (const report::Exhibit& exhibit : article.gallery) {
    std::vector<Cells> tables;
    for (const Panel& panel : exhibit.figure.panels) {
      if (const auto* table = std::get_if<Table>(&panel)) {
        Rows rows{table->header};
        rows.append_range(table->rows);
        tables.push_back(plain_cells(rows));
      }
    }
    add(replaced(exhibit.id, "/", "-"), tables);
  }
  for (const Path& file : report::article_files(paper_folder)) {
    std::vector<Cells> tables;
    for (const report::Passage& passage : article.passages_of(file))
      tables.append_range(report::tables_in(passage.markdown));
    add("article-" + file.stem().string(), tables);
  }
  return files;
}

}  // namespace rflab
