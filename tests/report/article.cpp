// # The article
//
// The article names its numbers and figures, and each run fills them in. A sentence that states an
// outcome appears only if the run has that outcome.
#include "rflab/report/internal/article.hpp"

#include "report/papers.hpp"
#include "rflab/core/text.hpp"
#include "rflab/report/internal/html.hpp"

namespace rflab::toys {
namespace {

std::string written(const Bench& bench, const std::string& markdown) {
  const RunEvaluation found = bench.evaluate(paper_claims);
  write_file(bench / "part.md", markdown);
  std::string html;
  for (const auto& [text, figure] : report::Article(found).passages_of(bench / "part.md"))
    html += report::html_of(text) + figure;
  return html;
}

}  // namespace

SCENARIO("The article writes its own numbers") {
  const ToyPaper toy;
  const auto html = [&](const std::string& markdown) { return written(toy, markdown); };
  CHECK(html("{{metric toy.coin/length .1f}}, {{metric toy.coin/length .0%}}") ==
        "<p>4.0, 400%</p>\n");
  CHECK(contains(html("{{verdict toy.fails}}"), ">not reproduced, 0 of 20 seeds<"));
  CHECK(
      contains(html("{{verdict toy.depends}}"), ">reproduced in 1 of 2 readings, 20 of 20 seeds<"));
  CHECK(
      contains(html("{{verdict toy.depends/\"in\n  steps\"}}"), ">not reproduced, 0 of 20 seeds<"));
  CHECK(
      html(
          R"({{value toy.depends}} {{value toy.depends/"in steps" .1f}} {{held toy.depends}}, {{control toy.depends}})") ==
      "<p>4 3.0 20 of 20 seeds, 0 of 20 seeds</p>\n");
  CHECK(contains(html("{{readings toy.depends}}"), "<td>in steps</td>\n<td>3</td>"));
  CHECK(
      contains(html("$a_1 * b_1 * x^{{{seeds toy.die}}}$ `$HOME` <b>"),
               R"(<code class="maths">$a_1 * b_1 * x^{20}$</code> <code>$HOME</code> &lt;b&gt;)"));
  CHECK(html("a\n{{figure toy.coin/fig01}}\nb") == "<p>a</p>\ntoy.coin/fig01<p>b</p>\n");

  check_refusal([&] { html("\n{{metrc toy.coin/length}}"); }, {"part.md:2", "'metric'"});
  check_refusal([&] { html("{{metric toy.coin/lenght}}"); }, {"part.md:1", "'length'"});
  check_refusal([&] { html("{{verdict toy.b}}"); }, {"unknown claim"});
  check_refusal([&] { html("{{verdict toy.depends/\"in step\"}}"); }, {"'in steps'"});
  check_refusal([&] { html("{{control toy.holds}}"); }, {"no control"});
  check_refusal([&] { html("{{figure toy.coin/fig02}}"); }, {"'fig01'"});
  check_refusal([&] { html("{{seeds toy.die\n{{seeds toy.die}}"); }, {"part.md:1", "does not end"});
}

SCENARIO("A sentence that states an outcome follows the verdict") {
  const ToyPaper toy;
  const auto html = [&](const std::string& markdown) { return written(toy, markdown); };
  const std::string cases =
      "So\r\n{{if reproduced toy.fails}}\r\nyes,\r\n{{or fragile|not-reproduced}}\r\nno,\r\n"
      "{{or not-reproduced}}\r\nnever,\r\n{{end}}\r\nthen.";
  CHECK(html(cases) == "<p>So\nno,\nthen.</p>\n");
  CHECK(
      html(
          R"({{if reproduced toy.holds toy.depends not-reproduced toy.depends/"in steps"}}a{{if reproduced toy.empty}}b{{or inconclusive}}c{{end}}{{end}})") ==
      "<p>ac</p>\n");

  // With no case for this run, nothing that the author wrote there is shown, not even a figure or a
  // true case within.
  const std::string unforeseen = html(
      "{{if reproduced toy.fails toy.holds}}Yes\n{{figure toy.coin/fig01}}\n{{if reproduced "
      "toy.holds}}Yes{{end}}{{end}}");
  CHECK(unforeseen.starts_with(
      "<p>In this run, “So it is” is <a href=\"#toy.fails\" title=\"not-reproduced\">"));
  CHECK_FALSE(contains(unforeseen, "Yes"));
  CHECK_FALSE(contains(unforeseen, "fig01"));

  check_refusal([&] { html("{{if reproduced toy.fails}}\n{{seeds toy.dice}}{{end}}"); },
                {"part.md:2", "'toy.die'"});
  check_refusal([&] { html("{{if reproducd toy.fails}}{{end}}"); }, {"'reproduced'"});
  check_refusal([&] { html("{{if reproduced}}{{end}}"); }, {"followed by the claims"});
  check_refusal([&] { html("\n\n{{if reproduced toy.holds}}"); }, {"part.md:3", "no 'end'"});
  check_refusal([&] { html("{{end}}"); }, {"no 'if'"});

  // Another input turns the verdict, and with it the sentence. A stale result has neither.
  const Path mine = toy / "mine";
  create_directory(mine);
  write_file(mine / "note.txt", "seven!!");
  REQUIRE(toy.run({"--inputs", mine}).status == 0);
  CHECK(html(cases) == "<p>So\nyes,\nthen.</p>\n");
  write_file(mine / "note.txt", "changed");
  CHECK(contains(html(cases), ">stale</a>.\nthen."));
  CHECK(html("{{metric toy.coin/length}} {{value toy.holds}}") == "<p>(stale) (stale)</p>\n");
}

}  // namespace rflab::toys
