// Parsing a table's rows, and recording what each column holds.
#pragma once

#include "rflab/io/internal/table_layout.hpp"

namespace rflab::table {

struct CellLocation {
  size_t line = 0;  // 0: there is no such cell
  std::string_view text;
};

struct ColumnStatistics {
  size_t number_count = 0, text_count = 0;
  CellLocation first_text, first_infinity;
  std::array<CellLocation, 2> first_marked;                  // with a point; with a comma
  bool has_short_integer = false, has_long_integer = false;  // of up to three digits; of more
  /// For each mark, the first line where it cannot group thousands.
  std::array<size_t, 2> decimal_lines{};

  /// Adds the statistics of later rows.
  void append(const ColumnStatistics& later);
};

/// Writes a row of `values` for each record, with NaN where a cell is no number. Refuses a ragged
/// row.
std::vector<ColumnStatistics> parse_rows(std::span<const Record> records, const Layout& layout,
                                         std::optional<char> decimal_mark, double* values);

}  // namespace rflab::table
