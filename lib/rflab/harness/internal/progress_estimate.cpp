#include "rflab/harness/internal/progress_estimate.hpp"

#include <cmath>

#include "rflab/core/text.hpp"

namespace rflab {
namespace {

std::string format_duration(double seconds) {
  const long total = std::lround(std::ceil(seconds));
  if (total < 60) return std::format("{} s", total);
  if (total < 3600) return std::format("{} min {} s", total / 60, total % 60);
  return std::format("{} h {} min", total / 3600, total / 60 % 60);
}

}  // namespace

ProgressEstimate::ProgressEstimate(const TaskBatch& batch, const TaskIndices& indices)
    : batch_(batch), costs_(batch.sources.size()), task_count_(indices.size()) {
  for (const size_t index : indices)
    ++costs_[batch.jobs[batch.tasks[index].job].source].remaining_count;
}

void ProgressEstimate::add_event(const TaskEvent& event) {
  if (event.kind == TaskEvent::Kind::started) {
    in_flight_[event.task] = {};
    max_in_flight_ = std::max(max_in_flight_, in_flight_.size());
    return;
  }
  in_flight_.erase(event.task);
  SourceCost& cost = costs_[batch_.jobs[batch_.tasks[event.task].job].source];
  cost = {cost.remaining_count - 1, cost.finished_count + 1,
          cost.total_seconds + event.cost_seconds};
  ++done_count_;
  if (event.kind == TaskEvent::Kind::failed) ++failed_count_;
}

std::optional<double> ProgressEstimate::estimate_remaining_seconds() const {
  double seconds = 0;
  for (const SourceCost& cost : costs_) {
    if (cost.remaining_count == 0) continue;
    if (cost.finished_count == 0) return std::nullopt;
    seconds += cost.remaining_count * cost.total_seconds / cost.finished_count;
  }
  for (const auto& [index, watch] : in_flight_) {
    const SourceCost& cost = costs_[batch_.jobs[batch_.tasks[index].job].source];
    seconds -= std::min(watch.seconds(), cost.total_seconds / cost.finished_count);
  }
  return std::max(0.0, seconds) / max_in_flight_;
}

void ProgressEstimate::show(const Progress& progress) {
  if (since_shown_.seconds() < 0.2 || done_count_ == task_count_) return;
  since_shown_ = {};
  const std::optional<double> seconds = estimate_remaining_seconds();
  const double elapsed = since_start_.seconds();
  fraction_ = std::clamp(seconds ? elapsed / (elapsed + *seconds) : 1.0 * done_count_ / task_count_,
                         fraction_, 0.99);
  progress(std::format("{} of {}{}, {}", done_count_, counted(task_count_, "seed"),
                       failed_count_ > 0 ? std::format(" ({} failed)", failed_count_) : "",
                       seconds ? format_duration(*seconds) + " left" : "estimating the time left"),
           fraction_);
}

}  // namespace rflab
