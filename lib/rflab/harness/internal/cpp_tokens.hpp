// C and C++ source text without its comments and white space.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rflab::cpp {

struct Token {
  std::string text;  // a directive ends with a token of its own, "\n"
  bool is_in_directive = false;

  [[nodiscard]] bool is_identifier() const;
  [[nodiscard]] bool is_string() const { return text.size() > 1 && text.starts_with('"'); }
  bool operator==(std::string_view other) const { return text == other; }
};

std::vector<Token> tokenise(std::string_view source);

/// The checksum of the tokens that can change a result. It omits a parameter's `.help`, and an
/// experiment's `.summary`, `.reproduces` and `.seeds`.
std::string compute_token_checksum(const std::vector<Token>& tokens);

}  // namespace rflab::cpp
