// The path that `run` and `sweep` share: list the seeds that the cache lacks, compute them, and
// merge each job's records.
#pragma once

#include "rflab/harness/exit_status.hpp"
#include "rflab/harness/internal/task_batch.hpp"
#include "rflab/harness/run_options.hpp"

namespace rflab {

class JobSet {
 public:
  struct Outcome {
    size_t cached_count = 0;
    size_t computed_count = 0;                        // before execute(), how many it will compute
    std::map<std::uint64_t, CapturedError> failures;  // by seed
  };

  /// With `needs_first_arrays`, merged results hold their first seed's arrays.
  JobSet(const RunOptions& options, InputResolver& resolver, bool needs_first_arrays);

  /// Returns the experiment's spec with its default parameters; the next jobs belong to it. Refuses
  /// a missing input, and a program that is older than the experiment's sources.
  const RunSpec& add_experiment(const Experiment& experiment);
  /// Returns the job's index.
  size_t add_job(const Settings& settings);

  /// Computes the missing seeds of this shard. Does nothing in a dry run.
  void execute();
  /// Nothing if a seed has failed, or fails now by lacking what the others have. Jobs may be merged
  /// side by side.
  std::optional<Result> merge(size_t job);

  [[nodiscard]] const Outcome& get_outcome(size_t job) const { return outcomes_[job]; }
  [[nodiscard]] const std::string& get_fingerprint(size_t job) const {
    return batch_.jobs[job].fingerprint;
  }
  /// Prints the job's failures with their seeds, and returns the exit status that they call for.
  [[nodiscard]] int report_failures(size_t job, const std::string& subject) const;
  /// Of the most recently computed among the merged records.
  [[nodiscard]] const TextMap& get_latest_provenance() const { return latest_provenance_; }

 private:
  void execute_tasks(const TaskIndices& indices);

  const RunOptions& options_;
  InputResolver& resolver_;
  const SeedCache cache_;
  TaskBatch batch_;
  std::vector<RunSpec> specs_;     // by source
  TextMap default_values_;         // of the latest experiment
  size_t next_unit_ = 0;           // of the latest experiment
  std::vector<Outcome> outcomes_;  // by job
  std::mutex provenance_mutex_;
  TextMap latest_provenance_{{"date", ""}};
};

}  // namespace rflab
