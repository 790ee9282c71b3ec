// # Figures
//
// Text from a user, such as a file's name, passes through gnuplot, which runs what stands in
// backticks. It must reach the reader as text.
#include "rflab/core/text.hpp"
#include "rflab/image/read.hpp"
#include "rflab/plot/figure_files.hpp"
#include "support/program.hpp"

namespace rflab {

SCENARIO("No text in a figure runs as a command") {
  const TemporaryDirectory folder;
  const std::string text = "`touch ran`\"\nsystem \"touch ran\" #' @x 50%s \\";
  const Axis axis{.label = text, .categories = {text}};
  draw_figures(
      {{.name = "fig",
        .title = text,
        .panels = {Chart{text, axis, {text}, {{.label = text, .y = {1, 2}}}, {{text, 1}}},
                   Picture{.title = text, .values = zeros(1, 1), .legend = text, .x = axis},
                   Drawing{.title = text, .to = {1, 1}, .labels = {{text, {0, 0}}}},
                   Table{text, {text}, {{text}}}}}},
      folder.path(), RenderOptions{"svg"});
  REQUIRE(run_process({"gnuplot", "fig.gp"}, folder.path()).status == 0);
  CHECK_FALSE(exists(folder / "ran"));
  // It shows in each of the 16 places above, so none is safe by being left out.
  const auto shows_it = [](const std::string& line) {
    return line.contains("`touch ran`") && !line.contains("<title>");
  };
  CHECK(std::ranges::count_if(split(read_file(folder / "fig.svg"), '\n'), shows_it) == 16);
}

// The matrix is white but for one cell of its top row, the last of three. So the black pixels must
// make a square, to the right of the page's middle, with as much again below it. A flip in either
// direction or a transposition would move it.
SCENARIO("A script runs by hand, and draws a matrix upright in square pixels") {
  const TemporaryDirectory folder;
  const Picture picture{.values = {{1, 1, 0}, {1, 1, 1}}};
  draw_figures({{.name = "fig", .panels = {picture}}}, folder.path(), RenderOptions{"pdf"});
  REQUIRE(run_process({"gnuplot", "fig.gp"}, folder.path()).status == 0);
  const Image page = read_image(folder / "fig.png");
  std::vector<double> xs, ys;
  for (size_t i = 0; i < page.size(); ++i) {
    if (page.flat(i) > 0.1F) continue;
    xs.push_back(i % page.shape(1));
    ys.push_back(i / page.shape(1));  // NOLINT(bugprone-integer-division): the row
  }
  REQUIRE(xs.size() > 1000);
  const auto [left, right] = std::ranges::minmax(xs);
  const auto [top, bottom] = std::ranges::minmax(ys);
  CHECK(std::abs((right - left) - (bottom - top)) <= 2);
  CHECK(std::abs(left - (page.shape(1) + right - left) / 2) <= 3);
  CHECK(page.shape(0) - bottom > bottom - top);
}

// Where only the second image is bright the overlay is green, whose grey level is the larger part
// of white; where only the first is, it is magenta, the rest. So the four cells differ.
SCENARIO("An overlay shows each image in its own colour, upright") {
  const TemporaryDirectory folder;
  const Picture picture{.values = {{0, 9}, {0, 9}}, .overlay = {{0, 0}, {1, 1}}};
  draw_figures({{.name = "fig", .panels = {picture}}}, folder.path(), RenderOptions{"png"});
  const Image page = read_image(folder / "fig.png");
  const auto cell = [&](size_t y, size_t x) {
    return page(page.shape(0) - 145 + 84 * y, page.shape(1) / 2 - 42 + 84 * x);
  };
  CHECK(cell(0, 0) < 0.05F);
  CHECK(cell(0, 1) > 0.2F);
  CHECK(cell(1, 0) > cell(0, 1) + 0.1F);
  CHECK(cell(1, 1) > cell(1, 0) + 0.1F);
}

// On a scale from 0.01 to 100, 1 lies in the middle only if the scale is logarithmic.
SCENARIO("A logarithmic scale shows small values, and zero at its start") {
  const TemporaryDirectory folder;
  const Picture picture{.values = {{0, 1, 100}}, .from = 0.01, .log = true};
  draw_figures({{.name = "fig", .panels = {picture}}}, folder.path(), RenderOptions{"png"});
  const Image page = read_image(folder / "fig.png");
  const auto cells = row(page, page.shape(0) - 60);
  CHECK(cells[cells.size() / 2 - 84] < 0.05F);
  CHECK(std::abs(cells[cells.size() / 2] - 0.5F) < 0.02F);
}

}  // namespace rflab
