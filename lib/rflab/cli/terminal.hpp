#pragma once

#include <unistd.h>

#include <print>

#include "rflab/core/progress.hpp"
#include "rflab/core/stopwatch.hpp"

namespace rflab::cli {

inline std::string format_progress(std::string_view stage, double done) {
  const auto percent = static_cast<size_t>(100 * std::clamp(done, 0.0, 1.0));
  return std::format("[{:<20}] {:3}% {}", std::string(percent / 5, '#'), percent, stage);
}

/// A line on standard error that shows progress on a terminal and stays silent in a pipe. It is
/// wiped at the end of its scope, so let that come before printing results.
class ProgressLine {
 public:
  ~ProgressLine() { clear(); }

  /// Hand this to the library.
  Progress progress() {
    if (isatty(STDERR_FILENO) == 0) return {};
    return {[this](std::string_view stage, double done) {
      if (std::exchange(stage_, stage) == stage && since_shown_.seconds() < 0.1) return;
      since_shown_ = {};
      std::print(stderr, "\r\033[K{}", format_progress(stage, done));
    }};
  }

  void clear() {
    if (!std::exchange(stage_, "").empty()) std::fputs("\r\033[K", stderr);
  }

 private:
  Stopwatch since_shown_;
  std::string stage_;
};

}  // namespace rflab::cli
