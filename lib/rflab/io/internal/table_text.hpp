// The lines and cells of a table of text. Neither Debian nor conda-forge has a CSV library that the
// other has too, and none would find the separator or the header.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rflab::table {

struct Record {
  std::string_view text;    // one line, or more if a quoted cell holds a line break
  std::size_t line = 0;     // its first, from 1
  bool is_comment = false;  // it started with "# ", which is taken off
  bool is_empty = false;    // it has separators, but at most dashes between them
};

/// Steps through a text with any line ends, past blank lines and rules of dashes.
class Records {
 public:
  explicit Records(std::string_view text) : text_(text), next_newline_(text.find('\n')) {}
  bool next(Record& record);
  [[nodiscard]] std::size_t get_offset() const { return offset_; }

 private:
  std::size_t find_line_end(std::size_t from);

  std::string_view text_;
  std::size_t offset_ = 0, line_ = 1, next_newline_;
};

using Cells = std::vector<std::string_view>;

/// Without the spaces and quotes around them, and without a comment that ends the row. A space as
/// the separator stands for any run of spaces and tabs.
void split_cells(std::string_view record, char separator, Cells& cells);

/// Without a `decimal_mark`, either a point or a comma may be one. With it, the other may group
/// thousands. NaN and infinity count as numbers here.
std::optional<double> parse_number(std::string_view cell, std::optional<char> decimal_mark = {});

/// Whether the digits come in thousands between such marks, up to any decimal mark: 1,234,567.8.
bool has_grouping(std::string_view cell, char group_mark);

/// A number with a unit, brackets or grouped thousands.
bool is_formatted_number(std::string_view cell);

/// Empty, or one of the ways in which programs say so: NA, #N/A, null.
bool is_missing(std::string_view cell);

/// A cell as valid UTF-8, with doubled quotes made single.
std::string decode_cell(std::string_view cell);

}  // namespace rflab::table
