// What one source file takes from other files, and what it gives them.
#pragma once

#include <map>
#include <set>

#include "rflab/harness/internal/cpp_tokens.hpp"

namespace rflab::scanner {

/// Starts the key that pairs a class with the definitions of its members.
inline const std::string class_key_prefix = "class ";

/// A declaration and the definition that a linker would pair with it have a key in common. Keys
/// ignore parameter types and preprocessor conditions, so they can only pair too much.
struct SourceSummary {
  std::vector<std::string> includes;  // as written, with their quotes or angle brackets
  std::set<std::string> declared_keys, defined_keys;
  /// Of the functions from a Result to a Figure, which `defined_keys` omits.
  std::set<std::string> figure_keys;
  std::map<std::string, std::set<std::string>> keys_by_declared_name;  // of functions and variables
  std::set<std::string> identifiers;
  /// Of the variables that the file defines and never uses, as one that registers something does.
  std::set<std::string> unused_variable_keys;
  /// Whether it may define anything: its braces do not balance, or a macro stands for a statement.
  bool is_opaque = false;
  std::vector<std::string> experiment_ids;  // the literals of `.id = "..."` in an Experiment
};

SourceSummary summarise_source(const std::vector<cpp::Token>& tokens);

/// Whether a text such as a macro's value is the quoted name of a header, for `#include MACRO`.
bool is_quoted_header(std::string_view text);

}  // namespace rflab::scanner
