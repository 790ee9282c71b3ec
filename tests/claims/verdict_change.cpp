// # Changed verdicts
//
// With 20 seeds, a verdict may change only through a pass count that moved by at most 2. The
// thresholds lie between 2 and 3 passes, between 17 and 18, and for a control between 10 and 11.
#include "rflab/claims/verdict_change.hpp"

#include <doctest/doctest.h>

#include <ranges>

namespace rflab::verdict_change_test {
namespace {

/// For each reading, the passes out of 20 of itself and of its control.
using Passes = std::vector<std::pair<size_t, size_t>>;

ClaimResult make_result(const Passes& passes) {
  std::vector<ReadingResult> readings;
  for (const auto& [index, counts] : std::views::enumerate(passes)) {
    const Evidence own{counts.first, 20}, control{counts.second, 20};
    readings.push_back(
        {{.name = std::to_string(index)}, get_reading_verdict(own, control), own, control});
  }
  return select_best_reading({.id = "claim"}, readings);
}

bool is_tolerated(const Passes& before, const Passes& after, bool has_counts = true) {
  const ClaimResult accepted = make_result(before), current = make_result(after);
  REQUIRE(accepted.verdict != current.verdict);
  Baseline baseline{.verdicts = {{"claim", accepted.verdict}}};
  for (const ReadingResult& entry : accepted.readings) {
    if (has_counts) baseline.counts["claim"][entry.reading.name] = {entry.evidence, entry.control};
  }
  return is_verdict_change_tolerated(current, baseline);
}

}  // namespace

SCENARIO("With one reading, a change is tolerated exactly if the count moved by at most 2") {
  for (size_t before = 0; before <= 20; ++before) {
    for (size_t after = 0; after <= 20; ++after) {
      if (Evidence{before, 20}.verdict() == Evidence{after, 20}.verdict()) continue;
      CHECK(is_tolerated({{before, 0}}, {{after, 0}}) ==
            (before <= after + 2 && after <= before + 2));
    }
  }
}

SCENARIO("Only the count that decides the verdict matters") {
  CHECK(is_tolerated({{18, 0}, {0, 0}}, {{17, 0}, {9, 0}}));
  CHECK_FALSE(is_tolerated({{18, 0}, {20, 0}}, {{17, 0}, {0, 0}}));
  CHECK_FALSE(is_tolerated({{17, 0}, {0, 0}}, {{18, 0}, {20, 0}}));
  CHECK(is_tolerated({{20, 9}}, {{20, 11}}));
  CHECK_FALSE(is_tolerated({{20, 8}}, {{20, 11}}));
}

SCENARIO("Without stored counts, a change is tolerated if a move of 2 could explain it") {
  CHECK(is_tolerated({{18, 0}}, {{16, 0}}, false));
  CHECK(is_tolerated({{20, 11}}, {{20, 9}}, false));
  CHECK_FALSE(is_tolerated({{18, 0}}, {{15, 0}}, false));
  CHECK_FALSE(is_tolerated({{0, 0}}, {{18, 0}}, false));
}

}  // namespace rflab::verdict_change_test
