// Each job of an array is a supervised worker, which reports through a file in the shared cache.
#include <unistd.h>

#include <cstring>
#include <print>
#include <ranges>
#include <thread>

#include "rflab/core/error.hpp"
#include "rflab/core/stopwatch.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/exit_status.hpp"
#include "rflab/harness/internal/executors.hpp"
#include "rflab/harness/resources.hpp"
#include "rflab/io/process.hpp"

namespace rflab {
namespace {

constexpr std::chrono::milliseconds tick_interval{200};
/// The controller is asked after a tenth of the time so far, within these limits.
constexpr double min_query_seconds = 0.5, max_query_seconds = 15;
/// How long the controller may stay unreachable.
constexpr double max_outage_seconds = 600;

constexpr std::string_view ended_marker = "ended";

/// A submitted array. Unless it has ended, the destructor or a signal cancels it.
class JobArray {
 public:
  explicit JobArray(const std::vector<std::string>& sbatch_command) {
    const std::scoped_lock lock(mutex_);  // a signal waits for the id
    const ProcessResult result = run_process(sbatch_command);
    require(result.status == 0 && !result.out.empty(), "sbatch did not submit the job: {}",
            joined(split(result.err, '\n'), "; "));
    const auto fields = split(split(result.out, '\n').back(), ';');  // "ID" or "ID;CLUSTER"
    id_ = fields.at(0);
    if (fields.size() > 1) cluster_ = fields[1];
  }
  ~JobArray() { cancel(); }

  [[nodiscard]] const std::string& get_id() const { return id_; }

  /// Updates `states`, and returns whether a job is still pending or running.
  bool query() {
    const ProcessResult result = call(
        {"squeue", "--noheader", "--array", "--states=all", "--format=%K %T", "--jobs=" + id_});
    // Some minutes after its end, the controller forgets a job.
    if (result.status != 0 && !result.err.contains("Invalid job id")) {
      if (since_reply_.seconds() > max_outage_seconds)
        throw Failure("squeue failed: " + result.err);
      return true;
    }
    since_reply_ = {};
    bool is_active = false;
    for (const std::string& line : split(result.out, '\n')) {
      const auto fields = split(line, ' ');
      if (fields.size() != 2 || fields[0] == "CLUSTER:") continue;
      states[fields[0]] = fields[1];
      is_active = is_active || !std::ranges::contains(final_states, fields[1]);
    }
    has_ended_ = !is_active;
    return is_active;
  }

  TextMap states;  // by array index, such as "RUNNING" or "TIMEOUT"

 private:
  static constexpr std::array final_states{"BOOT_FAIL", "CANCELLED",     "COMPLETED",
                                           "DEADLINE",  "FAILED",        "NODE_FAIL",
                                           "PREEMPTED", "OUT_OF_MEMORY", "TIMEOUT"};

  [[nodiscard]] ProcessResult call(std::vector<std::string> command) const {
    if (!cluster_.empty()) command.push_back("--clusters=" + cluster_);
    // These variables are filters, which could hide our jobs.
    return run_process(command, ".", {"SQUEUE_", "SCANCEL_"});
  }

  void cancel() {
    const std::scoped_lock lock(mutex_);
    if (id_.empty() || has_ended_.exchange(true)) return;
    const auto [status, message] = capture_error([&] {
      const ProcessResult result = call({"scancel", id_});
      require(result.status == 0, "{}", result.err);
    });
    std::println(stderr, "\n{} Slurm job {}{}", status == 0 ? "Cancelled" : "Could not cancel", id_,
                 status == 0 ? "" : ": " + message);
  }

  std::mutex mutex_;
  std::string id_, cluster_;
  std::atomic<bool> has_ended_ = false;
  Stopwatch since_reply_;
  SignalCleanup cleanup_{[this] { cancel(); }};
};

class SlurmRun {
 public:
  SlurmRun(const TaskBatch& batch, const TaskIndices& indices, const SlurmOptions& options)
      : batch_(batch), options_(options) {
    const Path parent = Path(batch.cache_directory) / "slurm";
    create_directories(parent);
    std::string name =
        parent / std::format("{:%Y%m%d-%H%M%S}-XXXXXX",
                             floor<std::chrono::seconds>(std::chrono::system_clock::now()));
    if (mkdtemp(name.data()) == nullptr)
      refuse("{}: cannot write there: {}", parent.string(), std::strerror(errno));
    directory_ = name;
    write_batch(directory_ / "batch", batch);
    for (const TaskIndices& part : batch.partition(indices, options.max_job_count)) {
      const size_t number = jobs_.size() + 1;
      write_task_indices(get_file(number, "tasks"), part);
      write_file(get_file(number, "events"), "");
      jobs_.push_back({EventReader(get_file(number, "events")), {std::from_range, part}});
    }
    write_file(directory_ / "job.sh",
               std::format(R"(#!/bin/sh
directory={}
exec {} worker "$directory/batch" "$directory/$SLURM_ARRAY_TASK_ID.tasks" \
  "$directory/$SLURM_ARRAY_TASK_ID.events" --supervise --threads "${{SLURM_CPUS_PER_TASK:-1}}"
)",
                           shell_word(directory_.string()), shell_word(program_path().string())));
  }

