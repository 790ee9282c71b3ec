#pragma once

#include <functional>
#include <string>

namespace rflab {

struct CapturedError {
  int exit_status = 0;  // 2 for bad usage or input, 1 for any other failure, 0 for none
  std::string message;
};

/// Runs `work`, and returns what it threw.
CapturedError capture_error(const std::function<void()>& work);

/// Prints the error on standard error, naming `subject` unless that is empty.
void print_error(const std::string& subject, const std::string& message);

/// Runs `work`, prints what it threw, and returns the exit status.
int run_with_error_report(const std::string& subject, const std::function<void()>& work);

}  // namespace rflab
