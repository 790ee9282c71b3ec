// Curves, points and bars on two axes.
#include <cmath>
#include <ranges>

#include "rflab/plot/internal/script.hpp"

namespace rflab::gnuplot {
namespace {

std::vector<std::string> legend_entries(const Chart& chart) {
  auto labels =
      chart.series | std::views::transform(&Series::label) | std::ranges::to<std::vector>();
  labels.append_range(chart.levels | std::views::transform(&Level::label));
  std::erase(labels, "");
  return labels;
}

double left_margin(const Chart& chart) {
  return (chart.y.categories.empty() ? 52 : widest(chart.y.categories) + 14) + 6 +
         tallest({chart.y.label});
}

double axis_margin(const Chart& chart) {
  return std::max(line_height, tallest(chart.x.categories)) + tallest({chart.x.label}) + 14;
}

double inside_height(const Chart& chart, double width) {
  return std::max(std::clamp(0.62 * (width - left_margin(chart)), 170.0, 340.0),
                  chart.y.categories.size() * (line_height + 2));
}

size_t legend_rows(const Chart& chart, double width) {
  const auto entries = legend_entries(chart);
  if (chart.legend != Legend::below) return 0;
  const size_t columns = std::max(1.0, (width - 20) / (1.1 * widest(entries) + 64));
  return (entries.size() + columns - 1) / columns;
}

double outside_height(const Chart& chart, double width) {
  return 8 + axis_margin(chart) + legend_rows(chart, width) * (line_height + 2);
}

void write_legend(Script& script, const Chart& chart, const Box& box, const Box& inside) {
  constexpr std::array corners{"", "top left", "top right", "bottom left", "bottom right"};
  constexpr std::string_view look = "Left reverse samplen 2 spacing 1.1";
  if (legend_entries(chart).empty()) return script.line("unset key");
  if (chart.legend != Legend::below) {
    return script.line("set key {} {}", corners.at(static_cast<size_t>(chart.legend)), look);
  }
  const size_t rows = legend_rows(chart, box.width);
  const bool is_narrow =
      rows == legend_entries(chart).size() && widest(legend_entries(chart)) + 64 < inside.width;
  script.line("set key at {} top center vertical maxrows {} {}",
              script.at(is_narrow ? inside.left + inside.width / 2 : box.left + box.width / 2,
                        inside.bottom() + axis_margin(chart)),
              rows, look);
}

double x_of(const Series& series, size_t i) { return series.x.size() > 0 ? series.x(i) : i; }

/// The values that the chart draws on each axis.
std::pair<std::vector<double>, std::vector<double>> list_coordinates(const Chart& chart) {
  std::vector<double> xs, ys;
  for (const Series& series : chart.series) {
    for (size_t i = 0; i < series.y.size(); ++i) xs.push_back(x_of(series, i));
    for (const Vector* values : {&series.y, &series.low, &series.high})
      ys.append_range(elements(*values));
    if (series.style == Style::bars) ys.push_back(0);
  }
  for (const Level& level : chart.levels) {
    if (!level.vertical) ys.push_back(level.value);
  }
  return {xs, ys};
}

bool is_drawable(const Axis& axis, double value) {
  return std::isfinite(value) && (!axis.log || value > 0);
}

/// Without a point to draw, gnuplot can choose no range, and stops.
bool has_drawable_point(const Chart& chart) {
  return std::ranges::any_of(chart.series, [&](const Series& series) {
    return std::ranges::any_of(std::views::iota(0UZ, series.y.size()), [&](size_t i) {
      return is_drawable(chart.x, x_of(series, i)) && is_drawable(chart.y, series.y(i));
    });
  });
}

/// gnuplot takes no account of a panel's size, and would let more than `max_tic_count` collide.
void write_axis(Script& script, char name, Axis axis, const std::vector<double>& values,
                double max_tic_count, bool is_empty) {
  for (std::optional<double>* end : {&axis.from, &axis.to}) {
    if (!std::isfinite(end->value_or(0))) end->reset();
  }
  script.line("set {}tics nomirror out scale 0.5,0.25 format \"%g\" tc black", name);
  if (!axis.categories.empty()) {
    script.categories(name, axis.categories);
    axis.from = axis.from.value_or(-0.5);
    axis.to = axis.to.value_or(axis.categories.size() - 0.5);
  }
  if (axis.log) script.line("set logscale {}", name);
  Range range = range_of(Scale::grey, values, axis.from, axis.to);
  if (is_empty) {
    if (axis.log && range.from <= 0) range = {1, 10};
    std::tie(axis.from, axis.to) = std::pair(range.from, range.to);
  }
  const auto format_end = [&](std::string_view role, std::optional<double> value) {
    return value ? script.define_number(name + std::string(role), *value) : "*";
  };
  const std::string from = format_end("min", axis.from);
  script.line("set {}range [{}:{}]", name, from, format_end("max", axis.to));
  if (!axis.log && axis.categories.empty())
    script.line("set {}tics {}", name,
                script.define_number(name + std::string("tics"), round_step(range, max_tic_count)));
}

bool is_curve(const Series& series) { return series.style <= Style::dotted; }

/// Columns x, y and, for the interval, its two ends. A point that is not finite leaves an empty
/// line, at which gnuplot breaks a curve.
std::vector<std::string> format_rows(const Series& series, double shift, bool has_interval) {
  const size_t count = series.y.size();
  const auto fits = [&](const Vector& values) {
    return values.size() == 0 || values.size() == count;
  };
  if (!fits(series.x) || !fits(series.low) || series.low.size() != series.high.size())
    throw std::logic_error(std::format("the arrays of '{}' differ in length", series.label));
  std::vector<std::string> rows(count);
  for (size_t i = 0; i < count; ++i) {
    std::vector values{x_of(series, i) + shift, series.y(i)};
    if (has_interval) values.insert(values.end(), {series.low(i), series.high(i)});
    if (std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
      rows[i] = joined(values, " ", "{:.7g}");
  }
  return rows;
}

/// The clauses of a plot command, kept apart so that no band hides a curve.
struct Layers {
  std::vector<std::string> bands, marks;
};

void add_series(Script& script, Layers& layers, const Series& series, size_t index, size_t bar,
                size_t bars) {
  const Colour own = series.colour.value_or(static_cast<Colour>(index % 8));
  const std::string colour = "lc " + colour_of(own);
  const double slot = series.y.size() > 1 ? std::abs(x_of(series, 1) - x_of(series, 0)) : 1;
  const double bar_width = 0.8 * (std::isfinite(slot) ? slot : 1) / std::max<size_t>(bars, 1);
  const double shift = series.style == Style::bars ? (bar - (bars - 1.0) / 2) * bar_width : 0;
  const std::string data = script.define_block("series", format_rows(series, shift, false));
  const std::string width =
      series.style == Style::bars ? script.define_number("bar_width", bar_width) : "";
  constexpr std::array markers{7, 5, 9, 13, 11, 6, 4, 8};
  const std::string marker = std::format("pt {} ps {}", markers.at(static_cast<size_t>(own) % 8),
                                         series.y.size() > 100 ? 0.4 : 1.0);
  const std::string stroke = std::format("lw {:g} ", 2 * series.thickness);
  const std::array styles{"1:2 with lines " + stroke,
                          "1:2 with lines dt (8,5) " + stroke,
                          "1:2 with lines dt (1,4) " + stroke,
                          "1:2 with points " + marker,
                          "1:2 with linespoints " + stroke + marker,
                          std::format("1:2:({}) with boxes fs solid noborder", width)};
  layers.marks.push_back(std::format("{} using {} {} title {}", data,
                                     styles.at(static_cast<size_t>(series.style)), colour,
                                     script.define_text(series.label)));
  if (series.low.size() == 0) return;
  const std::string interval = script.define_block("interval", format_rows(series, shift, true));
  if (is_curve(series)) {
    layers.bands.push_back(std::format(
        "{} using 1:3:4 with filledcurves fs transparent solid 0.18 noborder {} notitle", interval,
        colour));
  } else {
    layers.marks.push_back(std::format("{} using 1:2:3:4 with yerrorbars pt 0 lw 1.2 {} notitle",
                                       interval,
                                       series.style == Style::bars ? "lc black" : colour));
  }
}

void add_level(Script& script, Layers& layers, const Level& level) {
  const std::string look = "lw 1.3 dt (5,4) lc " + colour_of(level.colour);
  const std::string value = script.define_number("level", level.value);
  if (level.vertical) {
    script.line(
        "if ({0} == {0}) {{ set arrow from first {0}, graph 0 to first {0}, graph 1 nohead front "
        "{1} }}",
        value, look);
  }
  layers.marks.push_back(std::format("{} with lines {} title {}",
                                     level.vertical ? "keyentry" : value, look,
                                     script.define_text(level.label)));
}

}  // namespace

Heights heights_of(const Chart& chart, double width) {
  const double names = chart.x.categories.size() * 0.9 * widest(chart.x.categories);
  const bool is_narrow = width - left_margin(chart) - 20 < std::max(110.0, names) ||
                         width < widest(legend_entries(chart)) + 44;
  const double least = std::max(
      {84.0, chart.y.categories.size() * 0.8 * line_height, 0.9 * widest({chart.y.label}) - 24});
  const double around = outside_height(chart, width);
  return {inside_height(chart, width) + around, is_narrow ? HUGE_VAL : least + around};
}

void write(Script& script, const Chart& chart, const Box& box) {
  const Box inside{box.left + left_margin(chart), box.top + 8, box.width - left_margin(chart) - 20,
                   box.height - outside_height(chart, box.width)};
  script.place(inside);
  script.line("set pointintervalbox 1e-3; set samples 2");
  script.line("set border 3 lc rgb \"#444444\"");
  script.line("set grid ytics back lt 1 lc rgb \"#e6e6e6\"");

  const size_t bars = std::ranges::count(chart.series, Style::bars, &Series::style);
  const auto [xs, ys] = list_coordinates(chart);
  const bool is_empty = !has_drawable_point(chart);
  write_axis(script, 'x', chart.x, xs, inside.width / 46, is_empty);
  write_axis(script, 'y', chart.y, ys, inside.height / 28, is_empty);
  if (bars > 0 && !is_empty && !chart.y.log && !chart.y.from)
    script.line("set yrange [*<0:]");  // bars rise from 0
  if (!is_empty && std::ranges::all_of(chart.series, is_curve)) script.line("set autoscale xfix");
  script.label(chart.x.label, inside.left + inside.width / 2,
               inside.bottom() + axis_margin(chart) - tallest({chart.x.label}) + 4, "center");
  script.label(chart.y.label, box.left + 12, inside.top + inside.height / 2, "center rotate by 90");
  write_legend(script, chart, box, inside);

  Layers layers;
  for (size_t bar = 0; const auto [i, series] : std::views::enumerate(chart.series))
    add_series(script, layers, series, i, series.style == Style::bars ? bar++ : 0, bars);
  for (const Level& level : chart.levels) add_level(script, layers, level);
  layers.bands.append_range(layers.marks);
  if (is_empty) layers.bands.emplace_back("NaN notitle");
  script.plot(layers.bands);
}

}  // namespace rflab::gnuplot
