// The figures of lenz.signals.
#include <cmath>
#include <format>
#include <string>
#include <vector>

#include "lenz1992/signal_runs.hpp"
#include "rflab/filters/signals.hpp"
#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::signal_figures {

std::vector<Figure> draw(const Result& result) {
  using namespace on_signals;
  const auto pattern = [&](const std::string& key, const std::string& title, Colour colour) {
    const Vector values = result.vector(key);
    const double reach = 2.2 / std::sqrt(static_cast<double>(values.size()));
    return Chart{.title = title,
                 .x = {.label = "x (degrees)", .from = 0, .to = 360},
                 .y = {.label = "signal", .from = -reach, .to = reach},
                 .series = {{.x = degrees(values.size()), .y = values, .colour = colour}}};
  };
  const auto matrix = [&](const std::string& key, SignalSet set) {
    return Picture{.title = std::string(signal_set_name(set)),
                   .values = result.matrix(key),
                   .scale = Scale::diverging,
                   .legend = "mean product",
                   .x = {.label = "point"},
                   .y = {.label = "point"}};
  };
  return {{.name = "fig05",
           .title = "Fig. 5: three signals from the two cosine sets",
           .caption = "The first set holds every shift of the two blue patterns, and the second "
                      "every shift of their sum. All are centred and normed.",
           .panels = {pattern("slow", "First set: cos(x)", Colour::blue),
                      pattern("fast", "First set: cos(3x)", Colour::blue),
                      pattern("sum", "Second set: cos(x) + cos(3x)", Colour::vermilion)}},
          {.name = "fig06",
           .title = "Fig. 6: the correlation matrices of the two sets",
           .caption = std::format("The two matrices differ by {:.0e} of their norm.",
                                  result.first("cosine_covariance_difference")),
           .panels = {matrix("apart_covariance", cosines.apart),
                      matrix("summed_covariance", cosines.summed)}}};
}

}  // namespace rflab::lenz::signal_figures
