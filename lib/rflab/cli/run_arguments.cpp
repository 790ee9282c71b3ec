#include "rflab/cli/run_arguments.hpp"

#include "rflab/cli/terminal.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/json.hpp"

namespace rflab::cli {
namespace {

constexpr Count seeds_option{
    .name = "seeds",
    .most = 10'000,
    .help = "How many seeds, counting up from --seed (default: each experiment's own)"};
constexpr Text set_option{.name = "set",
                          .placeholder = "KEY=VALUE",
                          .help =
                              "Change a parameter of every chosen experiment that has it, "
                              "or with ID.KEY of one. May be repeated"};
constexpr Text inputs_option{
    .name = "inputs",
    .placeholder = "DIR",
    .help =
        "Use the files there in place of the shipped ones with the same stem, and its "
        "subdirectories in place of those with the same name"};
constexpr Text images_option{
    .name = "images", .placeholder = "DIR", .help = "The same as --inputs"};
constexpr Flag recompute_option{.name = "force", .help = "Recompute even what is cached"};
constexpr Flag dry_run_option{.name = "dry-run",
                              .help = "Say what would be computed and why, and write nothing"};
constexpr Text timeout_option{
    .name = "timeout", .placeholder = "SECONDS", .help = "Fail a seed that takes longer"};
constexpr Text shard_option{.name = "shard",
                            .placeholder = "I/N",
                            .help =
                                "Compute only part I of N, from 1, into the cache. A later call "
                                "without it merges the parts"};
constexpr Choice executor_option{.name = "executor",
                                 .value = "local",
                                 .choices = "local|slurm",
                                 .help = "Compute on this machine, or as a Slurm job array"};
constexpr Text sbatch_option{.name = "sbatch-arg",
                             .placeholder = "ARG",
                             .help = "An option for sbatch, such as --time=30. May be repeated"};
constexpr Count jobs_option{.name = "jobs",
                            .value = SlurmOptions::default_max_job_count,
                            .most = 10'000,
                            .help = "The most jobs in the Slurm array"};

Shard parse_shard(const std::string& text) {
  const auto parts = split(text, '/');
  require(parts.size() == 2 && !text.ends_with('/'), "--shard takes I/N, such as 2/3, not '{}'",
          text);
  return with_context("--shard " + text, [&] {
    const size_t count = parse_value(Count{.name = "N", .most = 1'000'000}, parts[1]);
    return Shard{parse_value(Count{.name = "I", .most = count}, parts[0]) - 1, count};
  });
}

std::optional<SlurmOptions> make_slurm_options(const Arguments& arguments) {
  if (arguments[executor_option] != "slurm") {
    require(!arguments.given(sbatch_option) && !arguments.given(jobs_option),
            "--sbatch-arg and --jobs need --executor slurm");
    return std::nullopt;
  }
  SlurmOptions options{.max_job_count = arguments[jobs_option],
                       .sbatch_arguments = arguments.all(sbatch_option)};
  if (arguments.given(threads_option)) options.threads_per_job = arguments[threads_option];
  for (const std::string& argument : options.sbatch_arguments) {
    // sbatch would take any other word for the script, and our options for the script's.
    require(argument.starts_with('-'),
            "--sbatch-arg takes one option with its value, such as --time=30, not '{}'", argument);
    require(!argument.starts_with("--array") && !argument.starts_with("-a"),
            "--sbatch-arg {}: set the size of the array with --jobs", argument);
  }
  return options;
}

/// A bar on a terminal. In a log, a line at the first chance after each tenth of the work.
Progress make_progress() {
  if (isatty(STDERR_FILENO) != 0) {
    return {[line = std::make_shared<ProgressLine>()](std::string_view stage, double done) {
      done < 1 ? line->progress()(stage, done) : line->clear();
    }};
  }
  constexpr double min_interval_seconds = 2;
  return {
      [since_shown = Stopwatch(), shown_tenths = -1](std::string_view stage, double done) mutable {
        const auto tenths = static_cast<int>(10 * done);
        if (done >= 1 || tenths <= shown_tenths || since_shown.seconds() < min_interval_seconds)
          return;
        std::println(stderr, "{}", format_progress(stage, done));
        since_shown = {};
        shown_tenths = tenths;
      }};
}

}  // namespace

Command add_run_options(Command command) {
  auto& options = command.options;
  options.insert(options.end(), {seed_option, seeds_option, set_option, inputs_option});
  if (get_input_option_name() == images_option.name) options.emplace_back(images_option);
  options.insert(options.end(), {recompute_option, dry_run_option, json_option, timeout_option,
                                 shard_option, executor_option, sbatch_option, jobs_option});
  command.repeatable.insert(command.repeatable.end(), {set_option.name, sbatch_option.name});
  command.passed_through.push_back(sbatch_option.name);
  return command;
}

RunOptions make_run_options(const Arguments& arguments) {
  require(!arguments.given(inputs_option) || !arguments.given(images_option),
          "--images is another name for --inputs; give one");
  RunOptions options{
      .output_directory = arguments[out_option],
      .cache_directory = get_cache_directory(arguments[out_option]),
      .first_seed = arguments[seed_option],
      .assignments = arguments.all(set_option),
      .input_directory = arguments[arguments.given(images_option) ? images_option : inputs_option],
      .is_forced = arguments[recompute_option],
      .is_dry_run = arguments[dry_run_option],
      .slurm = make_slurm_options(arguments),
      .reserves_stdout = arguments[json_option],
      .progress = make_progress()};
  if (arguments.given(seeds_option)) options.seed_count = arguments[seeds_option];
  if (arguments.given(shard_option)) options.shard = parse_shard(arguments[shard_option]);
  if (arguments.given(timeout_option))
    options.timeout_seconds =
        parse_value(Real{.name = "timeout", .least = 0.01, .most = 1e9}, arguments[timeout_option]);
  warn_of_modified_sources();
  return options;
}

std::string format_run_json(const std::vector<ExperimentSummary>& summaries) {
  Json experiments = Json::array();
  for (const ExperimentSummary& summary : summaries) {
    experiments.push_back({{"id", summary.id},
                           {"computed_seed_count", summary.computed_seed_count},
                           {"cached_seed_count", summary.cached_seed_count},
                           {"failed_seeds", summary.failed_seeds}});
    if (summary.exit_status != 0 && summary.failed_seeds.empty())
      experiments.back()["exit_status"] = summary.exit_status;
  }
  return format_json({{"experiments", experiments}}, 2);
}

}  // namespace rflab::cli
