// Which parts of the model of Yang et al. earn their place? The paper does not say how one patch
// gives a response through a subset of the basis, and reads the correlations in two ways: here is
// every combination. Then ICA is replaced by nothing, and the whole model by matching pixels.
// Expect the response rule to matter most, and ICA least.
#include "beyond/decoder_ablation.hpp"

#include <ranges>

#include "yang2007/decoder_labels.hpp"
#include "yang2007/decoders.hpp"

namespace rflab::beyond::decoder_ablation {
namespace {

using namespace yang;

constexpr Hold hold = Hold::spread();

void measure_readings(const Context& context, Record& record) {
  double most_gain = -1;
  for (const Transform transform : all_transforms) {
    const Test test = test_of(context, transform, {Origin::training});
    const auto accuracy = [&](ResponseRule rule, ReadOut read_out = ReadOut::global_maximum) {
      return mean(perception(context, test, rule).score(read_out).right);
    };
    for (const auto& [rule, read_out] : std::views::cartesian_product(rules, read_outs)) {
      record.metric(std::format("{}_{}_{}", transform_name(transform), rule.key, read_out.key),
                    accuracy(rule.value, read_out.value),
                    std::format("Share of pairs from training sequences right ({}): {}, {}",
                                yardstick(transform).right, rule.label, read_out.label),
                    hold);
    }
    most_gain =
        std::max(most_gain, accuracy(ResponseRule::ridge) - accuracy(ResponseRule::transpose));
    record.metric(transform_name(transform) + "_ridge", tuned_ridge(context, test),
                  "The ridge that is best on the training scenes", Hold::never());
  }
  record.metric(
      "most_ridge_gain", most_gain,
      "Accuracy with the ridge code less that with the transposed subset (greatest family)", hold);
}

void measure_parts(const Context& context, Record& record) {
  double most_gain = -1;
  std::vector<double> model, pixels, shuffled;  // of the three families together
  for (const Transform transform : all_transforms) {
    const Test test = test_of(context, transform);
    const auto right = [&](Sources sources) {
      return perception(context, test, ResponseRule::ridge, sources).score().right;
    };
    const auto metric = [&](const char* key, const char* label,
                            const std::vector<double>& outcomes) {
      record.metric(
          std::format("{}_{}", transform_name(transform), key), mean(outcomes),
          std::format("Share of unseen pairs right ({}): {}", yardstick(transform).right, label),
          hold);
    };
    metric("ica", decoder_labels::model, right(Sources::ica));
    metric("pca", decoder_labels::pca, right(Sources::pca));
    metric("random", decoder_labels::random, right(Sources::random_rotation));
    metric("pixels", decoder_labels::pixels, correlation_score(context, test).right);
    most_gain = std::max(most_gain, mean(right(Sources::ica)) - mean(right(Sources::pca)));
    model.append_range(right(Sources::ica));
    pixels.append_range(correlation_score(context, test).right);
    shuffled.append_range(
        correlation_score(context, test_of(context, transform, {.shuffled = true})).right);
  }
  record.metric("most_ica_gain", most_gain,
                "Accuracy with ICA less that with PCA alone (greatest family)", hold);
  record.metric("pixel_lead_low", lead_of(pixels, model).low,
                "Pixel correlation's accuracy less the model's, over the three families: low end "
                "of the paired 95% interval",
                hold);
  record.metric("shuffled_pixel_lead_low", lead_of(shuffled, model).low,
                "The same with pixel correlation given shuffled pairs", hold);
}

Record compute(Context& context) {
  Record record;
  measure_readings(context, record);
  measure_parts(context, record);
  return record;
}

const Registered<Experiment> registered{{
    .id = "beyond.decoder-ablation",
    .summary = "What the response rule, the read-out and ICA each add to the three-layer model",
    .inputs = {"train/", "test/"},
    .parameters = scoring_parameters(),
    .compute = compute,
    .draw = draw,
}};

}  // namespace
}  // namespace rflab::beyond::decoder_ablation
