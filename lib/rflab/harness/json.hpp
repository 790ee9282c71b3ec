#pragma once

#include <format>
#include <nlohmann/json.hpp>

namespace rflab {

using Json = nlohmann::json;

/// On one line, or indented. Bytes that are not UTF-8, which a file's name may hold, are replaced.
inline std::string format_json(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

inline std::string encode_cbor(const Json& json) {
  std::string bytes;
  Json::to_cbor(json, bytes);
  return bytes;
}

/// The text itself if it is UTF-8, and otherwise with its stray bytes spelled out, so that it comes
/// back from JSON as it went in.
inline std::string as_utf8(const std::string& text) {
  return Json::parse(format_json(text)) == text ? text : std::format("{:?}", text);
}

}  // namespace rflab
