// A matrix as square pixels.
#include <cmath>

#include "rflab/core/text.hpp"
#include "rflab/plot/internal/script.hpp"

namespace rflab::gnuplot {
namespace {

bool is_shown(const Axis& axis) { return !axis.label.empty() || !axis.categories.empty(); }

/// The room around the pixels, and the side of one.
struct Frame {
  double left, right, below, pixel;
};

Frame frame_of(const Picture& picture, double width, double height) {
  const Axis& x = picture.x;
  const Axis& y = picture.y;
  Frame frame{6, 6 + bar_room(picture.legend), 8, 0};
  if (is_shown(y)) frame.left += tallest({y.label}) + std::max(26.0, widest(y.categories)) + 12;
  if (is_shown(x))
    frame.below += tallest({x.label}) + std::max(line_height, tallest(x.categories)) + 4;
  const auto [rows, columns] = picture.values.shape();
  frame.pixel = std::min(
      {(width - frame.left - frame.right) / columns, (height - frame.below - 4) / rows, 84.0});
  // A whole number of screen pixels keeps the cells equal, where that gives up little room.
  if (std::floor(frame.pixel) > 0.82 * frame.pixel) frame.pixel = std::floor(frame.pixel);
  return frame;
}

void write_picture_axis(Script& script, char name, const Axis& axis, size_t count, double pixel) {
  if (!is_shown(axis)) return script.line("unset {}tics", name);
  script.line("set {0}tics nomirror out tc black offset {1}", name,
              name == 'x' ? "0,0.3" : "0.4,0");
  if (!axis.categories.empty()) return script.categories(name, axis.categories);
  size_t step = 1;
  for (size_t i = 0; step * pixel < 38; ++i)
    step = i % 3 == 1 ? step * 5 / 2 : step * 2;  // 1, 2, 5 ...
  const long first = std::lround(axis.from.value_or(1));
  script.line("set {}tics scale 0.4 (\"{}\" 0)", name, first);
  script.line("set for [i={1}:{2}:{1}] {0}tics add (sprintf(\"%d\", i) i - {3})", name, step,
              script.define(std::format("{}last", name), std::format("{}", count + first - 1)),
              first);
}

std::vector<std::string> make_number_commands(const Picture& picture, const Matrix& shades,
                                              Range range, double pixel) {
  std::vector<std::string> commands;
  for (size_t y = 0; y < picture.values.shape(0); ++y) {
    for (size_t x = 0; x < picture.values.shape(1); ++x) {
      const double value = picture.values(y, x);
      if (std::isnan(value)) continue;
      const std::string text = format_as(picture.numbers, value);
      const auto [red, green, blue, opacity] =
          colour_at(picture.scale, range.position(shades(y, x)));
      commands.push_back(std::format(
          "set label {} at {},{} center front tc rgb \"{}\" font \",{:.1f}\"", literal(text), x, y,
          0.3 * red + 0.59 * green + 0.11 * blue < 125 ? "white" : "black",
          std::clamp(9 * pixel / widest({text}), 5.0, 10.0)));
    }
  }
  return commands;
}

/// What the scale is applied to, and its ends: the values, or their logarithms.
std::pair<Matrix, Range> shades_of(const Picture& picture) {
  Matrix shades = picture.values;
  const auto shade = [&](double value) {
    return picture.log ? std::log10(std::max(value, 0.0)) : value;
  };
  for (double& value : elements(shades)) value = shade(value);
  const Range range = range_of(picture.scale, elements(shades), picture.from.transform(shade),
                               picture.to.transform(shade));
  for (double& value : elements(shades)) value = std::clamp(value, range.from, range.to);
  return {shades, range};
}

std::string overlay_clause(Script& script, const Picture& picture) {
  if (picture.overlay.shape() != picture.values.shape())
    throw std::logic_error("an overlay needs its picture's shape");
  const std::array images{at_least_two_by_two(picture.values),
                          at_least_two_by_two(picture.overlay)};
  const auto span_of = [&](size_t which) {
    return range_of(Scale::grey, elements(images[which]), picture.from, picture.to);
  };
  const std::array ranges{span_of(0), span_of(1)};
  const auto colour = [&](size_t i) {
    const auto level = [&](size_t which) -> unsigned char {
      return std::lround(255 *
                         std::fmin(std::fmax(ranges[which].position(images[which].flat(i)), 0), 1));
    };
    return Rgba{level(0), level(1), level(0), 255};
  };
  const auto [rows, columns] = picture.values.shape();
  return script.colour_image(images[0], colour, {(columns - 1.0) / 2, (rows - 1.0) / 2},
                             1.0 * rows / images[0].shape(0));
}

std::string make_arrow_command(const Picture::Arrow& arrow, double pixel) {
  const auto& [from, to, colour] = arrow;
  const double length = std::hypot(to.x - from.x, to.y - from.y);
  if (!std::isfinite(length)) return "";
  if (length * pixel < 3) {
    return std::format("set label \"\" at {:e},{:e} front point pt 7 ps 0.5 lc {}", from.x, from.y,
                       colour_of(colour));
  }
  return std::format(
      "set arrow from {:e},{:e} to {:e},{:e} head filled size first {:e},22 fixed front lw 1.6 lc "
      "{}",
      from.x, from.y, to.x, to.y, std::min(9 / pixel, length / 2), colour_of(colour));
}

}  // namespace

Heights heights_of(const Picture& picture, double width) {
  const auto [rows, columns] = picture.values.shape();
  const Frame frame = frame_of(picture, width, width > usual_width / 2 ? 1000 : 780);
  // The side that a cell needs, for its number, its names, and the labels along the whole picture.
  const double pixel = std::max(
      {picture.numbers.empty() ? 0 : 0.9 * widest({format_as(picture.numbers, -1.0)}),
       0.8 * widest(picture.x.categories), picture.y.categories.empty() ? 0 : 0.7 * line_height,
       70.0 / std::max(rows, columns), 0.7 * widest({picture.y.label, picture.legend}) / rows});
  // What was not met at the usual width is not asked of a smaller one.
  const double least = std::min(pixel, frame_of(picture, usual_width / 2, 780).pixel);
  const bool is_narrow = width - frame.left - frame.right < columns * least;
  return {rows * frame.pixel + frame.below + 4,
          is_narrow ? HUGE_VAL : rows * least + frame.below + 4};
}

void write(Script& script, const Picture& picture, const Box& box) {
  const Frame frame = frame_of(picture, box.width, box.height + 0.01);
  const auto [rows, columns] = picture.values.shape();
  const double spare = box.width - frame.left - frame.right - columns * frame.pixel;
  const Box inside{std::round(box.left + frame.left + spare / 2), std::round(box.top + 4),
                   columns * frame.pixel, rows * frame.pixel};
  script.place(inside);
  script.line("set xrange [-0.5:{}]", script.define_number("xmax", columns - 0.5));
  script.line("set yrange [{}:-0.5]", script.define_number("ymax", rows - 0.5));
  const bool has_gaps =
      std::ranges::any_of(elements(picture.values), [](double v) { return std::isnan(v); });
  script.line("{}", has_gaps ? "unset border" : "set border front lw 0.6 lc rgb \"#999999\"");
  write_picture_axis(script, 'x', picture.x, columns, frame.pixel);
  write_picture_axis(script, 'y', picture.y, rows, frame.pixel);
  script.label(picture.x.label, inside.left + inside.width / 2,
               inside.bottom() + frame.below - tallest({picture.x.label}) + 2, "center");
  script.label(picture.y.label, inside.left - frame.left + 14, inside.top + inside.height / 2,
               "center rotate by 90");

  const auto [shades, range] = shades_of(picture);
  script.scale(picture.scale, range, picture.legend, inside, picture.log);
  std::vector<std::string> marks;
  for (const size_t divider : picture.dividers) {
    constexpr std::string_view style = "nohead front lw 0.8 lc rgb \"#555555\"";
    if (divider > 0 && divider < columns)
      marks.push_back(std::format("set arrow from first {0}, graph 0 to first {0}, graph 1 {1}",
                                  divider - 0.5, style));
    if (divider > 0 && divider < rows)
      marks.push_back(std::format("set arrow from graph 0, first {0} to graph 1, first {0} {1}",
                                  divider - 0.5, style));
  }
  if (!picture.numbers.empty())
    marks.append_range(make_number_commands(picture, shades, range, frame.pixel));
  for (const auto& arrow : picture.arrows) marks.push_back(make_arrow_command(arrow, frame.pixel));
  script.run_data_commands("marks", marks);
  if (picture.overlay.size() > 0) return script.plot({overlay_clause(script, picture)});

  const MatrixF pixels = converted<float>(at_least_two_by_two(shades));
  const double step = 1.0 * rows / pixels.shape(0);
  script.plot(
      {std::format("{0} format=\"%float32\" dx={1} dy={1} origin=({2},{2}) with image notitle",
                   script.binary(as_bytes(elements(pixels)), pixels.shape(1), pixels.shape(0)),
                   step, (step - 1) / 2)});
}

}  // namespace rflab::gnuplot
