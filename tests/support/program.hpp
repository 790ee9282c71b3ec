// Running the built program as a user would, in an empty folder of its own.
#pragma once

#include <doctest/doctest.h>

#include "rflab/harness/resources.hpp"
#include "rflab/io/process.hpp"

namespace rflab {

inline std::string rflab_program() { return program_path().replace_filename("rflab"); }

/// A shipped photograph or folder of them: "cameraman.png", "train".
inline std::string shipped_image(const std::string& name) {
  return resource("paper/images") / name;
}

inline bool contains(std::string_view text, std::string_view part) { return text.contains(part); }

struct Sandbox : TemporaryDirectory {
  /// Runs rflab with these arguments.
  [[nodiscard]] ProcessResult run(std::vector<std::string> words) const {
    words.insert(words.begin(), rflab_program());
    return run_process(words, path());
  }

  /// Requires status 0, and returns the standard output.
  std::string succeeds(const std::vector<std::string>& words) const {
    const ProcessResult finished = run(words);
    REQUIRE_MESSAGE(finished.status == 0, finished.out, finished.err);
    return finished.out;
  }

  /// Checks for status 2 and a message that holds each of the `mentions`.
  void refuses(const std::vector<std::string>& words,
               const std::vector<std::string>& mentions) const {
    const ProcessResult finished = run(words);
    INFO(finished.err);
    CHECK(finished.status == 2);
    for (const std::string& mention : mentions) {
      CHECK_MESSAGE(contains(finished.err, mention), mention);
    }
  }
};

}  // namespace rflab
