// How much of a batch is done, and how long the rest will take.
#pragma once

#include "rflab/core/progress.hpp"
#include "rflab/core/stopwatch.hpp"
#include "rflab/harness/internal/task_batch.hpp"

namespace rflab {

class ProgressEstimate {
 public:
  ProgressEstimate(const TaskBatch& batch, const TaskIndices& indices);

  void add_event(const TaskEvent& event);
  /// Shows "120 of 487 seeds, 1 min 20 s left", at most five times a second.
  void show(const Progress& progress);

 private:
  struct SourceCost {
    size_t remaining_count = 0, finished_count = 0;
    double total_seconds = 0;
  };
  /// Nothing until a task of each experiment has finished.
  [[nodiscard]] std::optional<double> estimate_remaining_seconds() const;

  const TaskBatch& batch_;
  std::vector<SourceCost> costs_;
  std::map<size_t, Stopwatch> in_flight_;
  size_t task_count_, done_count_ = 0, failed_count_ = 0, max_in_flight_ = 1;
  double fraction_ = 0;
  Stopwatch since_start_, since_shown_;
};

}  // namespace rflab
