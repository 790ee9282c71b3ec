#include "rflab/harness/internal/scanner/source_summary.hpp"

#include <algorithm>
#include <ranges>
#include <span>

#include "rflab/core/text.hpp"

namespace rflab::scanner {
namespace {

using cpp::Token;
using Tokens = std::span<const Token>;

bool is_any_of(const Token& token, std::initializer_list<std::string_view> texts) {
  return std::ranges::contains(texts, token.text);
}

bool has_token(Tokens tokens, std::string_view text) {
  return std::ranges::contains(tokens, text, &Token::text);
}

/// The index of the bracket that closes the one at `index`.
size_t find_closing(Tokens tokens, size_t index) {
  for (int depth = 0; index + 1 < tokens.size(); ++index) {
    if (is_any_of(tokens[index], {"(", "[", "{"})) ++depth;
    if (is_any_of(tokens[index], {")", "]", "}"}) && --depth == 0) break;
  }
  return index;
}

/// A declaration or definition at namespace scope.
struct Statement {
  using QualifiedName = std::vector<std::string>;
  Tokens tokens, head;  // the head ends where a body, an initialiser or a base clause starts
  std::vector<QualifiedName> functions, variables;  // whatever may be a declared name
  std::string class_name;
  bool has_function_body = false;
};

Statement::QualifiedName read_qualified_name(Tokens tokens, size_t index) {
  Statement::QualifiedName name{tokens[index].text};
  while (index >= 2 && (tokens[index - 1] == "::" || tokens[index - 1] == "~")) {
    index -= tokens[index - 1] == "~" ? 1 : 2;
    if (tokens[index] == "~") continue;
    // Before `Class<T>::member` stand the template's arguments.
    if (tokens[index] == ">") {
      while (index > 0 && tokens[index + 1] != "<") --index;
    }
    if (tokens[index].is_identifier()) name.insert(name.begin(), tokens[index].text);
  }
  return name;
}

/// Reads the statement at the start of `tokens`.
Statement parse_statement(Tokens tokens) {
  Statement statement;
  std::optional<size_t> name_index, head_length;
  bool is_in_initialiser = false, is_in_operator = false;
  size_t index = 0;
  for (int angle_depth = 0; index < tokens.size() && tokens[index] != "}"; ++index) {
    const Token& token = tokens[index];
    const auto add_name = [&](std::vector<Statement::QualifiedName>& names) {
      if (name_index && !is_in_initialiser)
        names.push_back(read_qualified_name(tokens, *name_index));
      name_index.reset();
    };
    if (is_in_operator && token != "(") continue;
    is_in_operator = token == "operator";
    if (token == ";") {
      add_name(statement.variables);
      break;
    }
    if (!head_length && token == "<") ++angle_depth;
    if (is_any_of(token, {">", ">>"}))
      angle_depth = std::max(0, angle_depth - static_cast<int>(token.text.size()));
    if (angle_depth > 0 && token != "{") {
      if (is_any_of(token, {"(", "["})) index = find_closing(tokens, index);
      continue;
    }
    angle_depth = 0;
    if (token.is_identifier()) {
      const bool is_specifier = is_any_of(token, {"noexcept", "decltype", "alignas", "requires",
                                                  "__attribute__", "static_assert", "final"});
      if (!is_specifier) name_index = index;
      if (is_specifier && token != "final") name_index.reset();
      continue;
    }
    const bool is_class = !head_length && statement.functions.empty() && name_index &&
                          is_any_of(token, {"{", ":"}) &&
                          std::ranges::any_of(tokens.first(index), [](const Token& earlier) {
                            return is_any_of(earlier, {"struct", "class", "union"});
                          });
    if (is_class) statement.class_name = tokens[*name_index].text;
    if (token == "(" && !head_length) add_name(statement.functions);
    if (is_any_of(token, {"=", ",", "{", "[", "("})) add_name(statement.variables);
    if (is_any_of(token, {"=", "{", ":"}) && !head_length) head_length = index;
    if (is_any_of(token, {"=", ","})) is_in_initialiser = token == "=";
    if (!is_any_of(token, {"(", "[", "{"})) continue;
    index = find_closing(tokens, index);
    if (token != "{" || is_in_initialiser || statement.functions.empty()) continue;
    // In `Class::Class() : a{1}, b{2} {}`, only the last braces are the body.
    if (index + 1 < tokens.size() && is_any_of(tokens[index + 1], {",", "{", "catch"})) continue;
    statement.has_function_body = true;
    break;
  }
  const bool has_terminator =
      statement.has_function_body || index >= tokens.size() || tokens[index] == ";" || index == 0;
  statement.tokens = tokens.first(std::min(index + (has_terminator ? 1 : 0), tokens.size()));
  statement.head = statement.tokens.first(head_length.value_or(statement.tokens.size()));
  return statement;
}

class DeclarationScanner {
 public:
  explicit DeclarationScanner(SourceSummary& summary) : summary_(summary) {}

