#include "rflab/io/internal/table_layout.hpp"

#include <cmath>
#include <map>
#include <ranges>
#include <set>

#include "rflab/io/internal/data_formats.hpp"

namespace rflab::table {
namespace {

struct Row {
  Record record;
  Cells cells;
};

/// Metadata, such as calibrations, may have this many rows of numbers in succession.
constexpr size_t max_preamble_number_row_count = 8;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// The one under which the most digits are parts of numbers; in a tie, the first.
char find_separator(std::span<const Record> sample, std::string_view separators) {
  std::pair<size_t, char> best;
  Cells cells;
  for (const char separator : separators) {
    size_t digit_count = 0, text_count = 0;
    for (const Record& record : sample) {
      split_cells(record.text, separator, cells);
      for (const std::string_view cell : cells | std::views::take(1000)) {
        if (parse_number(cell, '.') || parse_number(cell, ',')) {
          digit_count += std::ranges::count_if(cell, is_digit);
        } else if (!is_missing(cell)) {
          ++text_count;
        }
      }
    }
    // Spaces also stand inside labels and dates, so they must explain everything, or be the only
    // way.
    if (separator == ' ' && text_count > 0 && best.first > 0) continue;
    if (digit_count > best.first) best = {digit_count, separator};
  }
  require(best.first > 0, "no rows of plain numbers were found in it");
  return best.second;
}

/// For the rows of the commonest width, whether each column has more numbers than text.
std::vector<bool> find_numeric_columns(std::span<const Record> sample, char separator,
                                       const DataOptions& options) {
  // The number of rows, and each column's balance.
  std::map<size_t, std::pair<size_t, std::vector<int>>> by_width;
  Cells cells;
  for (const Record& record : sample) {
    split_cells(record.text, separator, cells);
    auto& [row_count, balances] = by_width[cells.size()];
    balances.resize(cells.size());
    bool has_number = false;
    for (const auto& [balance, cell] : std::views::zip(balances, cells)) {
      const bool is_number = parse_number(cell, options.decimal_mark).has_value();
      balance += is_number ? 3 : is_missing(cell) ? 0 : -2;
      has_number = has_number || is_number;
    }
    if (has_number) ++row_count;
  }
  const auto& commonest = std::ranges::max_element(by_width, {}, [](const auto& entry) {
                            return entry.second.first;
                          })->second;
  return {std::from_range,
          commonest.second | std::views::transform([](int balance) { return balance > 0; })};
}

/// A header of whole numbers that rise in even steps: wavelengths, or pandas's 0, 1, 2. Its first
/// cell may instead name an index, or be empty.
bool is_numeric_header(Cells cells, std::span<const Record> sample, char separator) {
  const bool has_index = cells[0].empty() || is_index_name(cells[0]);
  if (has_index) cells.erase(cells.begin());
  std::vector<double> numbers;
  for (const std::string_view cell : cells) {
    if (cell.empty() || !std::ranges::all_of(cell, is_digit)) return false;
    numbers.push_back(parse_number(cell).value_or(0));
  }
  if (numbers.size() < 2) return false;
  const double step = numbers[1] - numbers[0];
  if (step <= 0 || !std::ranges::all_of(numbers | std::views::pairwise_transform(std::minus()),
                                        [&](double difference) { return difference == -step; })) {
    return false;
  }
  const bool has_fractions = std::ranges::any_of(sample, [&](const Record& record) {
    return record.text.contains('.') || (separator != ',' && record.text.contains(','));
  });
  if (numbers[0] != 0 || step != 1) return has_fractions && numbers.size() > 2;
  return has_fractions || has_index || numbers.size() > 4;
}

enum class RowKind { preamble, doubtful, data };

/// A doubtful row is data, with a fault or without values, unless a header follows it.
RowKind classify_row(const Row& row, const Layout& layout, const DataOptions& options) {
  // Dashes are a rule, or say that the columns have no units. "Range=" is a key of metadata.
  if (row.record.is_comment ||
      (row.record.is_empty && row.record.text.find_first_of("-=") != std::string_view::npos) ||
      (layout.is_numeric[0] && row.cells[0].ends_with('=')))
    return RowKind::preamble;
  bool has_fraction = false;
  size_t number_count = 0, formatted_count = 0, text_count = 0;
  for (const auto& [cell, is_numeric] : std::views::zip(row.cells, layout.is_numeric)) {
    if (!is_numeric || is_missing(cell)) continue;
    ++(parse_number(cell, options.decimal_mark) ? number_count
       : is_formatted_number(cell)              ? formatted_count
                                                : text_count);
    has_fraction = has_fraction ||
                   std::abs(std::fmod(parse_number(cell, options.decimal_mark).value_or(0), 1)) > 0;
  }
  const bool has_width = row.cells.size() == layout.is_numeric.size();
  if (formatted_count + text_count == 0) {
    if (number_count > 0) return has_width ? RowKind::data : RowKind::doubtful;
    return has_width || row.record.is_empty ? RowKind::doubtful : RowKind::preamble;
  }
  const bool is_like_data =
      has_width && number_count > 0 &&
      (number_count + formatted_count >= text_count ||
       (has_fraction && std::ranges::none_of(row.cells, is_missing) && parse_number(row.cells[0])));
  return is_like_data && !is_index_name(row.cells[0]) ? RowKind::doubtful : RowKind::preamble;
}

bool is_unit(std::string_view cell) {
  return is_formatted_number(cell) ||
         !regex_groups(
              R"(^([(\[].*|[fpnumk\xc2\xb5\xce\xbc]*(V|A|s|T|m|g|Hz|N|Pa|W)|deg|%|a\.?u\.?)$)",
              cell)
              .empty();
}

/// The last row of the preamble that gives each numeric column a name of its own, and no unit.
std::vector<std::string> find_names(std::span<const Row> preamble, const Row& first_row,
                                    const Layout& layout) {
  const size_t width = layout.is_numeric.size();
  size_t used_width = width;
  while (used_width > 1 && !layout.is_numeric[used_width - 1]) --used_width;
  std::pair<size_t, Cells> best;
  for (const Row& row : preamble) {
    Cells cells = row.cells;
    // R writes no name above its row names. Unquoted numbers are such only if they count the rows.
    const bool is_quoted =
        row.record.text.starts_with('"') && first_row.record.text.starts_with('"');
    const bool has_row_names =
        !layout.is_numeric[0] || (is_quoted && std::ranges::all_of(first_row.cells[0], is_digit));
    if (cells.size() + 1 == first_row.cells.size() && !first_row.cells.back().empty() &&
        (has_row_names || (layout.separator != ' ' && first_row.cells[0] == "1")))
      cells.emplace(cells.begin(), has_row_names ? "" : "row name");
    if (cells.size() < used_width || cells.size() > width + 1) continue;
    cells.resize(cells.back().empty() ? width : std::max(width, cells.size()));
    std::set<std::string_view> distinct;
    for (size_t j = 0; j < width; ++j) {
      if (layout.is_numeric[j] && (j > 0 || !cells[j].empty())) distinct.insert(cells[j]);
    }
    const size_t unit_count = std::ranges::count_if(distinct, is_unit);
    const bool has_units =
        2 * unit_count > distinct.size() || !regex_groups("(?i)^unit.*[=:]$", cells[0]).empty();
    const size_t score = 2 * distinct.size() + (has_units ? 0 : 1);
    if (!distinct.empty() && !distinct.contains("") && score >= best.first) best = {score, cells};
  }
  return {std::from_range, best.second | std::views::transform(decode_cell)};
}

}  // namespace

Layout find_layout(std::string_view text, std::span<const Record> sample,
                   std::string_view separators, const DataOptions& options) {
  const char separator = find_separator(sample, separators);
  Layout layout{separator, find_numeric_columns(sample, separator, options)};
  const size_t header_line = options.header_line.value_or(0);
  std::vector<Row> preamble;
  std::optional<Row> first_row, first_doubtful;
  size_t numeric_run_length = 0;
  Cells previous_cells;
  Records records(text);
  for (Row row; !first_row && records.next(row.record);) {
    split_cells(row.record.text, separator, row.cells);
    RowKind kind =
        row.record.line <= header_line ? RowKind::preamble : classify_row(row, layout, options);
    // Only the first row of numbers can be a header, and not below one that names the columns.
    if (kind != RowKind::preamble && !options.header_line && !first_doubtful &&
        is_numeric_header(row.cells, sample, separator) &&
        find_names(preamble, row, layout).empty()) {
      kind = RowKind::preamble;
    }
    // Neither a block of numbers nor a repeated row, such as a logger's errors, is ever skipped.
    if (row.record.line > header_line && !row.record.is_comment && !row.record.is_empty) {
      const bool has_numbers = kind == RowKind::doubtful &&
                               2 * std::ranges::count_if(row.cells, [&](std::string_view cell) {
                                 return parse_number(cell, options.decimal_mark).has_value();
                               }) > std::ssize(row.cells);
      numeric_run_length = has_numbers ? numeric_run_length + 1 : 0;
      const bool is_repeated = row.cells.size() == layout.is_numeric.size() &&
                               row.cells.size() > 1 && row.cells == previous_cells &&
                               std::ranges::none_of(row.cells, &std::string_view::empty);
      if (numeric_run_length > max_preamble_number_row_count || is_repeated) kind = RowKind::data;
      previous_cells = row.cells;
    }
    if (kind == RowKind::data) first_row = row;
    if (kind == RowKind::doubtful && !first_doubtful && (!row.record.is_empty || !preamble.empty()))
      first_doubtful = row;
    if (kind != RowKind::preamble || (row.record.is_comment && first_doubtful)) continue;
    first_doubtful.reset();
    if (!options.header_line || row.record.line == header_line) preamble.push_back(row);
    if (preamble.size() > 1000) preamble.erase(preamble.begin(), preamble.begin() + 500);
  }
  require(first_row || first_doubtful, "no rows of plain numbers were found{}",
          header_line > 0 ? " below the header" : " in it");
  layout.first_line = (first_doubtful ? first_doubtful : first_row).value().record.line;
  layout.names = find_names(preamble, (first_row ? first_row : first_doubtful).value(), layout);
  const size_t width = layout.is_numeric.size();
  require(header_line == 0 || !layout.names.empty(),
          "--header-row {}: that line does not name the {} columns", header_line, width);
  // In 1,5,2,5 under a,b, the commas may also be decimal marks.
  if (layout.names.empty() && !preamble.empty() && separator == ',' &&
      !sample[0].text.contains('.')) {
    const Row& last = preamble.back();
    require(last.cells.size() < 2 || last.cells.size() >= width || 2 * last.cells.size() < width,
            "line {} has {} cells, and the rows have {}; if it is no header, add --header-row none",
            last.record.line, last.cells.size(), width);
  }
  layout.is_numeric.resize(std::max(width, layout.names.size()));
  return layout;
}

}  // namespace rflab::table
