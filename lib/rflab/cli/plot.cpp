#include <charconv>
#include <print>

#include "rflab/cli/reproduction.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/exit_status.hpp"
#include "rflab/harness/result_status.hpp"
#include "rflab/harness/result_store.hpp"
#include "rflab/harness/selection.hpp"

namespace rflab::cli::plot {
namespace {

constexpr Choice format{
    .name = "format", .value = "png", .choices = "png|svg|pdf", .help = "The kind of file"};

constexpr Text size{
    .name = "size", .placeholder = "WxH", .help = "Width and height in cm, such as 8x6"};
constexpr Flag no_title{.name = "no-title", .help = "Leave out each figure's title"};
constexpr Flag allow_stale{.name = "allow-stale",
                           .help = "Draw a result even if its code or inputs have changed"};

RenderOptions::Size size_from(const std::string& text) {
  const auto sides = split(replaced(replaced(text, "×", "x"), "X", "x"), 'x');
  const auto length = [&](const std::string& side) {
    double cm = 0;
    const std::string_view unit = std::from_chars(side.data(), side.data() + side.size(), cm).ptr;
    require(cm >= 3 && cm <= 60 && (unit.empty() || unit == "cm"),
            "--size: '{}' is not a length from 3 to 60 cm", side);
    return cm;
  };
  require(sides.size() == 2, "--size takes a width and a height in cm, such as 8x6, not '{}'",
          text);
  return {length(sides[0]), length(sides[1])};
}

int run(const Arguments& arguments) {
  RenderOptions options{.format = arguments[format], .title = !arguments[no_title]};
  if (arguments.given(size)) options.size_cm = size_from(arguments[size]);
  const auto& names = arguments.operands;
  Selection selection = names.empty() ? list_all_experiments() : select_experiments(names);
  const Path out = require_results_directory(arguments[out_option]);
  std::erase_if(selection, [&](const Experiment* experiment) {
    const bool is_there = exists(out / experiment->id / "data.h5");
    require(is_there || std::ranges::count(names, experiment->id) == 0,
            "{0} has no result in {1}; run: {2} run {0} --out {3}", experiment->id, out.string(),
            paper().program, shell_word(out.string()));
    return !is_there;
  });
  require(!selection.empty(), "{}: no results to draw; '{} run' makes them", out.string(),
          paper().program);

  warn_of_modified_sources();
  const ResultStore store(out);
  InputResolver resolver(get_cache_directory(out));
  int worst = 0;
  for (const Experiment* experiment : selection) {
    const auto draw = [&] {
      if (!arguments[allow_stale]) {
        const ResultStatus status = read_status(out, *experiment, resolver);
        require(status.is_current(), "its result is stale ({}); run it again, or add --allow-stale",
                status.reason);
      }
      const size_t count = store.draw_figures(*experiment, options);
      std::println("{}: {}", store.get_directory(*experiment).string(), counted(count, "figure"));
    };
    worst = std::max(worst, run_with_error_report(experiment->id, draw));
  }
  return worst;
}

const Registered<Command> registered{
    {.id = "plot",
     .operands = "[ID...]",
     .summary = "Draw the figures again from data.h5, without recomputing",
     .example = "{program} plot {id} --format pdf --size 16x10 --no-title",
     .options = {out_option, format, size, no_title, allow_stale},
     .run = run}};

}  // namespace
}  // namespace rflab::cli::plot
