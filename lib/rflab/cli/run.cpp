#include "rflab/cli/run_arguments.hpp"
#include "rflab/core/stopwatch.hpp"
#include "rflab/core/text.hpp"

namespace rflab::cli::run {
namespace {

std::string format_totals(const std::vector<ExperimentSummary>& summaries,
                          const RunOptions& options, double seconds) {
  size_t computed_experiments = 0, computed_seeds = 0, cached_seeds = 0;
  std::vector<std::string> failed_ids;
  for (const ExperimentSummary& summary : summaries) {
    computed_seeds += summary.computed_seed_count;
    cached_seeds += summary.cached_seed_count;
    if (summary.exit_status != 0) failed_ids.push_back(summary.id);
    if (summary.exit_status == 0 && summary.computed_seed_count > 0) ++computed_experiments;
  }
  return std::format(
      "{} in {}: {} {} ({}; {} cached), {} failed{}{}", counted(summaries.size(), "experiment"),
      options.output_directory.string(), computed_experiments,
      options.is_dry_run ? "to compute" : std::format("computed in {:.1f} s", seconds),
      counted(computed_seeds, "seed"), cached_seeds, failed_ids.size(),
      failed_ids.empty() ? "" : ": ", joined(failed_ids, ", "));
}

int run(const Arguments& arguments) {
  const Stopwatch watch;
  const RunOptions options = make_run_options(arguments);
  InputResolver resolver(options.cache_directory);
  const auto summaries = run_experiments(select_experiments(arguments.operands), options, resolver);
  std::println("{}", arguments[json_option] ? format_run_json(summaries)
                                            : format_totals(summaries, options, watch.seconds()));
  int status = 0;
  for (const ExperimentSummary& summary : summaries) status = std::max(status, summary.exit_status);
  return status;
}

const Registered<Command> registered{add_run_options(
    {.id = "run",
     .operands = "[ID...]",
     .summary = "Compute experiments and draw their figures",
     .details =
         "An ID may be a prefix. With none, everything runs but the benchmarks. Each finished "
         "seed is cached, and is computed again only if its parameters, its input bytes or "
         "the code that it uses have changed. '{program} list ID' shows the parameters.",
     .example = "{program} run {id} --seeds 5 --set {key}={half} --out trial\n"
                "{program} run --executor slurm --sbatch-arg=--time=30",
     .options = {out_option},
     .run = run})};

}  // namespace
}  // namespace rflab::cli::run
