// Does it match the paper? From a metric's value in each seed to the verdict on a claim.
#pragma once

#include <array>
#include <span>

#include "rflab/claims/claims.hpp"

namespace rflab {

enum class Verdict {
  reproduced,
  fragile,
  inconclusive,
  not_reproduced,
  untestable,
  stale,
  not_run
};
inline constexpr std::array all_verdicts{
    Verdict::reproduced, Verdict::fragile, Verdict::inconclusive, Verdict::not_reproduced,
    Verdict::untestable, Verdict::stale,   Verdict::not_run};

/// "not-reproduced".
std::string name_of(Verdict verdict);

/// On fewer seeds than this, a verdict is provisional.
inline constexpr size_t firm_seed_count = 10;

/// In how many seeds a criterion held.
struct Evidence {
  size_t held = 0, seeds = 0;
  double median = 0;
  bool is_exact = false;  // chance has no part, so one seed settles it

  [[nodiscard]] bool is_provisional() const {
    return seeds > 0 && seeds < firm_seed_count && !is_exact;
  }
  /// Reproduced in at least 90% of the seeds, not reproduced in at most 10%, and fragile between.
  [[nodiscard]] Verdict verdict() const;
  /// "19 of 20 seeds", "3 of 3 seeds, provisional", "exact"; empty if there was no test.
  [[nodiscard]] std::string count() const;
};

Evidence count_passes(const Criterion& criterion, std::span<const double> values);

struct ReadingResult {
  Reading reading;
  Verdict verdict = Verdict::untestable;
  Evidence evidence;
  std::optional<Evidence> control;
  std::string meaning;  // of its metric
};

struct ClaimResult {
  Claim claim;
  Verdict verdict = Verdict::untestable;
  std::vector<ReadingResult> readings;
  ReadingResult best;  // blank if the claim is untestable

  /// "in 1 of 3 readings, 20 of 20 seeds", or with one reading its count alone.
  [[nodiscard]] std::string count() const;
  /// The verdict with its count: "fragile (12 of 20 seeds)".
  [[nodiscard]] std::string text() const;
};

/// A reading's verdict is that of its evidence, or inconclusive if its control passes in more than
/// half of the seeds.
Verdict get_reading_verdict(const Evidence& evidence, const std::optional<Evidence>& control);

/// A claim has the verdict of its best reading. While another reading has no result, only
/// `reproduced` is final.
ClaimResult select_best_reading(const Claim& claim, std::vector<ReadingResult> readings);

}  // namespace rflab
