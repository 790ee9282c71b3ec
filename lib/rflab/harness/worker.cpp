#include "rflab/harness/worker.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <print>
#include <ranges>

#include "rflab/core/error.hpp"
#include "rflab/core/parallel.hpp"
#include "rflab/core/stopwatch.hpp"
#include "rflab/core/system_call.hpp"
#include "rflab/harness/exit_status.hpp"
#include "rflab/harness/internal/executors.hpp"
#include "rflab/harness/internal/provenance.hpp"

namespace rflab {
namespace {

/// exit() destroys the calling thread's objects first, and then the static ones that other seeds
/// may still be using. This ends the process between the two.
struct ExitGuard {
  bool is_enabled = false;
  ~ExitGuard() {
    if (!is_enabled) return;
    _exit(std::fflush(nullptr) == 0 ? 0 : 1);
  }
};

/// An experiment's inputs as this process found them.
class WatchedInputs {
 public:
  explicit WatchedInputs(const TaskSource& source) {
    for (const auto& [name, files] : source.inputs) {
      for (const HashedFile& planned : files) {
        paths[name].emplace_back(planned.path);
        // Another host may have a copy of the file, with a signature of its own.
        const bool is_same = get_file_signature(planned.path) == planned.signature;
        files_.push_back(is_same ? planned : hash_file(planned.path));
        if (files_.back().checksum != planned.checksum) files_.back().signature = "changed";
      }
    }
  }

  void require_unchanged() const {
    for (const HashedFile& file : files_) {
      if (get_file_signature(file.path) != file.signature)
        throw Failure(std::format("the input {} changed during the run; run again", file.path));
    }
  }

  Inputs paths;

 private:
  std::vector<HashedFile> files_;
};

void drop_large_arrays(RecordData& record, size_t max_bytes) {
  size_t bytes = 0;
  for (const Array& array : std::views::values(record.arrays))
    bytes += array.size() * sizeof(double);
  record.has_arrays = record.has_arrays && bytes <= max_bytes;
  if (!record.has_arrays) record.arrays.clear();
}

/// Keeping every seed's artefacts for later experiments would fill the memory. So a profiling task
/// of each experiment shows which of them share any, and those then go through each seed together.
/// That task runs alone, so all threads help with the values that every seed will use.
class Worker {
 public:
  explicit Worker(const WorkerFiles& files)
      : batch_(read_batch(files.batch)),
        event_file_(files.events),
        profiles_(batch_.sources.size()) {}

  void run(TaskIndices indices) {
    std::ranges::stable_sort(indices, {}, [&](size_t index) { return batch_.tasks[index].unit; });
    const TaskIndices remaining = run_profiling_tasks(indices);
    const std::vector<TaskIndices> groups = group_tasks(remaining);
    std::atomic<size_t> next_group = 0;
    parallel_for(std::min(thread_count(), groups.size()), [&](size_t) {
      for (size_t group = next_group++; group < groups.size(); group = next_group++) {
        Artefacts of_seed;
        for (const size_t index : groups[group]) run_task(index, of_seed, nullptr);
      }
    });
  }

 private:
  struct SourceProfile {
    bool has_run = false;
    std::optional<WatchedInputs> inputs;
    std::string failure;  // that every task of the experiment has
    std::set<std::string> artefact_names;
    double cost_seconds = 0;
  };

  [[nodiscard]] size_t get_source_index(size_t index) const {
    return batch_.jobs[batch_.tasks[index].job].source;
  }

  /// Returns the other tasks.
  TaskIndices run_profiling_tasks(const TaskIndices& indices) {
    TaskIndices remaining;
    std::map<size_t, Artefacts> by_unit;  // of the latest unit only
    for (const size_t index : indices) {
      const Task& task = batch_.tasks[index];
      const TaskSource& source = batch_.get_source(task);
      SourceProfile& profile = profiles_[get_source_index(index)];
      // A benchmark needs the machine to itself for every seed, and sets the thread count.
      if (profile.has_run && !source.experiment.starts_with("bench.")) {
        remaining.push_back(index);
        continue;
      }
      if (!std::exchange(profile.has_run, true)) check_source(profile, source);
      if (!by_unit.contains(task.unit)) by_unit.clear();
      const size_t threads = thread_count();
      run_task(index, by_unit[task.unit], &profile);
      set_thread_count(threads);
    }
    return remaining;
  }

  static void check_source(SourceProfile& profile, const TaskSource& source) {
    profile.failure =
        capture_error([&] {
          require(get_code_fingerprint(source.experiment).checksum == source.code_checksum,
                  "the program was rebuilt from other sources after the job was submitted");
          profile.inputs.emplace(source);
        }).message;
  }

