#include "yang2007/charts.hpp"

namespace rflab::yang {

Axis noise_axis() {
  Axis axis{.label = "signal-to-noise ratio"};
  for (const NoiseLevel& noise : noise_levels) axis.categories.emplace_back(noise.label);
  return axis;
}

Axis accuracy_axis(Transform transform) {
  return {.label = std::format("right: {} (%)", yardstick(transform).right), .from = 0, .to = 102};
}

std::string format_step_label(Transform transform) {
  const char* step = transform == Transform::rotation      ? "15 degrees"
                     : transform == Transform::translation ? "one pixel, along the longer axis"
                                                           : "10%";
  return std::format("steps of {}", step);
}

Series over_seeds(const Result& result, const std::vector<std::string>& metrics, const Pen& pen,
                  Style style, double factor) {
  const auto quantiles = [&](double fraction) {
    Vector values = zeros(metrics.size());
    for (size_t i = 0; i < metrics.size(); ++i)
      values(i) = factor * quantile(result.metric(metrics[i]), fraction);
    return values;
  };
  return {.label = pen.label,
          .y = quantiles(0.5),
          .low = quantiles(0.1),
          .high = quantiles(0.9),
          .style = style,
          .colour = pen.colour};
}

std::vector<std::string> at_each_noise(const std::string& prefix) {
  std::vector<std::string> names;
  names.reserve(noise_levels.size());
  for (const NoiseLevel& noise : noise_levels) names.push_back(prefix + "_" + noise.key);
  return names;
}

Series group_shares(const Result& result, const std::string& name, const Pen& pen) {
  const Stack counts = result.stack(name);
  Vector cases = zeros(counts.shape(1)), successes = cases;
  for (size_t seed = 0; seed < counts.shape(0); ++seed) {
    for (size_t group = 0; group < cases.size(); ++group) {
      cases(group) += counts(seed, group, 0);
      successes(group) += counts(seed, group, 1);
    }
  }
  return {.label = pen.label,
          .y = 100.0 * successes / cases,
          .style = Style::line_points,
          .colour = pen.colour};
}

}  // namespace rflab::yang
