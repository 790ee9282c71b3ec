#include "rflab/claims/drift.hpp"

#include <ranges>

#include "rflab/claims/verdict_change.hpp"
#include "rflab/core/error.hpp"
#include "rflab/core/statistics.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/resources.hpp"

namespace rflab {
namespace {

using State = ResultStatus::State;

std::string describe_state(const ResultStatus& status) {
  if (status.state == State::not_run) return "it has not been run";
  return std::format(
      "{} ({})", status.state == State::stale ? "its result is stale" : "it is not the default run",
      status.reason);
}

/// Collects what fails, with the right next step for each.
class DriftCollector {
 public:
  DriftCollector(const RunEvaluation& evaluation, const Baseline& baseline,
                 const CheckOptions& options)
      : evaluation_(evaluation), baseline_(baseline), options_(options) {}

  void check_state(const ResultStatus& status) {
    const Experiment& experiment = *status.experiment;
    const bool is_required = options_.all || (status.state == State::not_run &&
                                              std::ranges::contains(options_.named, experiment.id));
    if (status.state == State::default_run || (!is_required && status.state != State::stale))
      return;
    failures.push_back(
        {.kind = status.get_state_name(),
         .experiment = experiment.id,
         .message = describe_state(status),
         .next = format_rerun(is_required ? paper().program + " run " + experiment.id
                                          : status.spec.format_command(experiment))});
  }

  void check_not_empty() {
    if (!failures.empty() || std::ranges::any_of(evaluation_.statuses, &ResultStatus::is_current))
      return;
    std::string command = paper().program + " run";
    for (const std::string& name : options_.named) command += " " + name;
    failures.push_back(
        {.kind = "empty",
         .message = std::format("{}: there is no result to check", evaluation_.directory.string()),
         .next = format_rerun(command)});
  }

  void check_metrics(const ResultStatus& status) {
    const std::string& id = status.experiment->id;
    for (const auto& [name, metric] : status.result.metrics) {
      const double value = mean(metric.values);
      const BaselineEntry* accepted = baseline_.find(id, name);
      if (!std::isfinite(value)) {
        add({"nan", id, name,
             std::format("{} is {}", name, std::isnan(value) ? "NaN" : "infinite")});
      } else if (status.state != State::default_run) {
        continue;
      } else if (accepted == nullptr && metric.hold.kind != Hold::Kind::never) {
        add({"new", id, name, std::format("{} = {:.7g} is not in the baseline", name, value), "",
             value});
      } else if (accepted != nullptr && !accepted->is_within_tolerance(value)) {
        add({"drift", id, name,
             std::format(
                 "{} = {:.9g} is {:+.3g} from the baseline's {:.9g}; the tolerance is {:.2g}", name,
                 value, value - accepted->value, accepted->value, accepted->tolerance),
             "", value, *accepted});
      }
    }
    if (status.state != State::default_run || !baseline_.metrics.contains(id)) return;
    for (const auto& [name, accepted] : baseline_.metrics.at(id)) {
      if (status.result.metrics.contains(name)) continue;
      add({"missing", id, name,
           std::format("{} is in the baseline but missing from the result", name), "", std::nullopt,
           accepted});
    }
  }

  void check_claim(const ClaimResult& entry) {
    const Claim& claim = entry.claim;
    const std::string& experiment = entry.best.reading.measure.experiment;
    const auto criteria = baseline_.criteria.find(claim.id);
    if (criteria != baseline_.criteria.end() && criteria->second != claim.tests()) {
      return add({"criterion", experiment, claim.id,
                  std::format("the claim {} was tested by [{}] and is now by [{}]", claim.id,
                              joined(criteria->second, "; "), joined(claim.tests(), "; "))});
    }
    if (!std::ranges::all_of(claim.measures(),
                             std::bind_front(&DriftCollector::is_comparable, this)))
      return;
    const auto before = baseline_.verdicts.find(claim.id);
    if (before == baseline_.verdicts.end()) {
      add({"new", experiment, claim.id,
           std::format("the claim {} is not in the baseline", claim.id)});
    } else if (before->second != entry.verdict) {
      Drift change{"verdict", experiment, claim.id,
                   std::format("the claim {} was {} and is now {}", claim.id,
                               name_of(before->second), entry.text())};
      if (is_verdict_change_tolerated(entry, baseline_)) return tolerated.push_back(change);
      add(change);
    }
  }

