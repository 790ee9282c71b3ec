// The training data of Yang et al. holds another decoder: the covariance of the scenes says how
// likely a pair of patches is under each motion. We ask three things of it. Is it as accurate as
// the best tuned rival? How close does it come between the trained steps? And does its probability
// mean what it says?
#include <cmath>

#include "rflab/registration/likelihood_decoder.hpp"
#include "yang2007/decoders.hpp"

namespace rflab::beyond::likelihood {

std::vector<Figure> draw(const Result& result);

namespace {

using namespace yang;

constexpr double confident = 0.9;
constexpr size_t probability_bins = 10;

/// Probabilities, each with whether its answer was within one step.
struct Forecasts {
  std::vector<double> probabilities, outcomes;

  /// The outcomes of the confident answers.
  [[nodiscard]] std::vector<double> trusted() const {
    std::vector<double> chosen;
    for (size_t i = 0; i < outcomes.size(); ++i) {
      if (probabilities[i] >= confident) chosen.push_back(outcomes[i]);
    }
    return chosen;
  }
  [[nodiscard]] double confident_share() const {
    return static_cast<double>(trusted().size()) / outcomes.size();
  }
  Forecasts& operator+=(const Forecasts& more) {
    probabilities.append_range(more.probabilities);
    outcomes.append_range(more.outcomes);
    return *this;
  }
};

struct Trial {
  Score score;
  Forecasts forecasts;
};

/// Unless the pairs are `related`, every answer counts as wrong in the forecasts.
Trial trial_of(const LikelihoodDecoder& decoder, const Family& family, const TestPairs& tested,
               bool related) {
  std::vector<Motion> answers;
  Trial trial;
  for (const Estimate& estimate : decoder.decode(tested)) {
    answers.push_back(estimate.motion);
    trial.forecasts.probabilities.push_back(estimate.probability);
  }
  if (!tested.truth.empty()) trial.score = score_of(family, tested, std::move(answers));
  trial.forecasts.outcomes =
      related ? trial.score.within_one_step : std::vector<double>(tested.count());
  return trial;
}

/// The worst case of each target, and of its control, over the families and noise levels.
struct Worst {
  double lead = 1, noisy_lead_low = 1, precision = 1, confident_share = 1, unrelated = 0,
         undecidable = 0;
  double plain_lead = 1, plain_lead_low = 1, blind_precision = 1, related = 0;
};

/// Some fractions are 0 or 1 in every seed. The floor lets rounding change a few pairs.
constexpr Hold discrete_hold = Hold::spread(5e-4);

/// One family at one noise level.
struct Cell {
  const Context& context;
  Record& record;
  Worst& worst;
  const LikelihoodDecoder& decoder;
  Transform transform;
  NoiseLevel noise;

