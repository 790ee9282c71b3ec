// A diagram of polygons, small pictures, lines and labels.
#include <cmath>
#include <ranges>

#include "rflab/plot/internal/script.hpp"

namespace rflab::gnuplot {
namespace {

/// Pixels to one unit of the canvas.
double unit_of(const Drawing& drawing, double width, double height = HUGE_VAL) {
  return std::min((width - 12 - bar_room(drawing.legend)) / (drawing.to.x - drawing.from.x),
                  (height - 12) / (drawing.to.y - drawing.from.y));
}

/// The smallest unit at which the labels stay on the canvas, and clear of each other by a margin.
double least_unit(const Drawing& drawing) {
  double unit = std::max(80.0, 0.7 * widest({drawing.legend})) /
                std::max(drawing.to.x - drawing.from.x, drawing.to.y - drawing.from.y);
  const auto half = [](const Drawing::Label& label) {
    return Point{widest({label.text}) / 2, tallest({label.text}) / 2};
  };
  for (const auto [i, label] : std::views::enumerate(drawing.labels)) {
    const Point own = half(label);
    const double to_edge = std::min(label.centre.x - drawing.from.x, drawing.to.x - label.centre.x);
    if (to_edge > 0) unit = std::max(unit, (0.9 * own.x - 12) / to_edge);
    for (const auto& other : std::views::take(drawing.labels, i)) {
      const Point reach = half(other);
      unit = std::max(
          unit, 1.15 * std::min((own.x + reach.x) / std::abs(label.centre.x - other.centre.x),
                                (own.y + reach.y) / std::abs(label.centre.y - other.centre.y)));
    }
  }
  return unit;
}

bool is_finite(Point point) { return std::isfinite(point.x) && std::isfinite(point.y); }

std::string format_point(Point point) { return std::format("{:.6g},{:.6g}", point.x, point.y); }

std::string make_polygon_command(const Drawing::Polygon& polygon) {
  if (!std::ranges::all_of(polygon.corners, is_finite) || !std::isfinite(polygon.value.value_or(0)))
    return "";
  std::string outline;
  for (const Point corner : polygon.corners) outline += format_point(corner) + " to ";
  return std::format(
      "set object polygon from {}{} back fc {} fs solid border lc {} lw 0.8", outline,
      format_point(polygon.corners.at(0)),
      polygon.value ? std::format("palette cb {:e}", *polygon.value) : colour_of(polygon.fill),
      colour_of(polygon.border));
}

/// A plot has one palette, and each inset a scale of its own, so insets come ready coloured.
std::string inset_clause(Script& script, const Drawing::Inset& inset) {
  const Matrix values = at_least_two_by_two(inset.values);
  const Range range = range_of(inset.scale, elements(values), inset.lowest, inset.highest);
  const auto colour = [&](size_t i) {
    return colour_at(inset.scale, range.position(values.flat(i)));
  };
  return script.colour_image(values, colour, inset.centre, -inset.width / values.shape(1));
}

std::string line_clause(Script& script, const Drawing::Line& line,
                        std::vector<std::string>& shapes) {
  const auto points =
      line.points | std::views::transform(format_point) | std::ranges::to<std::vector>();
  const auto look =
      std::format("lw 1.4 lc {}{}", colour_of(line.colour), line.dashed ? " dt (5,4)" : "");
  if (line.arrow && points.size() > 1 && std::ranges::all_of(line.points, is_finite)) {
    shapes.push_back(
        std::format("set arrow from {} to {} head filled size screen {:.5f},20 fixed front {}",
                    points[points.size() - 2], points.back(), 10.8 / script.width(), look));
  }
  return std::format("{} with lines {}", script.define_block("line", points), look);
}

}  // namespace

Heights heights_of(const Drawing& drawing, double width) {
  const double unit = unit_of(drawing, width);
  const double least = std::min(least_unit(drawing), unit_of(drawing, usual_width));
  const double units = drawing.to.y - drawing.from.y;
  return {unit * units + 12, unit < least ? HUGE_VAL : least * units + 12};
}

void write(Script& script, const Drawing& drawing, const Box& box) {
  const double unit = unit_of(drawing, box.width, box.height);
  const double width = unit * (drawing.to.x - drawing.from.x);
  const Box inside{box.left + (box.width - bar_room(drawing.legend) - width) / 2, box.top + 4,
                   width, unit * (drawing.to.y - drawing.from.y)};
  script.place(inside);
  script.line("unset border; unset xtics; unset ytics; unset key; set datafile separator ','");
  const auto write_range = [&](char axis, double from, double to) {
    const std::string start = script.define_number(std::format("{}min", axis), from);
    script.line("set {}range [{}:{}]", axis, start,
                script.define_number(std::format("{}max", axis), to));
  };
  write_range('x', drawing.from.x, drawing.to.x);
  write_range('y', drawing.from.y, drawing.to.y);
  std::vector<double> values;
  std::vector<std::string> shapes;
  for (const auto& polygon : drawing.polygons) {
    if (polygon.value) values.push_back(*polygon.value);
    shapes.push_back(make_polygon_command(polygon));
  }
  script.scale(drawing.scale, range_of(drawing.scale, values, drawing.lowest, drawing.highest),
               drawing.legend, inside);
  for (const auto& [text, centre, colour] : drawing.labels) {
    const double lift =
        (tallest({text}) - line_height) / 2 / unit;  // gnuplot centres the first line
    if (!is_finite(centre)) continue;
    shapes.push_back(std::format("set label {} at {} center front tc {}", literal(text),
                                 format_point({centre.x, centre.y + lift}), colour_of(colour)));
  }
  std::vector<std::string> clauses{"NaN lc palette frac 0"};  // nothing, but it brings the bar
  clauses.reserve(1 + drawing.insets.size() + drawing.lines.size());
  for (const auto& inset : drawing.insets) clauses.push_back(inset_clause(script, inset));
  for (const auto& line : drawing.lines) clauses.push_back(line_clause(script, line, shapes));
  script.run_data_commands("shapes", shapes);
  script.plot(clauses);
}

}  // namespace rflab::gnuplot
