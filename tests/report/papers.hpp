// A toy paper: the results of the toy experiments, claims about them, and an article.
#pragma once

#include "harness/toys.hpp"
#include "rflab/report/report.hpp"

namespace rflab::toys {

/// The toys' input has four bytes, and their `steps` is always 3.
inline const std::string paper_claims =
    claim("toy.holds", "length", "at_least = 4") + claim("toy.fails", "length", "at_least = 5") +
    claim("toy.empty", "length", "at_least = 3\ncontrol = { metric = 'steps', is = 'a decoy' }") +
    claim("toy.depends", "length", R"(at_least = 4
control = { metric = 'steps', is = 'a decoy' }
[[claim.reading]]
name = "in steps"
words = "It may mean steps."
metric = "steps"
control = { metric = 'shared', is = 'a decoy' }
[[claim.reading]]
name = "in bytes"
words = "It may mean bytes.")");

struct ToyPaper : Bench {
  ToyPaper() {
    REQUIRE(run().status == 0);
    create_directories(path() / "article");
  }

  /// The report on an article of this Markdown.
  [[nodiscard]] std::string page(const std::string& markdown,
                                 const std::string& claims = paper_claims) const {
    write_file(path() / "article/part.md", markdown);
    return report_html(evaluate(claims), path());
  }
};

/// The text from the first `start` to the next `end`.
inline std::string part_of(const std::string& text, std::string_view start, std::string_view end) {
  const size_t from = text.find(start);
  REQUIRE_MESSAGE(from != std::string::npos, start);
  return text.substr(from, text.find(end, from + start.size()) - from);
}

}  // namespace rflab::toys
