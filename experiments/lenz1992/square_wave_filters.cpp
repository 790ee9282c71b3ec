// Figs. 13-16: the second- and fourth-order systems on square waves, which stand for an edge and a
// line seen along a circle.
//
// The four leading eigenfunctions are the sines and cosines of x and 2x. Both waves put the same
// share of their energy into their fundamental, so these four eigenvalues tie as the cosines' did.
#include "lenz1992/signal_runs.hpp"
#include "rflab/filters/bank.hpp"

namespace rflab::lenz::square_wave_filters {

std::vector<Figure> draw(const Result& result);

namespace {

using namespace on_signals;

/// The root mean square sine of the angles between two banks' spans.
double span_distance(const Matrix& left, const Matrix& right) {
  const Matrix cosine_matrix = product(orthonormal_rows(left), transposed(orthonormal_rows(right)));
  return std::sqrt(std::max(0.0, 1 - std::pow(norm(elements(cosine_matrix)), 2) / filter_count));
}

/// The ways in which two banks can be "the same solution", each with its control.
void record_sameness(Context& context, Record& record) {
  const auto bank = [&](SignalSet set, Rule rule, size_t repeat = 0) -> const Matrix& {
    return learned(context, set, rule, repeat);
  };
  const auto distance = [&](const std::string& name, double value, const std::string& meaning) {
    record.metric(name, value, meaning, Hold::spread());
  };
  const Matrix &apart = bank(square_waves.apart, Rule::second),
               &summed = bank(square_waves.summed, Rule::second);
  const auto remixed = [&] {
    return product(orthonormal_rows(context.random.normal_matrix(filter_count, filter_count)),
                   orthonormal_rows(apart));
  };
  const Matrix one = remixed(), another = remixed();
  distance("second_filter_distance", bank_distance(apart, summed),
           "Distance between the second-order system's filters from the two sets");
  distance("mixtures_filter_distance", bank_distance(one, another),
           "Distance between two random mixtures of the same four functions");
  distance("mixtures_distance", spectral_distance(one, another),
           "Spectral distance between two random mixtures of the same four functions");
  for (const Rule rule : {Rule::second, Rule::fourth}) {
    distance(std::format("{}_span_distance", rule_name(rule)),
             span_distance(bank(square_waves.apart, rule), bank(square_waves.summed, rule)),
             std::format("RMS sine of the angles between the {} system's spans from the two sets",
                         system_name(rule)));
  }
  distance("fourth_rerun_distance",
           spectral_distance(bank(square_waves.apart, Rule::fourth),
                             bank(square_waves.apart, Rule::fourth, 1)),
           "Spectral distance between two runs of the fourth-order system on one set");
}

Record compute(Context& context) {
  Record record;
  record_banks(context, square_waves, record);
  record_sameness(context, record);
  double least_in_span = 1, mean_purity = 0;
  for (const Rule rule : {Rule::second, Rule::fourth}) {
    for (const SignalSet set : {square_waves.apart, square_waves.summed}) {
      least_in_span = std::min(least_in_span, square_waves.in_span(learned(context, set, rule)));
      mean_purity += spectral_purity(learned(context, set, rule)) / 4;
    }
  }
  record.metric("least_in_span", least_in_span,
                "Share of energy at frequencies 1 and 2, in the worst of the four banks",
                Hold::spread());
  record.metric("mean_purity", mean_purity, "Purity, averaged over the four banks", Hold::spread());
  const Matrix untrained = random_filters(filter_count, context[length], context.random);
  record.metric("random_in_span", square_waves.in_span(untrained),
                "Share of random filters' energy at frequencies 1 and 2");
  record.metric("random_purity", spectral_purity(untrained), "Purity of random filters");
  return record;
}

const Registered<Experiment> registered{
    {.id = "lenz.square-wave-filters",
     .reproduces = "Figs. 13-16",
     .summary = "What the second- and fourth-order systems learn from edges and lines",
     .parameters = {samples, length, pairs},
     .compute = compute,
     .draw = draw}};

}  // namespace
}  // namespace rflab::lenz::square_wave_filters
