// Draws a recorded filter bank, one chart for each filter.
#include "lenz1992/signal_charts.hpp"

#include <cmath>
#include <format>

namespace rflab::lenz::on_signals {

Figure bank_figure(const Result& result, const std::string& key, const Twins& twins,
                   Figure figure) {
  const Matrix filters = result.matrix(key);
  const double reach = 2.2 / std::sqrt(static_cast<double>(filters.shape(1)));
  const auto [slow, fast] = twins.frequencies;
  figure.caption = std::format(
      "The four filters after {} signals. Above each are its shares of energy at frequencies {} "
      "and {}. {}",
      result.parameters.at("samples"), slow, fast, figure.caption);
  figure.row_height = 0.22;
  for (size_t k = 0; k < filters.shape(0); ++k) {
    const Vector shares = energy_spectrum(row(filters, k));
    figure.panels.emplace_back(
        Chart{.title = std::format("{:.0f}% and {:.0f}%", 100 * shares(slow), 100 * shares(fast)),
              .x = {.label = "x (turns)", .from = 0, .to = 1},
              .y = {.label = "weight", .from = -reach, .to = reach},
              .series = {{.x = degrees(filters.shape(1)) / 360, .y = to_vector(row(filters, k))}}});
  }
  return figure;
}

Figure bank_figure(const Result& result, int number, const Twins& twins, SignalSet set, Rule rule,
                   const std::string& remark) {
  const std::string key = twins.key(rule, set);
  return bank_figure(
      result, key, twins,
      {.name = std::format("fig{:02}", number),
       .title = std::format("Fig. {}: the {} system on {} (purity {:.2f})", number,
                            system_name(rule), signal_set_name(set), result.first(key + "_purity")),
       .caption = remark});
}

}  // namespace rflab::lenz::on_signals
