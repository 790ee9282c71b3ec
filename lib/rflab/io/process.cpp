#include "rflab/io/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fstream>

#include "rflab/core/error.hpp"
#include "rflab/core/system_call.hpp"

namespace rflab {
namespace {

/// Returns false if the process cannot be signalled: it has ended, or belongs to another user.
bool kill_process_tree(pid_t id) {
  if (::kill(id, SIGSTOP) != 0) return false;  // stopped, it starts no further child
  std::error_code ignored;
  for (const auto& thread :
       std::filesystem::directory_iterator(std::format("/proc/{}/task", id), ignored)) {
    std::ifstream children(thread.path() / "children");
    for (pid_t child = 0; children >> child;) kill_process_tree(child);
  }
  return ::kill(id, SIGKILL) == 0;
}

}  // namespace

MemoryFile::MemoryFile()
    : descriptor_(check_system_call(memfd_create("rflab", MFD_CLOEXEC), "memfd_create")) {}

MemoryFile::~MemoryFile() { std::ignore = close(descriptor_); }  // its contents are discarded

Path MemoryFile::get_path() const {
  return std::filesystem::canonical("/proc/self") / "fd" / std::to_string(descriptor_);
}

ChildProcess::ChildProcess(const std::vector<std::string>& command, const ProcessOptions& options) {
  std::vector<char*> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) arguments[i] = const_cast<char*>(command[i].c_str());
  std::vector<char*> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const auto is_prefix = [&](const std::string& prefix) {
      return std::string_view(*variable).starts_with(prefix);
    };
    if (std::ranges::none_of(options.withheld_variables, is_prefix)) variables.push_back(*variable);
  }
  variables.push_back(nullptr);
  const auto check = [&](int error) {
    if (error != 0)
      throw Failure(std::format("cannot run {}: {}", command[0], std::strerror(error)));
  };
  posix_spawn_file_actions_t actions;
  check(posix_spawn_file_actions_init(&actions));
  const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t*)> owner(
      &actions, posix_spawn_file_actions_destroy);
  check(posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0));
  check(posix_spawn_file_actions_adddup2(&actions, options.output_descriptor, STDOUT_FILENO));
  check(posix_spawn_file_actions_adddup2(&actions, options.error_descriptor, STDERR_FILENO));
  check(posix_spawn_file_actions_addchdir_np(&actions, options.working_directory.c_str()));
  check(posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), variables.data()));
}

ChildProcess::~ChildProcess() {
  try {
    kill();
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): no child is left to reap
  }
}

void ChildProcess::reap(int wait_flags) {
  if (status_) return;
  int status = 0;
  if (check_system_call(TEMP_FAILURE_RETRY(waitpid(id_, &status, wait_flags)), "waitpid") != 0)
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int ChildProcess::wait() {
  reap(0);
  return status_.value();
}

std::optional<int> ChildProcess::poll() {
  reap(WNOHANG);
  return status_;
}

void ChildProcess::kill() {
  if (!poll() && kill_process_tree(id_)) reap(0);
}

ProcessResult run_process(const std::vector<std::string>& command, const Path& working_directory,
                          const std::vector<std::string>& withheld_variables) {
  const MemoryFile out, err;
  const int status = ChildProcess(command, {working_directory, out.get_descriptor(),
                                            err.get_descriptor(), withheld_variables})
                         .wait();
  return {status, read_file(out.get_path()), read_file(err.get_path())};
}

}  // namespace rflab
