#include "lenz1992/signal_runs.hpp"

#include "rflab/core/linalg.hpp"
#include "rflab/filters/bank.hpp"
#include "rflab/filters/online.hpp"

namespace rflab::lenz::on_signals {
namespace {

std::vector<Run> run_all_systems(const Workspace& workspace, const Training& training) {
  const auto& [set, points, count, repeat] = training;
  const SignalData& data = signal_data(workspace, set, points);
  const Trial trial = draw_trial(workspace, training);
  std::vector<Run> runs;
  for (const Rule rule : all_rules) {
    const auto history = online_history(trial.stream, trial.start, checkpoints(count), {rule});
    runs.push_back({.filters = canonical_filters(history.back(), data.covariance)});
    if (repeat > 0) continue;
    runs.back().shares =
        quality_shares(rule, history, data.signals, optimum(workspace, set, points, rule));
  }
  return runs;
}

}  // namespace

const SignalData& signal_data(const Workspace& workspace, SignalSet set, size_t points) {
  return workspace.shared("signals", std::pair{set, points},
                          [](const Workspace&, const std::pair<SignalSet, size_t>& chosen) {
                            const Matrix signals = make_signals(chosen.first, chosen.second);
                            return SignalData{signals, second_moments(signals)};
                          });
}

double optimum(const Workspace& workspace, SignalSet set, size_t points, Rule rule) {
  struct Problem {
    SignalSet set;
    size_t points;
    Rule rule;
  };
  return workspace.shared("optimum on signals", Problem{set, points, rule},
                          [](const Workspace& own, const Problem& problem) {
                            return optimal_quality(
                                problem.rule, signal_data(own, problem.set, problem.points).signals,
                                filter_count);
                          });
}

Trial draw_trial(const Workspace& workspace, const Training& training) {
  Random random = workspace.stream("signal runs").fork(training.repeat);
  Random order = random.fork(signal_set_name(training.set));
  return {random_filters(filter_count, training.points, random),
          random_rows(signal_data(workspace, training.set, training.points).signals, training.count,
                      order)};
}

const Run& run(const Workspace& workspace, const Training& training, Rule rule) {
  return workspace.artefact("signal runs", training, run_all_systems)[std::to_underlying(rule)];
}

const Matrix& learned(const Context& context, SignalSet set, Rule rule, size_t repeat) {
  return run(context, {set, context[length], context[samples], repeat}, rule).filters;
}

double Twins::in_span(const Matrix& filters) const {
  double sum = 0;
  for (size_t k = 0; k < filters.shape(0); ++k) {
    const Vector shares = energy_spectrum(row(filters, k));
    sum += shares(frequencies[0]) + shares(frequencies[1]);
  }
  return sum / static_cast<double>(filters.shape(0));
}

void record_banks(const Context& context, const Twins& twins, Record& record) {
  const auto distance = [&](Rule rule, size_t repeat) {
    return spectral_distance(learned(context, twins.apart, rule, repeat),
                             learned(context, twins.summed, rule, repeat));
  };
  for (const Rule rule : all_rules) {
    const std::string whose = system_name(rule) + " system";
    for (const SignalSet set : {twins.apart, twins.summed}) {
      const Matrix& filters = learned(context, set, rule);
      record.array(twins.key(rule, set), filters);
      record.metric(twins.key(rule, set) + "_purity", spectral_purity(filters),
                    std::format("Share of a filter's energy at its strongest frequency, {} on {}",
                                whose, signal_set_name(set)),
                    Hold::spread());
    }
    record.metric(std::format("{}_distance", rule_name(rule)), distance(rule, 0),
                  "Spectral distance between the banks from the two sets, " + whose,
                  Hold::spread());
    if (rule == Rule::second) continue;
    record_paired(
        record, std::format("{}_distance_gain", rule_name(rule)), context[pairs],
        [&](size_t repeat) { return distance(rule, repeat) - distance(Rule::second, repeat); },
        "Distance between the banks from the two sets, " + whose + " minus second-order",
        Hold::spread());
  }
}

Vector degrees(size_t count) { return xt::linspace<double>(0, 360, count, false); }

}  // namespace rflab::lenz::on_signals
