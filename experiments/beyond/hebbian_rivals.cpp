// Lenz and Österberg name Oja's, Sanger's and Leen's networks as the background to their systems,
// and measure none of them. Here all six learn from the same samples and the same start, the rivals
// with a tuned step, beside exact PCA. We ask how fast each nears the principal subspace, and
// whether its filters differ between two signal sets that have one covariance.
#include <ranges>

#include "beyond/hebbian_learners.hpp"
#include "photographs.hpp"
#include "rflab/core/statistics.hpp"
#include "rflab/filters/bank.hpp"
#include "rflab/rivals/hebbian.hpp"

namespace rflab::beyond::hebbian {

std::vector<Figure> draw(const Result& result);

namespace {

constexpr Count samples{.name = "samples",
                        .value = 2000,
                        .least = 100,
                        .most = 100'000,
                        .help = "Examples in each stream"};
constexpr Count runs{.name = "runs",
                     .value = 6,
                     .least = 2,
                     .most = 1000,
                     .help = "Paired runs on each signal set, for the interval of a comparison"};

/// The most patches that the paper trains on.
constexpr size_t long_stream = 20'000;

/// One seed's data sets, with a trial on each.
struct Contest {
  const Context& context;
  DataSet photograph_patches;
  std::vector<Trial> trials;

  explicit Contest(const Context& seed)
      : context(seed),
        photograph_patches(patch_set(seed, photograph_of_seed(seed), seed.random.fork("patches"))) {
    for (size_t set = 0; set < patches; ++set)
      trials.push_back(lenz::on_signals::draw_trial(seed, training(set)));
    trials.push_back(draw_trial(photograph_patches, seed[samples], seed.random));
  }

