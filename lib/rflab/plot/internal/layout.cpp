#include "rflab/plot/internal/layout.hpp"

#include <cmath>
#include <ranges>

#include "rflab/core/error.hpp"
#include "rflab/core/text.hpp"
#include "rflab/plot/internal/glyphs.hpp"

namespace rflab::gnuplot {
namespace {

constexpr double page_margin = 12;
constexpr double pixels_per_inch = 96;  // at which the body font has 10 points

/// A narrow figure has no room for a heading much larger than its other text.
double heading_points(double width) { return width > 900 ? 13 : 10.5; }

std::string fitted(const std::string& text, double width, double letter = letter_width) {
  return joined(wrapped(text, static_cast<size_t>(std::max(1.0, width / letter))), "\n");
}

double room_beside(const Panel& panel) {
  if (const auto* picture = std::get_if<Picture>(&panel)) return bar_room(picture->legend);
  if (const auto* drawing = std::get_if<Drawing>(&panel)) return bar_room(drawing->legend);
  return 0;
}

/// Fits a chart that was composed for a screen into a smaller width.
void compact(Chart& chart, double width) {
  chart.x.label = fitted(chart.x.label, width - 70);
  chart.y.label = fitted(chart.y.label, std::max(160.0, 0.45 * width));
  if (width < 480) chart.legend = Legend::below;  // in a corner it would hide the data
}

/// Panels side by side. Their boxes have no place in the height of the page yet.
struct PanelRow {
  std::vector<Layout::Cell> cells;
  Heights heights{0, 0};
  double title_height = 0;
  double tallest_chart = 0;
};

PanelRow row_of(std::span<const Panel> panels, double page_width, double most_height,
                bool is_sized) {
  // The panels share what their colour bars leave, so a short last row spreads out.
  double share = page_width - 2 * page_margin;
  for (const Panel& panel : panels) share -= room_beside(panel);
  share /= panels.size();
  PanelRow result;
  for (double left = page_margin; Panel panel : panels) {
    const double width = share + room_beside(panel);
    auto* chart = std::get_if<Chart>(&panel);
    if (chart != nullptr && is_sized) compact(*chart, width);
    const auto measure = [&](const auto& content) {
      return std::pair(fitted(content.title, width - 10, 1.08 * letter_width),
                       heights_of(content, width));
    };
    auto [title, own] = std::visit(measure, panel);
    if (chart != nullptr) {
      result.tallest_chart = std::max(result.tallest_chart, own.usual);
    } else if (!std::holds_alternative<Table>(panel)) {
      own.usual = std::min(own.usual, most_height);
    }
    result.heights = {std::max(result.heights.usual, own.usual),
                      std::max(result.heights.least, own.least)};
    result.title_height = std::max(result.title_height, tallest({title}) + 2);
    result.cells.push_back({std::move(panel), std::move(title), {left, 0, width, own.usual}});
    left += width;
  }
  return result;
}

/// The panels at their usual heights, or else sharing the given height; nothing if they lack room.
std::optional<Layout> arranged(const Figure& figure, const RenderOptions& options, size_t columns,
                               double width, std::optional<double> height) {
  const double points = heading_points(width);
  Layout layout{.heading = options.title ? fitted(figure.title, width - 6, 0.88 * points) : "",
                .width = width};
  double top = page_margin;
  if (!layout.heading.empty())
    top += points * (1.92 * tallest({layout.heading}) / line_height + 0.9);

  std::vector<PanelRow> rows;
  double spare = height.value_or(0) - top;
  double wanted = 0;  // to bring every row from its least height to its usual one
  for (const auto panels : std::views::chunk(figure.panels, columns)) {
    const PanelRow& added = rows.emplace_back(
        row_of(panels, width, figure.row_height * usual_width, height.has_value()));
    spare -= added.title_height + added.heights.least + page_margin;
    wanted += std::max(1.0, added.heights.usual - added.heights.least);
  }
  if (height && spare < 0) return std::nullopt;

  // A chart can use any height. Other panels keep their shape, and stand in the middle of theirs.
  for (PanelRow& each : rows) {
    const auto [usual, least] = each.heights;
    const double room = height ? least + spare * std::max(1.0, usual - least) / wanted : usual;
    const double used = each.tallest_chart > 0 ? room : std::min(room, std::max(usual, least));
    top += each.title_height;
    for (Layout::Cell& cell : each.cells) {
      cell.box.top = top + (room - used) / 2;
      if (!std::holds_alternative<Chart>(cell.panel)) {
        cell.box.height = used;
      } else if (height) {
        cell.box.height += used - each.tallest_chart;  // alike, so that their axes stay level
      }
      layout.cells.push_back(std::move(cell));
    }
    top += room + page_margin;
    if (!height) top = std::ceil(top);
  }
  layout.height = height.value_or(top);
  return layout;
}

void write_terminals(Script& script, const Layout& layout, const RenderOptions& options) {
  const double zoom = layout.text_points / 10;
  const double png = options.size_cm ? zoom * print_pixels_per_inch / pixels_per_inch : 1;
  script.line(R"(if (!exists("format")) {{ format = "png" }}
face = "DejaVu Sans,10"
if (format eq "png") {{ set terminal pngcairo size {0:.0f},{1:.0f} noenhanced font face fontscale {2:.3f} linewidth {2:.3f} pointscale {2:.3f} dashlength 2 }})",
              png * layout.width, png * layout.height, png);
  script.line(
      R"(if (format eq "svg") {{ set terminal svg size {:.0f},{:.0f} dynamic noenhanced font face fontscale 1.33 background "white" }})",
      layout.width, layout.height);
  script.line(
      R"(if (format eq "pdf") {{ set terminal pdfcairo size {0:.4f}in,{1:.4f}in noenhanced font face fontscale {2:.3f} linewidth {2:.3f} pointscale {3:.3f} dashlength 2 }})",
      zoom * layout.width / pixels_per_inch, zoom * layout.height / pixels_per_inch, 0.75 * zoom,
      zoom);
}

}  // namespace

