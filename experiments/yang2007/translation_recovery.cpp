// Yang et al., sections 2.2 and 3.3: the model is said to give the distance and the direction of a
// shift as easily as an angle, but no result is shown. Expect it to do worse than on rotation,
// since two patches that lie far apart have little in common.
#include <cmath>
#include <numbers>
#include <ranges>

#include "yang2007/recovery.hpp"

namespace rflab::yang::translation_recovery {

std::vector<Figure> draw(const Result& result);

namespace {

double distance(const Motion& motion) { return std::hypot(motion.dx, motion.dy); }

double distance_accuracy(const Family&, const TestPairs& tested, const Perception& perceived) {
  double right = 0;
  for (const auto& [truth, answer] : std::views::zip(tested.truth, perceived.score().answers)) {
    right += std::abs(distance(answer) - distance(truth)) < 1e-9;
  }
  return right / tested.count();
}

double direction_accuracy(const Family&, const TestPairs& tested, const Perception& perceived) {
  double moved = 0, right = 0;
  for (const auto& [truth, answer] : std::views::zip(tested.truth, perceived.score().answers)) {
    moved += distance(truth) > 0;
    right += truth.dx * answer.dx + truth.dy * answer.dy >
             distance(truth) * distance(answer) * std::cos(std::numbers::pi / 8);
  }
  return right / std::max(moved, 1.0);
}

Record compute(Context& context) {
  return measure_recovery(
      context, Transform::translation,
      {{"distance_accuracy", "Share of the pairs whose distance comes out exactly",
        distance_accuracy},
       {"direction_accuracy",
        "Share of the pairs that moved whose direction is within 22.5 degrees",
        direction_accuracy}});
}

const Registered<Experiment> registered{{
    .id = "yang.translation-recovery",
    .reproduces = "Section 3.3",
    .summary = "The distance and direction of a shift, by the three-layer model",
    .inputs = {"train/", "test/"},
    .parameters = scoring_parameters(),
    .compute = compute,
    .draw = draw,
}};

}  // namespace
}  // namespace rflab::yang::translation_recovery
