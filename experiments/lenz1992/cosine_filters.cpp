// Figs. 7-12: the three systems on the two cosine sets.
//
// Both sets have four equal eigenvalues, so over all shifts the determinant and the second-order
// function are the same for every orthonormal mixture of the eigenfunctions. The examples that a
// learner happens to see do break the tie. We test the second-order system both ways, and on a set
// whose two cosines differ in strength.
#include "lenz1992/signal_runs.hpp"
#include "rflab/filters/bank.hpp"
#include "rflab/filters/batch.hpp"
#include "rflab/filters/online.hpp"

namespace rflab::lenz::cosine_filters {

std::vector<Figure> draw(const Result& result);

namespace {

using namespace on_signals;

constexpr Hold purity_hold = Hold::spread();

/// The purity at a maximum of Q for `examples` that lie in the span of the orthonormal `axes`.
double purity_at_optimum(Rule rule, const Matrix& examples, const Matrix& axes, Random& random) {
  const Matrix best =
      learn_filters(product(examples, transposed(axes)), {rule, filter_count}, random).filters;
  return spectral_purity(product(best, axes));
}

/// sin x, cos x, sin 3x and cos 3x.
Matrix eigenfunctions(size_t points) {
  Matrix axes = zeros(filter_count, points);
  for (size_t k = 0; k < filter_count; ++k) {
    const Vector wave = xt::sin((degrees(points) * cosines.frequencies[k / 2] + 90 * (k % 2)) *
                                (std::numbers::pi / 180));
    std::ranges::copy(wave, row(axes, k).begin());
  }
  return unit_rows(axes);
}

/// What the two systems that know only second moments make of equal and of unequal cosines.
void record_separation(Context& context, Record& record) {
  const size_t points = context[length];
  const Matrix axes = eigenfunctions(points);
  const Matrix seen = draw_trial(context, {cosines.apart, points, context[samples]}).stream;
  const Matrix unequal = all_shifts(
      reshaped(Vector(cosine_wave(1, points) + 0.5 * cosine_wave(3, points)), 1, points));
  const Trial trial{random_filters(filter_count, points, context.random),
                    random_rows(unequal, context[samples], context.random)};
  for (const Rule rule : {Rule::determinant, Rule::second}) {
    const auto purity = [&](const char* name, double value, const char* where) {
      record.metric(std::format("{}_{}_purity", rule_name(rule), name), value,
                    std::format("Purity of the {} system {}", system_name(rule), where),
                    purity_hold);
    };
    purity("best",
           std::max(spectral_purity(learned(context, cosines.apart, rule)),
                    spectral_purity(learned(context, cosines.summed, rule))),
           "on the better of the two sets");
    purity("sample_optimum", purity_at_optimum(rule, seen, axes, context.random),
           "at its optimum for the examples drawn from cos(x), cos(3x)");
    purity("unequal_optimum", purity_at_optimum(rule, unequal, axes, context.random),
           "at its optimum on cos(x) + cos(3x)/2");
    const Matrix filters = learn_online(trial.stream, trial.start, {rule});
    purity("unequal", spectral_purity(filters), "on cos(x) + cos(3x)/2");
    if (rule == Rule::second) record.array("unequal", filters);
  }
}

/// Where the filters hold little of the energy, leaning apart gains the second-order function more
/// than mixing loses it, and even unequal eigenvectors are not its maximum.
double purity_among_rivals(Random& random) {
  constexpr size_t count = 32;
  Vector pattern = cosine_wave(1, count) + 0.9 * cosine_wave(2, count);
  for (size_t frequency = 3; frequency <= 10; ++frequency)
    pattern += 0.7 * cosine_wave(frequency, count);
  return spectral_purity(
      learn_filters(all_shifts(reshaped(pattern, 1, count)), {.rule = Rule::second}, random)
          .filters);
}

Record compute(Context& context) {
  Record record;
  record_banks(context, cosines, record);
  record_separation(context, record);
  const Matrix &apart = learned(context, cosines.apart, Rule::determinant),
               &summed = learned(context, cosines.summed, Rule::determinant);
  record.metric("determinant_in_span", std::min(cosines.in_span(apart), cosines.in_span(summed)),
                "The determinant system's energy in the eigenspace, on the worse of the two sets",
                Hold::spread());
  record.metric("random_in_span",
                cosines.in_span(random_filters(filter_count, context[length], context.random)),
                "The energy of random filters in the eigenspace");
  record.metric("determinant_purity", (spectral_purity(apart) + spectral_purity(summed)) / 2,
                "The determinant system's purity, averaged over the two sets", purity_hold);
  record.metric("weak_optimum_purity", purity_among_rivals(context.random),
                "Purity at the maximum of the second-order function when the two leading "
                "frequencies hold a third of the energy",
                purity_hold);

  // Q_4 of Eq. 24 is zero for outputs of only 0 and +-1.
  const auto cost = [&](Rule rule, size_t repeat) {
    return quality_cost(
        Rule::fourth, output_moments(learned(context, cosines.apart, rule, repeat),
                                     signal_data(context, cosines.apart, context[length]).signals));
  };
  for (const Rule rule : {Rule::determinant, Rule::fourth}) {
    record_paired(
        record, std::format("{}_binary_gain", rule_name(rule)), context[pairs],
        [&](size_t repeat) { return cost(Rule::second, repeat) - cost(rule, repeat); },
        "Q_4 on cos(x), cos(3x), second-order system minus " + system_name(rule), Hold::spread());
  }
  return record;
}

const Registered<Experiment> registered{
    {.id = "lenz.cosine-filters",
     .reproduces = "Figs. 7-12",
     .summary = "What the three systems learn from two cosines, in turn and added",
     .parameters = {samples, length, pairs},
     .compute = compute,
     .draw = draw}};

}  // namespace
}  // namespace rflab::lenz::cosine_filters
