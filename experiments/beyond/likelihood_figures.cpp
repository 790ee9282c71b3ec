// The figures of beyond.likelihood.
#include <format>
#include <string>
#include <vector>

#include "rflab/harness/experiment.hpp"
#include "rflab/perception/transform.hpp"
#include "yang2007/charts.hpp"

namespace rflab::beyond::likelihood {
namespace {

/// Our target for the median error between the steps and without noise, in the error unit of
/// `transform`.
double get_target_error(Transform transform) {
  return transform == Transform::rotation ? 0.2 : transform == Transform::translation ? 0.1 : 1;
}

}  // namespace

std::vector<Figure> draw(const Result& result) {
  using namespace yang;
  const std::string spread = " The median seed, with the 10th and 90th percentiles.";
  Figure accuracy{
      .name = "accuracy",
      .title = "The likelihood decoder against its tuned rivals",
      .caption =
          "The same unseen pairs for all three. The rivals are tuned for each noise level; the "
          "likelihood is told neither that level nor that the truth is a whole step." +
          spread};
  Figure errors{
      .name = "errors",
      .title = "Estimates between the trained steps",
      .caption =
          "Median error on pairs whose windows lie anywhere in the family's range." + spread};
  Figure calibration{
      .name = "calibration",
      .title = "What the probability means",
      .caption =
          "As many related pairs as unrelated ones, all noise levels and seeds together. Above the "
          "diagonal the decoder is too modest, below it too bold."};
  for (const Transform transform : all_transforms) {
    const std::string name = transform_name(transform);
    const auto bars = [&](const char* key, const Pen& pen) {
      return over_seeds(result, at_each_noise(name + key), pen);
    };
    accuracy.panels.emplace_back(
        Chart{.title = name,
              .x = noise_axis(),
              .y = accuracy_axis(transform),
              .series = {bars("_accuracy", pens::likelihood), bars("_correlation", pens::pixels),
                         bars("_paper", pens::model)}});

    Chart error{.title = name,
                .x = noise_axis(),
                .y = {.label = std::format("median error ({})", rules_of(transform).error_unit),
                      .log = true},
                .series = {over_seeds(result, at_each_noise(name + "_error"), pens::likelihood,
                                      Style::line_points, 1)},
                .levels = {{"our target without noise", get_target_error(transform)}}};
    if (transform == Transform::rotation) {
      error.series.push_back(
          over_seeds(result, at_each_noise("polar_error"), pens::polar, Style::line_points, 1));
    }
    errors.panels.emplace_back(error);

    Series reliability = group_shares(result, name + "_reliability", pens::likelihood);
    reliability.x =
        (xt::arange<double>(reliability.y.size()) + 0.5) * (100.0 / reliability.y.size());
    calibration.panels.emplace_back(
        Chart{.title = name,
              .x = {.label = "probability given (%)", .from = 0, .to = 100},
              .y = {.label = "answers within one step (%)", .from = 0, .to = 102},
              .series = {reliability,
                         {.label = "perfect",
                          .x = {0, 100},
                          .y = {0, 100},
                          .style = Style::dashed,
                          .colour = Colour::black}}});
  }
  return {accuracy, errors, calibration};
}

}  // namespace rflab::beyond::likelihood
