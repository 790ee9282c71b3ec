#include <ranges>

#include "rflab/claims/internal/sweep_evaluation.hpp"
#include "rflab/core/csv.hpp"
#include "rflab/harness/number_text.hpp"
#include "rflab/harness/sweep_file.hpp"
#include "rflab/io/ownership.hpp"

namespace rflab {
namespace {

using Cells = std::vector<std::string>;

std::string format_csv_line(const Cells& cells) {
  return joined(std::views::transform(cells, csv_field), ",") + '\n';
}

Cells get_varied_keys(const Sweep& sweep) {
  return {std::from_range, std::views::transform(sweep.axes, &SweepAxis::key)};
}

Cells get_varied_values(const Sweep& sweep, size_t point) {
  return {std::from_range, std::views::transform(sweep.axes, [&](const SweepAxis& axis) {
            return axis.get_value(point);
          })};
}

std::string format_metrics_csv(const Sweep& sweep) {
  const Cells names = keys(sweep.get_meanings());
  Cells header = get_varied_keys(sweep);
  header.emplace_back("seed");
  for (const std::string& name : names)
    header.push_back(std::ranges::contains(header, name) ? "metric." + name : name);
  std::string csv = format_csv_line(header);
  for (const auto& [index, point] : std::views::enumerate(sweep.points)) {
    const std::string start =
        joined(std::views::transform(get_varied_values(sweep, index), csv_field), ",");
    for (size_t offset = 0; offset < sweep.spec.seed_count && !point.metrics.empty(); ++offset) {
      csv += std::format("{},{}", start, sweep.spec.first_seed + offset);
      for (const std::string& name : names) {
        const auto found = point.metrics.find(name);
        csv += ',';
        if (found != point.metrics.end()) csv += format_number(found->second.values[offset]);
      }
      csv += '\n';
    }
  }
  return csv;
}

std::string format_verdicts_csv(const SweepEvaluation& evaluation) {
  Cells header = get_varied_keys(evaluation.sweep);
  header.append_range(
      Cells{"claim", "verdict", "reading", "held", "seeds", "value", "control_held"});
  std::string csv = format_csv_line(header);
  for (const auto& [point, results] : std::views::enumerate(evaluation.results)) {
    for (const ClaimResult& result : results) {
      const ReadingResult& best = result.best;
      Cells cells = get_varied_values(evaluation.sweep, point);
      cells.append_range(Cells{result.claim.id, name_of(result.verdict), best.reading.name,
                               std::to_string(best.evidence.held),
                               std::to_string(best.evidence.seeds),
                               best.evidence.seeds > 0 ? format_number(best.evidence.median) : "",
                               best.control ? std::to_string(best.control->held) : ""});
      csv += format_csv_line(cells);
    }
  }
  return csv;
}

}  // namespace

Rows list_verdict_changes(const SweepEvaluation& evaluation) {
  const Sweep& sweep = evaluation.sweep;
  Rows rows{{"claim", "key", "from", "to", "at", "before", "after"}};
  for (const auto& [index, claim] : std::views::enumerate(evaluation.claims)) {
    for (const SweepAxis& axis : sweep.axes) {
      for (size_t point = 0; point < sweep.points.size(); ++point) {
        if (axis.get_index(point) + 1 == axis.values.size()) continue;
        const size_t next = point + axis.stride;
        const auto compare = [&](const std::string& name, Verdict from, Verdict to) {
          if (from == to) return;
          rows.push_back({name, axis.key, axis.get_value(point), axis.get_value(next),
                          sweep.format_label(point, axis.key), name_of(from), name_of(to)});
        };
        const ClaimResult &before = evaluation.results[point][index],
                          &after = evaluation.results[next][index];
        compare(claim.id, before.verdict, after.verdict);
        if (before.verdict != after.verdict) continue;
        for (const auto& [from, to] : std::views::zip(before.readings, after.readings))
          compare(claim.id + "/" + from.reading.name, from.verdict, to.verdict);
      }
    }
  }
  return rows;
}

void write_sweep_tables(const SweepEvaluation& evaluation, const Path& directory) {
  const auto [metrics_name, verdicts_name, changes_name] = sweep_table_names;
  const auto write_table = [&](const char* name, const std::string& text) {
    warn_of_fallback_path(directory / name,
                          OutputFiles(sweep_file_name).write(directory / name, text));
  };
  write_table(metrics_name, format_metrics_csv(evaluation.sweep));
  write_table(verdicts_name, format_verdicts_csv(evaluation));
  write_table(changes_name,
              joined(std::views::transform(list_verdict_changes(evaluation), format_csv_line), ""));
}

}  // namespace rflab
