#include "rflab/io/internal/table_text.hpp"

#include <glib.h>

#include <charconv>

#include "rflab/core/text.hpp"
#include "rflab/io/internal/data_formats.hpp"

namespace rflab::table {
namespace {

constexpr size_t not_found = std::string_view::npos;

bool is_space(char letter) { return letter == ' ' || letter == '\t'; }

std::string_view trim_spaces(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

/// The quote that ends the cell which the one at `opening` starts; that one, if there is none.
size_t find_closing_quote(std::string_view text, size_t opening) {
  size_t index = text.find('"', opening + 1);
  while (index != not_found && text.substr(index).starts_with("\"\""))
    index = text.find('"', index + 2);
  return index == not_found ? opening : index;
}

/// A stray quote or a ditto mark must not join rows with the next quote in the file.
bool is_multiline_cell(std::string_view text, size_t opening, size_t closing) {
  constexpr std::string_view cell_ends = ",;\t| \r\n";
  constexpr std::ptrdiff_t max_line_break_count = 10;
  return !cell_ends.contains(text[opening + 1]) &&
         !std::string_view(",;\t|").contains(text[closing - 1]) &&
         (closing + 1 == text.size() || cell_ends.contains(text[closing + 1])) &&
         std::ranges::count(text.substr(opening, closing - opening), '\n') <= max_line_break_count;
}

bool is_blank(std::string_view line) {
  return line.find_first_not_of(" \x1a") == not_found ||
         (line.find_first_not_of(" |-=_+:") == not_found &&
          (line.contains("---") || line.contains("===")));
}

/// Where a comment starts in the cell, as in "3 # note" or "# note".
size_t find_comment(std::string_view cell, char separator, const Cells& previous_cells) {
  const size_t index = cell.find('#');
  if (index == not_found || is_missing(cell)) return not_found;
  if (index == 0) {
    // In a header, "# of counts" is a name.
    const auto is_number = [](std::string_view other) { return parse_number(other).has_value(); };
    return separator == ' ' ||
                   (cell.starts_with("# ") && std::ranges::any_of(previous_cells, is_number))
               ? 0
               : not_found;
  }
  return parse_number(trim_spaces(cell.substr(0, index))) ? index : not_found;
}

std::optional<double> parse_plain_number(std::string_view cell) {
  double value = 0;
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), value);
  if (error != std::errc() || end != cell.end()) return {};
  return value;
}

}  // namespace

size_t Records::find_line_end(size_t from) {
  if (next_newline_ < from) next_newline_ = text_.find('\n', from);
  const size_t end = std::min(next_newline_, text_.size());
  return std::min(end, text_.substr(0, end).find('\r', from));
}

bool Records::next(Record& record) {
  while (offset_ < text_.size()) {
    size_t end = find_line_end(offset_);
    const std::string_view line = trim_spaces(text_.substr(offset_, end - offset_));
    record = {.line = line_++, .is_comment = line == "#" || line.starts_with("# ")};
    for (size_t quote = offset_;
         !record.is_comment && (quote = text_.substr(0, end).find('"', quote)) != not_found;
         ++quote) {
      if (quote > offset_ && !std::string_view(",;\t| ").contains(text_[quote - 1]))
        continue;  // inches
      const size_t opening = std::exchange(quote, find_closing_quote(text_, quote));
      if (quote < end) continue;
      if (!is_multiline_cell(text_, opening, quote)) break;
      line_ += std::ranges::count(text_.substr(end, quote - end), '\n');
      end = find_line_end(quote);
    }
    record.text = record.is_comment ? line.substr(1) : text_.substr(offset_, end - offset_);
    offset_ = end + (text_.substr(end).starts_with("\r\n") ? 2 : 1);
    record.is_empty = record.text.find_first_not_of(" \t,;|\"-=") == not_found;
    if (!is_blank(record.text)) return true;
  }
  return false;
}

