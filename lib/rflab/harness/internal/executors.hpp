// The ways to get tasks computed. Each reports every task to `listener` as finished or as failed,
// exactly once, and calls `tick` several times a second while it waits.
#pragma once

#include "rflab/harness/internal/task_batch.hpp"
#include "rflab/harness/run_options.hpp"

namespace rflab {

void execute_locally(const TaskBatch& batch, const TaskIndices& indices, bool reserves_stdout,
                     const TaskListener& listener, const std::function<void()>& tick);

/// Submits a job array and waits for it. Its files go to a new directory in CACHE/slurm/.
void execute_on_slurm(const TaskBatch& batch, const TaskIndices& indices,
                      const SlurmOptions& options, const TaskListener& listener,
                      const std::function<void()>& tick);

/// Removes those directories, with their logs, unless a run still waits for its jobs.
void remove_ended_slurm_runs(const Path& cache_directory);

}  // namespace rflab
