#include "rflab/claims/sweep_output.hpp"

#include <ranges>

#include "rflab/claims/evaluation.hpp"
#include "rflab/claims/internal/sweep_evaluation.hpp"
#include "rflab/core/error.hpp"
#include "rflab/harness/exit_status.hpp"
#include "rflab/harness/sweep_file.hpp"
#include "rflab/io/ownership.hpp"
#include "rflab/plot/figure_files.hpp"

namespace rflab {
namespace {

SweepEvaluation evaluate_sweep(const Sweep& sweep, const std::vector<Claim>& claims) {
  const Experiment& experiment = registry<Experiment>().at(sweep.spec.experiment);
  SweepEvaluation evaluation{sweep};
  for (Claim claim : claims) {
    std::erase_if(claim.readings, [&](const Reading& reading) {
      return std::ranges::any_of(reading.measures(), [&](const Measure& measure) {
        return measure.experiment != experiment.id;
      });
    });
    if (claim.is_testable()) evaluation.claims.push_back(std::move(claim));
  }
  for (const SweepPoint& point : sweep.points) {
    const std::array statuses{ResultStatus{.experiment = &experiment,
                                           .state = ResultStatus::State::custom,
                                           .result = {.metrics = point.metrics}}};
    auto& results = evaluation.results.emplace_back();
    for (const Claim& claim : evaluation.claims) results.push_back(evaluate_claim(claim, statuses));
  }
  return evaluation;
}

/// A row for each point and metric that has a NaN or an infinite value.
Rows list_non_finite_values(const Sweep& sweep) {
  Rows rows{{"metric", "at", "in"}};
  for (const auto& [index, point] : std::views::enumerate(sweep.points)) {
    for (const auto& [name, metric] : point.metrics) {
      std::vector<std::uint64_t> seeds;
      for (const auto& [offset, value] : std::views::enumerate(metric.values)) {
        if (!std::isfinite(value)) seeds.push_back(sweep.spec.first_seed + offset);
      }
      if (!seeds.empty()) rows.push_back({name, sweep.format_label(index), format_seeds(seeds)});
    }
  }
  return rows;
}

std::string format_findings(const SweepEvaluation& evaluation) {
  Rows changes = list_verdict_changes(evaluation), steady;
  const Rows non_finite = list_non_finite_values(evaluation.sweep);
  for (const auto& [index, claim] : std::views::enumerate(evaluation.claims)) {
    const auto is_about_claim = [&](const auto& row) {
      return (row[0] + "/").starts_with(claim.id + "/");
    };
    const auto is_used_metric = [&, measures = claim.measures()](const auto& row) {
      return std::ranges::contains(measures, row[0], &Measure::metric);
    };
    if (std::ranges::none_of(changes | std::views::drop(1), is_about_claim) &&
        std::ranges::none_of(non_finite | std::views::drop(1), is_used_metric)) {
      steady.push_back({claim.id, name_of(evaluation.results[0][index].verdict)});
    }
  }
  if (evaluation.sweep.axes.size() == 1) {
    for (auto& cells : changes) cells.erase(cells.begin() + 4);  // there is no other key to be "at"
  }
  std::string text;
  if (changes.size() > 1) text += "Where the verdicts change:\n" + aligned(changes) + '\n';
  if (non_finite.size() > 1) text += "NaN or infinite values:\n" + aligned(non_finite) + '\n';
  if (!steady.empty()) text += "The same at every point:\n" + aligned(steady) + '\n';
  return text;
}

}  // namespace

void require_replaceable_sweep(const Path& directory) {
  const Path output = directory / sweep_file_name;
  const OutputFiles files(sweep_file_name);
  const std::vector tables(
      std::from_range, sweep_table_names | std::views::transform(
                                               [&](const char* name) { return directory / name; }));
  const auto require_replaceable = [](bool is_replaceable, const Path& file) {
    require(is_replaceable,
            "{}: no sweep wrote it, or it has changed since, so it will not be replaced; move it, "
            "or choose another --out",
            file.string());
  };
  if (exists(output)) {
    require_replaceable(read_sweep_header(directory).has_value(), output);
    files.adopt_with_anchor(output, tables);
  }
  for (const Path& table : tables) require_replaceable(files.is_replaceable(table), table);
}

SweepFindings write_sweep_output(const Sweep& sweep, const std::vector<Claim>& claims,
                                 const Path& directory) {
  const SweepEvaluation evaluation = evaluate_sweep(sweep, claims);
  create_directories(directory);
  discard_figures(directory);
  write_sweep(directory, sweep);
  write_sweep_tables(evaluation, directory);
  const int status = run_with_error_report(
      "drawing", [&] { draw_figures(make_sweep_figures(sweep, evaluation.claims), directory); });
  return {status, format_findings(evaluation)};
}

}  // namespace rflab
