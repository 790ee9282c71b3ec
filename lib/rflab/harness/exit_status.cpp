#include "rflab/harness/exit_status.hpp"

#include <system_error>

#include "rflab/core/error.hpp"
#include "rflab/harness/resources.hpp"

namespace rflab {

CapturedError capture_error(const std::function<void()>& work) try {
  work();
  return {};
} catch (const InputError& error) {
  return {2, error.what()};
} catch (const std::system_error& error) {  // a file or directory that cannot be used
  return {2, error.what()};
} catch (const std::bad_alloc&) {
  return {2, "the job does not fit in memory"};
} catch (const std::exception& error) {
  return {1, error.what()};
} catch (...) {
  return {1, "it threw an object that is not a std::exception"};
}

void print_error(const std::string& subject, const std::string& message) {
  std::fprintf(stderr, "%s: %s%s%s\n", paper().program.c_str(), subject.c_str(),
               subject.empty() ? "" : " failed: ", message.c_str());
}

int run_with_error_report(const std::string& subject, const std::function<void()>& work) {
  const auto [status, message] = capture_error(work);
  if (status != 0) print_error(subject, message);
  return status;
}

}  // namespace rflab
