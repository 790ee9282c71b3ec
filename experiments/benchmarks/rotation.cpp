// The angle between two patches, for a batch of pairs. The peer is the usual recipe in
// scikit-image: polar resampling, then phase_cross_correlation along the angle. Our time includes
// setting the decoder up from the model. Both sides are checked against the true angles.
#include "benchmarks/peer.hpp"
#include "photographs.hpp"
#include "rflab/core/error.hpp"
#include "rflab/registration/likelihood_decoder.hpp"
#include "yang2007/scores.hpp"

namespace rflab::bench::rotation {
namespace {

constexpr Count pairs{.name = "pairs", .value = 10'000, .least = 20, .help = "Pairs in the batch"};

Record compute(Context& context) {
  const Model& model = yang::trained(context, Transform::rotation, Sources::pca);
  const size_t size = model.family.size;
  const TestPairs tested =
      sample_pairs(scenes_of(photographs(context, "test/")), model.family,
                   {.count = context[pairs], .between_steps = true}, context.random);
  const Arrays given{{"first", reshaped(tested.first, tested.count(), size, size)},
                     {"second", reshaped(tested.second, tested.count(), size, size)}};
  Race race{.name = "rotation",
            .job = std::format("Angles of {} pairs of {} x {} patches", tested.count(), size, size),
            .peer = "scikit-image",
            .target = 4};
  std::vector<Motion> ours(tested.count()), theirs(tested.count());
  for (size_t t = 0; t < thread_counts.size(); ++t) {
    race.ours[t] = best_seconds(thread_counts[t], [&] {
      std::ranges::transform(LikelihoodDecoder(model).decode(tested), ours.begin(),
                             &Estimate::motion);
    });
    const Arrays answer = run_peer("rotation", given, thread_counts[t]);
    race.theirs[t] = answer.at("seconds")();
    for (size_t p = 0; p < theirs.size(); ++p) theirs[p].degrees = answer.at("degrees")(p);
  }

  Record record;
  record_race(record, race);
  record.timing("pairs_per_second", tested.count() / race.ours[0]);
  for (const auto& [side, answers] : {std::pair{"our", ours}, std::pair{"peer", theirs}}) {
    const yang::Score score = yang::score_of(model.family, tested, answers);
    if (mean(score.right) < 0.9) {
      throw Failure(std::format("the {} angles are right for only {:.0f}% of the pairs", side,
                                100 * mean(score.right)));
    }
    record.metric(std::format("{}_error", side), median(score.errors), "Median error in degrees");
  }
  return record;
}

const Registered<Experiment> registered{{
    .id = "bench.rotation",
    .summary = "The likelihood decoder against polar resampling and phase correlation",
    .seeds = 5,
    .inputs = {"train/", "test/"},
    .parameters = {yang::samples, yang::size, yang::components, pairs},
    .compute = compute,
    .draw = draw_races,
}};

}  // namespace
}  // namespace rflab::bench::rotation
