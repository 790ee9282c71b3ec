#include <print>

#include "rflab/claims/baseline.hpp"
#include "rflab/cli/reproduction.hpp"
#include "rflab/core/statistics.hpp"
#include "rflab/core/text.hpp"

namespace rflab::cli::diff {
namespace {

/// Whatever is there, even from another version of the program: comparing those is the point.
std::map<std::string, StoredResult> results_in(const Path& directory) {
  std::map<std::string, StoredResult> results;
  for (const auto& entry :
       std::filesystem::directory_iterator(require_results_directory(directory))) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.') && exists(entry.path() / "data.h5")) {
      results[name] = read_result(entry.path(), Parts::metrics);
    }
  }
  require(!results.empty(), "{}: the directory holds no results", directory.string());
  return results;
}

struct Counts {
  size_t same = 0, close = 0, different = 0;
};

Rows compared(const Result& first, const Result& second, Counts& counts) {
  auto metrics = first.metrics;
  metrics.insert(second.metrics.begin(), second.metrics.end());
  Rows rows;
  for (const auto& [name, metric] : metrics) {
    if (!first.metrics.contains(name) || !second.metrics.contains(name)) {
      ++counts.different;
      rows.push_back({"  " + name, "", "", "",
                      first.metrics.contains(name) ? "only in the first" : "only in the second"});
    } else if (first.metric(name) == second.metric(name)) {
      ++counts.same;
    } else {
      const double before = mean(metric.values);
      const double after = mean(second.metric(name));
      const auto accepted = make_baseline_entry(metric);
      const bool is_close =
          accepted ? accepted->is_within_tolerance(after) : std::isfinite(after - before);
      ++(is_close ? counts.close : counts.different);
      rows.push_back({"  " + name, std::format("{:.7g}", before), std::format("{:.7g}", after),
                      std::format("{:+.3g}", after - before),
                      !is_close  ? "DIFFERS"
                      : accepted ? "within tolerance"
                                 : "never held"});
    }
  }
  if (!rows.empty()) rows.insert(rows.begin(), {"  metric", "first", "second", "change"});
  return rows;
}

/// The stored numbers are judged by today's claims, whichever program made them.
std::vector<ResultStatus> statuses_of(const std::map<std::string, StoredResult>& results) {
  std::vector<ResultStatus> statuses;
  for (const auto& [id, stored] : results) {
    if (!registry<Experiment>().contains(id)) continue;
    statuses.push_back({.experiment = &registry<Experiment>().at(id),
                        .state = ResultStatus::State::custom,
                        .result = stored.result});
  }
  return statuses;
}

/// Returns how many differ, of the claims that both directories can judge.
size_t print_verdicts(const std::vector<ResultStatus>& first,
                      const std::vector<ResultStatus>& second) {
  Rows rows{{"  claim", "first", "second"}};
  size_t judged = 0;
  for (const Claim& claim : read_claims(resource("paper/claims"))) {
    const ClaimResult before = evaluate_claim(claim, first), after = evaluate_claim(claim, second);
    if (before.best.evidence.seeds == 0 || after.best.evidence.seeds == 0) continue;
    ++judged;
    if (before.verdict != after.verdict)
      rows.push_back({"  " + claim.id, before.text(), after.text()});
  }
  std::println("Verdicts: {} of {} differ\n{}", rows.size() - 1, judged,
               rows.size() > 1 ? aligned(rows) : "");
  return rows.size() - 1;
}

int run(const Arguments& arguments) {
  const auto first = results_in(arguments.operands[0]);
  const auto second = results_in(arguments.operands[1]);
  const size_t changed_verdicts = print_verdicts(statuses_of(first), statuses_of(second));
  Counts counts;
  size_t unmatched = 0;
  const auto note_absent = [&](const auto& these, const auto& others,
                               const std::string& directory) {
    for (const std::string& id : keys(these)) {
      if (others.contains(id)) continue;
      std::print("{}: only in {}\n", id, directory);
      ++unmatched;
    }
  };
  note_absent(first, second, arguments.operands[0]);
  note_absent(second, first, arguments.operands[1]);
  for (const auto& [id, stored] : first) {
    if (!second.contains(id)) continue;
    const Rows rows = compared(stored.result, second.at(id).result, counts);
    const std::string why = describe_changes(stored.spec, second.at(id).spec);
    std::print("{}: {}{}\n{}", id, rows.empty() ? "identical" : "means over the seeds",
               why.empty() ? "" : " (" + why + ")", aligned(rows));
  }
  std::print("Metrics: {} identical, {} within tolerance, {} beyond it\n", counts.same,
             counts.close, counts.different);
  return changed_verdicts + counts.different + unmatched == 0 ? 0 : 1;
}

const Registered<Command> registered{
    {.id = "diff",
     .operands = "DIR DIR",
     .summary = "Compare two directories of results: the verdicts, then the metrics",
     .details = "The status is 1 if a verdict differs, if a metric differs by more than a baseline "
                "taken from the first directory would allow, or if only one directory has it.",
     .example = "{program} run --seed 100 --out other && {program} diff results other",
     .run = run}};

}  // namespace
}  // namespace rflab::cli::diff