void split_cells(std::string_view record, char separator, Cells& cells) {
  cells.clear();
  const bool by_spaces = separator == ' ';
  const bool has_hash = record.contains('#');
  if (by_spaces) record = trim_spaces(record);
  for (size_t index = 0; index <= record.size(); ++index) {
    while (index < record.size() && is_space(record[index]) &&
           (by_spaces || record[index] != separator))
      ++index;
    const size_t start = index;
    if (index < record.size() && record[index] == '"') index = find_closing_quote(record, index);
    index = std::min(
        record.size(),
        by_spaces ? std::find_if(record.begin() + index, record.end(), is_space) - record.begin()
                  : record.find(separator, index));
    std::string_view cell = trim_spaces(record.substr(start, index - start));
    if (const size_t comment =
            has_hash && !cells.empty() ? find_comment(cell, separator, cells) : not_found;
        comment != not_found) {
      if (comment > 0) cells.push_back(trim_spaces(cell.substr(0, comment)));
      return;
    }
    if (cell.size() > 1 && cell.front() == '"' && cell.back() == '"')
      cell = trim_spaces(cell.substr(1, cell.size() - 2));
    cells.push_back(cell);
  }
}

std::optional<double> parse_number(std::string_view cell, std::optional<char> decimal_mark) {
  constexpr std::string_view minus = "\xe2\x88\x92";  // the typographer's
  const bool is_negated = cell.starts_with(minus);
  if (is_negated || cell.starts_with('+')) {
    cell.remove_prefix(is_negated ? minus.size() : 1);
    if (cell.starts_with('-')) return {};
  }
  std::optional<double> value = decimal_mark == ',' ? std::nullopt : parse_plain_number(cell);
  std::array<char, 128> copy;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  if (!value && cell.size() <= copy.size()) {
    const char mark = decimal_mark.value_or(','), group_mark = mark == ',' ? '.' : ',';
    if (cell.contains(group_mark) && !(decimal_mark && has_grouping(cell, group_mark))) return {};
    char* const end = std::ranges::remove_copy(cell, copy.data(), group_mark).out;
    std::replace(copy.data(), end, mark, '.');
    value = parse_plain_number({copy.data(), end});
  }
  if (value && is_negated) value = -*value;
  return value;
}

bool has_grouping(std::string_view cell, char group_mark) {
  cell.remove_prefix(std::min(cell.size(), cell.find_first_of("0123456789.,")));
  const size_t decimal_index = cell.find(group_mark == ',' ? '.' : ',');
  if (cell.find(group_mark, decimal_index) != not_found) return false;
  cell = cell.substr(0, decimal_index);
  if (cell.size() < 5 || cell.size() % 4 == 0 || cell[0] == '0') return false;
  for (size_t i = 0; i < cell.size(); ++i) {
    if ((cell.size() - i) % 4 == 0 ? cell[i] != group_mark : cell[i] < '0' || cell[i] > '9')
      return false;
  }
  return true;
}

bool is_formatted_number(std::string_view cell) {
  return !regex_groups(
              R"((?i)^(\W*\d+([.,' \xc2\xa0\xe2\x80\xaf]+\d{3})*([.,]\d+)?([de][-+]?\d+)?\D{0,8}|\d+ +-?\d+)$)",
              cell)
              .empty();
}

bool is_missing(std::string_view cell) {
  constexpr std::array words{"",     "NA",   "N/A", "n/a", "#N/A", "<NA>", "null",
                             "NULL", "None", "?",   "-",   ".",    "--",   "---"};
  return std::ranges::contains(words, cell) || (cell.starts_with('#') && cell.ends_with('!'));
}

std::string decode_cell(std::string_view cell) {
  if (cell.empty()) return "";
  const std::unique_ptr<char, decltype(&g_free)> valid(g_utf8_make_valid(cell.data(), cell.size()),
                                                       g_free);
  return replaced(valid.get(), "\"\"", "\"");
}

}  // namespace rflab::table
