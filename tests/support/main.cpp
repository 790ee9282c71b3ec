#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "rflab/cli/command.hpp"

int main(int count, char** arguments) {
  // A command, unlike an option of doctest, is for the program of the toy experiments.
  if (count > 1 && arguments[1][0] != '-')
    return rflab::cli::run_program({arguments + 1, arguments + count});
  return doctest::Context(count, arguments).run();
}
