// Our arrays as OpenCV's, without a copy.
#pragma once

#include <unistd.h>

#include <atomic>
#include <opencv2/core.hpp>

#include "rflab/core/fork.hpp"
#include "rflab/image/resample.hpp"

namespace rflab {

/// In a forked process, OpenCV's thread pool would wait for ever for its parent's threads. The
/// setting is the whole process's, so it is changed nowhere else.
inline void disable_opencv_threads_after_fork() {
  static std::atomic<pid_t> checked_process_id = 0;
  const pid_t process_id = getpid();
  if (checked_process_id == process_id) return;
  if (is_forked_process()) cv::setNumThreads(0);
  checked_process_id = process_id;
}

/// OpenCV has no type for pixels that are only read. As an output, the result must already have
/// the size that the call gives it.
inline cv::Mat as_mat(Pixels image) {
  disable_opencv_threads_after_fork();  // every call of OpenCV takes its arguments from here
  return {static_cast<int>(image.rows), static_cast<int>(image.columns), CV_32F,
          const_cast<float*>(image.data), image.stride * sizeof(float)};
}

}  // namespace rflab
