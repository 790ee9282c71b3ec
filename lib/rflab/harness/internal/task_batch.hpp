// The tasks that a process hands to its workers, and the events by which they report back.
#pragma once

#include <fstream>

#include "rflab/harness/run_spec.hpp"
#include "rflab/harness/seed_cache.hpp"

namespace rflab {

/// One experiment's code and inputs.
struct TaskSource {
  std::string experiment, code_checksum;
  std::map<std::string, std::vector<HashedFile>> inputs;
  bool ignores_cache = false;  // its records are replaced, each when its successor is ready
  size_t max_optional_array_bytes = 0;  // a record keeps arrays that are not needed up to this size
};

/// One choice of parameters: an experiment of a run, or a point of a sweep.
struct TaskJob {
  size_t source;
  TextMap assignments;  // the parameters that differ from their defaults
  std::string fingerprint;
};

struct Task {
  size_t job;
  std::uint64_t seed;
  bool is_first_seed;
  size_t unit;  // tasks of one unit may share artefacts, so an executor keeps them together
};

using TaskIndices = std::vector<size_t>;

struct TaskBatch {
  std::string cache_directory;
  bool needs_first_arrays = false;  // a run draws them; a sweep does not
  double timeout_seconds = 0;       // 0: none
  std::vector<TaskSource> sources;
  std::vector<TaskJob> jobs;
  std::vector<Task> tasks;

  [[nodiscard]] const TaskSource& get_source(const Task& task) const {
    return sources[jobs[task.job].source];
  }
  [[nodiscard]] RecordKey get_key(const Task& task) const {
    return {get_source(task).experiment, jobs[task.job].fingerprint, task.seed};
  }
  [[nodiscard]] bool needs_arrays(const Task& task) const {
    return needs_first_arrays && task.is_first_seed;
  }
  /// Deals the units of these tasks to at most `count` lists.
  [[nodiscard]] std::vector<TaskIndices> partition(const TaskIndices& indices, size_t count) const;
};

void write_batch(const Path& file, const TaskBatch& batch);
TaskBatch read_batch(const Path& file);
void write_task_indices(const Path& file, const TaskIndices& indices);
TaskIndices read_task_indices(const Path& file);

struct TaskEvent {
  enum class Kind { started, finished, failed };
  Kind kind;
  size_t task;
  double cost_seconds = 0;  // of a finished task: what another seed may take on one thread
  int exit_status = 1;      // that a failed task calls for
  std::string message;      // of a failed task
};

using TaskListener = std::function<void(const TaskEvent&)>;

/// Appends a line to `file`. Several threads may call it at once.
void append_event(const Path& file, const TaskEvent& event);

class EventReader {
 public:
  explicit EventReader(Path file) : file_(std::move(file)) {}
  /// The events that have been appended since the last call.
  std::vector<TaskEvent> read_new_events();

 private:
  Path file_;
  std::streamoff offset_ = 0;
};

}  // namespace rflab
