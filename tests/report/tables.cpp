// # Exported tables
//
// A spreadsheet runs a cell that starts with =, +, - or @, and LaTeX takes ten characters for
// commands. In both, text must stay text and numbers must stay numbers.
#include "rflab/report/tables.hpp"

#include "report/papers.hpp"
#include "rflab/core/csv.hpp"
#include "rflab/core/text.hpp"
#include "rflab/report/internal/latex.hpp"

namespace rflab::toys {

SCENARIO("No field of a CSV file is a formula") {
  const Rows cases{{"=1+1", "'=1+1"},    {" @SUM(A1)", "' @SUM(A1)"},
                   {"-2+3", "'-2+3"},    {"\t+x", "\"'\t+x\""},
                   {"a;=b", "\"a;=b\""}, {"a \"b\",\nc", "\"a \"\"b\"\",\nc\""},
                   {"-2e-05", "-2e-05"}, {"−0.5", "-0.5"},
                   {"+3", "+3"},         {"", ""}};
  for (const auto& pair : cases) CHECK(csv_field(pair[0]) == pair[1]);
}

SCENARIO("No text in LaTeX is a command") {
  CHECK(report::latex_text(R"(\input{x} 5% & a_b #1 $)") ==
        R"(\texttt{\char92}input\texttt{\char123}x\texttt{\char125} 5\% \& a\_b \#1 \$)");
  CHECK(report::latex_text("Ö θ₁ ≥ a-b --c\n\nd") == R"(Ö $\theta$$_{1}$ $\geq$ a-b {-}-c  d)");
  CHECK(report::latex_text("日\xff") == R"({\ifdefined\Umathchar 日\else ?\fi}{?})");
}

SCENARIO("The verdicts and the article's tables are exported") {
  const ToyPaper toy;
  write_file(
      toy / "article/part.md",
      "| A | $x_1$ |\n|---|---|\n| *5%* {{verdict toy.holds}} | {{metric toy.coin/length}} |");
  const RunEvaluation found = toy.evaluate(replaced(paper_claims, "So it is.", "=cmd()"));
  const auto csv = exported_tables(found, toy.path(), TableFormat::csv);
  CHECK(csv.at("article-part.csv") == "A,x_1\n\"5% reproduced, 20 of 20 seeds\",4\n");
  CHECK(split(csv.at("verdicts.csv"), '\n').at(4) ==
        "toy.depends,Page 1,'=cmd(),,reproduced,in steps,toy.coin,steps,3,≥ "
        "4,0,20,not-reproduced,a decoy: 0 of 20 seeds");
  const auto latex = exported_tables(found, toy.path(), TableFormat::latex);
  CHECK(contains(latex.at("article-part.tex"),
                 "A & $x_1$ \\tabularnewline\n\\hline\n5\\% reproduced"));
  CHECK(contains(latex.at("verdicts.tex"), "in steps"));
}

SCENARIO("The commands make figures and tables for a thesis") {
  const Sandbox box;
  box.succeeds({"run", "lenz.block-sizes"});
  const Path result = box / "results/lenz.block-sizes";
  box.refuses({"plot", "--size", "8"}, {"8x6"});
  box.refuses({"plot", "--size", "800x600"}, {"'800'", "cm"});
  box.succeeds({"plot", "--size", "16x10", "--no-title", "--format", "svg"});
  CHECK(contains(read_file(result / "table.svg"), R"(width="16cm" height="10cm")"));

  // The report draws its own pictures, and leaves the user's as they are.
  box.succeeds({"plot", "--size", "8.5x6cm"});
  const std::string sized = read_file(result / "table.png");
  box.succeeds({"report", "--tables", "csv"});
  CHECK(read_file(result / "table.png") == sized);
  CHECK(split(read_file(box / "results/tables/lenz.block-sizes-table.csv"), '\n').size() == 11);

  write_file(result / "table.gp", "# mine");
  CHECK(contains(box.run({"plot"}).err, "table.gp"));
  box.succeeds({"run", "lenz.block-sizes", "--force"});
  CHECK(read_file(result / "table.gp") == "# mine");
}

}  // namespace rflab::toys
