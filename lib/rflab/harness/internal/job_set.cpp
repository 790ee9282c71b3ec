#include "rflab/harness/internal/job_set.hpp"

#include <ranges>

#include "rflab/core/error.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/internal/executors.hpp"
#include "rflab/harness/internal/merge.hpp"
#include "rflab/harness/internal/progress_estimate.hpp"

namespace rflab {
namespace {

/// Any seed may be the first of a later run, which draws its arrays. An experiment's records keep
/// theirs if those of all requested seeds fit in this.
constexpr size_t optional_array_budget_bytes = 32UZ << 20U;

}  // namespace

JobSet::JobSet(const RunOptions& options, InputResolver& resolver, bool needs_first_arrays)
    : options_(options),
      resolver_(resolver),
      cache_(options.cache_directory),
      batch_{absolute(options.cache_directory), needs_first_arrays,
             options.timeout_seconds.value_or(0)} {}

const RunSpec& JobSet::add_experiment(const Experiment& experiment) {
  const std::string outdated = describe_outdated_build(experiment);
  require(outdated.empty(), "{}", outdated);
  RunSpec spec{.experiment = experiment.id,
               .first_seed = options_.first_seed,
               .seed_count = options_.seed_count.value_or(experiment.seeds)};
  auto inputs = spec.update_code_and_inputs(experiment, resolver_, options_.input_directory);
  batch_.sources.push_back({experiment.id, spec.code.checksum, std::move(inputs),
                            options_.is_forced || experiment.is_benchmark()});
  default_values_ = Settings(experiment.parameters).texts();
  next_unit_ = 0;
  return specs_.emplace_back(std::move(spec));
}

size_t JobSet::add_job(const Settings& settings) {
  const RunSpec& spec = specs_.back();
  const size_t job = batch_.jobs.size();
  TextMap assignments = settings.texts();
  std::erase_if(assignments,
                [&](const auto& entry) { return default_values_[entry.first] == entry.second; });
  batch_.jobs.push_back({specs_.size() - 1, std::move(assignments),
                         compute_fingerprint(spec, format_parameters(settings))});
  Outcome& outcome = outcomes_.emplace_back();
  for (size_t offset = 0; offset < spec.seed_count; ++offset) {
    const Task task{job, spec.first_seed + offset, offset == 0, next_unit_++};
    // A shard's part must not depend on what the cache holds.
    if (options_.shard && task.unit % options_.shard->count != options_.shard->index) continue;
    const bool is_cached = !batch_.sources.back().ignores_cache &&
                           cache_.contains(batch_.get_key(task), batch_.needs_arrays(task));
    ++(is_cached ? outcome.cached_count : outcome.computed_count);
    if (!is_cached) batch_.tasks.push_back(task);
  }
  batch_.sources.back().max_optional_array_bytes = optional_array_budget_bytes / next_unit_;
  return job;
}

void JobSet::execute() {
  if (options_.is_dry_run) return;
  cache_.create();
  resolver_.checksums.save();
  // Benchmarks come after the rest, so that they have the machine to themselves.
  TaskIndices ordinary, benchmarks;
  for (const auto& [index, task] : std::views::enumerate(batch_.tasks)) {
    const bool is_benchmark =
        registry<Experiment>().at(batch_.get_source(task).experiment).is_benchmark();
    (is_benchmark ? benchmarks : ordinary).push_back(index);
  }
  execute_tasks(ordinary);
  execute_tasks(benchmarks);
}

void JobSet::execute_tasks(const TaskIndices& indices) {
  if (indices.empty()) return;
  ProgressEstimate estimate(batch_, indices);
  const auto listener = [&](const TaskEvent& event) {
    estimate.add_event(event);
    if (event.kind != TaskEvent::Kind::failed) return;
    const Task& task = batch_.tasks[event.task];
    outcomes_[task.job].failures[task.seed] = {event.exit_status, event.message};
    --outcomes_[task.job].computed_count;
  };
  const auto tick = [&] { estimate.show(options_.progress); };
  if (options_.slurm) {
    execute_on_slurm(batch_, indices, *options_.slurm, listener, tick);
  } else {
    execute_locally(batch_, indices, options_.reserves_stdout, listener, tick);
  }
  options_.progress("", 1);
}

std::optional<Result> JobSet::merge(size_t job) {
  Outcome& outcome = outcomes_[job];
  if (!outcome.failures.empty()) return std::nullopt;
  const RunSpec& spec = specs_[batch_.jobs[job].source];
  const auto make_task = [&](size_t offset) {
    return Task{job, spec.first_seed + offset, offset == 0};
  };
  const auto fail = [&](size_t offset, const std::string& message) {
    const Task task = make_task(offset);
    const auto to_key = [](const Task& other) { return std::pair(other.job, other.seed); };
    const bool was_computed = std::ranges::binary_search(batch_.tasks, to_key(task), {}, to_key);
    --(was_computed ? outcome.computed_count : outcome.cached_count);
    outcome.failures[task.seed] = {1, message};
    // The next run tries it again.
    for (const bool has_arrays : {false, true}) cache_.remove(batch_.get_key(task), has_arrays);
  };
  std::vector<RecordData> records;
  for (size_t offset = 0; offset < spec.seed_count; ++offset) {
    const Task task = make_task(offset);
    std::optional<RecordData> record = cache_.load(batch_.get_key(task), batch_.needs_arrays(task));
    if (!record) {
      fail(offset, "its record has disappeared from " + options_.cache_directory.string());
      continue;
    }
    if (!batch_.needs_arrays(task)) record->arrays.clear();
    if (const std::scoped_lock lock(provenance_mutex_);
        record->provenance["date"] >= latest_provenance_["date"])
      latest_provenance_ = std::move(record->provenance);
    records.push_back(std::move(*record));
  }
  if (!outcome.failures.empty()) return std::nullopt;
  for (const auto& [offset, message] : find_inconsistent_records(records)) fail(offset, message);
  if (!outcome.failures.empty()) return std::nullopt;
  return merge_records(std::move(records));
}

int JobSet::report_failures(size_t job, const std::string& subject) const {
  int status = 0;
  std::vector<std::pair<std::string, std::vector<std::uint64_t>>> groups;  // by message
  std::map<std::string, size_t> group_indices;
  for (const auto& [seed, error] : outcomes_[job].failures) {
    status = std::max(status, error.exit_status);
    const auto [entry, is_new] = group_indices.try_emplace(error.message, groups.size());
    if (is_new) groups.push_back({error.message, {}});
    groups[entry->second].second.push_back(seed);
  }
  for (const auto& [message, seeds] : groups)
    print_error(subject + ", " + format_seeds(seeds) + ",", message);
  return status;
}

}  // namespace rflab