  ~SlurmRun() {
    capture_error([&] { write_file(directory_ / ended_marker, ""); });
  }

  void run(const TaskListener& listener, const std::function<void()>& tick) {
    JobArray array(make_sbatch_command());
    std::println(stderr, "Submitted Slurm job {}, an array of {}. The logs are in {}",
                 array.get_id(), jobs_.size(), directory_.string());
    const Stopwatch since_start;
    Stopwatch since_query;
    for (bool is_active = true; is_active;) {
      std::this_thread::sleep_for(tick_interval);
      if (since_query.seconds() >=
          std::clamp(since_start.seconds() / 10, min_query_seconds, max_query_seconds)) {
        is_active = array.query();
        since_query = {};
      }
      read_events(array, listener);
      tick();
    }
    report_unfinished(array, listener);
  }

 private:
  struct Job {
    EventReader events;
    std::set<size_t> unfinished;
    std::set<size_t> started;
  };

  [[nodiscard]] Path get_file(size_t number, std::string_view extension) const {
    return directory_ / std::format("{}.{}", number, extension);
  }

  /// A later option overrides an earlier one, so those that the run relies on come last.
  [[nodiscard]] std::vector<std::string> make_sbatch_command() const {
    std::vector<std::string> command{"sbatch", "--job-name=" + paper().program};
    if (options_.threads_per_job)
      command.push_back(std::format("--cpus-per-task={}", *options_.threads_per_job));
    command.append_range(options_.sbatch_arguments);
    command.insert(command.end(), {"--parsable", std::format("--array=1-{}", jobs_.size()),
                                   "--output=" + replaced(directory_, "%", "%%") + "/%a.log",
                                   directory_ / "job.sh"});
    return command;
  }

  [[nodiscard]] std::string describe_job(const JobArray& array, size_t number) const {
    return std::format("Slurm job {}_{}, log {}", array.get_id(), number,
                       get_file(number, "log").string());
  }

  void read_events(const JobArray& array, const TaskListener& listener) {
    for (const auto& [index, job] : std::views::enumerate(jobs_)) {
      if (job.unfinished.empty()) continue;
      for (TaskEvent& event : job.events.read_new_events()) {
        if (!job.unfinished.contains(event.task)) continue;  // a requeued job reports it again
        if (event.kind == TaskEvent::Kind::started) {
          job.started.insert(event.task);
        } else {
          job.unfinished.erase(event.task);
        }
        if (event.kind == TaskEvent::Kind::failed)
          event.message += std::format(" ({})", describe_job(array, index + 1));
        listener(event);
      }
    }
  }

  void report_unfinished(const JobArray& array, const TaskListener& listener) const {
    for (const auto& [index, job] : std::views::enumerate(jobs_)) {
      const auto state = array.states.find(std::to_string(index + 1));
      for (const size_t task : job.unfinished) {
        // The job may have ended between the record and the event.
        const Task& entry = batch_.tasks[task];
        const bool is_stored = !batch_.get_source(entry).ignores_cache &&
                               SeedCache(batch_.cache_directory)
                                   .contains(batch_.get_key(entry), batch_.needs_arrays(entry));
        listener({.kind = is_stored ? TaskEvent::Kind::finished : TaskEvent::Kind::failed,
                  .task = task,
                  .message = std::format("its job ended{} before the seed had {} ({})",
                                         state == array.states.end() ? "" : " as " + state->second,
                                         job.started.contains(task) ? "finished" : "started",
                                         describe_job(array, index + 1))});
      }
    }
  }

  const TaskBatch& batch_;
  const SlurmOptions& options_;
  Path directory_;
  std::vector<Job> jobs_;
};

}  // namespace

void execute_on_slurm(const TaskBatch& batch, const TaskIndices& indices,
                      const SlurmOptions& options, const TaskListener& listener,
                      const std::function<void()>& tick) {
  // An NFS client remembers that a name was missing until it creates or opens the directory.
  std::set<Path> directories;
  for (const size_t index : indices)
    directories.insert(
        SeedCache(batch.cache_directory).get_directory(batch.get_key(batch.tasks[index])));
  for (const Path& directory : directories) create_directories(directory);
  SlurmRun(batch, indices, options).run(listener, tick);
  for (std::error_code ignored; const Path& directory : directories)
    const std::filesystem::directory_iterator opened(directory, ignored);
}

void remove_ended_slurm_runs(const Path& cache_directory) {
  std::error_code ignored;
  const std::vector<Path> runs{
      std::filesystem::directory_iterator(cache_directory / "slurm", ignored), {}};
  for (const Path& directory : runs) {
    // A run that was interrupted leaves no marker.
    if (!exists(directory / "job.sh", ignored)) continue;
    const auto age = std::chrono::file_clock::now() - last_write_time(directory / "job.sh");
    if (exists(directory / ended_marker) || age > std::chrono::days(30)) remove_all(directory);
  }
}

}  // namespace rflab
