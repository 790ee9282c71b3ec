// A command of the program. Each has a file of its own, which registers it.
#pragma once

#include "rflab/core/error.hpp"
#include "rflab/harness/parameters.hpp"
#include "rflab/harness/registry.hpp"

namespace rflab::cli {

/// A checked command line.
struct Arguments : Settings {
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>> repeated;

  /// Every value of an option that may be repeated.
  [[nodiscard]] std::vector<std::string> all(const Parameter& option) const {
    return given(option) ? repeated.at(name_of(option)) : std::vector<std::string>();
  }
};

struct Command {
  std::string id;
  /// As the help shows them, which also says how many there are: "BANK IMAGE", "IMAGE...",
  /// "[ID...]".
  std::string operands;
  std::string summary;  // one line; empty for a command that only the program itself calls
  std::string details;  // optional paragraphs for --help
  /// Here and in the details, {program} is the program's name and {id} one of its experiments, with
  /// a parameter {key}, its default {value} and about {half} of that.
  std::string example;
  std::vector<Parameter> options;            // --threads and --help come with every command
  std::vector<std::string_view> repeatable;  // the names of options that may be given many times
  std::vector<std::string_view>
      passed_through;  // and of those whose values are another program's options
  /// Returns the exit status. An InputError becomes status 2 and a Failure status 1.
  int (*run)(const Arguments&) = nullptr;
};

inline constexpr Count seed_option{
    .name = "seed", .value = 1, .least = 0, .most = 4'294'967'295, .help = "Seed of all chance"};
inline constexpr Count threads_option{
    .name = "threads", .most = 1024, .help = "Threads (default: every core)"};
inline constexpr Flag json_option{.name = "json", .help = "Print JSON"};
/// Also -o.
inline constexpr Text output_option{
    .name = "output", .placeholder = "FILE", .help = "The HDF5 file to write"};

/// Reads the words after the command's name. Refuses what the command does not take.
Arguments parse(const Command& command, const std::vector<std::string>& words);
std::string help(const Command& command);

/// The whole program, given the arguments after its name. Returns the exit status.
int run_program(const std::vector<std::string>& arguments);

}  // namespace rflab::cli