  [[nodiscard]] lenz::on_signals::Training training(size_t set, size_t repeat = 0) const {
    return {signal_sets[set], signal_length, context[samples], repeat};
  }
  [[nodiscard]] const PrincipalSubspace& principal(size_t set) const {
    return (set == patches ? photograph_patches : signal_set(context, set)).principal;
  }
  [[nodiscard]] Tuning tuning(Learner learner, size_t group) const {
    return {learner, group, group < pair_count ? "" : photograph_of_seed(context),
            context[samples]};
  }
  [[nodiscard]] Schedule schedule(Learner learner, size_t group) const {
    return learner <= leen ? tuned_schedule(context, {tuning(learner, group)}) : Schedule{};
  }
};

/// Down from `last` to about 15, in thirds.
std::vector<size_t> checkpoints_up_to(size_t last) {
  std::vector<size_t> checkpoints;
  for (size_t count = last; count >= 15; count /= 3) checkpoints.insert(checkpoints.begin(), count);
  return checkpoints;
}

/// Every learner's course on one trial.
using Race = std::array<std::vector<Stage>, learner_count>;

Race race(const Contest& contest, size_t set, std::span<const size_t> checkpoints) {
  Race courses;
  for (size_t i = 0; i < learner_count; ++i) {
    courses[i] =
        learn(Learner{i}, contest.schedule(Learner{i}, set / 2), contest.trials[set], checkpoints);
  }
  return courses;
}

void record_course(Record& record, const PrincipalSubspace& principal, const Race& courses,
                   size_t set, size_t sample_count) {
  for (size_t learner = 0; learner < learner_count; ++learner) {
    const auto key = std::format("{}_{}", learner_keys[learner], set_keys[set]);
    std::vector<double> distances, seconds;
    for (const Stage& stage : courses[learner]) {
      distances.push_back(subspace_distance(stage.filters, principal));
      seconds.push_back(stage.seconds);
    }
    record.array_per_seed(key + "_distances", distances);
    record.metric(key + "_distance", distances.back(),
                  "Root mean square sine of the angles to the principal subspace, at the end",
                  Hold::spread());
    record.timing(key + "_seconds", seconds);
    record.timing(key + "_microseconds_per_sample",
                  1e6 * seconds.back() / static_cast<double>(sample_count));
  }
}

/// The paper says where the Hebbian networks end up, not how soon, so they get a long stream.
void record_limits(Record& record, const Contest& contest) {
  const DataSet& data = contest.photograph_patches;
  const Trial trial = draw_trial(data, long_stream, contest.context.random.fork("long stream"));
  const auto error = [&](std::string_view key, const Matrix& filters) {
    record.metric(std::format("{}_eigenvector_error", key),
                  eigenvector_error(filters, data.principal),
                  std::format("Relative distance of the outputs' covariance from the leading "
                              "eigenvalues, after a long stream of patches: {}",
                              key),
                  Hold::spread());
  };
  for (const Learner learner : {oja, sanger, leen}) {
    Tuning tuning = contest.tuning(learner, patches / 2);
    tuning.samples = long_stream;
    tuning.goal = Tuning::eigenvectors;
    const Schedule schedule = tuned_schedule(contest.context, {tuning});
    error(learner_keys[learner], final_filters(learner, schedule, trial));
    if (learner != oja) continue;
    error("untrained", copy_of(row_range(trial.start, 0, 1)));
    HebbianNetwork unconnected(trial.start, {HebbianRule::oja, schedule.step, schedule.halving});
    for (size_t t = 0; t < long_stream; ++t) unconnected.learn(row(trial.stream, t));
    error("unconnected", unconnected.filters());
  }
}

double worst_set(const std::function<double(size_t)>& share) {
  return std::ranges::min(std::views::iota(0UZ, set_count) | std::views::transform(share));
}

void record_variance(Record& record, const Contest& contest, const std::vector<Race>& races) {
  const auto share = [&](size_t set, Learner learner) {
    return captured_share(races[set][learner].back().filters, contest.principal(set));
  };
  const auto rivals = [&](size_t set) { return std::max(share(set, sanger), share(set, leen)); };
  const Hold hold = Hold::spread();
  const std::string against =
      " captures, over that of the better of Sanger and Leen; worst data set";
  record.metric("determinant_variance_against_rivals",
                worst_set([&](size_t set) { return share(set, determinant) / rivals(set); }),
                "Variance that the determinant system" + against, hold);
  record.metric("untrained_variance_against_rivals", worst_set([&](size_t set) {
                  return captured_share(contest.trials[set].start, contest.principal(set)) /
                         rivals(set);
                }),
                "Variance that its random start" + against, hold);
  record.metric(
      "determinant_variance", worst_set([&](size_t set) { return share(set, determinant); }),
      "Share of the principal variance that the determinant system captures; worst data set", hold);
}

/// The rivals without a schedule for each data set.
void record_untuned(Record& record, const Contest& contest) {
  double without_parameter = 0, tuned_once = 0;
  for (const Learner learner : {sanger, leen}) {
    const auto share = [&](const Schedule& schedule) {
      return worst_set([&](size_t set) {
        return captured_share(final_filters(learner, schedule, contest.trials[set]),
                              contest.principal(set));
      });
    };
    without_parameter = std::max({without_parameter, share({1, HUGE_VAL}), share({1, 1})});
    tuned_once =
        std::max(tuned_once, share(tuned_schedule(contest.context, {contest.tuning(learner, 0),
                                                                    contest.tuning(learner, 1),
                                                                    contest.tuning(learner, 2)})));
  }
  const std::string meaning =
      "Share of the principal variance that the better of Sanger and Leen captures on its worst "
      "data set, ";
  record.metric("untuned_rival_variance", without_parameter, meaning + "with a step of 1 or of 1/t",
                Hold::spread());
  record.metric("once_tuned_rival_variance", tuned_once,
                meaning + "with one tuned schedule for all", Hold::spread());
}

double purity_of(const Matrix& filters) {
  return std::isfinite(norm(elements(filters))) ? spectral_purity(filters) : 0;
}

/// A learner tells a pair of sets apart if there is a gap: its filters are purer for the separate
/// patterns than for their sum.
void record_gaps(Record& record, const std::vector<Race>& races) {
  Matrix purities = zeros(patches, learner_count);
  for (size_t set = 0; set < patches; ++set) {
    std::ranges::transform(
        races[set], row(purities, set).begin(),
        [](const std::vector<Stage>& course) { return purity_of(course.back().filters); });
    record.array_per_seed(std::format("{}_purities", set_keys[set]), row(purities, set));
  }
  for (size_t pair = 0; pair < pair_count; ++pair) {
    for (size_t learner = 0; learner < learner_count; ++learner) {
      record.metric(std::format("{}_{}_gap", learner_keys[learner], group_keys[pair]),
                    purities(2 * pair, learner) - purities(2 * pair + 1, learner),
                    "Spectral purity on the separate patterns, less that on their sum",
                    Hold::spread());
    }
  }
}

/// Each learner's gap on one pair of sets, in each of the paired runs.
Matrix paired_gaps(const Contest& contest, size_t pair) {
  Matrix gaps = zeros(learner_count, contest.context[runs]);
  for (const auto [repeat, twin] :
       std::views::cartesian_product(std::views::iota(0UZ, gaps.shape(1)), std::array{0UZ, 1UZ})) {
    const auto training = contest.training(2 * pair + twin, repeat);
    const auto add = [&](size_t learner, const Matrix& filters) {
      gaps(learner, repeat) += (twin == 0 ? 1 : -1) * purity_of(filters);
    };
    const Trial trial = lenz::on_signals::draw_trial(contest.context, training);
    for (const Learner rival : {sanger, leen})
      add(rival, final_filters(rival, contest.schedule(rival, pair), trial));
    add(determinant, lenz::on_signals::run(contest.context, training, Rule::determinant).filters);
    add(fourth, lenz::on_signals::run(contest.context, training, Rule::fourth).filters);
  }
  return gaps;
}

/// By how much a system's gap surely exceeds both rivals', on both pairs of sets.
void record_leads(Record& record, const Contest& contest) {
  const std::array gaps{paired_gaps(contest, 0), paired_gaps(contest, 1)};
  for (const Learner learner : {determinant, fourth}) {
    double least = HUGE_VAL;
    for (const auto& [gap, rival] : std::views::cartesian_product(gaps, std::array{sanger, leen})) {
      const Vector leads = to_vector(row(gap, learner)) - to_vector(row(gap, rival));
      least = std::min(least, mean_interval(elements(leads)).low);
    }
    record.metric(std::format("{}_gap_over_rivals", learner_keys[learner]), least,
                  "The system's gap less a rival's: low end of the 95% interval, for the worst "
                  "rival and pair of sets",
                  Hold::spread());
  }
}

void record_schedules(Record& record, const Contest& contest) {
  for (size_t group = 0; group < group_keys.size(); ++group) {
    Matrix table = zeros(leen + 1, 3);
    for (const Learner learner : {oja, sanger, leen}) {
      const auto [step, halving, coupling] = contest.schedule(learner, group);
      std::ranges::copy(std::array{step, halving, coupling}, row(table, learner).begin());
    }
    record.array(std::format("{}_schedules", group_keys[group]), table);
  }
}

Record compute(Context& context) {
  const Contest contest(context);
  const auto checkpoints = checkpoints_up_to(context[samples]);
  Record record;
  record.array("checkpoints", checkpoints);
  record_schedules(record, contest);
  std::vector<Race> races;
  for (size_t set = 0; set < set_count; ++set) {
    races.push_back(race(contest, set, checkpoints));
    record_course(record, contest.principal(set), races[set], set, context[samples]);
  }
  record_variance(record, contest, races);
  record_untuned(record, contest);
  record_limits(record, contest);
  record_gaps(record, races);
  record_leads(record, contest);
  return record;
}

const Registered<Experiment> registered{
    {.id = "beyond.hebbian-rivals",
     .summary = "Oja's, Sanger's and Leen's networks against the Lenz rules and exact PCA",
     .inputs = photograph_names,
     .parameters = {samples, runs},
     .compute = compute,
     .draw = draw}};

}  // namespace
}  // namespace rflab::beyond::hebbian
