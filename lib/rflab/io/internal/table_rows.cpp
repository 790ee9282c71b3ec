#include "rflab/io/internal/table_rows.hpp"

#include <charconv>
#include <cmath>

#include "rflab/core/error.hpp"
#include "rflab/core/text.hpp"

namespace rflab::table {
namespace {

void split_row(const Record& record, const Layout& layout, Cells& cells) {
  const size_t width = layout.is_numeric.size();
  split_cells(record.is_empty ? "" : record.text, layout.separator, cells);
  // Separators, labels and comments at the end of a row are optional.
  if (cells.size() > width && cells[width].starts_with('#')) cells.resize(width);
  while (cells.size() > width && cells.back().empty()) cells.pop_back();
  while (cells.size() < width && (record.is_empty || !layout.is_numeric[cells.size()]))
    cells.emplace_back();
  if (cells.size() == width) return;
  refuse(
      "line {}, column {}: this row has {}, and the others have {}; if it is no data, use --rows",
      record.line, std::min(cells.size(), width) + 1, counted(cells.size(), "cell"), width);
}

void record_number(const CellLocation& cell, ColumnStatistics& column) {
  ++column.number_count;
  const auto mark =
      std::ranges::find_if(cell.text, [](char letter) { return letter == '.' || letter == ','; });
  if (mark == cell.text.end()) {
    (cell.text.size() - (cell.text[0] == '-' ? 1 : 0) > 3 ? column.has_long_integer
                                                          : column.has_short_integer) = true;
    return;
  }
  const size_t kind = *mark == '.' ? 0 : 1;
  if (column.first_marked[kind].line == 0) column.first_marked[kind] = cell;
  if (column.decimal_lines[kind] == 0 && !has_grouping(cell.text, *mark))
    column.decimal_lines[kind] = cell.line;
}

double parse_cell(const CellLocation& cell, std::optional<char> decimal_mark,
                  ColumnStatistics& column) {
  double value = NAN;
  const auto [end, error] = std::from_chars(cell.text.begin(), cell.text.end(), value);
  if (error != std::errc() || end != cell.text.end() || decimal_mark == ',') {
    const std::optional<double> parsed = parse_number(cell.text, decimal_mark);
    if (!parsed && !is_missing(cell.text) && column.text_count++ == 0) column.first_text = cell;
    value = parsed.value_or(NAN);
  }
  if (std::isfinite(value)) record_number(cell, column);
  if (std::isinf(value) && column.first_infinity.line == 0) column.first_infinity = cell;
  return value;
}

}  // namespace

void ColumnStatistics::append(const ColumnStatistics& later) {
  number_count += later.number_count;
  text_count += later.text_count;
  has_short_integer = has_short_integer || later.has_short_integer;
  has_long_integer = has_long_integer || later.has_long_integer;
  if (first_text.line == 0) first_text = later.first_text;
  if (first_infinity.line == 0) first_infinity = later.first_infinity;
  for (size_t kind = 0; kind < 2; ++kind) {
    if (first_marked[kind].line == 0) first_marked[kind] = later.first_marked[kind];
    if (decimal_lines[kind] == 0) decimal_lines[kind] = later.decimal_lines[kind];
  }
}

std::vector<ColumnStatistics> parse_rows(std::span<const Record> records, const Layout& layout,
                                         std::optional<char> decimal_mark, double* values) {
  std::vector<ColumnStatistics> statistics(layout.is_numeric.size());
  Cells cells;
  for (const Record& record : records) {
    split_row(record, layout, cells);
    for (size_t j = 0; j < cells.size(); ++j)
      *values++ = parse_cell({record.line, cells[j]}, decimal_mark, statistics[j]);
  }
  return statistics;
}

}  // namespace rflab::table
