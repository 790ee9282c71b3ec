// register_images on whole views that turn, zoom and shift at once, against log-polar phase
// correlation with ECC. The rival is told the condition, and has the settings that did best in it
// on the training scenes. Ours has none.
#include <ranges>

#include "beyond/motion_trials.hpp"
#include "photographs.hpp"
#include "rflab/core/parallel.hpp"
#include "rflab/core/statistics.hpp"
#include "rflab/registration/stack.hpp"
#include "rflab/rivals/log_polar.hpp"

namespace rflab::beyond::registering {

std::vector<Figure> draw(const Result& result);

namespace {

constexpr Count pairs{
    .name = "pairs", .value = 4, .most = 10'000, .help = "Pairs in each condition"};
constexpr Count tuning_pairs{.name = "tuning_pairs",
                             .value = 12,
                             .most = 10'000,
                             .help = "Pairs in each condition on which the rival is tuned"};
constexpr double sure = 0.9;

double rival_error(const Trial& trial, const LogPolarOptions& options) {
  return corner_error(register_by_log_polar(trial.first, trial.second, options), trial.truth,
                      trial.first.shape(0));
}

/// For each condition, the settings with the most right answers, and of those the closest.
std::vector<LogPolarOptions> tuned_rival(Workspace& workspace, const size_t& count) {
  constexpr std::array<LogPolarOptions, 6> choices{
      {{0.45, 0, 0.6}, {0.3, 0, 1}, {0.2, 0, 1.5}, {0.45, 3, 0.6}, {0.3, 6, 1}, {0.2, 6, 1.5}}};
  const std::vector<Image>& scenes = scene_pool(workspace, "train/");
  std::vector<LogPolarOptions> best;
  for (const Condition& condition : conditions) {
    Matrix losses = zeros(count, choices.size());
    parallel_for(count, [&](size_t i) {
      const Trial trial = trial_of(scenes, condition, workspace.random.fork(condition.key).fork(i));
      for (size_t k = 0; k < choices.size(); ++k) {
        const double error = rival_error(trial, choices.at(k));
        losses(i, k) = error < right_within ? error : 100;
      }
    });
    std::array<double, choices.size()> totals{};
    for (size_t i = 0; i < count; ++i) add_scaled(totals, 1, row(losses, i));
    best.push_back(choices.at(std::ranges::min_element(totals) - totals.begin()));
  }
  return best;
}

/// A list of answers: how sure each was, and whether it was right.
struct Answers {
  std::vector<double> probability, right;

  void add(double how_sure, bool is_right) {
    probability.push_back(how_sure);
    right.push_back(is_right ? 1 : 0);
  }
  /// Of the sure answers that were right, or that were wrong.
  [[nodiscard]] double sure_count(bool were_right) const {
    return std::ranges::count_if(std::views::iota(0UZ, right.size()), [&](size_t i) {
      return probability[i] >= sure && (right[i] > 0) == were_right;
    });
  }
};

void record_stack(Record& record, const Image& scene, const Random& random) {
  const std::vector<Trial> frames = drifting_frames(scene, 8, random);
  const size_t side = frames[0].second.shape(0);
  std::vector<double> errors, drifts;
  const auto report = [&](size_t i, const Registration& found) {
    if (i == 0) return;
    errors.push_back(std::min(corner_error(found.motion(), frames[i].truth, side), 1.0 * side));
    drifts.push_back(corner_error({}, frames[i].truth, side));
  };
  register_stack(frames.size(), 0, [&](size_t i) { return frames[i].second; }, report,
                 {MotionModel::rigid});
  record.metric("stack_error", median(errors), "Median error in a drifting stack, in pixels",
                Hold::spread());
  record.metric("stack_drift", median(drifts), "Its median drift, in pixels", Hold::spread());
}

Record compute(Context& context) {
  const auto& settings = context.shared("tuned log-polar", context[tuning_pairs], tuned_rival);
  const std::vector<Image>& scenes = photographs(context, "test/");
  Record record;
  const auto share = [&](const std::string& name, double value, const std::string& meaning) {
    // Some fractions are 1 in every seed. The floor lets rounding change a pair.
    record.metric(name, value, meaning, Hold::spread(0.01));
  };

  Answers ours, theirs;
  double least_lead = 1, their_least_lead = 1;
  for (const auto& [condition, options] : std::views::zip(conditions, settings)) {
    std::vector<double> errors;
    for (size_t i = 0; i < context[pairs]; ++i) {
      const Trial trial = trial_of(scenes, condition, context.random.fork(condition.key).fork(i));
      const Registration found = register_images(trial.first, trial.second);
      const double error = corner_error(found.motion(), trial.truth, condition.side);
      errors.push_back(std::min(error, 1.0 * condition.side));
      ours.add(found.probability, error < right_within);
      theirs.add(1, rival_error(trial, options) < right_within);
    }
    const double our_share = mean(std::span(ours.right).last(errors.size()));
    const double their_share = mean(std::span(theirs.right).last(errors.size()));
    least_lead = std::min(least_lead, our_share - their_share);
    their_least_lead = std::min(their_least_lead, their_share - our_share);
    share(std::format("right_{}", condition.key), our_share,
          std::format("Share of right answers: {}", condition.label));
    share(std::format("rival_right_{}", condition.key), their_share,
          std::format("The rival's share of right answers: {}", condition.label));
    record.metric(std::format("error_{}", condition.key), median(errors),
                  std::format("Median error in pixels: {}", condition.label), Hold::spread());
  }
  const double count = ours.right.size(), right = mean(ours.right), rival = mean(theirs.right);
  share("right", right, "Share of right answers");
  share("rival_right", rival, "The rival's share of right answers");
  share("least_lead", least_lead, "Our lead in the condition where it is least");
  share("rival_least_lead", their_least_lead,
        "The rival's lead in the condition where it is least");
  share("misses_spared", (1 - rival) / 2 - (1 - right),
        "Half the rival's share of misses, less ours");
  share("rival_misses_spared", (1 - right) / 2 - (1 - rival), "Half our share of misses, less its");
  share("right_and_sure", ours.sure_count(true) / std::max(1.0, right * count),
        "Share of the right answers with a probability of 0.9 or more");
  share("rival_wrong", 1 - rival, "Share of the rival's answers that are wrong");

  // Few of the pairs so far leave any doubt. These fill the middle of the calibration curve.
  for (const double noise : {3.5, 5.0}) {
    const Trial trial = trial_of(scenes, {.noise = noise}, context.random.fork(ours.right.size()));
    const Registration found = register_images(trial.first, trial.second);
    ours.add(found.probability,
             corner_error(found.motion(), trial.truth, trial.first.shape(0)) < right_within);
  }
  Answers deceived;
  for (const Trial& trial : deceptive_trials(scenes, context.random.fork("deceptive"))) {
    const double probability = register_images(trial.first, trial.second).probability;
    deceived.add(probability, false);
    ours.add(probability, false);
  }
  share("sure_and_wrong",
        ours.sure_count(false) / std::max(1.0, ours.sure_count(false) + ours.sure_count(true)),
        "Share of the answers with a probability of 0.9 or more that are wrong");
  share("deceived", std::ranges::max(deceived.probability),
        "Highest probability for two scenes, a mirror image, stripes, a disc and a brick wall");
  share("clean_probability", ours.probability[0], "The probability for a clean pair");
  record.array_per_seed("probabilities", ours.probability);
  record.array_per_seed("were_right", ours.right);
  record_stack(record, scenes[0], context.random.fork("stack"));
  return record;
}

const Registered<Experiment> registered{{
    .id = "beyond.register",
    .summary = "Turn, zoom and shift of whole images, against log-polar phase correlation",
    .inputs = {"train/", "test/"},
    .parameters = {pairs, tuning_pairs},
    .compute = compute,
    .draw = draw,
}};

}  // namespace
}  // namespace rflab::beyond::registering
