// Yang et al., section 3.3 and Fig. 6. Two patches of one sequence, at 90 and 165 degrees, are
// shown to the model in turn. Its correlation matrix has a ridge five places off the diagonal,
// which reads as 75 degrees. The paper stops at that example; we go on to score thousands of unseen
// pairs. The example's model is trained by the paper's own rule, the natural gradient of Eq. 2.
#include <cmath>

#include "yang2007/example.hpp"
#include "yang2007/recovery.hpp"

namespace rflab::yang::rotation_recovery {

std::vector<Figure> draw(const Result& result);

namespace {

/// Sequences like those of the training set, from random places in one scene: M x places x n x n.
Tensor<double, 4> random_sequences(Context& context, const Family& family, size_t places) {
  const Scenes scenes = drawn_scenes(context, "train/");
  const Image image = scenes.load(context.random.index(scenes.names.size()));
  const Footprint footprint = footprint_of(family);
  const SceneSites sites = choose_sites(image, footprint, places, TrainingOptions{}.least_contrast,
                                        context.random.fork("example"));
  const Matrix sources = converted<double>(footprints_at(image, footprint, sites, 0, places));
  auto sequences = zeros(family.windows.size(), places, family.size, family.size);
  for (size_t m = 0; m < family.windows.size(); ++m) {
    const Matrix seen = window_map(footprint, family.windows[m], family.size).patches_of(sources);
    std::ranges::copy(elements(seen), row(sequences, m).begin());
  }
  return sequences;
}

/// The paper's example, and the same with the second patch from another place.
void measure_example(Context& context, Record& record) {
  const Test test = test_of(context, Transform::rotation, {Origin::training});
  const Model& model = natural_gradient(context, test.setup).training.model;
  const auto sequences = random_sequences(context, model.family, 2);
  const size_t area = model.family.size * model.family.size, neurons = model.basis.shape(1);
  const auto patch = [&](size_t window, size_t place) {
    return reshaped(std::span(&sequences(window, place, 0, 0), area), 1, area);
  };
  const PaperDecoder decoder(model, {.ridge = tuned_ridge(context, test)});
  const PaperDecoder transposing(model, {ResponseRule::transpose});
  for (const size_t place : {0, 1}) {
    const auto metric = [&](const std::string& name, double value, const std::string& meaning) {
      record.metric(
          (place == 0 ? "example_" : "shuffled_example_") + name, value,
          meaning + (place == 0 ? ", in the example of Fig. 6" : ", for unrelated patches"),
          Hold::spread());
    };
    const PatchPairs pair = normalised({patch(first_patch, 0), patch(second_patch, place)}, 0, 1);
    const MatrixF matrix = in_paper_order(decoder.correlations(pair));
    const auto top = row(matrix, 0);
    metric("degrees", decoder.read(elements(matrix), ReadOut::first_row).degrees,
           "The angle read from the first row");
    metric("column", std::ranges::max_element(top) - top.begin() + 1.0,
           "The column of that row's maximum");
    metric("similarity", matrix(first_patch - 1, second_patch - 1),
           "Correlation of the two responses, each through its own subset");
    metric("transpose_similarity", transposing.correlations(pair)(0, first_patch, second_patch),
           "The same through the transposed subsets");
    if (place > 0) continue;
    const StackF first = decoder.responses(pair.first), second = decoder.responses(pair.second);
    record.array("sequence", Stack(xt::view(sequences, xt::all(), 0)));
    record.array("correlations", matrix);
    record.array("first_response", std::span(&first(0, first_patch, 0), neurons));
    record.array("second_response", std::span(&second(0, second_patch, 0), neurons));
  }
}

double any_row_accuracy(const Family&, const TestPairs&, const Perception& perceived) {
  return mean(perceived.rows_right);
}

double sparse_share(const Family&, const TestPairs&, const Perception& perceived) {
  return mean(perceived.is_sparse);
}

Record compute(Context& context) {
  Record record = measure_recovery(
      context, Transform::rotation,
      {{"any_row_accuracy", "Share of all rows whose maximum gives the exact step",
        any_row_accuracy},
       {"sparse_share", "Share of the responses that suit a Laplace density better than a Gaussian",
        sparse_share}});
  measure_example(context, record);

  const Test test = test_of(context, Transform::rotation);
  record.metric(
      "random_sparse_share",
      mean(perception(context, test, ResponseRule::ridge, Sources::random_rotation).is_sparse),
      "That share with a random rotation in place of ICA", Hold::spread());
  const TestPairs clean = test_pairs(context, test);
  const Score& score = perception(context, test).score();
  std::vector<double> oblique;
  for (size_t p = 0; p < clean.count(); ++p) {
    if (std::lround(clean.truth[p].degrees) % 90 != 0) oblique.push_back(score.right[p]);
  }
  record.metric(
      "oblique_accuracy", mean(oblique),
      "Accuracy on unseen scenes without the multiples of 90 degrees, which only permute pixels",
      Hold::spread());
  return record;
}

const Registered<Experiment> registered{{
    .id = "yang.rotation-recovery",
    .reproduces = "Fig. 6",
    .summary = "The angle between two patches, by the three-layer model",
    .inputs = {"train/", "test/"},
    .parameters = scoring_parameters(),
    .compute = compute,
    .draw = draw,
}};

}  // namespace
}  // namespace rflab::yang::rotation_recovery
