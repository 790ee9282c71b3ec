// Draws the accuracy of a recovery against the noise level and the size of the motion.
#include "yang2007/recovery_charts.hpp"

#include <format>
#include <string>

#include "yang2007/charts.hpp"

namespace rflab::yang {

Figure recovery_figure(const Result& result, Transform transform) {
  const Chart by_noise{
      .title = "Against noise",
      .x = noise_axis(),
      .y = accuracy_axis(transform),
      .series = {over_seeds(result, at_each_noise("accuracy"), pens::model),
                 over_seeds(result, at_each_noise("correlation_accuracy"), pens::pixels)}};
  Chart by_size{.title = "Against the size of the motion, without noise",
                .x = {format_step_label(transform)},
                .y = accuracy_axis(transform),
                .series = {group_shares(result, "by_size", pens::model),
                           group_shares(result, "correlation_by_size", pens::pixels)}};
  for (size_t i = 0; i < by_size.series[0].y.size(); ++i)
    by_size.x.categories.push_back(std::to_string(i));
  return {.name = "accuracy",
          .title = std::format("Recovering {} on unseen scenes", transform_name(transform)),
          .caption =
              "The paper's model and pixel correlation on the same pairs, both tuned on the "
              "training scenes. Left: the median seed, with the 10th and 90th percentiles. Right: "
              "all seeds together.",
          .panels = {by_noise, by_size}};
}

}  // namespace rflab::yang
