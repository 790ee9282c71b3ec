#include "rflab/harness/runner.hpp"

#include <print>
#include <ranges>

#include "rflab/core/error.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/internal/job_set.hpp"
#include "rflab/harness/result_store.hpp"

namespace rflab {
namespace {

struct PlannedExperiment {
  const Experiment* experiment;
  RunSpec spec;
  std::optional<size_t> job;  // none if its result is up to date, or it could not be planned
  ExperimentSummary summary;
};

class Runner {
 public:
  Runner(const RunOptions& options, InputResolver& resolver)
      : options_(options), store_(options.output_directory), jobs_(options, resolver, true) {}

  void plan(PlannedExperiment& planned, const Settings& settings, const std::string& heading) {
    planned.spec = jobs_.add_experiment(*planned.experiment);
    planned.spec.parameters = format_parameters(settings);
    std::string reason = find_reason_to_merge(planned);
    if (reason.empty() && !options_.shard) {
      planned.summary.cached_seed_count = planned.spec.seed_count;
      const bool is_redrawn = !store_.are_figures_current(*planned.experiment);
      return print_plan("{} up to date{}", heading, is_redrawn ? "; figures to be redrawn" : "");
    }
    const JobSet::Outcome& outcome =
        jobs_.get_outcome(planned.job.emplace(jobs_.add_job(settings)));
    if (reason.empty()) reason = "this shard of the cache";
    if (outcome.computed_count == 0)
      return print_plan("{} {} cached ({})", heading, counted(outcome.cached_count, "seed"),
                        reason);
    print_plan("{} {} {}{} ({})", heading, options_.is_dry_run ? "would compute" : "computing",
               counted(outcome.computed_count, "seed"),
               outcome.cached_count > 0 ? std::format(", {} cached", outcome.cached_count) : "",
               reason);
  }

  void execute() { jobs_.execute(); }

  void finish(PlannedExperiment& planned) {
    ExperimentSummary& summary = planned.summary;
    if (options_.merges())
      summary.exit_status = run_with_error_report(summary.id, [&] { publish(planned); });
    if (!planned.job) return;
    const JobSet::Outcome& outcome = jobs_.get_outcome(*planned.job);
    summary.computed_seed_count = outcome.computed_count;
    summary.cached_seed_count = outcome.cached_count;
    summary.failed_seeds.assign_range(std::views::keys(outcome.failures));
    summary.exit_status =
        std::max(summary.exit_status, jobs_.report_failures(*planned.job, summary.id));
  }

 private:
  /// The plan is a dry run's output, and otherwise a log.
  template <class... Args>
  void print_plan(std::format_string<Args...> format, Args&&... arguments) const {
    std::println(options_.is_dry_run && !options_.reserves_stdout ? stdout : stderr, format,
                 std::forward<Args>(arguments)...);
  }

  /// Empty if the stored result is what the spec would give.
  [[nodiscard]] std::string find_reason_to_merge(const PlannedExperiment& planned) const {
    const Path directory = store_.get_directory(*planned.experiment);
    if (options_.is_forced) return "forced";
    if (planned.experiment->is_benchmark()) return "a benchmark always runs";
    if (!exists(directory / "data.h5")) return "no result yet";
    try {
      const RunSpec stored = read_result(directory, Parts::metrics).spec;
      require(stored.experiment == planned.spec.experiment, "it is a result of {}",
              stored.experiment);
      return describe_changes(stored, planned.spec);
    } catch (const InputError& error) {
      return std::format("unreadable: {}", error.what());
    }
  }

  void publish(const PlannedExperiment& planned) {
    if (planned.job) {
      const std::optional<Result> result = jobs_.merge(*planned.job);
      if (!result) return;
      store_.store(planned.spec, *result, jobs_.get_latest_provenance());
    }
    store_.update_figures(*planned.experiment);
  }

  const RunOptions& options_;
  const ResultStore store_;
  JobSet jobs_;
};

}  // namespace

std::vector<ExperimentSummary> run_experiments(const Selection& selection,
                                               const RunOptions& options, InputResolver& resolver) {
  const std::vector<Settings> settings = make_settings(selection, options.assignments);
  require(!options.shard || std::ranges::none_of(selection, &Experiment::is_benchmark),
          "a benchmark cannot run in shards, as it is never taken from the cache");
  if (!options.input_directory.empty()) resolver.announce(options.input_directory);

  Runner runner(options, resolver);
  std::vector<PlannedExperiment> plans;
  for (const auto& [index, experiment] : std::views::enumerate(selection)) {
    PlannedExperiment& planned = plans.emplace_back(
        PlannedExperiment{.experiment = experiment, .summary = {experiment->id}});
    planned.summary.exit_status = run_with_error_report(experiment->id, [&] {
      runner.plan(planned, settings[index],
                  std::format("[{:2}/{}] {:<28}", index + 1, selection.size(), experiment->id));
    });
  }
  runner.execute();
  std::vector<ExperimentSummary> summaries;
  for (PlannedExperiment& planned : plans) {
    if (planned.summary.exit_status == 0) runner.finish(planned);
    summaries.push_back(planned.summary);
  }
  return summaries;
}

}  // namespace rflab
