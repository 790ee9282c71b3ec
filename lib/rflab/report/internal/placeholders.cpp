#include "rflab/report/internal/placeholders.hpp"

#include <ranges>

#include "rflab/claims/verdict.hpp"
#include "rflab/core/error.hpp"
#include "rflab/core/text.hpp"

namespace rflab::report {
namespace {

using Words = std::vector<std::string>;

/// Split at white space outside double quotes, which are dropped.
Words words_of(std::string_view text) {
  Words words(1);
  bool is_quoted = false;
  for (const char letter : text) {
    const bool is_space = std::string_view(" \t\n").contains(letter);
    if (letter == '"') {
      is_quoted = !is_quoted;
    } else if (is_space && !is_quoted) {
      words.emplace_back();
    } else if (!is_space || !words.back().ends_with(' ')) {
      words.back() += is_space ? ' ' : letter;
    }
  }
  require(!is_quoted, "a quotation mark is not closed");
  std::erase(words, "");
  require(!words.empty(), "the placeholder is empty");
  return words;
}

/// From an {{if}} to its {{end}}.
struct Cases {
  size_t line;
  Words subjects;
  bool is_settled = false;  // a case has been true
  bool is_shown = false;    // it is the present one
};

/// Whether a condition such as "reproduced a b fragile|not-reproduced c" is true. One that names no
/// subject is about those of its {{if}}.
bool is_true(Words condition, Cases& cases, const Meanings& meanings) {
  const Words names(std::from_range, std::views::transform(all_verdicts, [](Verdict verdict) {
                      return name_of(verdict);
                    }));
  const auto is_verdict = [&](const std::string& word) {
    return word.contains('|') || std::ranges::contains(names, word);
  };
  const bool is_first = cases.subjects.empty();
  if (condition.size() == 1) condition.append_range(cases.subjects);
  if (!condition.empty() && !is_verdict(condition[0]))
    refuse_unknown("verdict", condition[0], names);
  require(!condition.empty() && !is_verdict(condition.back()),
          "a condition is a verdict followed by the claims that must have it");
  bool result = true;
  for (Words allowed; const std::string& word : condition) {
    if (is_verdict(word)) {
      allowed = split(word, '|');
      for (const std::string& name : allowed) {
        if (!std::ranges::contains(names, name)) refuse_unknown("verdict", name, names);
      }
      continue;
    }
    result = std::ranges::contains(allowed, meanings.verdict(word)) && result;
    if (is_first) cases.subjects.push_back(word);
  }
  return result;
}

class Expansion {
 public:
  explicit Expansion(const Meanings& meanings) : meanings_(meanings) {}

  void add(std::string_view piece) {
    if (std::ranges::all_of(open, &Cases::is_shown)) text += piece;
  }

  /// Returns false, and does nothing, unless the placeholder is an if, an or or an end.
  bool steer(const Placeholder& placeholder, size_t line) {
    const std::string& kind = placeholder.words[0];
    if (kind != "if" && kind != "or" && kind != "end") return false;
    if (kind == "if") open.push_back({line});
    require(!open.empty(), "this '{}' has no 'if'", kind);
    if (kind == "end") {
      close(placeholder);
      return true;
    }
    Cases& cases = open.back();
    cases.is_shown =
        is_true({placeholder.words.begin() + 1, placeholder.words.end()}, cases, meanings_) &&
        !cases.is_settled;
    cases.is_settled = cases.is_settled || cases.is_shown;
    return true;
  }

  std::string text;
  std::vector<Cases> open;

 private:
  void close(const Placeholder& end) {
    require(end.words.size() == 1, "'end' takes no name");
    const Cases cases = open.back();
    open.pop_back();
    if (cases.is_settled) return;
    add(joined(std::views::transform(cases.subjects, meanings_.neutral_sentence), " "));
    if (end.stands_alone) add("\n");
  }

  const Meanings& meanings_;
};

}  // namespace

std::string expanded(const Path& file, const Meanings& meanings) {
  std::string source = read_file(file);
  if (source.starts_with("\uFEFF")) source.erase(0, 3);
  source = '\n' + replaced(source, "\r\n", "\n") + '\n';
  Expansion expansion(meanings);
  size_t done = 0, line = 0, counted_to = 0;
  for (size_t open = source.find("{{"); open != std::string::npos; open = source.find("{{", done)) {
    open = source.find_first_not_of('{', open) - 2;  // in maths, a brace of its own may come first
    line +=
        std::count(source.begin() + std::exchange(counted_to, open), source.begin() + open, '\n');
    with_context(std::format("{}:{}", file.string(), line), [&] {
      const size_t close = source.find("}}", open);
      require(close < source.find("{{", open + 2), "the placeholder does not end with }}}}");
      const size_t before = source.find_last_not_of(" \t", open - 1);
      const size_t after = source.find_first_not_of(" \t", close + 2);
      const Placeholder placeholder{words_of(source.substr(open + 2, close - open - 2)),
                                    source[before] == '\n' && source[after] == '\n'};
      // An if, or or end takes its own line with it, or it would break the paragraph.
      const size_t indent = placeholder.stands_alone ? open - before - 1 : 0;
      expansion.add(source.substr(done, open - indent - done));
      done = close + 2;
      if (!expansion.steer(placeholder, line)) {
        expansion.add(source.substr(open - indent, indent) + meanings.value(placeholder));
      } else if (placeholder.stands_alone) {
        done = after + 1;
      }
    });
  }
  if (!expansion.open.empty())
    refuse("{}:{}: this 'if' has no 'end'", file.string(), expansion.open.back().line);
  return expansion.text + source.substr(done);
}

}  // namespace rflab::report
