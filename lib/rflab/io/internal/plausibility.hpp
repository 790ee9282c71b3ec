// Columns and rows that hold numbers, but that may not be signals or samples. Each test looks at
// the whole array.
#pragma once

#include "rflab/io/data.hpp"

namespace rflab {

/// How many rows at the end may be a summary.
inline constexpr size_t summary_row_count = 8;

struct ColumnProfile {
  size_t missing_count = 0;
  /// It runs one way in mostly even steps, or counts in ones and starts again.
  bool is_counter = false;
  bool is_monotonic = false;
  /// Most of its steps are the same, and not zero.
  bool is_ramp = false;
  /// It has a few whole numbers, or one that seldom changes.
  bool is_discrete = false;
  bool is_constant = false;
};

std::vector<ColumnProfile> profile_columns(const Data& data);

struct DoubtfulRow {
  size_t index;
  std::string reason;
};

/// One of the first rows that may be a header, or of the last that may be a summary.
std::optional<DoubtfulRow> find_doubtful_row(const Matrix& values, bool checks_start);

}  // namespace rflab
