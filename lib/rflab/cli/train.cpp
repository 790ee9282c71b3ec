#include <print>
#include <ranges>

#include "rflab/cli/ica_options.hpp"
#include "rflab/cli/output.hpp"
#include "rflab/cli/terminal.hpp"
#include "rflab/image/read.hpp"
#include "rflab/perception/gabor_table.hpp"
#include "rflab/perception/model_file.hpp"
#include "rflab/perception/training.hpp"

namespace rflab::cli::train {
namespace {

constexpr Choice transform{.name = "transform",
                           .choices = "rotation|translation|scale|none",
                           .help = "What the model is to perceive; none for a plain ICA basis"};
constexpr Count size{.name = "size",
                     .value = 10,
                     .least = 3,
                     .most = max_patch_size,
                     .help = "Width of a patch in pixels"};
constexpr Count samples{
    .name = "samples", .value = 20'000, .least = 2, .help = "Sequences to train on"};
constexpr Count components{
    .name = "components",
    .most = max_patch_size * max_patch_size,
    .help = "Sources to learn; by default 100, or fewer if the data hold no more"};

Figure basis_figure(const Model& model) {
  constexpr size_t most_tiles = 400;
  const size_t windows = model.family.windows.size();
  const Stack tiles = sample_of_basis(model, windows > 1 ? windows : most_tiles);
  const size_t columns = windows > 1 ? windows : std::lround(std::ceil(std::sqrt(tiles.shape(0))));
  return {.name = "basis",
          .title = windows > 1 ? "Basis functions for " + transform_name(model.family.transform)
                               : "Basis functions",
          .panels = {Picture{.title = windows > 1 ? "A component to a row, seen through each window"
                                                  : "Row by row, from the strongest component",
                             .values = mosaic(tiles, columns),
                             .scale = Scale::diverging,
                             .legend = "weight / the component's largest"}}};
}

/// A release before 2.2.0 left no ownership record, but its model holds the numbers of its table.
void adopt_unrecorded_table(const Path& model_path) try {
  if (has_ownership_record(model_path)) return;
  const Hdf5Reader model(model_path, model_file_kind);
  Matrix columns;
  for (const auto& [index, name] : std::views::enumerate(gabor_columns)) {
    const auto values = model.read<Vector>(std::format("gabor/{}", name), false);
    if (index == 0) columns = zeros(gabor_columns.size(), values.size());
    if (values.size() != columns.shape(1)) return;
    std::ranges::copy(elements(values), row(columns, index).begin());
  }
  const std::string text = gabor_csv(copy_of(transposed(columns)));
  const OutputFiles files(model_path.filename().native());
  files.adopt_if_equal(Path(model_path).replace_extension(".csv"), text);
  files.adopt_if_equal(Path(model_path).concat(".csv"), text);
} catch (const InputError&) {
  return;  // there is no earlier model with a table
}

int run(const Arguments& arguments) {
  const std::vector<Page> pages = training_pages(arguments.operands);
  Output output(arguments, model_file_kind, files_of(pages), Output::With::picture);
  adopt_unrecorded_table(arguments[output_option]);
  const AtomicFileWriter& csv = output.beside(".csv");
  const Family family = make_family(transform_named(arguments[transform]), arguments[size]);
  TrainingOptions options{.samples = arguments[samples], .components = arguments[components]};
  read_ica_options(arguments, options.ica);

  ProgressLine line;
  options.ica.progress = line.progress();
  const Scenes scenes{{std::from_range, pages | std::views::transform(&Page::name)},
                      [&](size_t index) { return read_image(pages[index]); }};
  const Training training = train_model(scenes, family, options, Random(arguments[seed_option]));
  line.clear();

  write_model(output.file(), training.model);
  const Matrix gabors = gabor_table(training.model);
  write_gabor_table(output.file(), gabors);
  csv.write(gabor_csv(gabors));
  output.draw(basis_figure(training.model));
  output.commit();
  const bool is_plain = family.windows.size() == 1;
  std::print("{}: {} components{} of {} x {} patches, from {} {} in {} iterations\n",
             arguments[output_option], training.model.basis.shape(1),
             is_plain ? "" : " for " + arguments[transform], family.size, family.size,
             options.samples, is_plain ? "samples" : "sequences", training.summary.iterations);
  return 0;
}

const Registered<Command> registered{
    {.id = "train",
     .operands = "IMAGE...",
     .summary = "Learn an ICA basis, or a model of rotation, translation or scale, from images",
     .details = "An IMAGE may be a folder. Each image gives an equal share of the sequences, and "
                "flat places are skipped. A model of a transform is for `rflab perceive`. Beside "
                "the model go a picture of its basis and a CSV table of the Gabor function that "
                "best fits each component.",
     .example = "rflab train photos/ --transform rotation -o rotation.h5",
     .options = {transform, size, samples, components, ica_solver_option, ica_tolerance_option,
                 ica_iterations_option, seed_option, output_option, force_output_option,
                 no_picture_option},
     .run = run}};

}  // namespace
}  // namespace rflab::cli::train
