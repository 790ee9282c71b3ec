// Running another program. No shell is involved, so no argument is ever interpreted.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rflab/io/files.hpp"

namespace rflab {

/// A file in memory, which leaves nothing behind. Unlike a pipe, it never fills up.
class MemoryFile {
 public:
  MemoryFile();
  ~MemoryFile();
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  [[nodiscard]] int get_descriptor() const { return descriptor_; }
  /// A path by which this user's other processes can open it too.
  [[nodiscard]] Path get_path() const;

 private:
  int descriptor_;
};

struct ProcessOptions {
  Path working_directory = ".";
  int output_descriptor = 1, error_descriptor = 2;
  std::vector<std::string> withheld_variables;  // the prefixes of their names
};

/// A running program, with nothing on its standard input. The destructor kills it.
class ChildProcess {
 public:
  /// Starts command[0], found on the PATH. Throws Failure if it cannot be started.
  explicit ChildProcess(const std::vector<std::string>& command,
                        const ProcessOptions& options = {});
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  /// The exit status, or 128 plus the signal that ended it.
  int wait();
  /// The same, or nothing while it runs.
  std::optional<int> poll();
  /// Kills it with its descendants, and waits for it.
  void kill();

 private:
  void reap(int wait_flags);

  int id_ = 0;
  std::optional<int> status_;
};

struct ProcessResult {
  int status;  // the exit status, or 128 plus the signal that ended it
  std::string out, err;
};

/// Runs a ChildProcess to its end, and captures what it prints.
ProcessResult run_process(const std::vector<std::string>& command,
                          const Path& working_directory = ".",
                          const std::vector<std::string>& withheld_variables = {});

}  // namespace rflab
