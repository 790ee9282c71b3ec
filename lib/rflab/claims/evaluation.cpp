#include "rflab/claims/evaluation.hpp"

#include <expected>

#include "rflab/core/error.hpp"
#include "rflab/core/text.hpp"

namespace rflab {
namespace {

const ResultStatus* find_status_in(std::span<const ResultStatus> statuses, const std::string& id) {
  const auto found = std::ranges::find(
      statuses, id, [](const ResultStatus& status) { return status.experiment->id; });
  return found == statuses.end() ? nullptr : &*found;
}

struct Measurement {
  Evidence evidence;
  std::string meaning;
};

/// The evidence, or the verdict for there being none.
std::expected<Measurement, Verdict> find_measurement(const Measure& measure,
                                                     const Criterion& criterion,
                                                     std::span<const ResultStatus> statuses) {
  const ResultStatus* status = find_status_in(statuses, measure.experiment);
  if (status == nullptr) return std::unexpected(Verdict::not_run);
  if (status->state == ResultStatus::State::stale) return std::unexpected(Verdict::stale);
  const Metric* metric = status->find(measure.metric);
  if (metric == nullptr) return std::unexpected(Verdict::not_run);
  Evidence evidence = count_passes(criterion, metric->values);
  evidence.is_exact = status->experiment->seeds == 1 && evidence.seeds == 1;
  return Measurement{evidence, metric->meaning};
}

ReadingResult evaluate_reading(const Reading& reading, std::span<const ResultStatus> statuses) {
  const auto own = find_measurement(reading.measure, reading.criterion, statuses);
  if (!own) return {reading, own.error()};
  std::optional<Evidence> control;
  if (reading.control) {
    const auto other = find_measurement(reading.control->measure, reading.criterion, statuses);
    if (!other) return {reading, other.error()};
    control = other->evidence;
  }
  return {reading, get_reading_verdict(own->evidence, control), own->evidence, control,
          own->meaning};
}

}  // namespace

const ResultStatus* RunEvaluation::find_status(const std::string& experiment) const {
  return find_status_in(statuses, experiment);
}

std::string RunEvaluation::format_out_option() const {
  return directory == "results" ? "" : " --out " + shell_word(directory.string());
}

ClaimResult evaluate_claim(const Claim& claim, std::span<const ResultStatus> statuses) {
  std::vector<ReadingResult> readings;
  readings.reserve(claim.readings.size());
  for (const Reading& reading : claim.readings)
    readings.push_back(evaluate_reading(reading, statuses));
  return select_best_reading(claim, std::move(readings));
}

RunEvaluation evaluate_run(const Path& directory, const Selection& selection,
                           const std::vector<Claim>& claims, InputResolver& resolver) {
  RunEvaluation evaluation{directory};
  for (const Experiment* experiment : selection) {
    if (experiment->is_benchmark()) continue;
    evaluation.statuses.push_back(read_status(directory, *experiment, resolver));
  }
  const auto& known = registry<Experiment>();
  std::vector<ResultStatus> consulted =
      evaluation.statuses;  // a claim may also rest on other experiments
  for (const Claim& claim : claims) {
    bool is_selected = evaluation.is_whole();
    for (const Measure& measure : claim.measures()) {
      is_selected |= evaluation.find_status(measure.experiment) != nullptr;
      if (known.contains(measure.experiment)) continue;
      with_context(measure.experiment_location,
                   [&] { refuse_unknown("experiment", measure.experiment, keys(known)); });
    }
    if (!is_selected) continue;
    for (const Measure& measure : claim.measures()) {
      if (find_status_in(consulted, measure.experiment) != nullptr) continue;
      consulted.push_back(read_status(directory, known.at(measure.experiment), resolver));
    }
    evaluation.claims.push_back(evaluate_claim(claim, consulted));
  }
  return evaluation;
}

void require_claimed_metrics(const RunEvaluation& evaluation,
                             const std::function<bool(const Measure&)>& is_exempt) {
  for (const ClaimResult& entry : evaluation.claims) {
    for (const Measure& measure : entry.claim.measures()) {
      const ResultStatus* status = evaluation.find_status(measure.experiment);
      if (status == nullptr || status->state != ResultStatus::State::default_run) continue;
      if (is_exempt && is_exempt(measure)) continue;
      with_context(measure.metric_location, [&] { (void)status->result.metric(measure.metric); });
    }
  }
}

}  // namespace rflab
