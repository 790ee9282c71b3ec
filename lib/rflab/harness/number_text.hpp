#pragma once

#include <charconv>
#include <cmath>
#include <format>

namespace rflab {

/// The shortest text that reads back exactly, as people write it: 100000 and 0.0001, which
/// std::format would give as 1e+05 and 1e-04. Stored results hold their parameters in this form.
inline std::string format_number(double value) {
  if (std::abs(value) < 1e-4 || std::abs(value) >= 1e16) return std::format("{}", value);
  char text[32];
  return {text, std::to_chars(text, std::end(text), value, std::chars_format::fixed).ptr};
}

}  // namespace rflab
