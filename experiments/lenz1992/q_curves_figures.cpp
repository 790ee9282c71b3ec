// The figures of lenz.q-curves.
#include <format>
#include <string>
#include <vector>

#include "lenz1992/image_banks.hpp"
#include "lenz1992/signal_runs.hpp"
#include "rflab/core/linalg.hpp"
#include "rflab/core/statistics.hpp"
#include "rflab/filters/quality.hpp"
#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::q_curves {
namespace {

using namespace on_images;
using on_signals::cosines;

Figure signal_figure(const Result& result) {
  Figure figure{.name = "fig17",
                .title = "Fig. 17: the quality of the three systems on cos(x) + cos(3x)",
                .caption =
                    "Q on the whole set, on logarithmic axes: the median over "
                    "the seeds, in a band from the 10th to the 90th percentile. The dashed "
                    "line is the optimum that the batch solver finds. The first 16 signals only "
                    "fill the averages.",
                .row_height = 0.3};
  for (const Rule rule : all_rules) {
    const std::string key = cosines.key(rule, cosines.summed);
    const double best = 1 / result.first(key + "_inverse_optimum");
    figure.panels.emplace_back(
        Chart{.title = std::format("The {} system", system_name(rule)),
              .x = {.label = "signals seen", .log = true},
              .y = {.label = "Q", .from = 1e-4, .to = 0.02, .log = true},
              .series = {median_band("online rule", result.vector("signal_steps"),
                                     Matrix(best * result.matrix(key + "_curve")))},
              .levels = {{.label = std::format("optimum, 1/{:.4g}", 1 / best), .value = best}},
              .legend = Legend::bottom_right});
  }
  return figure;
}

Chart make_first_steps_chart(const Result& result) {
  Chart early{.title = "The first 50 patches",
              .x = {.label = "patches seen"},
              .y = {.label = "Q / optimum on pixels", .from = 0},
              .legend = Legend::top_left};
  const Vector seen = result.vector("early_steps");
  for (const System system : learning_systems) {
    const Matrix by_step = copy_of(transposed(result.matrix("early_" + keys[system])));
    Series series{.label = labels[system], .x = seen, .y = seen};
    for (size_t i = 0; i < seen.size(); ++i) series.y(i) = mean(row(by_step, i));
    early.series.push_back(series);
  }
  return early;
}

/// Curves that may coincide: the first is broad and light, and the others are broken.
Chart told_apart(Chart chart) {
  chart.series[pixel].colour = Colour::sky;
  chart.series[pixel].thickness = 3;
  chart.series[transformed].colour = Colour::black;
  chart.series[transformed].style = Style::dashed;
  chart.series[unscaled].colour = Colour::vermilion;
  return chart;
}

Figure image_figure(const Result& result) {
  Chart whole{.title = "The whole run",
              .x = {.label = "patches seen", .log = true},
              .y = {.label = "Q / the system's own optimum", .from = 0, .to = 1.05},
              .legend = Legend::bottom_right};
  for (const System system : learning_systems) {
    whole.series.push_back({.label = labels[system],
                            .x = result.vector("image_steps"),
                            .y = column_quantiles(result.matrix(keys[system] + "_curve"), 0.5)});
  }
  return {.name = "fig22",
          .title = "Fig. 22: the fourth-order system on pixels and on transformed patches",
          .caption = std::format(
              "Each system's Q on its own inputs. Left: the median over the seeds and photographs. "
              "Right: the mean of {} runs on the cameraman, from the same starts and on one scale. "
              "The first patches only "
              "fill the averages.",
              result.parameters.at("pairs")),
          .panels = {told_apart(whole), told_apart(make_first_steps_chart(result))},
          .row_height = 0.35};
}

}  // namespace

std::vector<Figure> draw(const Result& result) {
  return {signal_figure(result), image_figure(result)};
}

}  // namespace rflab::lenz::q_curves
