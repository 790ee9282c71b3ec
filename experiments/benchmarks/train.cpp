// `rflab train` against SciPy's sampling with scikit-learn's PCA and FastICA, each as a whole
// process from image files to a model file.
//
// The two draw different samples, so their bases cannot be equal. They should span nearly the same
// space, that of the leading principal components.
#include "benchmarks/peer.hpp"
#include "rflab/perception/model_file.hpp"
#include "yang2007/trained.hpp"

namespace rflab::bench::train {
namespace {

/// The share of their basis's energy that lies outside the span of ours. Both have a sequence to a
/// row.
double energy_outside(const Matrix& ours, const Matrix& theirs) {
  const Matrix inside = product(theirs, transposed(orthonormal_rows(ours)));
  return 1 - dot(elements(inside), elements(inside)) / dot(elements(theirs), elements(theirs));
}

Record compute(Context& context) {
  const TemporaryDirectory folder;
  const std::string seed = std::to_string(context.random.index(1'000'000));
  const std::string count = std::to_string(context[yang::samples]);
  const auto& files = context.files("train/");
  std::vector<std::string> peer_arguments{count, seed};
  peer_arguments.insert(peer_arguments.end(), files.begin(), files.end());

  Race race{"train", "Images to a rotation model", "SciPy and scikit-learn", 5};
  Arrays answer;
  for (size_t i = 0; i < thread_counts.size(); ++i) {
    const size_t threads = thread_counts[i];
    std::vector<std::string> command{
        "train", "--transform=rotation", "--samples=" + count, "--seed=" + seed,
        "-o",    folder / "model.h5"};
    command.insert(command.end(), files.begin(), files.end());
    race.ours[i] = best_seconds(threads, [&] { program_seconds(threads, command); });
    race.theirs[i] =
        best_seconds(threads, [&] { answer = run_peer("train", {}, threads, peer_arguments); });
  }

  const Model model = read_model(folder / "model.h5");
  const Matrix theirs = answer.at("basis");
  Matrix ours = zeros(theirs.shape(0), theirs.shape(1));
  for (size_t k = 0; k < ours.shape(0); ++k) {
    const Stack sequence = basis_sequence(model, k);
    std::ranges::copy(elements(sequence), row(ours, k).begin());
  }
  const double outside = energy_outside(ours, theirs);
  if (!(outside < 0.01)) {
    throw Failure(std::format("{:.1f}% of the peer's basis lies outside ours", 100 * outside));
  }
  Record record;
  record.metric("energy_outside", outside, "Share of the peer's basis outside the span of ours",
                Hold::never());
  record_race(record, race);
  return record;
}

const Registered<Experiment> registered{
    {.id = "bench.train",
     .summary = "rflab train against SciPy and scikit-learn, from images to a model",
     .seeds = 5,
     .inputs = {"train/"},
     .parameters = {yang::samples},
     .compute = compute,
     .draw = draw_races}};

}  // namespace
}  // namespace rflab::bench::train