  void check_published(const ClaimResult& entry) {
    const Claim& claim = entry.claim;
    if (!baseline_.published || !baseline_.verdicts.contains(claim.id)) return;
    const auto found = baseline_.published->find(claim.id);
    const std::string accepted = found == baseline_.published->end() ? "" : found->second;
    if (accepted == claim.published) return;
    add({"published", entry.best.reading.measure.experiment, claim.id,
         std::format("the published value of the claim {} was '{}' and is now '{}'", claim.id,
                     accepted, claim.published)});
  }

  void check_deleted() {
    for (const std::string& id : std::views::keys(baseline_.verdicts)) {
      if (std::ranges::contains(evaluation_.claims, id,
                                [](const ClaimResult& entry) { return entry.claim.id; }))
        continue;
      failures.push_back({"missing", "", id,
                          std::format("the claim {} is in the baseline, but in no claims file", id),
                          format_accept()});
    }
    for (const std::string& id : std::views::keys(baseline_.metrics)) {
      if (registry<Experiment>().contains(id)) continue;
      failures.push_back({"missing", id, "",
                          "it is in the baseline, but there is no such experiment",
                          format_accept()});
    }
  }

  std::vector<Drift> failures, tolerated;

 private:
  [[nodiscard]] bool is_comparable(const Measure& measure) const {
    const ResultStatus* status = evaluation_.find_status(measure.experiment);
    return status != nullptr && status->state == State::default_run &&
           status->find(measure.metric) != nullptr;
  }

  [[nodiscard]] std::string format_next_command(std::string_view command) const {
    return std::format(
        " && {} {}{}{}", paper().program, command, evaluation_.format_out_option(),
        options_.baseline.empty() ? "" : " --baseline " + shell_word(options_.baseline.string()));
  }

  [[nodiscard]] std::string format_rerun(const std::string& command) const {
    return command + evaluation_.format_out_option() +
           (options_.baseline.empty() ? "" : format_next_command("check"));
  }

  [[nodiscard]] std::string format_accept() const {
    return std::format("if the change is intended: {} run{}{}", paper().program,
                       evaluation_.format_out_option(), format_next_command("accept"));
  }

  void add(Drift drift) {
    drift.next = format_accept();
    if (drift.kind != "new" && drift.kind != "criterion" && drift.kind != "published" &&
        !drift.experiment.empty()) {
      drift.next = std::format(
          "fix the cause, then: {}; or, {}",
          format_rerun(std::format("{} run {} --force", paper().program, drift.experiment)),
          format_accept());
    }
    failures.push_back(std::move(drift));
  }

  const RunEvaluation& evaluation_;
  const Baseline& baseline_;
  const CheckOptions& options_;
};

}  // namespace

CheckResult find_drift(const RunEvaluation& evaluation, const Baseline& baseline,
                       const CheckOptions& options) {
  // A metric that the baseline knows was not mistyped in a claim: it has gone missing.
  require_claimed_metrics(evaluation, [&](const Measure& measure) {
    return baseline.find(measure.experiment, measure.metric) != nullptr;
  });
  DriftCollector collector(evaluation, baseline, options);
  for (const ResultStatus& status : evaluation.statuses) {
    collector.check_state(status);
    collector.check_metrics(status);
  }
  collector.check_not_empty();
  for (const ClaimResult& entry : evaluation.claims) {
    collector.check_published(entry);
    collector.check_claim(entry);
  }
  if (options.all && evaluation.is_whole()) collector.check_deleted();
  return {collector.failures, collector.tolerated};
}

Baseline make_baseline(const RunEvaluation& evaluation) {
  Baseline baseline;
  for (const ResultStatus& status : evaluation.statuses) {
    const std::string& id = status.experiment->id;
    if (status.state != State::default_run) {
      refuse("only a whole default run can be accepted. {}: {}. Next: {} run{}", id,
             describe_state(status), paper().program, evaluation.format_out_option());
    }
    for (const auto& [name, metric] : status.result.metrics) {
      require(std::isfinite(mean(metric.values)),
              "{}: {} is NaN or infinite, and cannot be accepted", id, name);
      if (const auto accepted = make_baseline_entry(metric)) baseline.metrics[id][name] = *accepted;
    }
  }
  require_claimed_metrics(evaluation);
  auto& published = baseline.published.emplace();
  for (const ClaimResult& entry : evaluation.claims) {
    baseline.verdicts[entry.claim.id] = entry.verdict;
    baseline.criteria[entry.claim.id] = entry.claim.tests();
    if (!entry.claim.published.empty()) published[entry.claim.id] = entry.claim.published;
    for (const ReadingResult& reading : entry.readings)
      baseline.counts[entry.claim.id][reading.reading.name] = {reading.evidence, reading.control};
  }
  return baseline;
}

}  // namespace rflab
