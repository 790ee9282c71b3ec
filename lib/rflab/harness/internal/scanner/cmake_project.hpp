// How a program is built, as CMake's file API describes it.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "rflab/io/files.hpp"

namespace rflab::scanner {

struct CompileSettings {
  std::vector<Path> include_directories;
  std::vector<std::string> forced_includes;  // in quotes or angle brackets
  /// The definitions, and the flags that change arithmetic. Those that only suit the code to a
  /// machine or a build type, such as -O2 or -march, are provenance.
  std::vector<std::string> options;
};

struct CmakeProgram {
  /// Of the program and of each target that it links, apart from rflab's own.
  std::multimap<Path, CompileSettings> translation_units;
  std::set<Path> other_files;  // prebuilt libraries and objects; sources in other languages
  std::set<Path> build_files;  // CMakeLists.txt and the like
};

CmakeProgram read_cmake_program(const Path& build_directory, const std::string& configuration,
                                const std::string& target_name);

bool is_translation_unit(const Path& file);

}  // namespace rflab::scanner