  /// The tasks of one unit whose experiments share artefacts. The longest come first, so that the
  /// threads end together.
  [[nodiscard]] std::vector<TaskIndices> group_tasks(const TaskIndices& indices) const {
    std::vector<size_t> labels(std::from_range, std::views::iota(0UZ, profiles_.size()));
    std::map<std::string, size_t> first_users;
    for (const auto& [source, profile] : std::views::enumerate(profiles_)) {
      for (const std::string& name : profile.artefact_names) {
        const size_t other = first_users.try_emplace(name, source).first->second;
        std::ranges::replace(labels, auto(labels[source]), auto(labels[other]));
      }
    }
    std::map<std::pair<size_t, size_t>, TaskIndices> by_key;
    for (const size_t index : indices)
      by_key[{labels[get_source_index(index)], batch_.tasks[index].unit}].push_back(index);
    std::vector<TaskIndices> groups(std::from_range, std::views::values(by_key));
    std::ranges::stable_sort(groups, std::greater(), [&](const TaskIndices& group) {
      double seconds = 0;
      for (const size_t index : group) seconds += profiles_[get_source_index(index)].cost_seconds;
      return seconds;
    });
    return groups;
  }

  void run_task(size_t index, Artefacts& of_seed, SourceProfile* profile) {
    thread_local ExitGuard guard;
    append_event(event_file_, {TaskEvent::Kind::started, index});
    const Stopwatch stopwatch;
    const std::clock_t start = std::clock();
    Dependencies dependencies;
    guard.is_enabled = true;
    const auto [status, message] = capture_error([&] { compute(index, of_seed, dependencies); });
    guard.is_enabled = false;
    double cost_seconds = stopwatch.seconds();
    if (profile != nullptr) {
      const double cpu_seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
      cost_seconds =
          std::max(0.0, std::max(cpu_seconds, cost_seconds) - dependencies.shared_cpu_seconds);
      profile->cost_seconds = cost_seconds;
      profile->artefact_names = dependencies.artefacts;
    }
    append_event(event_file_, {status == 0 ? TaskEvent::Kind::finished : TaskEvent::Kind::failed,
                               index, cost_seconds, status, message});
  }

  void compute(size_t index, Artefacts& of_seed, Dependencies& dependencies) {
    const Task& task = batch_.tasks[index];
    const TaskSource& source = batch_.get_source(task);
    const SourceProfile& profile = profiles_[get_source_index(index)];
    if (!profile.inputs) throw Failure(profile.failure);
    const SeedCache cache(batch_.cache_directory);
    // Another run may have computed it by now.
    if (!source.ignores_cache && cache.contains(batch_.get_key(task), batch_.needs_arrays(task)))
      return;

    const Experiment& experiment = registry<Experiment>().at(source.experiment);
    Settings settings(experiment.parameters);
    for (const auto& [name, text] : batch_.jobs[task.job].assignments) settings.set(name, text);
    profile.inputs->require_unchanged();
    const Stopwatch stopwatch;
    RecordData record =
        compute_seed(experiment, settings, {profile.inputs->paths, shared_, &of_seed, task.seed},
                     dependencies, task.is_first_seed);
    record.seconds = stopwatch.seconds();
    profile.inputs->require_unchanged();
    if (!batch_.needs_arrays(task)) drop_large_arrays(record, source.max_optional_array_bytes);
    record.provenance = get_provenance();
    cache.store(batch_.get_key(task), record);
    if (source.ignores_cache) cache.remove(batch_.get_key(task), !record.has_arrays);
  }

  const TaskBatch batch_;
  const Path event_file_;
  std::vector<SourceProfile> profiles_;  // by source
  Artefacts shared_;
};

}  // namespace

void run_worker(const WorkerFiles& files) {
  // If the parent has ended already, so have its files, and reading them fails.
  check_system_call(prctl(PR_SET_PDEATHSIG, SIGTERM), "prctl");
  (void)get_provenance();  // before a benchmark changes the thread count
  Worker(files).run(read_task_indices(files.task_indices));
}

void run_supervised_worker(const WorkerFiles& files) {
  const TaskBatch batch = read_batch(files.batch);
  execute_locally(
      batch, read_task_indices(files.task_indices), false,
      [&](const TaskEvent& event) {
        append_event(files.events, event);
        const RecordKey key = batch.get_key(batch.tasks[event.task]);
        std::println(stderr, "{}, seed {}: {}", key.experiment, key.seed,
                     std::array<std::string, 3>{"started", "finished", event.message}.at(
                         std::to_underlying(event.kind)));
      },
      [] {});
}

}  // namespace rflab
