#include "rflab/claims/sweep_output.hpp"
#include "rflab/cli/run_arguments.hpp"
#include "rflab/core/stopwatch.hpp"
#include "rflab/core/text.hpp"

namespace rflab::cli::sweep {
namespace {

constexpr Text vary{.name = "vary",
                    .placeholder = "KEY=V1,V2,...",
                    .help = "A parameter and its values. Repeat it for a grid"};
constexpr Text out{.name = out_option.name,
                   .placeholder = "DIR",
                   .help = "The directory to write (default: results/sweep-ID)"};

/// A sweep inside a directory of results shares its cache.
Path find_cache_directory(const Path& output_directory, bool is_default) {
  const Path own = get_cache_directory(output_directory);
  const Path parents = get_cache_directory((output_directory / "..").lexically_normal());
  return is_default || (!SeedCache(own).exists() && SeedCache(parents).exists()) ? parents : own;
}

std::string format_totals(const Sweep& sweep, const RunOptions& options, double seconds) {
  return std::format(
      "{} in {}: {} {} ({}; {} cached), {} up to date, {} failed",
      counted(sweep.points.size(), "point"), options.output_directory.string(),
      sweep.computed_point_count,
      options.is_dry_run ? "to compute" : std::format("computed in {:.1f} s", seconds),
      counted(sweep.summary.computed_seed_count, "seed"), sweep.summary.cached_seed_count,
      sweep.points.size() - sweep.computed_point_count - sweep.failed_point_count,
      sweep.failed_point_count);
}

int run(const Arguments& arguments) {
  const Stopwatch watch;
  const Selection selection = select_experiments(arguments.operands);
  require(selection.size() == 1, "a sweep takes one experiment, and '{}' names {}",
          arguments.operands[0], selection.size());
  RunOptions options = make_run_options(arguments);
  if (!arguments.given(out)) options.output_directory = "results/sweep-" + selection[0]->id;
  options.cache_directory = find_cache_directory(options.output_directory, !arguments.given(out));
  const std::vector<Claim> claims = read_claims(resource("paper/claims"));
  require_replaceable_sweep(options.output_directory);

  InputResolver resolver(options.cache_directory);
  const Sweep sweep = run_sweep(*selection[0], arguments.all(vary), options, resolver);
  SweepFindings findings;
  if (options.merges()) findings = write_sweep_output(sweep, claims, options.output_directory);
  std::print(arguments[json_option] ? stderr : stdout, "{}", findings.text);
  std::println("{}", arguments[json_option] ? format_run_json({sweep.summary})
                                            : format_totals(sweep, options, watch.seconds()));
  return std::max(sweep.summary.exit_status, findings.exit_status);
}

const Registered<Command> registered{add_run_options(
    {.id = "sweep",
     .operands = "ID",
     .summary = "Run one experiment over a grid of parameters, and say where verdicts change",
     .details = "It writes sweep.csv, sweep.h5, verdicts.csv, changes.csv, and a plot of each "
                "metric that a claim uses. Seeds that an earlier sweep or run has cached are not "
                "computed again.",
     .example = "{program} sweep {id} --vary {key}={half},{value} --seeds 10",
     .options = {vary, out},
     .repeatable = {vary.name},
     .run = run})};

}  // namespace
}  // namespace rflab::cli::sweep
