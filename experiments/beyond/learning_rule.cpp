// Appendix B of Lenz and Österberg, in each of its readings.
//
// The paper says neither what "the second derivative as the steplength" is for a whole filter, nor
// how the averages are kept. Every reading learns from the same start and the same samples.
#include "beyond/learning_rule.hpp"

#include <ranges>

#include "lenz1992/image_banks.hpp"
#include "lenz1992/signal_runs.hpp"
#include "rflab/core/statistics.hpp"
#include "rflab/filters/bank.hpp"
#include "rflab/filters/online.hpp"

namespace rflab::beyond::learning_rule {
namespace {

using namespace lenz;

/// A start and a stream, and what to judge the result on.
struct Task {
  Rule rule;
  on_signals::Trial trial;
  Matrix all;
  double optimum;

  [[nodiscard]] Vector shares(OnlineOptions options, std::span<const size_t> points) const {
    options.rule = rule;
    return quality_shares(rule, online_history(trial.stream, trial.start, points, options), all,
                          optimum);
  }
  [[nodiscard]] double share(const OnlineOptions& options) const {
    return shares(options, std::array{trial.stream.shape(0)}).back();
  }
};

Task signal_task(const Context& context, SignalSet set, Rule rule) {
  using namespace on_signals;
  return {rule, draw_trial(context, {set, context[length], context[signal_samples]}),
          signal_data(context, set, context[length]).signals,
          optimum(context, set, context[length], rule)};
}

Task patch_task(Context& context, on_images::System system, Rule rule) {
  using namespace on_images;
  const Source source = source_of_seed(context);
  const Matrix map = input_map(source.side, system),
               all = mapped(reference(context, source).patches, map);
  return {rule,
          {random_filters(source.filter_count, map.shape(0), context.random),
           mapped(patches(context, source, context[samples], context.random), map)},
          all,
          rule == Rule::fourth ? optimum(context, source)
                               : optimal_quality(rule, all, source.filter_count)};
}

void record_fourth_order(const std::array<Task, 4>& tasks, Record& record) {
  std::map<std::string, double> means;
  for (const auto& [task, data] : std::views::zip(tasks, data_sets)) {
    const std::vector<size_t> points = checkpoints(task.trial.stream.shape(0));
    record.array(data.first + "_steps", points);
    for (const Reading& reading : readings) {
      const Vector shares = task.shares(reading.options, points);
      const std::string key = data.first + "_" + reading.key;
      record.array_per_seed(key + "_curve", shares);
      record.metric(key, shares.back(),
                    std::format("Final Q over the optimum on {}, {}", data.second, reading.label),
                    Hold::spread());
      means[reading.key] += shares.back() / static_cast<double>(tasks.size());
    }
  }
  const double best_fixed = std::max(means["memory_50"], means["memory_200"]);
  record.metric(
      "fading_lead", means["fading"] - std::max(best_fixed, means["plain"]),
      "Mean share of the optimum on the four data sets, growing memory minus the best other",
      Hold::spread());
  record.metric("plain_lead", means["plain"] - best_fixed,
                "The same for plain means, against the better fixed memory", Hold::spread());
}

/// The step for each weight gets every help that the paper's silence allows.
double best_per_weight_share(const Task& task) {
  double best = 0;
  for (const Reading& averages : {readings[1], readings[2], readings[4]}) {
    OnlineOptions options = averages.options;
    options.step_length = StepLength::per_weight;
    for (const double rate : {1.0, 0.1, 0.01, 0.001}) {
      options.rate = rate;
      best = std::max(best, task.share(options));
    }
  }
  return best;
}

/// The control: the same task, with a stream that says nothing about the data.
double share_after_noise(Task task, Random& random) {
  Matrix noise = random.normal_matrix(500, task.all.shape(1));
  normalise_rows(noise);
  task.trial.stream = random_rows(noise, task.trial.stream.shape(0), random);
  return task.share({});
}

void record_determinant(Context& context, Record& record) {
  std::vector tasks{patch_task(context, on_images::pixel, Rule::determinant)};
  for (const SignalSet set : signal_sets)
    tasks.push_back(signal_task(context, set, Rule::determinant));
  for (const Reading& reading : {readings[0], readings[1], readings[4]}) {
    const auto share = [&](const Task& task) { return task.share(reading.options); };
    record.metric("determinant_" + reading.key,
                  std::ranges::min(tasks | std::views::transform(share)),
                  "The determinant's final Q over the optimum on the worst of five data sets, " +
                      reading.label,
                  Hold::spread());
  }
  record.metric("determinant_noise", share_after_noise(tasks[0], context.random),
                "The determinant's Q over the optimum on patches, after learning from white noise",
                Hold::spread());
}

/// The slope of log Q along a random direction: G against a central difference.
double gradient_error(const Matrix& filters, const Matrix& signals, Random& random) {
  const Matrix step = 1e-6 * random_filters(filters.shape(0), filters.shape(1), random);
  double worst = 0;
  for (const Rule rule : all_rules) {
    QualityDerivatives derivatives;
    differentiate_quality(rule, mean_moments(rule, filters, signals), derivatives);
    const double rise =
        log_quality(rule, filters + step, signals) - log_quality(rule, filters - step, signals);
    worst = std::max(worst, std::abs(rise / 2 - dot(elements(derivatives.slope), elements(step))) /
                                (norm(elements(derivatives.slope)) * norm(elements(step))));
  }
  return worst;
}

Record compute(Context& context) {
  Record record;
  const std::array tasks{signal_task(context, SignalSet::cosine_sum, Rule::fourth),
                         signal_task(context, SignalSet::edge_plus_line, Rule::fourth),
                         patch_task(context, on_images::pixel, Rule::fourth),
                         patch_task(context, on_images::transformed, Rule::fourth)};
  record_fourth_order(tasks, record);
  record.metric(
      "cosines_per_weight_best", best_per_weight_share(tasks[0]),
      "Final Q over the optimum with a step for each weight, at its best rate and averaging",
      Hold::spread());
  record.metric("cosines_noise", share_after_noise(tasks[0], context.random),
                "Q over the optimum on cos(x) + cos(3x), after learning from white noise",
                Hold::spread());
  record_determinant(context, record);
  record.metric("gradient_error",
                gradient_error(tasks[2].trial.start, tasks[2].trial.stream, context.random),
                "Relative error of G against finite differences, worst of the three functions",
                Hold::rounding(1e-7));
  return record;
}

const Registered<Experiment> registered{
    {.id = "beyond.learning-rule",
     .summary = "The online rule of appendix B, in each of its readings",
     .inputs = photograph_names,
     .parameters = {on_images::samples, on_images::size, on_images::filters,
                    on_signals::signal_samples, on_signals::length},
     .compute = compute,
     .draw = draw}};

}  // namespace
}  // namespace rflab::beyond::learning_rule
