// The figures of beyond.hebbian-rivals.
#include <algorithm>
#include <array>
#include <format>
#include <string>
#include <string_view>
#include <vector>

#include "beyond/hebbian_learners.hpp"
#include "rflab/core/statistics.hpp"
#include "rflab/filters/signals.hpp"
#include "rflab/harness/experiment.hpp"

namespace rflab::beyond::hebbian {
namespace {

constexpr std::array<std::string_view, learner_count> learner_labels{
    "Oja (one unit)", "Sanger", "Leen", "Determinant", "Second order", "Fourth order", "Exact PCA"};
constexpr std::array group_labels{"Cosines", "Square waves", "Patches"};
constexpr std::array colours{Colour::sky,    Colour::blue,      Colour::green, Colour::orange,
                             Colour::purple, Colour::vermilion, Colour::black};
constexpr double least_distance = 1e-3;

std::string set_label(size_t set) {
  return set == patches ? "5 × 5 image patches" : std::string(signal_set_name(signal_sets[set]));
}

Chart distance_chart(const Result& result, size_t set, bool against_time) {
  Chart chart{.title = set_label(set),
              .x = {.label = against_time ? "Time (ms)" : "Samples seen", .log = true},
              .y = {.label = "Distance", .to = 1.2, .log = true}};
  for (size_t learner = 0; learner < learner_count; ++learner) {
    const auto key = std::format("{}_{}", learner_keys[learner], set_keys[set]);
    Vector x = result.vector("checkpoints");
    if (against_time) {
      const Array& seconds = result.timing(key + "_seconds");
      x = 1000 * column_quantiles(reshaped(seconds, seconds.shape(0), x.size()), 0.5);
    }
    Vector distances = column_quantiles(result.matrix(key + "_distances"), 0.5);
    for (double& distance : elements(distances)) distance = std::max(distance, least_distance);
    chart.series.push_back({.label = std::string(set == patches ? learner_labels[learner] : ""),
                            .x = x,
                            .y = distances,
                            .style = learner == pca ? Style::line_points : Style::line,
                            .colour = colours[learner]});
  }
  if (!against_time) chart.x.to = 1.2 * std::ranges::max(elements(chart.series[0].x));
  if (set < 2) chart.y.from = 0.7 * least_distance;  // the cosines reach the floor
  return chart;
}

Figure distance_figure(const Result& result, bool against_time) {
  Figure figure{
      .name = against_time ? "distance-by-time" : "distance-by-samples",
      .title = std::format("Distance to the principal subspace, against {}",
                           against_time ? "time" : "samples"),
      .caption =
          against_time
              ? "The same runs against the median time that they took. Each point of exact "
                "PCA is a fresh solution from the samples so far."
              : "The root mean square sine of the angles between the learned filters' span "
                "and the four leading eigenvectors, as a median over the seeds. Values under "
                "0.001 are drawn at 0.001. Oja's one unit need only lie in that subspace.",
      .columns = 2,
      .row_height = 0.3};
  for (size_t set = 0; set < set_count; ++set) {
    figure.panels.emplace_back(distance_chart(result, set, against_time));
  }
  return figure;
}

Series purity_bars(const Result& result, size_t set) {
  Series bars =
      median_band(set_label(set), {}, result.matrix(std::format("{}_purities", set_keys[set])));
  bars.style = Style::bars;
  return bars;
}

Figure purity_figure(const Result& result) {
  Figure figure{.name = "same-covariance",
                .title = "Which learners tell apart two sets with one covariance?",
                .caption =
                    "The share of a filter's energy at its strongest frequency: the median "
                    "over the seeds, with the 10th and 90th percentiles. A learner tells two "
                    "sets apart where its two bars differ.",
                .columns = 1,
                .row_height = 0.28};
  Axis learners;
  for (const std::string_view label : learner_labels) learners.categories.emplace_back(label);
  for (size_t pair = 0; pair < pair_count; ++pair) {
    figure.panels.emplace_back(
        Chart{.title = group_labels[pair],
              .x = learners,
              .y = {.label = "Spectral purity", .from = 0, .to = 1.05},
              .series = {purity_bars(result, 2 * pair), purity_bars(result, 2 * pair + 1)}});
  }
  return figure;
}

Figure schedule_figure(const Result& result) {
  Table table{.header = {"Learner"}};
  table.header.insert(table.header.end(), group_labels.begin(), group_labels.end());
  for (size_t learner = 0; learner <= leen; ++learner) {
    auto& cells = table.rows.emplace_back(1, std::string(learner_labels[learner]));
    for (const char* group : group_keys) {
      const Matrix chosen = result.matrix(std::format("{}_schedules", group));
      cells.push_back(std::format("{:g} / (1 + t/{:g})", chosen(learner, 0), chosen(learner, 1)));
      if (learner == leen) cells.back() += std::format(", c = {:g}", chosen(learner, 2));
    }
  }
  return {.name = "schedules",
          .title = "The step that tuning chose for sample t",
          .caption =
              "Every rival tried the same 30 schedules, on streams that no seed is scored on. "
              "Leen's network also tried three couplings $c$. Each photograph has its own choice; "
              "this is the first seed's.",
          .panels = {table}};
}

}  // namespace

std::vector<Figure> draw(const Result& result) {
  return {distance_figure(result, false), distance_figure(result, true), purity_figure(result),
          schedule_figure(result)};
}

}  // namespace rflab::beyond::hebbian
