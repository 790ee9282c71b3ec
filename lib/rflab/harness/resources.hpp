// The running program, and the files that come with it.
#pragma once

#include <span>

#include "rflab/io/files.hpp"

namespace rflab {

/// The executable's bytes, even if its file has been replaced since it started.
inline const Path running_program = "/proc/self/exe";

Path program_path();

/// What rflab_add_paper says of the program that it builds.
struct Paper {
  std::string program;                        // its name
  std::string summary;                        // one sentence
  std::string inputs;                         // their directory, under paper/
  std::span<const unsigned char> code_graph;  // CBOR; see code_graph.hpp
};
const Paper& paper();

/// Whether the program runs where it was built, and has not been installed.
bool is_in_build_directory();

/// A file or directory that ships with the program, by its path in the checkout: "paper/claims".
Path resource(const Path& name);

}  // namespace rflab
