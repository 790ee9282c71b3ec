// The figures of beyond.grids.
#include <algorithm>
#include <cmath>
#include <complex>
#include <format>
#include <functional>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "rflab/core/text.hpp"
#include "rflab/harness/experiment.hpp"
#include "rflab/symmetry/dihedral.hpp"

namespace rflab::beyond::grids {
namespace {

Table table_of(const Matrix& sizes, const char* title, const char* counted, size_t first) {
  Table table{.title = title, .header = {counted, "Sensors", "Block sizes"}};
  for (size_t i = 0; i < sizes.shape(0); ++i) {
    std::vector<double> blocks;
    double sensors = 0;
    for (const double block : row(sizes, i)) {
      if (std::isnan(block)) break;
      blocks.push_back(block);
      sensors += block;
    }
    table.rows.push_back({std::to_string(first + i), std::format("{:.0f}", sensors),
                          joined(blocks, ", ", "{:.0f}")});
  }
  return table;
}

using Outline = std::function<std::vector<Point>(Point sensor)>;

std::vector<Point> hexagonal_cell(Point sensor) {
  return regular_polygon(sensor, 1 / std::sqrt(3), 6, std::numbers::pi / 6);
}

std::vector<Point> polar_cell(Point sensor, double opening) {
  const Complex centre(sensor.x, sensor.y);
  std::vector<Point> corners;
  for (const double way : {1, -1}) {
    for (int step = -3; step <= 3; ++step) {
      const Complex corner =
          std::polar(std::abs(centre) + way / 2, std::arg(centre) + way * opening * step / 6);
      corners.push_back({corner.real(), corner.imag()});
    }
  }
  return corners;
}

/// The modes side by side, five to a row, with each sensor as a cell of the given outline.
Drawing modes_of(const Result& result, const std::string& name, const Outline& outline) {
  const Matrix positions = result.matrix(name + "_positions");
  const Matrix modes = result.matrix(name + "_modes");
  const Vector energies = result.vector(name + "_energies");
  const double unit = 0.46 / (std::ranges::max(elements(positions)) + 0.5);
  Drawing drawing{.from = {-0.5, -1.7}, .to = {4.5, 0.7}, .legend = "Weight"};
  for (size_t mode = 0; mode < modes.shape(0); ++mode) {
    const Point centre{static_cast<double>(mode % 5), mode < 5 ? 0 : -1.2};
    drawing.labels.push_back(
        {std::format("λ = {:.3f}", energies(mode)), {centre.x, centre.y + 0.56}});
    for (size_t s = 0; s < positions.shape(0); ++s) {
      auto corners = outline({positions(s, 0), positions(s, 1)});
      for (Point& corner : corners)
        corner = {centre.x + unit * corner.x, centre.y + unit * corner.y};
      drawing.polygons.push_back(
          {.corners = std::move(corners), .value = modes(mode, s), .border = Colour::pale});
    }
  }
  return drawing;
}

}  // namespace

std::vector<Figure> draw(const Result& result) {
  const double opening = 2 * std::numbers::pi / std::stod(result.parameters.at("sectors"));
  return {
      {.name = "blocks",
       .title = "Block sizes on hexagonal and polar grids",
       .caption = "The representations of one dimension come first: four for an even number "
                  "of sides, two for an odd one. Each later size is listed twice, and is "
                  "one block to solve.",
       .panels = {table_of(result.matrix("hexagonal_blocks"), "Hexagonal, D₆", "Rings", 1),
                  table_of(result.matrix("polar_blocks"), "Polar with three rings, Dₙ", "n", 3)}},
      {.name = "hexagonal",
       .title = "The lowest modes of a membrane on a hexagonal grid",
       .caption = "As on the square, a blob comes first and two edge detectors next. Modes "
                  "with equal eigenvalues come from one repeated block.",
       .panels = {modes_of(result, "hexagonal", hexagonal_cell)}},
      {.name = "polar",
       .title = "The lowest modes of a membrane on a polar grid",
       .caption = "All springs are equally stiff, whatever their length. The membrane is "
                  "pinned outside the last ring and free at the hole.",
       .panels = {
           modes_of(result, "polar", [&](Point sensor) { return polar_cell(sensor, opening); })}}};
}

}  // namespace rflab::beyond::grids
