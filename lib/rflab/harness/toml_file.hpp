// Reading TOML that people type, with every complaint tied to its line.
#pragma once

#include <toml++/toml.h>

#include "rflab/core/error.hpp"
#include "rflab/io/files.hpp"

namespace rflab {

/// "file:line".
inline std::string format_location(const toml::source_region& source) {
  return std::format("{}:{}", source.path ? *source.path : "", source.begin.line);
}

inline toml::table read_toml(const Path& path) {
  try {
    return toml::parse(read_file(path), path.string());
  } catch (const toml::parse_error& error) {
    refuse("{}: {}", format_location(error.source()), error.description());
  }
}

inline const toml::table& table_in(const toml::node& node, std::string_view name) {
  require(node.is_table(), "{}: '{}' must be a table", format_location(node.source()), name);
  return *node.as_table();
}

inline const toml::table& optional_table(const toml::table& parent, std::string_view key) {
  static const toml::table empty;
  return parent.contains(key) ? table_in(*parent.get(key), key) : empty;
}

inline void require_known_keys(const toml::table& table, const std::vector<std::string>& known) {
  for (const auto& [key, node] : table) {
    if (std::ranges::contains(known, key.str())) continue;
    with_context(format_location(key.source()), [&] { refuse_unknown("key", key.str(), known); });
  }
}

inline const toml::node& node_at(const toml::table& table, std::string_view key) {
  require(table.contains(key), "{}: '{}' is missing", format_location(table.source()), key);
  return *table.get(key);
}

inline std::string text_at(const toml::table& table, std::string_view key) {
  const toml::node& node = node_at(table, key);
  std::string text = node.value_or("");
  require(!text.empty(), "{}: '{}' must be a text in quotes", format_location(node.source()), key);
  return text;
}

inline double number_at(const toml::table& table, std::string_view key) {
  const toml::node& node = node_at(table, key);
  const double number = node.value_or(std::nan(""));
  require(node.is_number() && std::isfinite(number),
          "{}: '{}' must be a finite number, without quotes", format_location(node.source()), key);
  return number;
}

}  // namespace rflab
