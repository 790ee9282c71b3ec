// A table, ruled as in a book.
#include <cmath>

#include "rflab/plot/internal/script.hpp"

namespace rflab::gnuplot {
namespace {

constexpr double row_height = line_height + 5;

double header_height(const Table& table) { return tallest(table.header) + 9; }

std::vector<double> column_widths(const Table& table) {
  std::vector<double> widths(table.header.size());
  for (size_t i = 0; i < widths.size(); ++i) {
    widths[i] = 1.12 * widest({table.header[i]});
    for (const auto& cells : table.rows)
      widths[i] = std::max(widths[i], 1.05 * widest({cells.at(i)}));
    widths[i] += 22;
  }
  return widths;
}

}  // namespace

Heights heights_of(const Table& table, double width) {
  const double height = header_height(table) + table.rows.size() * row_height + 22;
  const bool is_narrow = std::ranges::fold_left(column_widths(table), 16.0, std::plus()) > width;
  return {height, is_narrow ? HUGE_VAL : height};
}

void write(Script& script, const Table& table, const Box& box) {
  const std::vector<double> widths = column_widths(table);
  const double natural = std::ranges::fold_left(widths, 0.0, std::plus());
  const double stretch = std::min(1.25, (box.width - 16) / natural);
  const double left = box.left + (box.width - stretch * natural) / 2;

  const auto write_row = [&](const std::vector<std::string>& cells, double y,
                             std::string_view face) {
    const auto font = std::format("font \"{},{:.1f}\"", face, 10 * std::min(1.0, stretch));
    double right = left;
    for (size_t i = 0; i < widths.size(); ++i) {
      right += stretch * widths[i];
      script.label_expression(script.define("cell", literal(cells[i])),
                              i == 0 ? left + 6 : right - 6, y,
                              (i == 0 ? "left " : "right ") + font);
    }
  };
  script.place(box);
  const double top = box.top + 4;
  const double body = top + header_height(table);
  write_row(table.header, top + 14, "DejaVu Sans:Bold");
  for (size_t i = 0; i < table.rows.size(); ++i) {
    write_row(table.rows[i], body + 3 + (i + 0.5) * row_height, "");
  }
  for (const double y : {top, body, body + 6 + table.rows.size() * row_height}) {
    script.line("set arrow from {} to {} nohead lw 0.8 lc black", script.at(left, y),
                script.at(left + stretch * natural, y));
  }
  script.line("unset border; unset tics; unset key");
  script.plot({"[0:1][0:1] NaN"});
}

}  // namespace rflab::gnuplot