  void metric(const char* what, double value, const std::string& meaning) const {
    const std::string name = transform_name(transform);
    record.metric(std::format("{}_{}_{}", name, what, noise.key), value,
                  std::format("{}: {}, {}", meaning, name, noise.label), discrete_hold);
  }
  [[nodiscard]] Test test(bool between_steps = false, bool shuffled = false) const {
    return test_of(context, transform, {Origin::unseen, noise.decibels, between_steps, shuffled});
  }
  [[nodiscard]] Trial trial(const Test& chosen) const {
    return trial_of(decoder, chosen.setup.family(), test_pairs(context, chosen),
                    !chosen.condition.shuffled);
  }
};

void measure_accuracy(const Cell& cell, const Score& ours) {
  const Test test = cell.test();
  const Score& pixels = correlation_score(cell.context, test);
  const Score& paper = perception(cell.context, test).score();
  const double lead = mean(ours.right) - mean(pixels.right);
  cell.metric("accuracy", mean(ours.right),
              std::format("Share of the pairs right ({})", yardstick(cell.transform).right));
  cell.metric("correlation", mean(pixels.right), "That of tuned pixel correlation");
  cell.metric("paper", mean(paper.right), "That of the paper's decoder with a tuned ridge");
  cell.metric("lead", lead, "Our share of right answers less that of tuned pixel correlation");
  cell.worst.lead = std::min(cell.worst.lead, lead);
  if (cell.noise.decibels != heavy_noise.decibels) return;

  // Pixel correlation without its tuning is the control.
  const Score& plain = correlation_score(cell.context, test, false);
  const double plain_lead = mean(plain.right) - mean(pixels.right);
  cell.metric("lead_over_plain", mean(ours.right) - mean(plain.right),
              "Our share of right answers less that of untuned pixel correlation");
  cell.metric("plain_lead", plain_lead, "Untuned pixel correlation's share less the tuned one's");
  cell.metric("blur", tuned_correlation(cell.context, test).blur,
              "The blur in pixels that suits correlation");
  cell.worst.plain_lead = std::min(cell.worst.plain_lead, plain_lead);
  if (cell.transform == Transform::scale) return;
  std::vector rivals{pixels, paper};
  if (cell.transform == Transform::rotation)
    rivals.push_back(polar_correlation_score(cell.context, test));
  for (const Score& rival : rivals) {
    cell.worst.noisy_lead_low =
        std::min(cell.worst.noisy_lead_low, lead_of(ours.right, rival.right).low);
    cell.worst.plain_lead_low =
        std::min(cell.worst.plain_lead_low, lead_of(plain.right, rival.right).low);
  }
}

void measure_errors(const Cell& cell, const Score& ours, const Score& shuffled) {
  const std::string meaning =
      std::format("Median error in {} between the steps", rules_of(cell.transform).error_unit);
  cell.metric("error", median(ours.errors), meaning);
  cell.metric("shuffled_error", median(shuffled.errors), meaning + ", on shuffled pairs");
  if (cell.transform != Transform::rotation) return;

  const Score polar = polar_correlation_score(cell.context, cell.test(true));
  const auto metric = [&](const char* name, double value, const char* what) {
    cell.record.metric(std::format("{}_{}", name, cell.noise.key), value,
                       std::format("{}, {}", what, cell.noise.label), Hold::spread());
  };
  const auto excess_low = [](const Score& rival, const Score& score) {
    std::vector<double> excess = rival.errors;
    add_scaled(excess, -1, score.errors);
    // The rank of a median has a standard deviation of sqrt(count) / 2.
    return quantile(excess, 0.5 - 0.98 / std::sqrt(excess.size()));
  };
  metric("polar_error", median(polar.errors), "Tuned polar correlation's median error in degrees");
  metric("polar_excess_low", excess_low(polar, ours),
         "Its error less ours on the same pair: low end of the median's 95% interval");
  metric("shuffled_polar_excess_low", excess_low(polar, shuffled),
         "The same with our pairs shuffled");
  if (cell.noise.decibels != heavy_noise.decibels) return;
  metric("plain_polar_excess_low",
         excess_low(polar_correlation_score(cell.context, cell.test(true), false), ours),
         "The same of untuned polar correlation against us");
}

void measure_confidence(const Cell& cell, const Forecasts& on_steps, const Forecasts& between,
                        const Forecasts& unrelated) {
  Forecasts all = between;
  all += on_steps;
  all += unrelated;
  const auto trusted = all.trusted();
  const double precision = trusted.empty() ? 1 : mean(trusted);
  cell.metric("confident", between.confident_share(),
              "Share of related pairs given a probability of 0.9 or more");
  cell.metric("precision", precision,
              "Share of such answers within one step, those on unrelated pairs counting as wrong");

  const Test test = cell.test();
  const Random stream = cell.context.random.fork(transform_name(cell.transform) + cell.noise.key);
  PatchPairs patterns =
      undecidable_pairs(test.setup.family(), test.count / 10, stream.fork("patterns"));
  if (cell.noise.decibels) add_noise(patterns, *cell.noise.decibels, stream);
  const double fooled =
      trial_of(cell.decoder, test.setup.family(), {patterns}, false).forecasts.confident_share();
  cell.metric("undecidable", fooled, "Share of discs or edges given a probability of 0.9 or more");

  Worst& worst = cell.worst;
  worst.precision = std::min(worst.precision, precision);
  worst.blind_precision = std::min(worst.blind_precision, mean(all.outcomes));
  worst.unrelated = std::max(worst.unrelated, unrelated.confident_share());
  worst.related = std::max(worst.related, between.confident_share());
  worst.undecidable = std::max(worst.undecidable, fooled);
  if (!cell.noise.decibels) {
    worst.confident_share =
        std::min({worst.confident_share, on_steps.confident_share(), between.confident_share()});
  }
}

Record compute(Context& context) {
  Record record;
  Worst worst;
  for (const Transform transform : all_transforms) {
    const LikelihoodDecoder decoder(trained(context, transform));
    Forecasts pooled;
    for (const NoiseLevel& noise : noise_levels) {
      const Cell cell{context, record, worst, decoder, transform, noise};
      const Trial on_steps = cell.trial(cell.test());
      const Trial between = cell.trial(cell.test(true)),
                  unrelated = cell.trial(cell.test(true, true));
      measure_accuracy(cell, on_steps.score);
      measure_errors(cell, between.score, unrelated.score);
      measure_confidence(cell, on_steps.forecasts, between.forecasts, unrelated.forecasts);
      pooled += between.forecasts;
      pooled += unrelated.forecasts;
    }
    std::vector<std::vector<double>> bins(probability_bins);
    for (size_t i = 0; i < pooled.outcomes.size(); ++i) {
      bins[std::min<size_t>(probability_bins * pooled.probabilities[i], probability_bins - 1)]
          .push_back(pooled.outcomes[i]);
    }
    record_groups(record, transform_name(transform) + "_reliability", bins);
  }
  const auto metric = [&](const char* name, double value, const char* meaning) {
    record.metric(name, value, meaning, Hold::spread());
  };
  metric("least_lead", worst.lead, "The least lead over tuned pixel correlation in any cell");
  metric("least_plain_lead", worst.plain_lead, "That of untuned pixel correlation at 0 dB");
  metric("noisy_lead_low", worst.noisy_lead_low,
         "The least lead over any tuned rival on turns and shifts at 0 dB: low end of the paired "
         "95% interval");
  metric("plain_noisy_lead_low", worst.plain_lead_low, "That of untuned pixel correlation");
  metric("least_precision", worst.precision,
         "The least share of confident answers that are within one step, in any cell");
  metric("least_blind_precision", worst.blind_precision,
         "The same of all answers, confident or not");
  metric("least_confident_share", worst.confident_share,
         "The least share of noise-free pairs that get a confident answer, in any family");
  metric("most_unrelated_confident", worst.unrelated,
         "The greatest share of unrelated pairs that get one, in any cell");
  metric("most_related_confident", worst.related, "The same of related pairs");
  metric("most_undecidable_confident", worst.undecidable,
         "The greatest share of discs or edges that get one, at any noise level");
  return record;
}

const Registered<Experiment> registered{{
    .id = "beyond.likelihood",
    .summary = "A likelihood decoder: accuracy, continuous estimates and a calibrated probability",
    .inputs = {"train/", "test/"},
    .parameters = yang::scoring_parameters(),
    .compute = compute,
    .draw = draw,
}};

}  // namespace
}  // namespace rflab::beyond::likelihood
