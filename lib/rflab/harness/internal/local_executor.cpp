// Seeds run on the threads of one worker process, so that they share what is computed once for all
// seeds. If it dies with several in flight, any of them may be the cause. The rest then go to one
// single-threaded worker for each thread, where a death has one cause.
#include <cstring>
#include <list>
#include <ranges>
#include <thread>

#include "rflab/core/parallel.hpp"
#include "rflab/core/stopwatch.hpp"
#include "rflab/harness/internal/executors.hpp"
#include "rflab/harness/number_text.hpp"
#include "rflab/harness/resources.hpp"
#include "rflab/io/process.hpp"

namespace rflab {
namespace {

constexpr std::chrono::milliseconds poll_interval{10};

std::string describe_exit(int status) {
  const char* signal = status > 128 ? sigdescr_np(status - 128) : nullptr;
  if (signal != nullptr)
    return std::format("signal {} ({}) ended the process", status - 128, signal);
  return "the process exited before the seed had finished";
}

struct WorkerProcess {
  WorkerProcess(const Path& batch_file, const TaskIndices& indices, size_t threads,
                int output_descriptor)
      : thread_count(threads), unfinished(std::from_range, indices), task_count(indices.size()) {
    write_task_indices(index_file.get_path(), indices);
    // The program's file may have been replaced since it started.
    process.emplace(
        std::vector<std::string>{running_program, "worker", batch_file, index_file.get_path(),
                                 event_file.get_path(), "--threads", std::to_string(threads)},
        ProcessOptions{.output_descriptor = output_descriptor});
  }

  size_t thread_count;
  std::set<size_t> unfinished;
  size_t task_count;
  std::map<size_t, Stopwatch> in_flight;
  MemoryFile index_file, event_file;
  EventReader events{event_file.get_path()};
  std::optional<ChildProcess> process;
};

class Supervisor {
 public:
  Supervisor(const TaskBatch& batch, bool reserves_stdout, const TaskListener& listener)
      : batch_(batch), output_descriptor_(reserves_stdout ? 2 : 1), listener_(listener) {
    write_batch(batch_file_.get_path(), batch);
  }

  void run(const TaskIndices& indices, const std::function<void()>& tick) {
    start(indices, thread_count());
    while (!workers_.empty()) {
      std::this_thread::sleep_for(poll_interval);
      for (auto worker = workers_.begin(); worker != workers_.end();)
        worker = is_running(*worker) ? std::next(worker) : workers_.erase(worker);
      tick();
    }
  }

 private:
  void start(const TaskIndices& indices, size_t threads) {
    if (!indices.empty())
      workers_.emplace_back(batch_file_.get_path(), indices, threads, output_descriptor_);
  }

  void report(WorkerProcess& worker, const TaskEvent& event) {
    if (event.kind == TaskEvent::Kind::started) {
      worker.in_flight[event.task] = {};
    } else {
      worker.in_flight.erase(event.task);
      worker.unfinished.erase(event.task);
    }
    listener_(event);
  }

  void read_events(WorkerProcess& worker) {
    for (const TaskEvent& event : worker.events.read_new_events()) report(worker, event);
  }

  void fail(WorkerProcess& worker, const TaskIndices& indices, const std::string& message) {
    for (const size_t index : indices)
      report(worker, {.kind = TaskEvent::Kind::failed, .task = index, .message = message});
  }

  [[nodiscard]] TaskIndices find_timed_out(const WorkerProcess& worker) const {
    TaskIndices indices;
    for (const auto& [index, watch] : worker.in_flight) {
      if (batch_.timeout_seconds > 0 && watch.seconds() > batch_.timeout_seconds)
        indices.push_back(index);
    }
    return indices;
  }

  /// Passes on the worker's events. If it has ended, starts others for the tasks that it has left.
  bool is_running(WorkerProcess& worker) {
    ChildProcess& process = worker.process.value();
    const std::optional<int> status = process.poll();
    read_events(worker);
    if (!status && find_timed_out(worker).empty()) return true;

    if (!status) {
      process.kill();
      read_events(worker);
      fail(worker, find_timed_out(worker),
           std::format("timed out after {} s", format_number(batch_.timeout_seconds)));
    } else if (worker.in_flight.size() > 1) {
      for (const TaskIndices& part :
           batch_.partition({std::from_range, worker.unfinished}, worker.thread_count))
        start(part, 1);
      return false;
    } else if (worker.in_flight.size() == 1) {
      fail(worker, {worker.in_flight.begin()->first}, describe_exit(*status));
    } else if (worker.unfinished.size() == worker.task_count) {  // a restart would fail too
      fail(worker, {std::from_range, worker.unfinished},
           "the worker did not start: " + describe_exit(*status));
    }
    start({std::from_range, worker.unfinished}, worker.thread_count);
    return false;
  }

  const TaskBatch& batch_;
  const int output_descriptor_;
  const TaskListener& listener_;
  const MemoryFile batch_file_;
  std::list<WorkerProcess> workers_;
};

}  // namespace

void execute_locally(const TaskBatch& batch, const TaskIndices& indices, bool reserves_stdout,
                     const TaskListener& listener, const std::function<void()>& tick) {
  Supervisor(batch, reserves_stdout, listener).run(indices, tick);
}

}  // namespace rflab
