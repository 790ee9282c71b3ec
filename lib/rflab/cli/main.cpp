#include "rflab/cli/command.hpp"

int main(int count, char** arguments) {
  return rflab::cli::run_program({arguments + 1, arguments + count});
}
