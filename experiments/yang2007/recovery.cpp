#include "yang2007/recovery.hpp"

namespace rflab::yang {
namespace {

/// The paper does not say how a patch excites a subset, nor whether it pre-whitens its scenes, and
/// takes its one example from the training set. The last two entries are controls.
struct RecoveryReading {
  const char *prefix, *label;
  Condition condition;
  ResponseRule rule = ResponseRule::ridge;
};
constexpr std::array<RecoveryReading, 8> recovery_readings{
    {{"", "unseen scenes", {Origin::unseen}},
     {"training_", "training sequences", {Origin::training}},
     {"prewhitened_", "pre-whitened sequences", {Origin::prewhitened}},
     {"transpose_", "the transposed subset", {Origin::training}, ResponseRule::transpose},
     {"block_", "the block of W", {Origin::training}, ResponseRule::unmixing_block},
     {"inverse_", "the pseudo-inverse", {Origin::training}, ResponseRule::pseudo_inverse},
     {"shuffled_", "shuffled pairs", {.origin = Origin::training, .shuffled = true}},
     {"shuffled_transpose_",
      "shuffled pairs, the transposed subset",
      {.origin = Origin::training, .shuffled = true},
      ResponseRule::transpose}}};

/// The outcomes for each size of true motion, in whole steps along the longer axis.
std::vector<std::vector<double>> outcomes_by_size(const Family& family, const TestPairs& tested,
                                                  const Score& score) {
  const MotionSpace space(family);
  std::vector<std::vector<double>> outcomes(largest_motion(family) + 1);
  for (size_t p = 0; p < tested.count(); ++p)
    outcomes[std::lround(space.steps_apart({}, tested.truth[p]))].push_back(score.right[p]);
  return outcomes;
}

}  // namespace

Record measure_recovery(const Context& context, Transform transform,
                        const std::vector<OwnMeasure>& own_measures) {
  const Family family = setup_of(context, transform).family();
  const std::string right =
      std::format("Share of the pairs right ({})", yardstick(transform).right);
  const Hold hold = Hold::spread();
  Record record;
  for (const RecoveryReading& reading : recovery_readings) {
    const Test test = test_of(context, transform, reading.condition);
    const Perception& perceived = perception(context, test, reading.rule);
    const auto metric = [&](const char* name, double value, const std::string& meaning) {
      record.metric(reading.prefix + std::string(name), value, meaning + ": " + reading.label,
                    hold);
    };
    metric("accuracy_clean", mean(perceived.score().right), right);
    metric("within_one_step", mean(perceived.score().within_one_step),
           "Share of the pairs within one step");
    metric("response_similarity", median(perceived.similarity),
           "Median correlation of a pair's two responses, each through its true subset");
    metric("pooled_similarity", median(perceived.pooled_similarity),
           "Median correlation of a pair's two responses, pooled over the subsets");
    const TestPairs tested = test_pairs(context, test);
    for (const OwnMeasure& own : own_measures)
      metric(own.name, own.share(family, tested, perceived), own.meaning);
  }

  for (const NoiseLevel& noise : noise_levels) {
    const Test test = test_of(context, transform, {.decibels = noise.decibels});
    const Score& model = perception(context, test).score();
    const Score& pixels = correlation_score(context, test);
    record.metric(std::format("correlation_accuracy_{}", noise.key), mean(pixels.right),
                  std::format("{} by tuned pixel correlation, {}", right, noise.label), hold);
    if (noise.decibels) {
      record.metric(std::format("accuracy_{}", noise.key), mean(model.right),
                    std::format("{}: unseen scenes, {}", right, noise.label), hold);
    } else {
      const TestPairs tested = test_pairs(context, test);
      record_groups(record, "by_size", outcomes_by_size(family, tested, model));
      record_groups(record, "correlation_by_size", outcomes_by_size(family, tested, pixels));
    }
  }
  return record;
}

}  // namespace rflab::yang
