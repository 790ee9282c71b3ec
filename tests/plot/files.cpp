// # A figure's files
//
// The manual invites people to edit a figure's script, and to ask for a figure at the size of their
// page. Neither may cost them work, and no damaged picture may pass for a whole one.
#include <cstdlib>

#include "rflab/core/text.hpp"
#include "rflab/image/read.hpp"
#include "rflab/plot/figure_files.hpp"
#include "rflab/plot/internal/layout.hpp"
#include "support/program.hpp"

namespace rflab {
namespace {

const Chart curve{.title = "A curve",
                  .x = {"time"},
                  .y = {"height"},
                  .series = {{.label = "ours", .y = {1, 3, 2}}}};

Figure tiles(double value) {
  return {.name = "fig", .title = "Heading", .panels = {Picture{.values = {{value, 1}, {2, 3}}}}};
}

}  // namespace

// Marking the kept picture shows whether it is used. Another pixel, or another title, is another
// picture.
SCENARIO("A picture is drawn again only if its figure has changed") {
  const TemporaryDirectory folder;
  const auto draw = [&](const Figure& figure, bool title = true) {
    return render_cached({&figure, 1}, {.title = title}, folder / "cache").at(0);
  };
  const auto kept = [&] {
    return std::vector<Path>(std::filesystem::directory_iterator(folder / "cache"), {});
  };
  CHECK(draw(tiles(0)) == render_figure(tiles(0)));
  write_file(kept().at(0), "marked");
  CHECK(draw(tiles(0)) == "marked");
  CHECK(draw(tiles(1.5)) == render_figure(tiles(1.5)));
  CHECK(draw(tiles(1.5), false) == render_figure(tiles(1.5), {.title = false}));
  CHECK(kept().size() == 1);

  const std::array<Figure, 1> chart{{{.name = "chart", .panels = {curve}}}};
  CHECK(render_cached(chart, {}, folder / "no/such/place").at(0) == render_figure(chart[0]));
}

// Every kind of panel shows numbers here, in its data and in its texts. The restyled script must
// give the very picture that the same restyling of the fresh script gives.
SCENARIO("A restyled script is kept, and draws the new numbers") {
  const auto make_figure = [](double value, size_t count) {
    const std::string text = std::format("{:.1f} dB", value);
    Vector y = zeros(count);
    y.fill(value);
    y(0) = 1;
    return Figure{
        .name = "fig",
        .title = "Gain of " + text,
        .panels = {Chart{.title = text,
                         .series = {{.label = text, .y = y, .low = y, .high = Vector(2 * y)}},
                         .levels = {{"", value}}},
                   Picture{.values = {{value, 1}, {2, 3}}, .legend = "level", .numbers = "{:.1f}"},
                   Drawing{.to = {9, 9},
                           .polygons = {{rectangle({4, 4}, value, 2), Colour::pale, value}},
                           .labels = {{text, {4, value}}}},
                   Table{"", {"gain"}, {{text}}}}};
  };
  const TemporaryDirectory directory;
  const auto restyle = [&](const char* name) {
    return replaced(read_file(directory / name), "#0072b2", "#ff00ff");
  };
  const auto draw_by_hand = [&](const std::string& script) {
    write_file(directory / "by-hand.gp", script);
    const ProcessResult result = run_process({"gnuplot", "by-hand.gp"}, directory.path());
    CHECK(result.err == "");
    return read_file(directory / "fig.png");
  };
  draw_figures({make_figure(4, 3)}, directory.path());
  const std::string restyled = restyle("fig.gp"), old_picture = draw_by_hand(restyled);
  write_file(directory / "fig.gp",
             restyled + std::format("system 'touch {}'\n", (directory / "ran").string()));
  const std::string edited = read_file(directory / "fig.gp");

  discard_figures(directory.path());
  CHECK_FALSE(exists(directory / "fig.png"));
  draw_figures({make_figure(7, 5)}, directory.path());
  CHECK(read_file(directory / "fig.gp") == edited);
  CHECK(read_file(directory / "fig.png") == render_figure(make_figure(7, 5)));
  CHECK_FALSE(exists(directory / "ran"));
  const std::string new_picture = draw_by_hand(restyled);
  CHECK(new_picture != old_picture);
  CHECK(new_picture != render_figure(make_figure(7, 5)));
  CHECK(new_picture == draw_by_hand(restyle("fig.fresh.gp")));

  THEN("it says so if the figure has gained a series") {
    Figure figure = make_figure(7, 5);
    std::get<Chart>(figure.panels[0]).series.push_back({.y = {1, 2}});
    draw_figures({figure}, directory.path());
    CHECK(contains(run_process({"gnuplot", "fig.gp"}, directory.path()).err, "fig.fresh.gp"));
  }
  THEN("the fresh script is kept too once it is edited") {
    write_file(directory / "fig.fresh.gp", "# mine");
    draw_figures({make_figure(7, 5)}, directory.path());
    CHECK(read_file(directory / "fig.fresh.gp") == "# mine");
  }
  THEN("deleting it brings back the usual files") {
    remove(directory / "fig.gp");
    draw_figures({make_figure(7, 5)}, directory.path());
    CHECK_FALSE(exists(directory / "fig.fresh.gp"));
  }
}

SCENARIO("A picture that a script drew is redrawn, and one that was edited is kept") {
  const TemporaryDirectory directory;
  draw_figures({tiles(0)}, directory.path());
  write_file(directory / "fig.gp", replaced(read_file(directory / "fig.gp"), "Heading", "Mine"));
  for (const char* format : {"format='png'", "format='svg'"})
    REQUIRE(run_process({"gnuplot", "-e", format, "fig.gp"}, directory.path()).err == "");
  REQUIRE(read_file(directory / "fig.png") != render_figure(tiles(0)));
  const std::string edited_svg = read_file(directory / "fig.svg") + "<!-- annotated -->";
  write_file(directory / "fig.svg", edited_svg);

  discard_figures(directory.path());
  draw_figures({tiles(5)}, directory.path());
  CHECK(read_file(directory / "fig.png") == render_figure(tiles(5)));
  CHECK(read_file(directory / "fig.svg") == edited_svg);
}

SCENARIO("The user's files that are named like a figure's are neither replaced nor deleted") {
  const TemporaryDirectory directory;
  const std::array names{"fig.gp", "fig.dat", "fig.bin", "fig.png", "fig.pdf", "figures.json"};
  for (const char* name : names) write_file(directory / name, "mine");
  draw_figures({tiles(3)}, directory.path());
  CHECK(read_file(directory / "fig.fresh.png") == render_figure(tiles(3)));
  CHECK(are_figures_drawn(directory.path(), ""));
  draw_figures({{.name = "other", .panels = {curve}}}, directory.path());
  CHECK_FALSE(exists(directory / "fig.fresh.png"));
  discard_figures(directory.path());
  for (const char* name : names) CHECK(read_file(directory / name) == "mine");
}

SCENARIO("Without ownership records, only files as old as the list of figures are adopted") {
  const TemporaryDirectory directory;
  draw_figures({tiles(0)}, directory.path(), RenderOptions{"svg"});
  draw_figures({tiles(0)}, directory.path());
  remove_all(directory / ".rflab");
  write_file(directory / "fig.svg", "edited later");
  last_write_time(directory / "fig.svg", std::chrono::file_clock::now() + std::chrono::hours(1));
  draw_figures({tiles(5)}, directory.path());
  CHECK(read_file(directory / "fig.png") == render_figure(tiles(5)));
  CHECK(read_file(directory / "fig.svg") == "edited later");
  CHECK_FALSE(exists(directory / "fig.fresh.gp"));
}

// Planes 15 and 16 are for private use, so no ordinary font has U+10FFF0.
SCENARIO("A character that no font has takes the room of one character") {
  const auto render = [](const std::string& name, const std::string& format = "png") {
    return render_figure(
        {.name = "fig",
         .panels = {Picture{.values = {{0}, {1}}, .y = {.categories = {"θ", name}}}}},
        {format});
  };
  CHECK(render("a\U0010FFF0") == render("a\uFFFD (2)"));
  CHECK(render("a\x01") == render("a\uFFFD"));
  CHECK(render("a\xe9") == render("a\uFFFD (2)"));
  CHECK(render("aé") != render("a\uFFFD (2)"));
  CHECK(contains(render("通道", "svg"), "通道"));
}

SCENARIO("An edited script of an earlier release keeps the pixels that it reads") {
  const TemporaryDirectory directory;
  write_file(directory / "fig.gp", "plot 'fig.bin' binary");
  write_file(directory / "fig.bin", "old pixels");
  draw_figures({tiles(9)}, directory.path());
  REQUIRE(run_process({"gnuplot", "fig.fresh.gp"}, directory.path()).status == 0);
  CHECK(read_file(directory / "fig.png") == render_figure(tiles(9)));
  discard_figures(directory.path());
  CHECK(read_file(directory / "fig.bin") == "old pixels");
}

// In SVG, a curve is a path, whose every piece starts with an M.
SCENARIO("A value that is not finite leaves a gap, wherever it stands") {
  for (const double bad : {std::nan(""), -std::nan(""), HUGE_VAL}) {
    const auto count_pieces = [](double middle) {
      const std::string svg = render_figure(
          {.name = "fig", .panels = {Chart{.series = {{.y = {1, 2, middle, 4, 5}}}}}}, {"svg"});
      const size_t start = svg.find("d='M", svg.find("gnuplot_plot_1"));
      return std::count(svg.begin() + start, svg.begin() + svg.find("/>", start), 'M');
    };
    CHECK(count_pieces(bad) == count_pieces(3) + 1);

    std::vector<Panel> panels{Picture{.values = {{bad, bad}}, .numbers = "{}"},
                              Drawing{.to = {1, 1},
                                      .polygons = {{rectangle({0, 0}, 1, 1), Colour::pale, bad}},
                                      .lines = {{{{0, 0}, {bad, 1}}, true}},
                                      .labels = {{"a", {bad, 0}}}}};
    for (const Style style : {Style::line, Style::points, Style::bars}) {
      for (const Vector& y : {Vector{1, bad, 3}, Vector{bad, bad, bad}, Vector{bad, 2, bad}}) {
        for (const bool is_log : {false, true}) {
          panels.emplace_back(Chart{.y = {.to = bad, .log = is_log},
                                    .series = {{.label = "ours",
                                                .x = is_log ? y : Vector(),
                                                .y = y,
                                                .low = y,
                                                .high = y,
                                                .style = style}},
                                    .levels = {{"level", bad}, {"upright", bad, true}}});
        }
      }
    }
    CHECK_NOTHROW(render_figure({.name = "fig", .columns = 4, .panels = panels}));
  }
}

SCENARIO("A picture that is empty or cut off is not drawn") {
  const TemporaryDirectory folder;
  draw_figures({tiles(0)}, folder.path());
  CHECK(are_figures_drawn(folder.path(), ""));
  const std::string png = read_file(folder / "fig.png");
  for (const size_t length : {0UZ, png.size() / 2, png.size() - 1}) {
    write_file(folder / "fig.png", png.substr(0, length));
    CHECK_FALSE(are_figures_drawn(folder.path(), ""));
    draw_figures({tiles(0)}, folder.path());
    CHECK(read_file(folder / "fig.png") == png);
  }
}

SCENARIO("A damaged list of figures removes nothing outside its folder") {
  const TemporaryDirectory folder;
  create_directory(folder / "result");
  write_file(folder / "thesis.pdf", "mine");
  write_file(folder / "result/figures.json", R"([{"name": "../thesis"}])");
  discard_figures(folder / "result");
  CHECK(exists(folder / "thesis.pdf"));
}

SCENARIO("gnuplot's variables in the environment change nothing") {
  const std::string usual = render_figure(tiles(0));
  for (const char* terminal : {"qt", "dumb", "no such thing"}) {
    setenv("GNUTERM", terminal, 1);
    CHECK(render_figure(tiles(0)) == usual);
  }
  unsetenv("GNUTERM");
}

// 8 x 6 cm are 945 x 709 pixels at 300 to the inch.
SCENARIO("A figure takes the size that is asked for, and its text stays legible") {
  const TemporaryDirectory folder;
  const Figure one{.name = "fig", .title = "Heading", .panels = {curve}};
  const RenderOptions small{.size_cm = {{8, 6}}};
  draw_figures({one}, folder.path(), small);
  CHECK(shape_of(read_image(folder / "fig.png")) == Shape{709, 945});
  CHECK(gnuplot::layout_of(one, small).text_points >= 8);
  const std::string svg = render_figure(one, {"svg", small.size_cm});
  CHECK(contains(svg, R"(width="8cm" height="6cm")"));
  CHECK(contains(svg, "Heading"));
  CHECK_FALSE(contains(render_figure(one, {.format = "svg", .title = false}), "Heading"));
  CHECK_FALSE(exists(folder / "fig-panel-1.png"));

  THEN("a row of panels breaks to suit a tall page") {
    const auto cells =
        gnuplot::layout_of({.name = "fig", .panels = {curve, curve, curve}}, {.size_cm = {{8, 18}}})
            .cells;
    CHECK(cells[1].box.top > cells[0].box.bottom());
  }
  THEN("panels that cannot all be read at that size are also drawn one by one") {
    draw_figures({{.name = "fig", .columns = 3, .panels = std::vector<Panel>(6, curve)}},
                 folder.path(), small);
    CHECK(exists(folder / "fig-panel-6.png"));
    discard_figures(folder.path());
    CHECK_FALSE(exists(folder / "fig-panel-6.png"));
    CHECK_FALSE(exists(folder / "fig-panel-6.gp"));
  }
}

// The mark is a text chunk, whose last four bytes are its checksum. It must never change, or the
// program would not know the pictures that earlier versions drew.
SCENARIO("The program knows its own pictures") {
  const TemporaryDirectory folder;
  write_file(folder / "ours.png", render_marked_png(tiles(0)));
  write_file(folder / "other.png", render_figure(tiles(0)));
  CHECK(contains(read_file(folder / "ours.png"), "rflab\xab\x9a\x69\x24"));
  CHECK(is_rendered_png(folder / "ours.png"));
  CHECK_FALSE(is_rendered_png(folder / "other.png"));
}

}  // namespace rflab
