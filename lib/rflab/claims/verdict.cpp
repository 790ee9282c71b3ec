#include "rflab/claims/verdict.hpp"

#include "rflab/core/statistics.hpp"
#include "rflab/core/text.hpp"

namespace rflab {

std::string name_of(Verdict verdict) {
  return std::array{"reproduced", "fragile", "inconclusive", "not-reproduced",
                    "untestable", "stale",   "not-run"}[std::to_underlying(verdict)];
}

Verdict Evidence::verdict() const {
  if (10 * held >= 9 * seeds) return Verdict::reproduced;
  return 10 * held <= seeds ? Verdict::not_reproduced : Verdict::fragile;
}

std::string Evidence::count() const {
  if (seeds == 0) return "";
  if (is_exact) return "exact";
  return std::format("{} of {}{}", held, counted(seeds, "seed"),
                     is_provisional() ? ", provisional" : "");
}

Evidence count_passes(const Criterion& criterion, std::span<const double> values) {
  const size_t held = std::ranges::count_if(values, std::bind_front(&Criterion::holds, criterion));
  return {held, values.size(), median(values)};
}

Verdict get_reading_verdict(const Evidence& evidence, const std::optional<Evidence>& control) {
  return control && 2 * control->held > control->seeds ? Verdict::inconclusive : evidence.verdict();
}

ClaimResult select_best_reading(const Claim& claim, std::vector<ReadingResult> readings) {
  if (readings.empty()) return {claim};
  const auto rank = [](const ReadingResult& reading) {
    const Evidence& evidence = reading.evidence;
    if (evidence.seeds == 0) return std::tuple(reading.verdict, false, 0.0);
    return std::tuple(evidence.verdict(), reading.verdict == Verdict::inconclusive,
                      -static_cast<double>(evidence.held) / evidence.seeds);
  };
  ReadingResult best = std::ranges::min(readings, {}, rank);
  const auto unjudged = std::ranges::find(
      readings, size_t{0}, [](const ReadingResult& reading) { return reading.evidence.seeds; });
  if (best.verdict != Verdict::reproduced && unjudged != readings.end()) best = *unjudged;
  return {claim, best.verdict, std::move(readings), best};
}

std::string ClaimResult::count() const {
  if (readings.size() < 2 || best.evidence.seeds == 0) return best.evidence.count();
  return std::format("in {} of {} readings, {}",
                     std::ranges::count(readings, verdict, &ReadingResult::verdict),
                     readings.size(), best.evidence.count());
}

std::string ClaimResult::text() const {
  if (count().empty()) return name_of(verdict);
  return name_of(verdict) + (readings.size() > 1 ? " " + count() : " (" + count() + ")");
}

}  // namespace rflab