bool is_plain_name(std::string_view name) {
  return !name.empty() &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos;
}

Layout layout_of(const Figure& figure, const RenderOptions& options) {
  if (!is_plain_name(figure.name) || figure.panels.empty())
    throw std::logic_error(
        std::format("the figure '{}' needs a plain name and a panel", figure.name));
  const size_t columns = figure.columns == 0 ? figure.panels.size() : figure.columns;
  // A grid's rows and columns may mean something, but a single row may break anywhere.
  const size_t fewest = figure.columns == 0 ? 1 : columns;
  for (int quarters = 36; options.size_cm && quarters > 0; --quarters) {
    const double points = quarters / 4.0;
    const double per_cm = pixels_per_inch / 2.54 * 10 / points;
    for (size_t count = columns; count >= fewest; --count) {
      auto layout = arranged(figure, options, count, per_cm * options.size_cm->width,
                             per_cm * options.size_cm->height);
      if (!layout) continue;
      layout->text_points = points;
      return std::move(*layout);
    }
  }
  auto usual = arranged(figure, options, columns, usual_width, std::nullopt);
  if (options.size_cm || !usual) refuse("the figure {} does not fit in that size", figure.name);
  return std::move(*usual);
}

std::string FigureSource::compute_checksum() const {
  return rflab::compute_checksum(script + data + pixels);
}

FigureSource make_figure_source(const Figure& figure, const RenderOptions& options,
                                const DataFileNames& file_names) {
  const bool uses_local_fonts = options.format != "svg";  // which is drawn with its viewer's
  const Layout layout =
      layout_of(uses_local_fonts ? number_illegible_categories(figure) : figure, options);
  Script script(layout.width, layout.height);
  write_terminals(script, layout, options);
  script.line("if (!exists(\"piped\")) {{ set output \"{}.\".format }}\nset multiplot",
              figure.name);
  for (const auto [i, cell] : std::views::enumerate(layout.cells)) {
    script.start_panel(cell.title, cell.box);
    if (i == 0 && !layout.heading.empty()) {
      const bool has_digit = layout.heading.find_first_of("0123456789") != std::string::npos;
      script.label_expression(
          has_digit ? "heading" : literal(layout.heading), layout.width / 2, page_margin + 10,
          std::format("center font \"DejaVu Sans:Bold,{}\"", heading_points(layout.width)));
    }
    std::visit([&](const auto& content) { write(script, content, cell.box); }, cell.panel);
  }
  script.line("\nunset multiplot\npicture_file = GPVAL_OUTPUT\nunset output");

  const std::string structure = compute_checksum(script.structure()).substr(0, 8);
  const std::string start = std::format(
      R"(# The numbers, and the texts that have a digit, come from {2}, which each run rewrites.
set encoding utf8
load "{2}"
if (structure ne "{1}") {{ print "The figure now has other series, cells or texts than this script; see {0}.fresh.gp" }}
)",
      figure.name, structure, file_names.data);
  const std::string definitions = std::format(
      "# The data of {}.gp. Once edited, this file is kept, and gets no new data.\nstructure = "
      "\"{}\"\npixel_file = "
      "\"{}\"\nheading = {}\n",
      figure.name, structure, file_names.pixels,
      literal(layout.heading.empty() ? figure.title : layout.heading));
  FigureSource source{start + script.text(), definitions + script.data(), script.pixels(),
                      file_names};
  if (uses_local_fonts) {
    source.script = replace_missing_glyphs(source.script);
    source.data = replace_missing_glyphs(source.data);
  }
  return source;
}

}  // namespace rflab::gnuplot
