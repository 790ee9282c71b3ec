// The figures of lenz.square-wave-filters.
#include <string>
#include <vector>

#include "lenz1992/signal_charts.hpp"
#include "lenz1992/signal_runs.hpp"
#include "rflab/filters/quality.hpp"
#include "rflab/filters/signals.hpp"
#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::square_wave_filters {

std::vector<Figure> draw(const Result& result) {
  using namespace on_signals;
  const auto figure = [&](int number, SignalSet set, Rule rule, const std::string& remark) {
    return bank_figure(result, number, square_waves, set, rule, remark);
  };
  return {figure(13, square_waves.apart, Rule::second,
                 "The two fundamentals have equal eigenvalues, so any mixture of them will do."),
          figure(14, square_waves.summed, Rule::second,
                 "The covariance, and so the whole quality function, is that of Fig. 13."),
          figure(15, square_waves.apart, Rule::fourth,
                 "At the optimum, two filters answer only to edges and two only to lines."),
          figure(16, square_waves.summed, Rule::fourth,
                 "At the optimum, each filter mixes the two frequencies as the signal does.")};
}

}  // namespace rflab::lenz::square_wave_filters
