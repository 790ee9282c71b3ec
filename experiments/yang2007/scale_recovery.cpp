// Yang et al., sections 2.2 and 3.3: the model is said to give a change of scale as easily as an
// angle, but no result is shown. The paper reads off the unsigned difference of two scales, which a
// pair does not determine: 1.0 to 1.2 and 1.5 to 1.8 are the same zoom. We report that difference,
// and score the ratio.
#include <cmath>

#include "yang2007/recovery.hpp"

namespace rflab::yang::scale_recovery {

std::vector<Figure> draw(const Result& result);

namespace {

double difference_accuracy(const Family& family, const TestPairs& tested,
                           const Perception& perceived) {
  // Section 2.2: delta r = |r_j - r_i|.
  const auto difference = [&](std::array<size_t, 2> pair) {
    return std::abs(family.windows[pair[1]].scale - family.windows[pair[0]].scale);
  };
  double right = 0;
  for (size_t p = 0; p < tested.count(); ++p) {
    right += std::abs(difference(perceived.peaks[p]) - difference(tested.windows[p])) < 1e-9;
  }
  return right / tested.count();
}

Record compute(Context& context) {
  return measure_recovery(
      context, Transform::scale,
      {{"difference_accuracy", "Share of the pairs whose |r_j - r_i| comes out exactly",
        difference_accuracy}});
}

const Registered<Experiment> registered{{
    .id = "yang.scale-recovery",
    .reproduces = "Section 3.3",
    .summary = "The ratio of scales between two patches, by the three-layer model",
    .inputs = {"train/", "test/"},
    .parameters = scoring_parameters(),
    .compute = compute,
    .draw = draw,
}};

}  // namespace
}  // namespace rflab::yang::scale_recovery
