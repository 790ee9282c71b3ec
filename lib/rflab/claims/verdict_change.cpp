#include "rflab/claims/verdict_change.hpp"

#include <algorithm>

namespace rflab {
namespace {

using CountsByReading = std::map<std::string, PassCounts>;

/// The claim's verdict if each reading had the pass counts get_counts(reading).
Verdict compute_verdict(const ClaimResult& current, const auto& get_counts) {
  std::vector<ReadingResult> readings = current.readings;
  for (ReadingResult& reading : readings) {
    const PassCounts counts = get_counts(reading);
    reading.evidence = counts.reading;
    reading.verdict = get_reading_verdict(counts.reading, counts.control);
  }
  return select_best_reading(current.claim, std::move(readings)).verdict;
}

/// `from`, with each count that is within a tenth of the seeds of `to` replaced by the latter.
PassCounts apply_small_moves(PassCounts from, const PassCounts& to) {
  const auto apply = [](Evidence& count, const Evidence& target) {
    const size_t distance = std::max(count.held, target.held) - std::min(count.held, target.held);
    if (count.seeds == target.seeds && 10 * distance <= count.seeds) count = target;
  };
  apply(from.reading, to.reading);
  if (from.control && to.control) apply(*from.control, *to.control);
  return from;
}

/// The small moves must be sufficient for the change, and also necessary.
bool is_due_to_small_moves(const ClaimResult& current, Verdict accepted,
                           const CountsByReading& counts) {
  const auto apply = [&](const ReadingResult& now) {
    return apply_small_moves(counts.at(now.reading.name), {now.evidence, now.control});
  };
  const auto revert = [&](const ReadingResult& now) {
    return apply_small_moves({now.evidence, now.control}, counts.at(now.reading.name));
  };
  return compute_verdict(current, apply) == current.verdict &&
         compute_verdict(current, revert) == accepted;
}

/// Moves the count by a tenth of the seeds in `direction`, which is -1, 0 or 1.
Evidence shift_count(Evidence count, long direction) {
  const auto seeds = static_cast<long>(count.seeds);
  count.held = std::clamp(static_cast<long>(count.held) + direction * (seeds / 10), 0L, seeds);
  return count;
}

/// For a baseline without pass counts.
bool is_within_a_small_move(const ClaimResult& current, Verdict accepted) {
  for (const long direction : {-1, 0, 1}) {
    for (const long control_direction : {-1, 0, 1}) {
      const auto shift = [&](const ReadingResult& now) {
        PassCounts counts{shift_count(now.evidence, direction), now.control};
        if (now.control) counts.control = shift_count(*now.control, control_direction);
        return counts;
      };
      if (compute_verdict(current, shift) == accepted) return true;
    }
  }
  return false;
}

}  // namespace

bool is_verdict_change_tolerated(const ClaimResult& current, const Baseline& baseline) {
  const Verdict accepted = baseline.verdicts.at(current.claim.id);
  const auto counts = baseline.counts.find(current.claim.id);
  if (counts == baseline.counts.end()) return is_within_a_small_move(current, accepted);
  const auto has_counts = [&](const ReadingResult& now) {
    return counts->second.contains(now.reading.name);
  };
  return std::ranges::all_of(current.readings, has_counts) &&
         is_due_to_small_moves(current, accepted, counts->second);
}

}  // namespace rflab
