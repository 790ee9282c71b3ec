#include "rflab/core/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include <atomic>
#include <utility>

#include "rflab/core/blas_threads.hpp"
#include "rflab/core/interrupt.hpp"

namespace rflab {
namespace {

/// False in a process that was forked after TBB's first use: there the workers are gone, and may
/// have left TBB's locks held.
bool can_use_tbb() {
  static constinit std::atomic<pid_t> owner_process_id = 0;
  const pid_t process_id = getpid();
  pid_t expected = 0;
  return owner_process_id.compare_exchange_strong(expected, process_id) || expected == process_id;
}

}  // namespace

void set_thread_count(size_t count) {
  // Without a limit, even at exit, TBB starts its workers, and aborts if they do not fit in memory.
  // So the old limit is destroyed after the new one is made, and the last one never.
  static const tbb::global_control* limit = nullptr;
  if (!can_use_tbb()) return;
  delete std::exchange(limit,
                       new tbb::global_control(tbb::global_control::max_allowed_parallelism,
                                               reserve_blas_buffers(std::max<size_t>(count, 1))));
}

size_t thread_count() {
  if (!can_use_tbb()) return 1;
  return tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
}

void with_threads(size_t count, const std::function<void()>& work) {
  const SerialBlas serial;
  const size_t max_count = thread_count();
  const size_t used_count =
      reserve_blas_buffers(count == 0 ? max_count : std::min(count, max_count));
  if (!can_use_tbb() || (count == 0 && used_count == max_count)) return work();
  tbb::task_arena(static_cast<int>(used_count)).execute(work);
}

void parallel_for(size_t count, const std::function<void(size_t)>& body) {
  const SerialBlas serial;
  if (count == 1) return body(0);
  const auto task = [&](size_t index) {
    poll_interrupt();
    const SerialBlas on_this_thread;
    body(index);
  };
  if (!can_use_tbb()) {
    for (size_t index = 0; index < count; ++index) task(index);
    return;
  }
  // Isolated, a thread that waits here takes no outer task, which might want a lock that it holds.
  // The context keeps an exception elsewhere from cutting this loop short without a word.
  tbb::this_task_arena::isolate([&] {
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::parallel_for(size_t{0}, count, task, context);
  });
}

void parallel_blocks(size_t count, size_t block, const std::function<void(size_t, size_t)>& body) {
  parallel_for((count + block - 1) / block,
               [&](size_t index) { body(index * block, std::min(count, (index + 1) * block)); });
}

}  // namespace rflab
