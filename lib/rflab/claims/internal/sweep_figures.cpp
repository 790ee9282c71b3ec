#include <ranges>

#include "rflab/claims/internal/sweep_evaluation.hpp"
#include "rflab/core/statistics.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/number_text.hpp"

namespace rflab {
namespace {

constexpr size_t curves_per_chart = 5, max_curve_count = 40;

/// The metric against the first key, with the other keys as they are at the point `first`.
Series make_curve(const Sweep& sweep, const std::string& metric, size_t first) {
  const SweepAxis& along = sweep.axes[0];
  std::map<double, std::span<const double>> by_position;
  for (size_t i = 0; i < along.values.size(); ++i) {
    const auto& metrics = sweep.points[first + i * along.stride].metrics;
    if (metrics.contains(metric))
      by_position[along.numbers.empty() ? i : along.numbers[i]] = metrics.at(metric).values;
  }
  std::vector<double> x, y, low, high;
  for (const auto& [position, values] : by_position) {
    x.push_back(position);
    y.push_back(median(values));
    low.push_back(quantile(values, 0.1));
    high.push_back(quantile(values, 0.9));
  }
  return {.label = sweep.format_label(first, along.key),
          .x = to_vector(x),
          .y = to_vector(y),
          .low = to_vector(low),
          .high = to_vector(high),
          .style = along.numbers.empty() || x.size() == 1 ? Style::points : Style::line_points};
}

Axis make_axis(const SweepAxis& axis) {
  if (axis.numbers.empty()) return {.label = axis.key, .categories = axis.values};
  const auto [least, most] = std::ranges::minmax(axis.numbers);
  const bool is_skewed = median(axis.numbers) - least < (most - least) / 3;
  // With room at both ends, or the frame would hide the outermost error bars.
  if (least > 0 && most >= 10 * least && is_skewed) {
    return {.label = axis.key, .from = least / 1.2, .to = most * 1.2, .log = true};
  }
  const double room = most > least ? 0.04 * (most - least) : 1;
  return {.label = axis.key, .from = least - room, .to = most + room};
}

Figure make_figure(const Sweep& sweep, const std::string& metric, const std::string& meaning,
                   const std::set<double>& bounds) {
  const size_t curves = sweep.axes[0].stride;
  Figure figure{.title = std::format("{}: median, and 10th to 90th percentile of {}", metric,
                                     counted(sweep.spec.seed_count, "seed")),
                .caption = markdown_text(meaning),
                .columns = 2};
  if (curves > max_curve_count)
    figure.title += std::format(" (the first {} of {} curves)", max_curve_count, curves);
  Chart blank{.title = curves <= curves_per_chart ? meaning : "",
              .x = make_axis(sweep.axes[0]),
              .y = {.label = metric}};
  for (const double bound : bounds)
    blank.levels.push_back({"criterion " + format_number(bound), bound});
  for (const auto& firsts : std::views::iota(size_t{0}, std::min(curves, max_curve_count)) |
                                std::views::chunk(curves_per_chart)) {
    Chart chart = blank;
    for (const size_t first : firsts) {
      if (Series curve = make_curve(sweep, metric, first); curve.y.size() > 0)
        chart.series.push_back(std::move(curve));
    }
    if (!chart.series.empty()) figure.panels.emplace_back(std::move(chart));
  }
  return figure;
}

}  // namespace

std::vector<Figure> make_sweep_figures(const Sweep& sweep, const std::vector<Claim>& claims) {
  std::map<std::string, std::set<double>> bounds;  // of the criteria, by metric
  for (const Claim& claim : claims) {
    for (const Reading& reading : claim.readings) {
      const auto& [at_least, above, at_most, below] = reading.criterion;
      for (const Measure& measure : reading.measures()) {
        for (const auto& bound : {at_least, above, at_most, below}) {
          if (bound) bounds[measure.metric].insert(*bound);
        }
      }
    }
  }
  std::vector<Figure> figures;
  for (const auto& [metric, meaning] : sweep.get_meanings()) {
    if (!claims.empty() && !bounds.contains(metric)) continue;
    Figure figure = make_figure(sweep, metric, meaning, bounds[metric]);
    for (const unsigned char letter : metric)
      figure.name += std::isalnum(letter) != 0 ? std::tolower(letter) : '-';
    if (figure.name.starts_with('-')) figure.name.insert(0, "metric");
    while (std::ranges::contains(figures, figure.name, &Figure::name)) figure.name += "-2";
    if (!figure.panels.empty()) figures.push_back(std::move(figure));
  }
  return figures;
}

}  // namespace rflab
