// Yang, Zhang and Ma call their model more robust to transformations than topographic ICA and
// bilinear sparse coding, and measure neither. Here all three learn from the same scenes and get
// one task: given a turned, shifted or zoomed patch of an unseen scene, find it among 100 by its
// code. Every code is tuned on the training scenes, the rivals' as the model's.
#include "beyond/invariance_rivals.hpp"

#include <ranges>

#include "beyond/invariant_codes.hpp"
#include "photographs.hpp"
#include "rflab/core/parallel.hpp"
#include "rflab/fields/gabor.hpp"
#include "rflab/image/patches.hpp"
#include "rflab/registration/correlation.hpp"
#include "rflab/rivals/topographic.hpp"
#include "yang2007/scores.hpp"

namespace rflab::beyond::invariance {
namespace {

using yang::NoiseLevel;
using yang::Setup;

constexpr Count rounds{.name = "rounds",
                       .value = 3,
                       .least = 1,
                       .most = 1000,
                       .help = "Rounds of 100 queries for each family, in tuning and in the test"};
constexpr Real input_softening{.name = "softening",
                               .value = 0.5,
                               .most = 100,
                               .help = "How far the bilinear model's input falls short of white"};

constexpr size_t candidates = 100;

/// For each round its candidates and then its queries, a patch to a row.
struct Task {
  Matrix patches;
  std::vector<Motion> motions;
};

Task draw_task(const Scenes& scenes, const Family& family, size_t round_count,
               const NoiseLevel& noise, const Random& random) {
  Task task{zeros(2 * candidates * round_count, family.size * family.size)};
  double* next = task.patches.data();
  for (size_t round = 0; round < round_count; ++round) {
    TestPairs pairs = sample_pairs(scenes, family, {.count = candidates, .between_steps = true},
                                   random.fork(round));
    if (noise.decibels) add_noise(pairs, *noise.decibels, random.fork("noise").fork(round));
    next = std::ranges::copy(elements(pairs.first), next).out;
    next = std::ranges::copy(elements(pairs.second), next).out;
    task.motions.append_range(pairs.truth);
  }
  return task;
}

/// 1 or 0 for every query of every round.
std::vector<double> outcomes(const Method& method, const Learned& learned, const Setting& setting,
                             const Task& task) {
  Matrix patches = blurred_patches(task.patches, setting.blur);
  normalise_rows(patches);
  const PatchCodes codes = method.coder(learned, setting)(patches);
  const auto hundred = [&](size_t first) {
    PatchCodes part;
    for (const MatrixF& code : codes) {
      const size_t units = code.shape(1);
      part.push_back(reshaped<float>(elements(code).subspan(first * units, candidates * units),
                                     candidates, units));
    }
    return part;
  };
  std::vector<double> found;
  for (size_t first = 0; first < patches.shape(0); first += 2 * candidates) {
    const Vector round = retrieved(best_correlations(hundred(first + candidates), hundred(first)));
    found.append_range(elements(round));
  }
  return found;
}

struct Contest {
  Setup setup;
  size_t rounds;
  double softening;
};

struct Tuned {
  Setting setting;
  double accuracy = -1;
};

/// Coordinate ascent, repeated until no single number of the setting improves the accuracy.
Tuned tune(const Method& method, const Learned& learned, const Task& task) {
  Tuned best{{method.values[method.values.size() / 2],
              method.softenings[method.softenings.size() / 2], 0}};
  std::vector<Setting> evaluated;
  const auto vary = [&](Setting setting, double Setting::* member,
                        const std::vector<double>& choices) {
    for (const double choice : choices) {
      setting.*member = choice;
      if (std::ranges::contains(evaluated, setting)) continue;
      evaluated.push_back(setting);
      if (const double accuracy = mean(outcomes(method, learned, setting, task));
          accuracy > best.accuracy)
        best = {setting, accuracy};
    }
  };
  // A code that searches need not blur a patch to tolerate its motion.
  const auto blurs =
      method.searches ? std::vector{0.0, 0.5, 0.8} : std::vector{0.0, 0.5, 0.7, 1.0, 1.4, 2.0};
  for (double previous_accuracy = -2; best.accuracy > previous_accuracy;) {
    previous_accuracy = best.accuracy;
    vary(best.setting, &Setting::softening, method.softenings);
    vary(best.setting, &Setting::value, method.values);
    for (const double value : method.is_quick ? method.values : std::vector{best.setting.value}) {
      vary({value, best.setting.softening, 0}, &Setting::blur, blurs);
    }
  }
  return best;
}

/// By noise level and method.
const std::vector<std::vector<Tuned>>& tuned(const Workspace& workspace, const Contest& contest) {
  return workspace.shared("tuned codes", contest, [](const Workspace& own, const Contest& chosen) {
    const Scenes scenes = yang::tuning_scenes(own);
    Setup plain = chosen.setup;
    plain.transform = Transform::none;
    const auto& patches =
        own.shared("patch models", plain, [](const Workspace& inner, const Setup& setup) {
          PatchModels models = learn_patch_models(yang::tuning_scenes(inner), setup, inner.random);
          // ICA's local optimum depends on the processor's vector width, and the best setting
          // would too. The topographic basis is also Gabor-like, and does not.
          models.ica_basis = product(models.maps[0], models.whitening.colourer);
          return models;
        });
    const Learned learned{
        yang::tuning_model(own, chosen.setup), patches,
        train_bilinear(scenes, chosen.setup, patches, chosen.softening, own.random)};
    std::vector<std::vector<Tuned>> result;
    for (const NoiseLevel& noise : noises) {
      const Task task =
          draw_task(scenes, learned.yang.family, chosen.rounds, noise, own.random.fork("task"));
      result.push_back(parallel_map(methods().size(),
                                    [&](size_t m) { return tune(methods()[m], learned, task); }));
    }
    return result;
  });
}

/// The outcomes of all families' queries, by <method>_<noise level>.
using Found = std::map<std::string, std::vector<double>>;

void compete(const Context& context, const Contest& contest, const Learned& learned, Found& found,
             Record& record) {
  const Family& family = learned.yang.family;
  const std::string name = transform_name(family.transform);
  const MotionSpace space(family);
  const double bin_width = static_cast<double>(yang::largest_motion(family)) / size_bins;
  for (const auto& [noise, settings] : std::views::zip(noises, tuned(context, contest))) {
    const Task task = draw_task(yang::drawn_scenes(context, "test/"), family, contest.rounds, noise,
                                context.random.fork("test").fork(name));
    for (const auto& [method, best] : std::views::zip(methods(), settings)) {
      const auto right = outcomes(method, learned, best.setting, task);
      found[method.key + "_" + noise.key].append_range(right);
      std::vector<std::vector<double>> by_size(size_bins);
      for (const auto& [motion, outcome] : std::views::zip(task.motions, right)) {
        by_size[std::min<size_t>(space.steps_apart({}, motion) / bin_width, size_bins - 1)]
            .push_back(outcome);
      }
      const std::string key = std::format("{}_{}_{}", method.key, name, noise.key);
      yang::record_groups(record, key + "_by_size", by_size);
      record.array(key + "_tuning", std::array{best.setting.value, best.setting.softening,
                                               best.setting.blur, best.accuracy});
    }
  }
}

void record_totals(const Found& found, Record& record) {
  for (const NoiseLevel& noise : noises) {
    const auto of = [&](const std::string& method) { return found.at(method + "_" + noise.key); };
    const auto metric = [&](const std::string& name, double value, const std::string& meaning) {
      // All seeds share one tuning, so their spread omits its near ties, which rounding decides.
      // Between BLAS kernels they move the bilinear model by 0.02, and the others by 0.006.
      record.metric(name + "_" + noise.key, value, meaning + ", " + noise.label,
                    Hold::spread(name.contains("bilinear") ? 0.03 : 0.01));
    };
    const auto lead = [&](const std::string& ours, const std::vector<std::string>& rivals) {
      double least = 1;
      for (const std::string& rival : rivals)
        least = std::min(least, yang::lead_of(of(ours), of(rival)).low);
      return least;
    };
    for (const Method& method : methods())
      metric(method.key, mean(of(method.key)),
             "Share found in the three families by " + method.label);
    const std::string low = ": low end of the paired 95% interval";
    for (const std::string ours : {"yang", "yang_pooled", "one_subset"}) {
      metric(ours + "_over_topographic", lead(ours, {"topographic", "topographic_pooled"}),
             "Lead in the share found over tuned topographic ICA" + low);
      metric(ours + "_over_bilinear", lead(ours, {"bilinear"}),
             "Lead in the share found over tuned bilinear coding" + low);
    }
    for (const std::string ours : {"warped", "pixels"}) {
      metric(ours + "_over_learned", lead(ours, {"yang", "bilinear", "topographic"}),
             "Least lead in the share found over a learned code" + low);
    }
  }
}

/// How much more a unit's energy correlates with its neighbours' than with the others': the low end
/// of the 95% interval over the units.
double energy_excess(const Matrix& map, const Matrix& white, const MatrixF& neighbours) {
  Matrix energies = xt::square(product(map, transposed(white)));
  normalise_rows(energies);
  const Matrix correlations = gram(transposed(energies));
  std::vector<double> excesses(map.shape(0));
  for (size_t i = 0; i < excesses.size(); ++i) {
    std::vector<double> near, far;
    for (size_t j = 0; j < excesses.size(); ++j) {
      if (j != i) (neighbours(i, j) > 0 ? near : far).push_back(correlations(i, j));
    }
    excesses[i] = mean(near) - mean(far);
  }
  return mean_interval(excesses).low;
}

void record_map(Context& context, const PatchModels& models, Record& record) {
  const size_t size = context[yang::size];
  const Matrix& map = models.maps[0];
  record.array("topographic_basis",
               reshaped(product(map, models.whitening.colourer), map.shape(0), size, size));
  const Matrix unseen =
      random_patches(photographs(context, "test/"), {.size = size, .count = 4000}, context.random);
  const Matrix white = converted<double>(whiten(unseen, models.whitening));
  const MatrixF neighbours = torus_neighbourhoods(models.rows, models.columns, 1);
  record.metric("neighbour_energy_excess", energy_excess(map, white, neighbours),
                "Correlation of a unit's energy with its neighbours', less that with the others': "
                "low end of the 95% interval over the units",
                Hold::spread());
  const Matrix unordered =
      orthonormal_rows(context.random.normal_matrix(map.shape(0), map.shape(0)));
  record.metric("random_energy_excess", energy_excess(unordered, white, neighbours),
                "The same for random filters", Hold::spread());
}

void record_features(const BilinearRival& rival, size_t size, Record& record) {
  const size_t styles = rival.model.styles.shape(0), count = rival.model.weights.shape(1);
  const auto in_pixels = [&](size_t style) {
    return product(rival.model.features(style), rival.whitening.colourer);
  };
  const Matrix reference = in_pixels(styles / 2);
  const auto fits = parallel_map(count, [&](size_t i) {
    return fit_gabor(reshaped(row(reference, i), size, size)).r_squared;
  });
  record.metric("bilinear_gabor_r2", median(fits),
                "Median R² of a Gabor fit to a bilinear feature of rotation", Hold::spread());
  constexpr size_t shown = 10;
  auto tiles = zeros(shown, styles / 2, size * size);
  for (size_t column = 0; column < styles / 2; ++column) {
    const Matrix features = in_pixels(2 * column);
    for (size_t i = 0; i < shown; ++i)
      std::ranges::copy(row(features, i * count / shown), &tiles(i, column, 0));
  }
  record.array("bilinear_features", reshaped(tiles, shown * styles / 2, size, size));
}

Record compute(Context& context) {
  require(context[yang::size] >= 5 && context[yang::components] >= 25,
          "a topographic map needs a size of at least 5, and 25 components");
  const Scenes scenes = yang::drawn_scenes(context, "train/");
  const PatchModels patches = learn_patch_models(scenes, yang::setup_of(context, Transform::none),
                                                 context.random.fork("patches"));
  Record record;
  record_map(context, patches, record);
  Found found;
  for (const Transform transform : all_transforms) {
    const Contest contest{yang::setup_of(context, transform), context[rounds],
                          context[input_softening]};
    const Learned learned{yang::trained(context, transform), patches,
                          train_bilinear(scenes, contest.setup, patches, contest.softening,
                                         context.random.fork(transform_name(transform)))};
    if (transform == Transform::rotation)
      record_features(learned.bilinear, contest.setup.size, record);
    compete(context, contest, learned, found, record);
  }
  record_totals(found, record);
  return record;
}

const Registered<Experiment> registered{
    {.id = "beyond.invariance-rivals",
     .summary = "Topographic ICA and bilinear sparse coding against the Yang model",
     .inputs = {"train/", "test/"},
     .parameters = {yang::samples, yang::size, yang::components, input_softening, rounds},
     .compute = compute,
     .draw = draw}};

}  // namespace
}  // namespace rflab::beyond::invariance
