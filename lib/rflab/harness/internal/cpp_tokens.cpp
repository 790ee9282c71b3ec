#include "rflab/harness/internal/cpp_tokens.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <span>

#include "rflab/core/text.hpp"
#include "rflab/io/files.hpp"

namespace rflab::cpp {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_word_character(char letter) {
  const auto code = static_cast<unsigned char>(letter);
  return std::isalnum(code) != 0 || letter == '_' || letter == '$' || code >= 0x80;
}

/// The index after the first `terminator` from `start` on, or the end of the text.
size_t skip_past(std::string_view text, std::string_view terminator, size_t start) {
  const size_t index = text.find(terminator, start);
  return index == std::string_view::npos ? text.size() : index + terminator.size();
}

/// An unmatched quote, as in `#error don't`, ends with its line.
size_t measure_quoted(std::string_view text) {
  size_t index = 1;
  while (index < text.size() && text[index] != text[0] && text[index] != '\n')
    index += text[index] == '\\' ? 2 : 1;
  return index < text.size() && text[index] == text[0] ? index + 1 : std::min(index, text.size());
}

/// A preprocessing number: 1'000, 1e-3, 0x1p+4F.
size_t measure_number(std::string_view text) {
  size_t index = 1;
  while (index < text.size() &&
         (is_word_character(text[index]) || text[index] == '.' || text[index] == '\'' ||
          (std::string_view("+-").contains(text[index]) &&
           std::string_view("eEpP").contains(text[index - 1])))) {
    ++index;
  }
  return index;
}

/// An identifier, or a raw string with its prefix.
size_t measure_word(std::string_view text) {
  const size_t length = std::ranges::find_if_not(text, is_word_character) - text.begin();
  constexpr std::array<std::string_view, 5> raw_prefixes{"R", "LR", "uR", "UR", "u8R"};
  if (!text.substr(length).starts_with('"') ||
      !std::ranges::contains(raw_prefixes, text.substr(0, length))) {
    return length;
  }
  const std::string delimiter(text.substr(length + 1, text.find('(', length) - length - 1));
  return skip_past(text, ")" + delimiter + '"', length + delimiter.size() + 2);
}

size_t measure_token(std::string_view text) {
  if (text[0] == '"' || text[0] == '\'') return measure_quoted(text);
  if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1])))
    return measure_number(text);
  if (is_word_character(text[0])) return measure_word(text);
  for (const std::string_view punctuator :
       {"<=>", "<<=", ">>=", "->*", "...", "::", "->", ".*", "++", "--", "<<", ">>", "<=", ">=",
        "==",  "!=",  "&&",  "||",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"}) {
    if (text.starts_with(punctuator)) return punctuator.size();
  }
  return 1;
}

/// The number of tokens of a leading `.NAME = literals` whose name is one of `fields`, else 0.
size_t measure_field(std::span<const Token> tokens, std::span<const std::string_view> fields) {
  if (tokens.size() < 5 || tokens[0] != "." || tokens[2] != "=" ||
      !std::ranges::contains(fields, tokens[1].text)) {
    return 0;
  }
  const auto end = std::find_if(tokens.begin() + 3, tokens.end() - 1, [](const Token& token) {
    return !token.is_string() && !is_digit(token.text[0]);
  });
  if (*end != "," && *end != "}") return 0;
  return end - tokens.begin() + (*end == "," ? 1 : 0);
}

long get_depth_change(const Token& token) {
  if (token == "{" || token == "(") return 1;
  return token == "}" || token == ")" ? -1 : 0;
}

/// For tokens that start like `Type> name{{.field`, the number of those brackets, and otherwise 0.
long measure_initialiser_depth(std::span<const Token> tokens) {
  const auto start = std::ranges::find_if_not(tokens, [](const Token& token) {
    return token.is_identifier() || token == ">" || token == "=";
  });
  const auto end = std::find_if(start, tokens.end(),
                                [](const Token& token) { return get_depth_change(token) != 1; });
  return end != tokens.end() && *end == "." ? end - start : 0;
}

}  // namespace

bool Token::is_identifier() const {
  return !is_digit(text[0]) && std::ranges::all_of(text, is_word_character);
}

std::vector<Token> tokenise(std::string_view source) {
  if (source.starts_with("\uFEFF")) source.remove_prefix(3);
  const std::string spliced =
      replaced(replaced(std::string(source), "\r\n", "\n"), "\\\n", "") + '\n';
  std::vector<Token> tokens;
  bool is_in_directive = false, follows_space = false;
  for (std::string_view text = spliced; !text.empty();) {
    size_t length = 1;
    const bool is_space = std::isspace(static_cast<unsigned char>(text[0])) != 0 ||
                          text.starts_with("//") || text.starts_with("/*");
    if (text[0] == '\n' && is_in_directive) {
      tokens.push_back({"\n", true});
      is_in_directive = false;
    } else if (is_space) {
      if (text[0] == '/') length = text[1] == '/' ? text.find('\n') : skip_past(text, "*/", 2);
    } else {
      // The one significant space: `#define F (x)` is not `#define F(x)`.
      if (is_in_directive && follows_space && text[0] == '(' && tokens.size() > 2 &&
          tokens[tokens.size() - 2] == "define") {
        tokens.push_back({" ", true});
      }
      is_in_directive = is_in_directive || text[0] == '#';
      length = measure_token(text);
      tokens.push_back({std::string(text.substr(0, length)), is_in_directive});
    }
    follows_space = is_space;
    text.remove_prefix(length);
  }
  return tokens;
}

std::string compute_token_checksum(const std::vector<Token>& tokens) {
  constexpr std::array<std::string_view, 5> parameter_types{"Count", "Real", "Flag", "Choice",
                                                            "Text"};
  // By bracket depth, for the initialisers that are open. A lambda inside one has other fields.
  std::map<long, std::vector<std::string_view>> omitted_fields;
  long depth = 0;
  std::string text;
  for (std::span rest(tokens); !rest.empty();) {
    const Token& token = rest[0];
    depth += get_depth_change(token);
    if (get_depth_change(token) < 0) omitted_fields.erase(depth + 1);
    const bool is_parameter = std::ranges::contains(parameter_types, token.text);
    if (const long levels =
            is_parameter || token == "Experiment" ? measure_initialiser_depth(rest) : 0;
        levels > 0) {
      using Fields = std::vector<std::string_view>;
      omitted_fields[depth + levels] =
          is_parameter ? Fields{"help"} : Fields{"summary", "reproduces", "seeds"};
    }
    const size_t omitted_count = measure_field(rest, omitted_fields[depth]);
    if (omitted_count == 0) text.append(token.text).push_back('\0');
    rest = rest.subspan(std::max(omitted_count, 1UZ));
  }
  return compute_checksum(text);
}

}  // namespace rflab::cpp
