// The figures of lenz.cosine-filters.
#include <algorithm>
#include <array>
#include <format>
#include <functional>
#include <ranges>
#include <string>
#include <vector>

#include "lenz1992/signal_charts.hpp"
#include "lenz1992/signal_runs.hpp"
#include "rflab/filters/quality.hpp"
#include "rflab/filters/signals.hpp"
#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::cosine_filters {
namespace {

using namespace on_signals;

/// All six banks, by the share of each filter's energy that is at the slower frequency.
Figure overview(const Result& result) {
  Figure figure{.name = "mixtures",
                .title = "Figs. 7-12 in short: how each filter mixes cos(x) and cos(3x)",
                .caption =
                    "Each bar is a filter. At 0 or 1 it is a single frequency, and at one half an "
                    "even mixture. The two sets have the same covariance.",
                .row_height = 0.3};
  for (const Rule rule : all_rules) {
    Chart chart{.title = std::format("The {} system", system_name(rule)),
                .x = {.categories = {"in turn", "added"}},
                .y = {.label = "share of energy at frequency 1", .from = 0, .to = 1.02}};
    Matrix shares = zeros(2, filter_count);
    for (const auto [i, set] : std::views::enumerate(std::array{cosines.apart, cosines.summed})) {
      const Matrix filters = result.matrix(cosines.key(rule, set));
      for (size_t k = 0; k < filter_count; ++k) shares(i, k) = energy_spectrum(row(filters, k))(1);
      std::ranges::sort(row(shares, i), std::greater());
    }
    for (size_t k = 0; k < filter_count; ++k) {
      chart.series.push_back({.y = {shares(0, k), shares(1, k)},
                              .style = Style::bars,
                              .colour = k % 2 == 0 ? Colour::blue : Colour::sky});
    }
    figure.panels.emplace_back(chart);
  }
  return figure;
}

}  // namespace

std::vector<Figure> draw(const Result& result) {
  const auto figure = [&](int number, SignalSet set, Rule rule, const std::string& remark) {
    return bank_figure(result, number, cosines, set, rule, remark);
  };
  return {figure(7, cosines.apart, Rule::determinant,
                 "Any orthonormal mixture of the two frequencies has the same volume."),
          figure(8, cosines.summed, Rule::determinant, "The covariance is that of Fig. 7."),
          figure(9, cosines.apart, Rule::second,
                 "The four eigenvalues are equal, so over all shifts the cost prefers no mixture."),
          figure(10, cosines.summed, Rule::second, "The quality function is that of Fig. 9."),
          figure(11, cosines.apart, Rule::fourth,
                 "Outputs are most nearly binary when each filter keeps to one frequency."),
          figure(12, cosines.summed, Rule::fourth,
                 "Here outputs are most nearly binary when each filter resembles the sum itself."),
          bank_figure(
              result, "unequal", cosines,
              {.name = "unequal",
               .title = std::format("The second-order system on cos(x) + cos(3x)/2 (purity {:.2f})",
                                    result.first("second_unequal_purity")),
               .caption = "Not in the paper. With one cosine weaker, the eigenvalues differ."}),
          overview(result)};
}

}  // namespace rflab::lenz::cosine_filters
