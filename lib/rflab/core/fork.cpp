#include "rflab/core/fork.hpp"

#include <fstream>
#include <sstream>
#include <string>

namespace rflab {

// pthread_atfork would miss a fork that came before this library was loaded.
bool is_forked_process() {
  constexpr unsigned long fork_without_exec_flag = 0x40;  // PF_FORKNOEXEC
  std::string line, skipped;
  std::getline(std::ifstream("/proc/self/stat"), line, '\0');
  // After the command's name come the state, ppid, pgrp, session, tty_nr, tpgid and flags.
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  for (int i = 0; i < 6; ++i) fields >> skipped;
  unsigned long flags = 0;
  return !(fields >> flags) || (flags & fork_without_exec_flag) != 0;  // if unknown, assume a fork
}

}  // namespace rflab
