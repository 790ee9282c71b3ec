// The figures of beyond.register.
#include <array>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "beyond/motion_trials.hpp"
#include "rflab/core/statistics.hpp"
#include "rflab/harness/experiment.hpp"

namespace rflab::beyond::registering {
namespace {

Chart accuracy_chart(const Result& result) {
  Chart chart{.title = "Answers within 1.5 pixels", .y = {"per cent", 0, 100}};
  for (const Condition& condition : conditions) chart.x.categories.emplace_back(condition.label);
  for (const auto& [label, prefix] :
       {std::pair("register", "right_"), {"log-polar phase correlation and ECC", "rival_right_"}}) {
    std::vector<double> shares;
    shares.reserve(conditions.size());
    for (const Condition& condition : conditions) {
      shares.push_back(100 * mean(result.metric(prefix + std::string(condition.key))));
    }
    chart.series.push_back({.label = label, .y = to_vector(shares), .style = Style::bars});
  }
  return chart;
}

Chart calibration_chart(const Result& result) {
  constexpr std::array edges{0.0, 0.1, 0.4, 0.7, 0.9, 0.99, 1.01};
  const Array &probabilities = result.array("probabilities"), &right = result.array("were_right");
  std::vector<double> said, was, low, high;
  for (const auto [from, to] : edges | std::views::pairwise) {
    std::vector<double> inside;
    size_t hits = 0;
    for (size_t i = 0; i < right.size(); ++i) {
      if (probabilities.flat(i) < from || probabilities.flat(i) >= to) continue;
      inside.push_back(probabilities.flat(i));
      hits += right.flat(i) > 0 ? 1 : 0;
    }
    if (inside.empty()) continue;
    const Interval interval = proportion_interval(hits, inside.size());
    said.push_back(mean(inside));
    was.push_back(interval.estimate);
    low.push_back(interval.low);
    high.push_back(interval.high);
  }
  const Vector diagonal{0, 1};
  return {.title = "Calibration",
          .x = {"stated probability", -0.02, 1.02},
          .y = {"share that is right", -0.02, 1.02},
          .series = {{"register", to_vector(said), to_vector(was), to_vector(low), to_vector(high),
                      Style::points},
                     {"ideal", diagonal, diagonal, {}, {}, Style::dashed, Colour::grey}}};
}

}  // namespace

std::vector<Figure> draw(const Result& result) {
  return {{.name = "accuracy",
           .title = "Registering views that turn, zoom and shift at once",
           .caption = "All seeds together. On the right, the answers are grouped by their stated "
                      "probability, with those to pairs at −11 and −14 dB and to pairs that no one "
                      "motion relates; bars are "
                      "95% intervals. A point above the diagonal is too modest.",
           .panels = {accuracy_chart(result), calibration_chart(result)}}};
}

}  // namespace rflab::beyond::registering
