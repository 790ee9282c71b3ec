// Figs. 18-21: the fourth-order system learns from a photograph, once on pixels and once in the
// symmetry-adapted coordinates, and both banks then filter a part of it.
//
// A unitary transform leaves the optimum as it is, so expect the same responses, up to the order
// and the signs of the filters. The unscaled M weights the orbits differently, and moves it.
#include "lenz1992/image_banks.hpp"
#include "rflab/core/statistics.hpp"
#include "rflab/filters/bank.hpp"
#include "rflab/image/filtering.hpp"

namespace rflab::lenz::image_filters {

std::vector<Figure> draw(const Result& result);

namespace {

using namespace on_images;

void record_pictures(const Context& context, Record& record) {
  const Image part = subimage(context, main_image);
  record.array("image", photograph(context, main_image));
  record.array("subimage", part);
  for (const System system : paper_systems) {
    const Matrix& bank =
        trained(context, {named_source(context, main_image), context[samples]})[system].bank;
    record.array("filters_" + keys[system], bank);
    record.array("responses_" + keys[system], filter_image(part, as_kernels(bank)));
    record.array("sum_" + keys[system], summed_response(part, bank));
  }
}

Record compute(Context& context) {
  Record record;
  if (context.keeps_arrays) record_pictures(context, record);
  const Training training{source_of_seed(context), context[samples]};
  const auto& systems = trained(context, training);
  const Image part = subimage(context, training.source.image);
  const Matrix on_pixels = summed_response(part, systems[pixel].bank);
  const auto compare = [&](const std::string& key, const std::string& label, const Matrix& bank) {
    const Matrix sum = summed_response(part, bank), difference = sum - on_pixels;
    const std::string between = " between the summed responses, pixels and " + label;
    record.metric(key + "_correlation", correlation(elements(sum), elements(on_pixels)),
                  "Correlation" + between, Hold::spread());
    record.metric(key + "_difference", norm(elements(difference)) / norm(elements(on_pixels)),
                  "Relative difference" + between, Hold::spread());
  };
  for (const System system : transformed_systems)
    compare(keys[system], labels[system], systems[system].bank);
  compare("random", "random filters", random_bank(context));

  record_gains(
      context, record, "quality_gain", training, context[pairs],
      [&](const Matrix& bank) {
        return quality(Rule::fourth, bank, reference(context, training.source).patches) /
               optimum(context, training.source);
      },
      "Final share of the optimum, judged on pixels", Hold::spread());
  return record;
}

const Registered<Experiment> registered{
    {.id = "lenz.image-filters",
     .reproduces = "Figs. 18-21",
     .summary = "Filters learned from a photograph, on pixels and on transformed patches",
     .inputs = photograph_names,
     .parameters = {samples, size, filters, pairs},
     .compute = compute,
     .draw = draw}};

}  // namespace
}  // namespace rflab::lenz::image_filters
