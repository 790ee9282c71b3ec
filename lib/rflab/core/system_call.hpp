#pragma once

#include <cerrno>
#include <system_error>

namespace rflab {

/// For a call that returns -1 and sets errno. Returns `result`, or throws std::system_error.
template <class Result>
Result check_system_call(Result result, const char* name) {
  if (result == -1) throw std::system_error(errno, std::generic_category(), name);
  return result;
}

/// For a call that returns an error number, as those of pthreads and posix_spawn do.
inline void check_error_number(int error_number, const char* name) {
  if (error_number != 0) throw std::system_error(error_number, std::generic_category(), name);
}

}  // namespace rflab
