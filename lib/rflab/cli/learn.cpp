// rflab learn: a bank of filters from the user's own images.
#include <print>
#include <ranges>

#include "rflab/cli/output.hpp"
#include "rflab/cli/terminal.hpp"
#include "rflab/core/text.hpp"
#include "rflab/filters/from_images.hpp"
#include "rflab/image/read.hpp"

namespace rflab::cli::learn {
namespace {

constexpr Choice rule{.name = "rule",
                      .value = "fourth",
                      .choices = "determinant|second|fourth",
                      .help = "The quality function to maximise"};
constexpr Choice solver{
    .name = "solver",
    .value = "batch",
    .choices = "batch|online",
    .help = "L-BFGS on all patches at once, or the paper's rule, a patch at a time"};
constexpr Count size{.name = "size",
                     .value = 5,
                     .least = 2,
                     .most = max_patch_size,
                     .help = "Side of a filter, in pixels"};
constexpr Count filters{.name = "filters",
                        .value = 4,
                        .most = max_patch_size * max_patch_size - 1,
                        .help = "Filters to learn"};
constexpr Count samples{.name = "samples", .value = 20'000, .help = "Patches to learn from"};

Figure picture(const LearnedBank& bank, std::string title) {
  const auto count = static_cast<double>(bank.energies.size());
  const auto columns = static_cast<size_t>(std::ceil(std::sqrt(count)));
  return {.name = "filters",
          .title = std::move(title),
          .panels = {Picture{.title = "Kernels, row by row",
                             .values = mosaic(bank.filters, columns, true),
                             .scale = Scale::diverging,
                             .legend = "weight / its kernel's largest"},
                     Chart{.title = "Mean squared responses",
                           .x = {.label = "filter"},
                           .y = {.label = "share of a patch's energy", .from = 0},
                           .series = {{.x = xt::arange<double>(1, count + 1),
                                       .y = bank.energies,
                                       .style = Style::bars}}}}};
}

int run(const Arguments& arguments) {
  const std::vector<Page> pages = training_pages(arguments.operands);
  Output output(arguments, "filter bank", files_of(pages), Output::With::picture);
  const LearnedBank bank = learn_bank(
      pages | std::views::transform(&Page::name) | std::ranges::to<std::vector>(),
      [&](size_t index) { return read_image(pages[index]); },
      {rule_named(arguments[rule]), arguments[solver] == "online", arguments[size],
       arguments[filters], arguments[samples], arguments[seed_option], ProgressLine().progress()});

  output.file().write("filters", bank.filters);
  output.file().write("energies", bank.energies);
  output.file().attribute("log_quality", bank.log_quality);
  const std::string what =
      std::format("{0} of {1}x{1}", counted(arguments[filters], "filter"), arguments[size]);
  output.draw(picture(bank, std::format("{} (--rule {})", what, arguments[rule])));
  output.commit();
  std::println("Learned {} from {} patches: {:.1f}% of their energy, log Q = {:.4f}", what,
               arguments[samples], 100 * std::ranges::fold_left(bank.energies, 0.0, std::plus()),
               bank.log_quality);
  return 0;
}

const Registered<Command> registered{
    {.id = "learn",
     .operands = "IMAGE...",
     .summary = "Learn a bank of filters from images",
     .details =
         "Draws patches from the images in turn, skips flat ones, centres and norms the rest, and\n"
         "maximises a quality function of Lenz and Österberg. An IMAGE may be a folder.\n"
         "Writes /filters (K x n x n, strongest first) and a PNG of them beside the file.",
     .example = "rflab learn micrographs/ --size 7 --filters 8 -o bank.h5",
     .options = {rule, size, filters, samples, solver, seed_option, output_option,
                 force_output_option, no_picture_option},
     .run = run}};

}  // namespace
}  // namespace rflab::cli::learn
