// Figs. 5 and 6. One data set shows cos(x) and cos(3x) in turn, at every shift; the other shows
// their sum. They look nothing alike, yet Eq. 22 says that their correlation matrices are the same,
// so no system that works from second-order moments can tell them apart.
#include "lenz1992/signal_runs.hpp"
#include "rflab/core/linalg.hpp"
#include "rflab/filters/bank.hpp"

namespace rflab::lenz::signal_figures {

std::vector<Figure> draw(const Result& result);

namespace {

using namespace on_signals;

double relative_difference(const Matrix& left, const Matrix& right) {
  const Matrix difference = left - right;
  return norm(elements(difference)) / norm(elements(left));
}

/// How much the output moments change when a random signal's frequencies get other phases.
double phase_change(const Matrix& filters, Random& random) {
  const size_t count = filters.shape(1);
  const Matrix amplitudes = random.normal_matrix(1, count / 2);
  const auto output_moments = [&] {
    Matrix pattern = zeros(1, count);
    for (size_t frequency = 1; frequency < count / 2; ++frequency) {
      const Vector wave =
          xt::cos(degrees(count) * (std::numbers::pi / 180 * static_cast<double>(frequency)) +
                  random.uniform(0, 2 * std::numbers::pi));
      add_scaled(elements(pattern), amplitudes(0, frequency), elements(wave));
    }
    return second_moments(product(all_shifts(pattern), transposed(filters)));
  };
  const Matrix before = output_moments();
  return relative_difference(before, output_moments());
}

Record compute(Context& context) {
  Record record;
  const auto covariance = [&](SignalSet set) -> const Matrix& {
    return signal_data(context, set, context[length]).covariance;
  };
  record.metric("cosine_covariance_difference",
                relative_difference(covariance(cosines.apart), covariance(cosines.summed)),
                "Relative difference between the two cosine sets' correlation matrices");
  record.metric(
      "square_wave_covariance_difference",
      relative_difference(covariance(square_waves.apart), covariance(square_waves.summed)),
      "Relative difference between the two square-wave sets' correlation matrices");

  const size_t count = context[length];
  const Matrix filters = orthonormal_rows(context.random.normal_matrix(filter_count, count));
  const Matrix turn = orthonormal_rows(context.random.normal_matrix(filter_count, filter_count));
  const Matrix& edges = signal_data(context, square_waves.apart, count).signals;
  record.metric("volume_change",
                std::abs(log_quality(Rule::determinant, product(turn, filters), edges) -
                         log_quality(Rule::determinant, filters, edges)),
                "Change of log Q_V when random filters are mixed by a rotation");
  record.metric("phase_change", phase_change(filters, context.random),
                "Relative change of the output moments when a signal's phases are scrambled");

  record.array("slow", row(signal_data(context, cosines.apart, count).signals, 0));
  record.array("fast", row(signal_data(context, cosines.apart, count).signals, count));
  record.array("sum", row(signal_data(context, cosines.summed, count).signals, 0));
  record.array("apart_covariance", covariance(cosines.apart));
  record.array("summed_covariance", covariance(cosines.summed));
  return record;
}

const Registered<Experiment> registered{
    {.id = "lenz.signals",
     .reproduces = "Figs. 5-6",
     .summary = "Two sets of signals that second-order moments cannot tell apart",
     .parameters = {length},
     .compute = compute,
     .draw = draw}};

}  // namespace
}  // namespace rflab::lenz::signal_figures
