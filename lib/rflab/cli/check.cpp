#include <print>

#include "rflab/claims/check_formats.hpp"
#include "rflab/claims/verdict_table.hpp"
#include "rflab/cli/reproduction.hpp"
#include "rflab/core/text.hpp"
#include "rflab/report/summary.hpp"

namespace rflab::cli::check {
namespace {

constexpr Flag all{.name = "all",
                   .help = "Fail too if an experiment is absent or not the default run, as in CI"};
constexpr Text junit{
    .name = "junit", .placeholder = "FILE", .help = "Also write the outcome as JUnit XML"};
constexpr Flag quiet{.name = "quiet", .help = "Print only what fails"};
constexpr Flag summary{
    .name = "summary",
    .help = "Print one screen: the counts, the key results and the first failures"};

void print_verdicts(const RunEvaluation& found) {
  for (const VerdictTable& table : make_verdict_tables(found)) {
    Rows rows{{"claim", "published", "ours", "criterion", "verdict", "control"}};
    const auto add = [&](const std::string& name, const std::string& published,
                         const ReadingRow& reading) {
      rows.push_back(
          {name, published, reading.ours, reading.criterion,
           name_of(reading.verdict) + (reading.count.empty() ? "" : " (" + reading.count + ")"),
           reading.control.starts_with("none: exact") ? "none: exact"
           : reading.control.starts_with("none")      ? "none"
                                                      : reading.control});
    };
    for (const VerdictRow& claim : table.rows) {
      if (claim.verdict == Verdict::stale || claim.verdict == Verdict::not_run) continue;
      if (claim.readings.size() < 2) {
        add(claim.id, claim.published, claim.best);
        continue;
      }
      rows.push_back(
          {claim.id, claim.published, "", "", name_of(claim.verdict) + " " + claim.count});
      for (const ReadingRow& reading : claim.readings) add("  " + reading.name, "", reading);
    }
    std::print("{}: {}\n\n{}", table.title, table.tally,
               rows.size() > 1 ? aligned(rows) + '\n' : "");
  }
}

void print_unheld(const RunEvaluation& found) {
  for (const ResultStatus& status : found.statuses) {
    const std::string& id = status.experiment->id;
    if (status.state == ResultStatus::State::not_run) std::println("{}: not run", id);
    if (status.state == ResultStatus::State::custom) {
      std::println("{}: not held to the baseline, as it is not the default run ({})", id,
                   status.reason);
    }
  }
}

void print_tolerated(const std::vector<Drift>& changes) {
  for (const Drift& item : changes)
    std::println("{}: {}; this passes, as at most a tenth of the seeds moved", item.experiment,
                 item.message);
}

void print_drift(const RunEvaluation& found, const std::vector<Drift>& drift,
                 size_t max_count = SIZE_MAX) {
  const size_t count = std::min(drift.size(), max_count);
  for (size_t i = 0; i < count; ++i) {
    const Drift& item = drift[i];
    std::println("FAIL {}{}{}", item.experiment, item.experiment.empty() ? "" : ": ", item.message);
    if (i + 1 == count || drift[i + 1].next != item.next) std::println("     Next: {}", item.next);
  }
  if (count < drift.size()) {
    std::println("and {} more, which '{} check{}' lists", drift.size() - count, paper().program,
                 found.format_out_option());
  }
  std::println(
      "{} of {} held to the baseline: {}",
      std::ranges::count(found.statuses, ResultStatus::State::default_run, &ResultStatus::state),
      counted(found.statuses.size(), "experiment"),
      drift.empty() ? "no drift" : counted(drift.size(), "failure"));
}

int run(const Arguments& arguments) {
  const Selection selection = select_experiments(arguments.operands);
  if (arguments.given(junit)) require_replaceable(arguments[junit], "<testsuite", "a JUnit file");
  // Before its first `accept`, a paper has no baseline, and everything is new.
  const Path accepted = baseline_path(arguments);
  const Baseline baseline =
      arguments.given(baseline_option) || exists(accepted) ? read_baseline(accepted) : Baseline();
  const RunEvaluation found = evaluate_results(arguments[out_option], selection);
  require(!found.statuses.empty(), "a benchmark has neither claims nor a baseline to check");
  const auto [drift, tolerated] =
      find_drift(found, baseline, {arguments[all], arguments.operands, arguments[baseline_option]});
  if (arguments.given(junit)) write_file(arguments[junit], format_check_junit(found, drift));
  if (arguments[json_option]) {
    std::println("{}", format_check_json(found, {drift, tolerated}));
  } else if (arguments[quiet]) {
    if (!drift.empty()) print_drift(found, drift);
  } else if (arguments[summary]) {
    std::print("{}", format_summary(found, resource("paper")));
    print_tolerated(tolerated);
    print_drift(found, drift, 3);
  } else {
    print_verdicts(found);
    print_unheld(found);
    print_tolerated(tolerated);
    print_drift(found, drift);
  }
  return drift.empty() ? 0 : 1;
}

const Registered<Command> registered{
    {.id = "check",
     .operands = "[ID...]",
     .summary = "Give the verdict on each claim, and any drift from the baseline",
     .details = "It fails, with status 1, on drift, a missing or new metric, NaN, a stale result, "
                "a changed criterion, published value or verdict, or having no result to check. A "
                "claim that is not "
                "reproduced is a finding, not a failure.",
     .example = "{program} check --all --quiet --junit check.xml",
     .options = {out_option, all, baseline_option, json_option, junit, quiet, summary},
     .run = run}};

}  // namespace
}  // namespace rflab::cli::check
