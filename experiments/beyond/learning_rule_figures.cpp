// The figures of beyond.learning-rule.
#include <array>
#include <ranges>
#include <vector>

#include "beyond/learning_rule.hpp"
#include "rflab/core/statistics.hpp"
#include "rflab/harness/experiment.hpp"

namespace rflab::beyond::learning_rule {

std::vector<Figure> draw(const Result& result) {
  Figure figure{.name = "readings",
                .title = "The fourth-order rule of appendix B, in five readings",
                .caption =
                    "The median over the seeds of Q on the whole data set. The first reading gives "
                    "each weight a step length of its own. The others give one to each filter, and "
                    "differ in how they keep the averages.",
                .columns = 2,
                .row_height = 0.3};
  constexpr std::array colours{Colour::vermilion, Colour::sky, Colour::orange, Colour::green,
                               Colour::black};
  for (const auto& [key, label] : data_sets) {
    Chart chart{.title = label,
                .x = {.label = "samples seen", .log = true},
                .y = {.label = "Q / optimum", .from = 0, .to = 1.05}};
    for (const auto& [reading, colour] : std::views::zip(readings, colours)) {
      chart.series.push_back(
          {.label = reading.label,
           .x = result.vector(key + "_steps"),
           .y = column_quantiles(result.matrix(key + "_" + reading.key + "_curve"), 0.5),
           .colour = colour});
    }
    figure.panels.emplace_back(chart);
  }
  return {figure};
}

}  // namespace rflab::beyond::learning_rule
