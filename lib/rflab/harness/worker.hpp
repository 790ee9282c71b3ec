// The two roles in which an executor starts the program again. Both read a batch and a list of its
// tasks, store a record for each task, and append events to a file.
#pragma once

#include "rflab/io/files.hpp"

namespace rflab {

struct WorkerFiles {
  Path batch, task_indices, events;
};

/// Computes the tasks in this process, which ends when its parent does.
void run_worker(const WorkerFiles& files);

/// Computes them in a worker, and so survives a crash or a timeout. This is a job on a cluster.
void run_supervised_worker(const WorkerFiles& files);

}  // namespace rflab
