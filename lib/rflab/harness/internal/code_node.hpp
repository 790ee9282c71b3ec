// The program's dependency graph, which the build writes and embeds.
#pragma once

#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

namespace rflab {

struct CodeNode {
  enum class Kind {
    source,   // C or C++; the checksum is of its tokens
    bytes,    // any other file that results depend on, such as a prebuilt library
    options,  // the compile options of a source file
    build,    // an input of CMake; it is in no fingerprint, but a change calls for a rebuild
  };
  Kind kind = Kind::source;
  std::string name;  // the same in every checkout
  std::string path;  // where the build read it; empty for options and an installed library's files
  std::string checksum;
  std::set<size_t> dependencies;            // indices of nodes
  std::vector<std::string> experiment_ids;  // of those that the file registers
  bool is_global = false;                   // every experiment depends on it
  bool affects_results = true;              // false in cli/, plot/, claims/ and report/
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CodeNode, kind, name, path, checksum, dependencies,
                                   experiment_ids, is_global, affects_results)

}  // namespace rflab
