// Figs. 1 and 2: how the basis is learned, and how the model perceives. Nothing in them is a
// sketch. The patches are cut from the scenes, and the responses are those of the trained model.
#include "yang2007/diagrams.hpp"

#include "rflab/core/error.hpp"
#include "rflab/perception/paper_decoder.hpp"
#include "yang2007/example.hpp"
#include "yang2007/trained.hpp"

namespace rflab::yang::diagrams {
namespace {

/// The square of `side` pixels around the most contrasty of a few random places.
Image textured_square(const Context& context, const std::string& input, const Footprint& footprint,
                      size_t side) {
  const Scenes scenes = drawn_scenes(context, input);
  const Image scene = scenes.load(0);
  const SceneSites sites = with_context(scenes.names[0], [&] {
    return choose_sites(scene, footprint, 50, 0, context.random.fork(input));
  });
  const Matrix footprints = converted<double>(footprints_at(scene, footprint, sites, 0, 50));
  size_t best = 0;
  for (size_t i = 1; i < sites.corners.size(); ++i) {
    if (norm(row(footprints, i)) > norm(row(footprints, best))) best = i;
  }
  const Position centre{footprint.centre().x + sites.corners[best].column,
                        footprint.centre().y + sites.corners[best].row};
  return sample_window(scene, centre, {}, side);
}

Stack sequence_in(const Image& square, const Family& family) {
  const double middle = (square.shape(0) - 1.0) / 2;
  Stack patches = zeros(family.windows.size(), family.size, family.size);
  for (size_t m = 0; m < family.windows.size(); ++m) {
    const Image patch = sample_window(square, {middle, middle}, family.windows[m], family.size);
    std::ranges::copy(elements(patch), row(patches, m).begin());
  }
  return patches;
}

Record compute(Context& context) {
  const Model& model = trained(context, Transform::rotation);
  const Family& family = model.family;
  const Footprint footprint = footprint_of(family);
  const Image square = textured_square(context, "train/", footprint, footprint.side + 10);
  const Stack unseen =
      sequence_in(textured_square(context, "test/", footprint, footprint.side), family);
  const auto stimulus = [&](size_t which) {
    return reshaped(row(unseen, stimulus_windows[which]), 1, family.size * family.size);
  };
  const PatchPairs pair{stimulus(0), stimulus(1)};
  const PaperDecoder decoder(model);
  const auto only = [](const StackF& one) { return reshaped(one, one.shape(1), one.shape(2)); };

  Record record;
  record.array("scene", square);
  record.array("sequence", sequence_in(square, family));
  record.array("basis", sample_of_basis(model, 2 * shown_components));
  record.array("unseen", unseen);
  record.array("first_responses", only(decoder.responses(pair.first)));
  record.array("second_responses", only(decoder.responses(pair.second)));
  const MatrixF correlations = in_paper_order(decoder.correlations(pair));
  record.array("correlations", correlations);
  record.metric("degrees", decoder.read(elements(correlations), ReadOut::first_row).degrees,
                "The turn that the model perceives in Fig. 2; the true one is 75", Hold::spread());
  return record;
}

const Registered<Experiment> registered{
    {.id = "yang.diagrams",
     .reproduces = "Figs. 1-2",
     .summary = "The learning method and the perception model, drawn from real patches",
     .inputs = {"train/", "test/"},
     .parameters = {samples, size, components},
     .compute = compute,
     .draw = draw}};

}  // namespace
}  // namespace rflab::yang::diagrams
