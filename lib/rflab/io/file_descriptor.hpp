#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <tuple>
#include <utility>

#include "rflab/core/system_call.hpp"

namespace rflab {

/// An open file. Failures throw std::system_error.
class FileDescriptor {
 public:
  FileDescriptor(const std::filesystem::path& path, int flags, mode_t mode = 0666)
      : descriptor_(check_system_call(open(path.c_str(), flags | O_CLOEXEC, mode), "open")) {}
  /// Discards the result of close(2), so a writer must call close().
  ~FileDescriptor() {
    if (descriptor_ >= 0) std::ignore = ::close(descriptor_);
  }
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;

  [[nodiscard]] int get() const { return descriptor_; }
  /// A network file system may report a failed write only here.
  void close() { check_system_call(::close(std::exchange(descriptor_, -1)), "close"); }

 private:
  int descriptor_;
};

}  // namespace rflab
