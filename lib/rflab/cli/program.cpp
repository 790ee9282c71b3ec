#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <print>

#include "rflab/cli/command.hpp"
#include "rflab/core/blas_threads.hpp"
#include "rflab/core/limits.hpp"
#include "rflab/core/system_call.hpp"
#include "rflab/core/text.hpp"
#include "rflab/core/version.hpp"
#include "rflab/harness/exit_status.hpp"
#include "rflab/harness/resources.hpp"
#include "rflab/io/files.hpp"

namespace rflab::cli {
namespace {

std::string overview() {
  Rows rows;
  for (const auto& [id, command] : registry<Command>()) {
    if (!command.summary.empty()) rows.push_back({"  " + id, command.summary});
  }
  return std::format(
      "{1}\n\nUsage: {0} COMMAND [options]\n\n{2}\n"
      "'{0} COMMAND --help' gives its options and an example; '{0} --version' the version.\n"
      "Exit status: 0 done, 1 a check or a computation failed, 2 bad usage or input.\n",
      paper().program, paper().summary, aligned(rows));
}

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

int dispatch(std::vector<std::string> words) {
  // --threads may also stand before the command.
  const size_t leading = words.empty() || !words[0].starts_with("--threads") ? 0
                         : words[0] == "--threads"                           ? 2
                                                                             : 1;
  if (words.size() <= leading) refuse("name a command\n\n{}", overview());
  const std::string name = words[leading];
  words.erase(words.begin() + leading);
  if (name == "--version") {
    std::println("{} {}{}", paper().program, paper().program == "rflab" ? "" : "on rflab ",
                 version());
  } else if (asks_for_help(name) || name == "help") {
    std::print("{}", overview());
  } else if (!registry<Command>().contains(name)) {
    refuse_unknown("command", name, keys(registry<Command>()));
  } else if (const Command& command = registry<Command>().at(name);
             std::ranges::any_of(words, asks_for_help)) {
    std::print("{}", help(command));
  } else {
    return command.run(parse(command, words));
  }
  return 0;
}

/// As it loads, OpenBLAS starts a thread for each core, and each maps a buffer and retries for ever
/// if that fails. Only its environment variable prevents this, and the C library discards a setenv
/// made this early. So under a mapping limit the program starts again with the variable set.
void restart_without_blas_threads(int /*count*/, char** arguments, char** environment) {
  constexpr std::string_view setting = "OPENBLAS_NUM_THREADS=1";
  if (!has_mapping_limit() || (*environment != nullptr && *environment == setting)) return;
  std::vector variables{const_cast<char*>(setting.data())};  // getenv finds the first
  for (char** variable = environment; *variable != nullptr; ++variable)
    variables.push_back(*variable);
  variables.push_back(nullptr);
  // If this fails, the program goes on as it is.
  std::ignore = execve("/proc/self/exe", arguments, variables.data());
}

/// The loader calls it before the initialisers of the shared libraries.
[[gnu::used, gnu::section(".preinit_array")]] constinit auto* const preinit_function =
    restart_without_blas_threads;

void configure_process() {
  // An output file must not get the number of a closed standard stream. Writes to this one fail.
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) == -1) check_system_call(open("/dev/null", O_RDONLY), "open");
  }
  // A file past its size limit is then a failed write, like a full disk. If SIGCHLD is inherited as
  // ignored, the exit status of a child is lost.
  if (std::signal(SIGXFSZ, SIG_IGN) == SIG_ERR || std::signal(SIGCHLD, SIG_DFL) == SIG_ERR)
    check_error_number(errno, "signal");
  dismiss_blas_threads();
  // Arrays of a few megabytes come and go in every iteration. Handed back to the system, each would
  // be faulted in again. These are hints, which another allocator may reject.
  std::ignore = mallopt(M_MMAP_THRESHOLD, 16 << 20);
  std::ignore = mallopt(M_TRIM_THRESHOLD, 32 << 20);
  remove_temporaries_on_signals();
}

}  // namespace

int run_program(const std::vector<std::string>& arguments) {
  const SerialBlas serial;
  int status = 0;
  const CapturedError error = capture_error([&] {
    configure_process();
    status = dispatch(arguments);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      refuse("cannot write the output: {}", std::strerror(errno));
  });
  block_if_signalled();
  if (error.exit_status != 0) print_error("", error.message);
  return std::max(status, error.exit_status);
}

}  // namespace rflab::cli
