// The test pairs that all the decoders are given, and how an answer is scored. An experiment that
// uses them lists "train/" and "test/" among its inputs, and has the `scoring_parameters`.
#pragma once

#include "rflab/core/statistics.hpp"
#include "rflab/perception/pairs.hpp"
#include "yang2007/trained.hpp"

namespace rflab::yang {

inline constexpr Count pairs{.name = "pairs",
                             .value = 2000,
                             .least = 20,
                             .most = 1'000'000,
                             .help = "Pairs of patches in each test"};

inline std::vector<Parameter> scoring_parameters() { return {samples, size, components, pairs}; }

/// How the experiments score a family, and speak of it.
struct Yardstick {
  Transform transform;
  double tolerance;  // an answer is right if it is fewer steps than this from the truth
  const char* right;
};
const Yardstick& yardstick(Transform transform);

/// The most whole steps between two windows of a family, along the longer axis.
size_t largest_motion(const Family& family);

struct NoiseLevel {
  const char* key;  // in the names of metrics
  const char* label;
  std::optional<double> decibels;
};
inline constexpr std::array<NoiseLevel, 4> noise_levels{
    {{"clean", "no noise", {}}, {"20db", "20 dB", 20}, {"10db", "10 dB", 10}, {"0db", "0 dB", 0}}};
inline constexpr const NoiseLevel& no_noise = noise_levels.front();
inline constexpr const NoiseLevel& heavy_noise = noise_levels.back();

enum class Origin {
  unseen,      // the test scenes, through another sampler than training's
  training,    // sequences like the training set's, as in section 3.3
  prewhitened  // the same, with training and test on pre-whitened scenes
};

struct Condition {
  Origin origin = Origin::unseen;
  std::optional<double> decibels;
  bool between_steps = false;  // then there are half as many pairs
  bool shuffled = false;       // a control: the second patch is from another place
};

struct Test {
  Setup setup;
  size_t count;
  Condition condition;
};
Test test_of(const Context& context, Transform transform, const Condition& condition = {});

/// The same pairs for every experiment, and the same places at every noise level.
TestPairs test_pairs(const Workspace& workspace, const Test& test);
/// Half as many pairs of the same kind from the tuning scenes.
TestPairs tuning_pairs(const Workspace& workspace, const Test& test);

/// How each answer fared. The shares are 0 or 1 for each pair, so their mean is an accuracy.
struct Score {
  std::vector<Motion> answers;
  std::vector<double> errors;  // see MotionSpace::error
  std::vector<double> right;   // see Yardstick
  std::vector<double> within_one_step;
};
Score score_of(const Family& family, const TestPairs& tested, std::vector<Motion> answers);

/// The mean of zeros and ones, with its 95% interval.
Interval share_of(std::span<const double> outcomes);
/// The mean of `ours` less `theirs` on the same cases, with its 95% interval.
Interval lead_of(std::vector<double> ours, std::span<const double> theirs);

/// Keeps, for every seed, how many outcomes each group has and how many of them are 1.
void record_groups(Record& record, const std::string& name,
                   const std::vector<std::vector<double>>& outcomes);

}  // namespace rflab::yang
