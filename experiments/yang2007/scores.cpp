#include "yang2007/scores.hpp"

#include "rflab/perception/motion_space.hpp"

namespace rflab::yang {
namespace {

constexpr double rounding = 1e-9;

TestPairs clean_pairs(const Scenes& scenes, const Test& test, const Random& random) {
  const PairOptions options{.count = test.count / (test.condition.between_steps ? 2 : 1),
                            .between_steps = test.condition.between_steps,
                            .as_in_training = test.condition.origin != Origin::unseen};
  return sample_pairs(
      scenes, test.setup.family(), options,
      random.fork(transform_name(test.setup.transform)).fork(options.between_steps));
}

TestPairs spoiled(TestPairs tested, const Condition& condition, const Random& random) {
  if (condition.decibels) add_noise(tested, *condition.decibels, random);
  if (condition.shuffled) tested.second = mismatched(tested).second;
  return tested;
}

}  // namespace

const Yardstick& yardstick(Transform transform) {
  static const std::array<Yardstick, 3> yardsticks{
      {{Transform::rotation, 0.5, "exact step of 24"},
       {Transform::translation, 0.5, "exact shift of 81"},
       {Transform::scale, std::log(1.05) / std::log(1.1) + rounding, "ratio within 5%"}}};
  return *std::ranges::find(yardsticks, transform, &Yardstick::transform);
}

size_t largest_motion(const Family& family) {
  const MotionSpace space(family);
  double largest = 0;
  for (const Steps step : space.whole_steps())
    largest = std::max(largest, space.steps_apart({}, space.motion_at(step)));
  return std::lround(largest);
}

Test test_of(const Context& context, Transform transform, const Condition& condition) {
  return {setup_of(context, transform, condition.origin == Origin::prewhitened), context[pairs],
          condition};
}

TestPairs test_pairs(const Workspace& workspace, const Test& test) {
  const Test clean{
      test.setup,
      test.count,
      {.origin = test.condition.origin, .between_steps = test.condition.between_steps}};
  const auto cut = [](const Workspace& own, const Test& chosen) {
    const char* input = chosen.condition.origin == Origin::unseen ? "test/" : "train/";
    return clean_pairs(drawn_scenes(own, input, chosen.setup.prewhiten), chosen, own.random);
  };
  return spoiled(workspace.artefact("test pairs", clean, cut), test.condition,
                 workspace.stream("noise").fork(test.condition.between_steps));
}

TestPairs tuning_pairs(const Workspace& workspace, const Test& test) {
  const Scenes scenes = tuning_scenes(workspace, test.setup.prewhiten);
  return spoiled(clean_pairs(scenes, {test.setup, test.count / 2, test.condition},
                             workspace.stream("tuning pairs")),
                 test.condition, workspace.stream("tuning noise"));
}

Score score_of(const Family& family, const TestPairs& tested, std::vector<Motion> answers) {
  const MotionSpace space(family);
  const std::vector<double> blank(tested.count());
  Score score{std::move(answers), blank, blank, blank};
  for (size_t p = 0; p < tested.count(); ++p) {
    const double steps = space.steps_apart(tested.truth[p], score.answers[p]);
    score.errors[p] = space.error(tested.truth[p], score.answers[p]);
    score.right[p] = steps < yardstick(family.transform).tolerance;
    score.within_one_step[p] = steps <= 1 + rounding;
  }
  return score;
}

Interval share_of(std::span<const double> outcomes) {
  return proportion_interval(std::ranges::count(outcomes, 1.0), outcomes.size());
}

Interval lead_of(std::vector<double> ours, std::span<const double> theirs) {
  add_scaled(ours, -1, theirs);
  return mean_interval(ours);
}

void record_groups(Record& record, const std::string& name,
                   const std::vector<std::vector<double>>& outcomes) {
  Matrix counts = zeros(outcomes.size(), 2);
  for (size_t group = 0; group < outcomes.size(); ++group) {
    counts(group, 0) = outcomes[group].size();
    counts(group, 1) = std::ranges::count(outcomes[group], 1.0);
  }
  record.array_per_seed(name, counts);
}

}  // namespace rflab::yang