  void scan(Tokens tokens) {
    for (const Token& token : tokens) ++use_counts_[token.text];
    summary_.is_opaque = use_counts_["{"] != use_counts_["}"];
    while (!tokens.empty()) tokens = tokens.subspan(scan_next(tokens));
  }

 private:
  static constexpr std::string_view anonymous = "(anonymous)";

  /// Returns the number of tokens that it has consumed.
  size_t scan_next(Tokens tokens) {
    if (tokens[0] == "}") {
      if (!scopes_.empty()) scopes_.pop_back();
      return 1;
    }
    if (tokens.size() > 2 && tokens[0] == "extern" && tokens[1].is_string()) {
      if (tokens[2] != "{") return 2;
      scopes_.emplace_back();
      return 3;
    }
    const bool is_inline = tokens.size() > 1 && tokens[0] == "inline" && tokens[1] == "namespace";
    if (tokens[0] == "namespace" || is_inline) {
      std::vector<std::string> names;
      size_t index = is_inline ? 2 : 1;
      for (; index < tokens.size() && !is_any_of(tokens[index], {"{", ";"}); ++index) {
        if (tokens[index].is_identifier()) names.push_back(tokens[index].text);
      }
      if (names.empty()) names.emplace_back(anonymous);
      if (index < tokens.size() && tokens[index] == "{") scopes_.push_back(names);
      return std::min(index + 1, tokens.size());
    }
    const Statement statement = parse_statement(tokens);
    add_statement(statement);
    add_experiment_ids(statement.tokens);
    add_side_effects(statement);
    for (size_t i = statement.head.size(); i < statement.tokens.size(); ++i) {
      if (is_any_of(tokens[i], {"friend", "extern"}))
        add_statement(parse_statement(statement.tokens.subspan(i)));
    }
    return statement.tokens.size();
  }

  void add_statement(const Statement& statement) {
    const std::vector<std::string> scope(std::from_range, std::views::join(scopes_));
    const Tokens head = statement.head;
    if (std::ranges::contains(scope, anonymous) || has_token(head, "static") ||
        has_token(head, "Registered") || has_token(head, "using") || has_token(head, "typedef")) {
      return;
    }
    const bool is_figure_function = has_token(head, "Figure") && has_token(head, "Result");
    if (!statement.class_name.empty()) add_declaration(scope, "class", statement.class_name);
    for (const auto& name : statement.functions) {
      if (!statement.has_function_body && name.size() == 1) {
        add_declaration(scope, "function", name.back());
        add_definition(scope, "variable", name, summary_.defined_keys);  // `Type name(1, 2);`
      } else {
        add_definition(scope, "function", name,
                       is_figure_function ? summary_.figure_keys : summary_.defined_keys);
      }
    }
    const bool is_extern = has_token(head, "extern") && head.size() == statement.tokens.size();
    for (const auto& name : statement.variables) {
      if (is_extern) add_declaration(scope, "variable", name.back());
      if (!is_extern && statement.functions.empty())
        add_definition(scope, "variable", name, summary_.defined_keys);
    }
  }

