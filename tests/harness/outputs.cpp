// No picture, table or report goes on showing numbers that have been replaced.
#include <hdf5.h>

#include "harness/toys.hpp"

namespace rflab::toys {

SCENARIO("A stale result is not drawn unless that is asked for") {
  const Bench bench;
  REQUIRE(bench.run().status == 0);
  write_file(bench / "inputs/note.txt", "other");
  const ProcessResult refused = bench.call({"plot", "--format", "pdf"});
  CHECK(refused.status == 2);
  CHECK(contains(refused.err, "the input note.txt changed"));
  CHECK_FALSE(exists(bench.results() / "toy.coin/fig01.pdf"));
  CHECK(exists(bench.results() / "toy.die/fig01.pdf"));
  CHECK(bench.call({"plot", "--format", "pdf", "--allow-stale"}).status == 0);
  CHECK(exists(bench.results() / "toy.coin/fig01.pdf"));
}

SCENARIO("Another program's HDF5 file is not replaced by a result") {
  const Bench bench;
  const Path file = bench.results() / "toy.coin/data.h5";
  create_directories(file.parent_path());
  REQUIRE(H5Fclose(H5Fcreate(file.c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT)) >= 0);
  const std::string bytes = read_file(file);
  const ProcessResult result = bench.run();
  CHECK(result.status == 2);
  CHECK(contains(result.err, "will not be replaced"));
  CHECK(read_file(file) == bytes);
}

SCENARIO("After a recomputation, each format is drawn again at its size") {
  const Bench bench;
  const Path svg = bench.results() / "toy.coin/fig01.svg",
             pdf = bench.results() / "toy.coin/fig01.pdf";
  const std::vector<std::string> plot_svg{"plot", "--format", "svg", "--size", "9x7", "--no-title"};
  REQUIRE(bench.run().status == 0);
  REQUIRE(bench.call(plot_svg).status == 0);
  REQUIRE(bench.call({"plot", "--format", "pdf", "--size", "12.7x5.08"}).status == 0);
  const std::string old_svg = read_file(svg), old_pdf = read_file(pdf);

  REQUIRE(bench.run({"--set", "tosses=30"}).status == 0);
  CHECK(read_file(pdf) != old_pdf);
  CHECK(contains(read_file(pdf), "/MediaBox [ 0 0 360 144 ]"));
  const std::string new_svg = read_file(svg);
  CHECK(new_svg != old_svg);
  REQUIRE(bench.call(plot_svg).status == 0);
  CHECK(read_file(svg) == new_svg);
}

SCENARIO("A report refreshes the tables that an earlier one exported") {
  const Bench bench;
  write_file(bench / "claims/toy.toml", claim("toy.a", "tosses", "above = 0"));
  const Path latex = bench.results() / "tables/verdicts.tex",
             csv = bench.results() / "tables/verdicts.csv";
  REQUIRE(bench.run({"--set", "tosses=123"}).status == 0);
  for (const char* format : {"latex", "csv"})
    REQUIRE(bench.call({"report", "--tables", format}).status == 0);
  CHECK(contains(read_file(latex), "123"));
  write_file(csv, "edited");

  REQUIRE(bench.run({"--set", "tosses=456"}).status == 0);
  CHECK_FALSE(exists(bench.results() / "report.html"));
  CHECK(contains(bench.call({"report"}).err, "verdicts.fresh.csv"));
  CHECK(contains(read_file(bench.results() / "tables/verdicts.fresh.csv"), "456"));
  REQUIRE(bench.call({"report", "--tables", "csv"}).status == 0);
  CHECK(contains(read_file(latex), "456"));
  CHECK(read_file(csv) == "edited");
}

SCENARIO("run and report keep a report and a provenance file that are the user's") {
  const Bench bench;
  const std::string text = R"({"rflab": "<h2>Every verdict</h2>"})";
  create_directory(bench.results());
  for (const char* name : {"report.html", "provenance.json"})
    write_file(bench.results() / name, text);
  REQUIRE(bench.run().status == 0);
  CHECK(contains(bench.call({"report"}).out, "report.fresh.html"));
  CHECK(contains(read_file(bench.results() / "report.fresh.html"), "processor"));
  REQUIRE(bench.run({"--set", "tosses=30"}).status == 0);
  CHECK_FALSE(exists(bench.results() / "report.fresh.html"));
  for (const char* name : {"report.html", "provenance.json"})
    CHECK(read_file(bench.results() / name) == text);
}

SCENARIO("An edited report is neither deleted nor replaced") {
  const Bench bench;
  const Path report = bench.results() / "report.html";
  REQUIRE(bench.run().status == 0);
  REQUIRE(bench.call({"report"}).status == 0);
  const std::string edited = read_file(report) + "<p>My note</p>";
  write_file(report, edited);
  REQUIRE(bench.run({"--set", "tosses=30"}).status == 0);
  REQUIRE(bench.call({"report"}).status == 0);
  CHECK(read_file(report) == edited);
}

SCENARIO("A NaN in a curve gives a message, a picture and a report") {
  const Bench bench;
  const ProcessResult result = bench.run({"--set", "trouble=nan"});
  CHECK(result.status == 0);
  CHECK(contains(result.err, "fig01 has a gap at 1 point"));
  REQUIRE(bench.call({"report"}).status == 0);
  CHECK(contains(read_file(bench.results() / "report.html"), R"(<figure id="toy.coin/fig01">)"));
}

}  // namespace rflab::toys
