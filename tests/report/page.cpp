// # The report and the verdict page
//
// Both are made from the verdicts alone, so they must sort each claim rightly, and show every
// reading and control. Text from a user, such as a folder's name, must reach the reader as text.
#include "report/papers.hpp"
#include "rflab/core/text.hpp"
#include "rflab/report/verdict_page.hpp"

namespace rflab::toys {

SCENARIO("The report opens with what holds, and ends with the full table") {
  const ToyPaper toy;
  const std::string page = toy.page("## Body\n{{figure toy.coin/fig01}}");
  for (const auto& [title, id] : {std::pair("What holds", "toy.holds"),
                                  {"What does not hold", "toy.fails"},
                                  {"What depends on the reading", "toy.depends"},
                                  {"What is unsettled", "toy.empty"}}) {
    const std::string group = part_of(page, std::format("<h3>{}", title), "</ul>");
    CHECK(contains(group, ">1 claim<"));
    CHECK(contains(group, std::format("href=\"#{}\"", id)));
  }
  CHECK(
      contains(part_of(part_of(page, "class=\"glance\"", "class=\"key\""), "#toy.depends", "</a>"),
               R"(<rect class="not-reproduced" y="0.500")"));
  CHECK(page.find("<figure id=\"toy.coin/fig01\"") < page.find("<table class=\"verdicts\""));
  CHECK(contains(part_of(page, "<section class=\"folded\"", "</section>"),
                 "<figure id=\"toy.die/fig01\""));
  CHECK(contains(page, "data:image/png;base64,iVBOR"));

  const std::string markdown = verdict_page(toy.evaluate(paper_claims));
  for (const std::string& claim : {part_of(page, "<tbody id=\"toy.depends\"", "</tbody>"),
                                   part_of(markdown, "`toy.depends`", "\n\n")}) {
    for (const char* part :
         {"in 1 of 2 readings", "in steps", "in bytes", "a decoy: 0 of 20 seeds"})
      CHECK_MESSAGE(contains(claim, part), part);
  }
}

SCENARIO("The title, the headlines and the citations come from sources.toml") {
  const ToyPaper toy;
  std::string claims;
  for (int i = 0; i < 9; ++i) claims += claim(std::format("toy.c{}", i), "length", "at_least = 4");
  const auto quoted = [&] { return part_of(toy.page("", claims), "<h3>What holds", "</ul>"); };
  CHECK(contains(toy.page("", claims), "<h1>A replication of toy</h1>"));
  CHECK_FALSE(contains(quoted(), "#toy.c8"));

  write_file(toy / "sources.toml",
             "[report]\ntitle = 'R&D <1>'\n[toy]\nbibtex = '@book{toy}'\nheadlines = ['toy.c8']");
  const std::string page = toy.page("", claims);
  CHECK(contains(quoted(), "#toy.c8"));
  CHECK(contains(page, "<h1>R&#38;D &#60;1&#62;</h1>"));
  const std::string bibtex = part_of(page, ">How to cite</h2>", "</pre>");
  CHECK(contains(bibtex, "@book{toy}"));
  CHECK(contains(bibtex, R"(title = {{R\&#38;D)"));
  CHECK(contains(bibtex, get_program_checksum().substr(0, 12)));

  write_file(toy / "sources.toml", "[toy]\nheadlines = ['toy.c88']");
  check_refusal(quoted, {"sources.toml:2", "'toy.c8'"});
}

SCENARIO("A user's folder is named as text") {
  const ToyPaper toy;
  const Path mine = toy / "<blink>it's mine";
  create_directory(mine);
  write_file(mine / "note.txt", "seven!!");
  REQUIRE(toy.run({"--inputs", mine}).status == 0);
  const std::string page = toy.page("{{figures toy.coin}}");
  CHECK(contains(page, "&#60;blink&#62;"));
  CHECK_FALSE(contains(page, "<blink>"));
}

SCENARIO("A word quoted for the shell comes out as it went in") {
  const std::string word = "it's $(x) `y` \"z\"; *";
  CHECK(run_process({"sh", "-c", "printf %s " + shell_word(word)}).out == word);
}

}  // namespace rflab::toys
