// Batch fourth-order learning, against the same objective in NumPy with SciPy's L-BFGS.
//
// Both sides get the same patches and the same first filters, and stop at the same size of
// gradient. Each side's time includes the covariance and its eigenvectors.
#include "benchmarks/peer.hpp"
#include "photographs.hpp"
#include "rflab/core/error.hpp"
#include "rflab/filters/batch.hpp"
#include "rflab/image/patches.hpp"

namespace rflab::bench::learning {
namespace {

constexpr Count samples{.name = "samples",
                        .value = 5000,
                        .least = 1000,
                        .most = 1'000'000,
                        .help = "Patches to learn from"};

/// Of max |gradient of log Q|. SciPy's line search cannot get much further.
constexpr double tolerance = 1e-6;

void race_one(Context& context, const std::string& name, size_t count, size_t size,
              Record& record) {
  const Matrix patches = random_patches(photographs(context, "train/"),
                                        {.size = size, .count = context[samples]}, context.random);
  BatchOptions options{.rule = Rule::fourth, .filter_count = count};
  options.solver.gradient_tolerance = tolerance;
  // The solver's start comes from the first numbers of its stream.
  const Random start = context.random.fork(name);
  const Arrays given{{"patches", patches},
                     {"start", Random(start).normal_matrix(count, size * size)}};

  Race race{.name = name,
            .job = std::format("{0} filters of {1}x{1}", count, size),
            .peer = "NumPy with SciPy's L-BFGS",
            .target = 5};
  LearnedFilters ours;
  Arrays theirs;
  for (size_t i = 0; i < thread_counts.size(); ++i) {
    race.ours[i] = best_seconds(thread_counts[i], [&] {
      Random random = start;
      ours = learn_filters(patches, options, random);
    });
    theirs = run_peer("learning", given, thread_counts[i], {std::format("{}", tolerance)});
    // NumPy's and SciPy's thread pools can hinder each other, so the peer may leave threads idle.
    race.theirs[i] = theirs.at("seconds").flat(0);
    if (i > 0) race.theirs[i] = std::min(race.theirs[i], race.theirs[i - 1]);
  }
  record_race(record, race);

  const double lead =
      ours.log_quality -
      log_quality(Rule::fourth, reshaped(theirs.at("filters"), count, size * size), patches);
  record.metric(name + "_lead", lead, "Our log Q minus the peer's", Hold::never());
  record.metric(name + "_iterations", static_cast<double>(ours.summary.iterations),
                "Our iterations", Hold::never());
  record.metric(name + "_peer_iterations", theirs.at("iterations").flat(0), "The peer's iterations",
                Hold::never());
  // The two may end at neighbouring maxima, so the same answer means Q within 0.1%.
  if (!ours.summary.converged || std::abs(lead) > 1e-3) {
    throw Failure(
        std::format("{}: the two sides' log Q differ by {:.1e}, and we stopped because {}",
                    race.job, lead, ours.summary.reason));
  }
}

Record compute(Context& context) {
  Record record;
  race_one(context, "small", 4, 5, record);
  race_one(context, "large", 32, 11, record);
  return record;
}

const Registered<Experiment> registered{
    {.id = "bench.learning",
     .summary = "Batch fourth-order learning against NumPy with SciPy's L-BFGS",
     .seeds = 5,
     .inputs = {"train/"},
     .parameters = {samples},
     .compute = compute,
     .draw = draw_races}};

}  // namespace
}  // namespace rflab::bench::learning