  /// A definition stands in the declaration's namespace, or with a qualified name in an enclosing
  /// one.
  void add_declaration(std::span<const std::string> scope, std::string_view kind,
                       const std::string& name) {
    std::set keys{std::format("{} {} {}", kind, joined(scope, "::"), name)};
    const std::string qualified = scope.empty() ? name : scope.back() + "::" + name;
    for (size_t length = 0; length <= scope.size(); ++length) {
      const std::string prefix = joined(scope.first(length), "::") + " ";
      keys.insert(kind == "class" ? std::format("{}{}{}", class_key_prefix, prefix, name)
                                  : prefix + qualified);
    }
    summary_.declared_keys.insert_range(keys);
    if (kind != "class") summary_.keys_by_declared_name[name].merge(keys);
  }

  static void add_definition(std::span<const std::string> scope, std::string_view kind,
                             const Statement::QualifiedName& name, std::set<std::string>& keys) {
    const std::string prefix = joined(scope, "::") + " ";
    if (name.size() == 1) {
      keys.insert(std::format("{} {}{}", kind, prefix, name[0]));
      return;
    }
    keys.insert(prefix + name[name.size() - 2] + "::" + name.back());
    for (size_t i = 0; i + 1 < name.size(); ++i) keys.insert(class_key_prefix + prefix + name[i]);
  }

  void add_side_effects(const Statement& statement) {
    const Tokens head = statement.head;
    const auto is_lower_case = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    if (head.size() > 1 && head[1] == "(" && std::ranges::none_of(head[0].text, is_lower_case))
      summary_.is_opaque = true;
    for (const char* word : {"constexpr", "using", "typedef", "extern", "enum", "struct", "class",
                             "template", "Experiment", "InputKind"}) {
      if (has_token(head, word)) return;
    }
    if (statement.has_function_body) return;
    // `static Registrar r("name");` looks like a function's declaration.
    const auto& names = statement.functions.empty() ? statement.variables : statement.functions;
    const std::vector<std::string> scope(std::from_range, std::views::join(scopes_));
    for (const auto& name : names) {
      if (name.size() == 1 && use_counts_[name[0]] == 1)
        add_definition(scope, "variable", name, summary_.unused_variable_keys);
    }
  }

  void add_experiment_ids(Tokens tokens) {
    if (!has_token(tokens, "Experiment")) return;
    for (const auto& [dot, field, equals, value, next] : std::views::adjacent<5>(tokens)) {
      if (dot == "." && field == "id" && equals == "=" && value.is_string() && next == ",")
        summary_.experiment_ids.push_back(value.text.substr(1, value.text.size() - 2));
    }
  }

  SourceSummary& summary_;
  std::map<std::string, size_t> use_counts_;  // of each token
  std::vector<std::vector<std::string>>
      scopes_;  // for each open brace, the namespaces that it opens
};

void add_includes(Tokens directive, std::vector<std::string>& includes) {
  if (directive.size() < 4) return;
  if (is_any_of(directive[1], {"include", "include_next", "embed"})) {
    std::string name = directive[2].text;
    for (size_t i = 3; name.starts_with('<') && !name.ends_with('>') && i < directive.size(); ++i)
      name += directive[i].text;
    includes.push_back(name);
  } else if (directive[1] == "define" && is_quoted_header(directive[3].text)) {
    includes.push_back(directive[3].text);
  }
}

}  // namespace

bool is_quoted_header(std::string_view text) {
  return std::ranges::any_of(std::array{".h\"", ".hh\"", ".hpp\"", ".hxx\"", ".inc\""},
                             [&](const char* suffix) { return text.ends_with(suffix); });
}

SourceSummary summarise_source(const std::vector<Token>& tokens) {
  SourceSummary summary;
  std::vector<Token> code, directive;
  for (const Token& token : tokens) {
    (token.is_in_directive ? directive : code).push_back(token);
    if (token.is_identifier()) summary.identifiers.insert(token.text);
    if (token == "\n") add_includes(std::exchange(directive, {}), summary.includes);
  }
  DeclarationScanner(summary).scan(code);
  return summary;
}

}  // namespace rflab::scanner
