// Figs. 17 and 22: how the quality grows as the online rule learns.
//
// Q is always judged on a whole data set, and divided by the optimum that the batch solver finds
// there.
#include "lenz1992/first_steps.hpp"
#include "lenz1992/signal_runs.hpp"
#include "rflab/filters/online.hpp"

namespace rflab::lenz::q_curves {

std::vector<Figure> draw(const Result& result);

namespace {

using namespace on_images;
using on_signals::cosines;
using on_signals::signal_samples;

void record_curve(Record& record, const std::string& key, const std::string& whose,
                  const std::vector<size_t>& points, const Vector& shares) {
  record.array_per_seed(key + "_curve", shares);
  record.metric(key + "_share", shares.back(), "Final Q over the optimum, " + whose,
                Hold::spread());
  record.metric(key + "_steps", samples_to_reach(points, shares, 0.95),
                "Samples until Q is 95% of the optimum (all of them, if never), " + whose,
                Hold::never());
}

void record_signals(const Context& context, Record& record) {
  const size_t count = context[signal_samples], length = context[on_signals::length];
  const std::vector<size_t> points = checkpoints(count);
  const size_t settled =
      std::ranges::find(points, std::min(settling_samples, count)) - points.begin();
  const auto steadiness = [&](const Vector& shares) {
    const auto [least, most] = std::ranges::minmax(elements(shares).subspan(settled));
    return least / most;
  };
  double settled_share = 1;
  for (const Rule rule : all_rules) {
    for (const SignalSet set : {cosines.apart, cosines.summed}) {
      const Vector& shares = on_signals::run(context, {set, length, count}, rule).shares;
      const std::string whose =
          std::format("{} system on {}", system_name(rule), signal_set_name(set));
      record_curve(record, cosines.key(rule, set), whose, points, shares);
      record.metric(cosines.key(rule, set) + "_inverse_optimum",
                    1 / on_signals::optimum(context, set, length, rule),
                    "1 / Q at the optimum, " + whose);
      if (set == cosines.summed) settled_share = std::min(settled_share, steadiness(shares));
    }
  }
  record.array("signal_steps", points);
  const std::string steady = "Least over greatest Q from 500 signals on, ";
  record.metric("settled_share", settled_share, steady + "for the least steady system of Fig. 17",
                Hold::spread());
  const auto [start, stream] = on_signals::draw_trial(context, {cosines.summed, length, count});
  const auto unsettled =
      online_history(stream, start, points, {.step_length = StepLength::per_weight});
  // This rule is chaotic, so another processor draws a new sample of its heavy-tailed values.
  record.metric("unsettled_share",
                steadiness(quality_shares(
                    Rule::fourth, unsettled,
                    on_signals::signal_data(context, cosines.summed, length).signals, 1)),
                steady + "with a step length for each weight", Hold::spread(0.02));
}

void record_images(Context& context, Record& record) {
  const Source source = source_of_seed(context);
  const std::vector<size_t> points = checkpoints(context[samples]);
  const Matrix& judge = reference(context, source).patches;
  const auto& systems = trained(context, {source, context[samples]});
  double on_pixels = 0;
  const auto gap = [&](const std::string& key, const std::string& label, double share) {
    record.metric(key + "_share_gap", std::abs(share - on_pixels),
                  "Difference between the final shares of the optimum, pixels and " + label,
                  Hold::spread());
  };
  for (const System system : learning_systems) {
    const Vector shares = quality_shares(Rule::fourth, systems[system].history,
                                         mapped(judge, input_map(source.side, system)),
                                         optimum(context, source, system));
    record_curve(record, keys[system], labels[system], points, shares);
    if (system == pixel) {
      on_pixels = shares.back();
    } else {
      gap(keys[system], labels[system], shares.back());
    }
  }
  gap("random", "random filters",
      quality(Rule::fourth, random_bank(context), judge) / optimum(context, source));
  record.metric("unscaled_optimum", optimum(context, source, unscaled) / optimum(context, source),
                "The optimum of Q on the unscaled M's inputs over that on pixels", Hold::spread());
  record.array("image_steps", points);
}

Record compute(Context& context) {
  Record record;
  record_signals(context, record);
  record_images(context, record);
  first_steps::record_leads(context, record);
  return record;
}

const Registered<Experiment> registered{
    {.id = "lenz.q-curves",
     .reproduces = "Figs. 17, 22",
     .summary = "How fast the online rule nears the optimum, on signals and on patches",
     .inputs = photograph_names,
     .parameters = {samples, size, filters, first_steps::pairs, signal_samples, on_signals::length},
     .compute = compute,
     .draw = draw}};

}  // namespace
}  // namespace rflab::lenz::q_curves
