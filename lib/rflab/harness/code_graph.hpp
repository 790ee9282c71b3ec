// Which code an experiment's numbers depend on, as of the build. results/README.md has the rules.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace rflab {

struct CodeFingerprint {
  std::string checksum;                                 // of the following
  std::map<std::string, std::string> source_checksums;  // by file name
};

CodeFingerprint get_code_fingerprint(const std::string& experiment_id);

/// Of all the program's sources, with those of figures and commands.
const std::string& get_program_checksum();

/// The names of the files that have changed since the build. An installed program has none.
std::vector<std::string> find_modified_sources();
/// Those of them that can change this experiment's numbers.
std::vector<std::string> find_modified_sources(const std::string& experiment_id);

/// "a.cpp changed", "a.cpp, b.hpp, c.hpp and 4 more changed".
std::string describe_changed_files(std::vector<std::string> names);

}  // namespace rflab
