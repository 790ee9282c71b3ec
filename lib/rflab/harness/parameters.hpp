// Typed parameters, for experiments and for commands alike. Declare one as a constant,
//
//   constexpr Count samples{.name = "samples", .value = 2000, .least = 20, .help = "Examples
//   seen"};
//
// and read it with that same constant: settings[samples] is a size_t within the stated range.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "rflab/core/limits.hpp"

namespace rflab {

struct Count {
  std::string_view name;
  std::size_t value = 0;  // a default below `least` means "not given"; the help says what then
  std::size_t least = 1;
  std::size_t most = max_samples;
  std::string_view help;
};

struct Real {
  std::string_view name;
  double value = 0;
  double least = 0;
  double most = 1;
  std::string_view help;
};

struct Flag {
  std::string_view name;
  bool value = false;
  std::string_view help;
};

struct Choice {
  std::string_view name;
  std::string_view value;    // on a command line, a choice with no default is required
  std::string_view choices;  // "determinant|second|fourth"
  std::string_view help;
};

struct Text {
  std::string_view name;
  std::string_view value;
  std::string_view placeholder = "TEXT";
  std::string_view help;
};

using Parameter = std::variant<Count, Real, Flag, Choice, Text>;

std::string name_of(const Parameter& parameter);
std::string help_of(const Parameter& parameter);
/// The values that it takes, in words: "1 to 64", "square|hex|polar".
std::string range_of(const Parameter& parameter);

/// The values of a list of parameters.
class Settings {
 public:
  using Value = std::variant<std::size_t, double, bool, std::string>;

  explicit Settings(std::vector<Parameter> parameters = {});

  /// Refuses an unknown name or a bad value, and names the nearest valid one.
  void set(const std::string& name, std::string_view text);

  std::size_t operator[](const Count& count) const { return get<std::size_t>(count.name); }
  double operator[](const Real& real) const { return get<double>(real.name); }
  bool operator[](const Flag& flag) const { return get<bool>(flag.name); }
  const std::string& operator[](const Choice& choice) const {
    return get<std::string>(choice.name);
  }
  const std::string& operator[](const Text& text) const { return get<std::string>(text.name); }

  /// Whether set() was called for it.
  [[nodiscard]] bool given(const Parameter& parameter) const;
  [[nodiscard]] const std::map<std::string, Value, std::less<>>& values() const { return values_; }
  /// Each value as a text that set() reads back exactly.
  [[nodiscard]] std::map<std::string, std::string> texts() const;

 private:
  [[nodiscard]] const Value& at(std::string_view name) const;
  template <class T>
  [[nodiscard]] const T& get(std::string_view name) const {
    return std::get<T>(at(name));
  }

  std::vector<Parameter> parameters_;
  std::map<std::string, Value, std::less<>> values_;
  std::set<std::string> given_;
};

/// Reads `text` as a value of the parameter, or refuses it.
auto parse_value(const auto& parameter, std::string_view text) {
  Settings settings({parameter});
  settings.set(name_of(parameter), text);
  return settings[parameter];
}

}  // namespace rflab
