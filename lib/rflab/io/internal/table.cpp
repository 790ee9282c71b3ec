// A table of text, read twice: once to count and sample its rows, and once to parse every cell.
#include <glib.h>

#include <ranges>

#include "rflab/core/parallel.hpp"
#include "rflab/core/text.hpp"
#include "rflab/io/internal/data_formats.hpp"
#include "rflab/io/internal/plausibility.hpp"
#include "rflab/io/internal/table_rows.hpp"

namespace rflab {
namespace {

using table::CellLocation, table::ColumnStatistics, table::Record;

/// Excel's "Unicode text" and PowerShell write UTF-16, which starts by saying so.
std::string decode_utf16(std::string_view bytes) {
  gsize length = 0;
  const std::unique_ptr<char, decltype(&g_free)> text(
      g_convert(bytes.data(), bytes.size(), "UTF-8", "UTF-16", nullptr, &length, nullptr), g_free);
  require(text != nullptr, "it starts as UTF-16 text, but is damaged");
  return {text.get(), length};
}

class TableReader {
 public:
  TableReader(const DataLocation& location, const DataOptions& options)
      : options_(options), file_(location.file), text_(file_.bytes()) {
    if (text_.starts_with("\xff\xfe") || text_.starts_with("\xfe\xff"))
      text_ = decoded_ = decode_utf16(text_);
    if (text_.starts_with("\xef\xbb\xbf")) text_.remove_prefix(3);
    require(
        !text_.substr(0, 4096).contains('\0'),
        "it is neither text nor an HDF5, MATLAB, NumPy or WAV file; save a table as CSV in UTF-8");
    layout_ = table::find_layout(text_, sample_rows(), location.separators, options);
    statistics_.resize(layout_.is_numeric.size());
  }

  Data read() {
    size_t row_count = filled_count_;
    table::Records records(text_);
    for (Record record; records.next(record) && record.line < layout_.first_line;)
      row_count -= record.is_comment ? 0 : 1;
    const size_t preamble_count = filled_count_ - row_count;
    require(options_.header_line || preamble_count <= std::max(row_count, 12UZ),
            "the {} above line {} would be skipped, and only {} read; if that is right, add "
            "--header-row",
            counted(preamble_count, "row"), layout_.first_line, row_count);
    // The text in rows that are not selected is no fault.
    const RowRange range = options_.transpose ? RowRange() : options_.rows.value_or(RowRange());
    const size_t end = range.get_end(row_count), width = statistics_.size();
    Data data = new_data({end - range.begin, width});
    data.line_numbers.reserve(data.shape[0]);
    std::vector<std::vector<std::string_view>> labels(width);
    std::vector<Record> batch;
    size_t index = 0;
    for_each_row([&](const Record& record) {
      if (record.line < layout_.first_line) return;
      ++index;
      if (index <= range.begin || index > end) return;
      data.line_numbers.push_back(record.line);
      batch.push_back(record);
      if (batch.size() == 16 * get_chunk_row_count() || index == end) {
        parse_batch(batch, std::get<Matrix>(data.values), data.line_numbers.size() - batch.size());
        batch.clear();
      }
      if (options_.transpose) {
        table::split_cells(record.text, layout_.separator, cells_);
        cells_.resize(width);
        for (size_t j = 0; j < width; ++j) {
          if (!layout_.is_numeric[j]) labels[j].push_back(cells_[j]);
        }
      } else if (!options_.rows && index + summary_row_count > end) {
        require_no_summary_label(record, index);
      }
    });
    for (const ColumnStatistics& column : statistics_) {
      for (const auto& [line, own_line] : std::views::zip(decimal_lines_, column.decimal_lines)) {
        if (line == 0 || (own_line > 0 && own_line < line)) line = own_line;
      }
    }
    require(data.line_numbers.size() == data.shape[0], "the file changed while it was being read");
    for (size_t j = 0; j < width; ++j) data.columns.push_back(describe_column(j));
    if (options_.transpose) transpose_table(data, labels);
    return data;
  }

 private:
  void for_each_row(const auto& visit) const {
    table::Records records(text_);
    size_t released_offset = 0;
    for (Record record; records.next(record);) {
      if (!record.is_comment) visit(record);
      if (records.get_offset() < released_offset + (1U << 23U)) continue;
      file_.release();
      released_offset = records.get_offset();
    }
  }

  /// Evenly spaced rows of the second half, which is past any preamble. Also counts the rows.
  std::vector<Record> sample_rows() {
    std::vector<Record> sample;
    size_t count = 0, candidate_count = 0, stride = 1;
    for_each_row([&](const Record& record) {
      ++count;
      if (record.is_empty) return;
      filled_count_ = count;
      if (candidate_count++ % stride == 0) sample.push_back(record);
      if (sample.size() < 200) return;
      sample = std::vector(std::from_range, sample | std::views::stride(2));
      stride *= 2;
    });
    sample.erase(sample.begin(), sample.begin() + sample.size() / 2);
    return sample;
  }

  /// Parses rows from `first_index` on, in parallel.
  void parse_batch(std::span<const Record> batch, Matrix& values, size_t first_index) {
    const auto chunks = batch | std::views::chunk(get_chunk_row_count());
    std::vector<std::exception_ptr> errors(chunks.size());  // so that the first one is reported
    std::vector<std::vector<ColumnStatistics>> statistics(chunks.size());
    parallel_for(chunks.size(), [&](size_t k) {
      try {
        statistics[k] = table::parse_rows(chunks[k], layout_, options_.decimal_mark,
                                          &values(first_index + k * get_chunk_row_count(), 0));
      } catch (const InputError&) {
        errors[k] = std::current_exception();
      }
    });
    for (const auto& [error, part] : std::views::zip(errors, statistics)) {
      if (error) std::rethrow_exception(error);
      for (const auto& [total, column] : std::views::zip(statistics_, part)) total.append(column);
    }
  }

  [[nodiscard]] size_t get_chunk_row_count() const {
    return std::max(256UZ, 32'768 / statistics_.size());
  }

  /// A summary that is rounded or short cannot be told by its numbers.
  void require_no_summary_label(const Record& record, size_t row_number) {
    table::split_cells(record.text, layout_.separator, cells_);
    const auto label = std::ranges::find_if(cells_, [](std::string_view cell) {
      return !table::parse_number(cell) &&
             !regex_groups(R"((?i)^((grand )?totals?|sum|mean|average|median|sd|std(ev)?):?$)",
                           cell)
                  .empty();
    });
    if (label == cells_.end() || row_number == 1) return;
    refuse(
        "line {}: '{}' may label a summary; leave it out with --rows 1-{}, or keep it with --rows "
        "1-",
        record.line, *label, row_number - 1);
  }

  /// The cell, if any, whose mark may group thousands, since the file does not show it to be its
  /// one decimal mark. A column in which every number is like 1.234 has the same shape either way.
  [[nodiscard]] CellLocation find_doubtful_mark(const ColumnStatistics& column) const {
    if (options_.decimal_mark) return {};
    const auto [point_line, comma_line] = decimal_lines_;
    const bool has_decimal_point =
        layout_.separator == ',' ? point_line > 0 || comma_line == 0
                                 : point_line > 0 && (comma_line == 0 || point_line <= comma_line);
    if (has_decimal_point || comma_line > 0) return column.first_marked[has_decimal_point ? 1 : 0];
    const auto& [point, comma] = column.first_marked;
    const bool is_mixed = (column.has_short_integer && !column.has_long_integer &&
                           (comma.line > 0 || !options_.prefers_decimal_point)) ||
                          (point.line > 0 && comma.line > 0);
    return !is_mixed ? CellLocation() : point.line > 0 ? point : comma;
  }

  [[nodiscard]] DataColumn describe_column(size_t index) const {
    const ColumnStatistics& statistics = statistics_[index];
    DataColumn column{layout_.names.empty() ? "" : layout_.names[index]};
    const auto add_fault = [&](const CellLocation& cell, std::string_view problem) {
      if (cell.line == 0) return;
      column.fault =
          std::format("line {}, {}: '{}' {}", cell.line, format_column(index, column.name),
                      table::decode_cell(cell.text.substr(0, 40)), problem);
    };
    add_fault(find_doubtful_mark(statistics),
              "may have decimals or grouped thousands; give the decimal mark with --decimal");
    add_fault(statistics.first_infinity, "is infinite");
    const std::string_view text = statistics.first_text.text;
    add_fault(statistics.first_text,
              table::parse_number(text, '.') || table::parse_number(text, ',')
                  ? "is not a plain number; give the decimal mark with --decimal"
                  : "is not a plain number; leave it out with --rows or --exclude-columns, or name "
                    "it as the header with --header-row");
    if (statistics.text_count > statistics.number_count) {
      if (!table::is_formatted_number(text)) column.exclusion = "text";
    } else if (statistics.number_count == 0 && column.fault.empty()) {
      column.exclusion = "empty";
    }
    if (column.exclusion.empty() && !layout_.names.empty() &&
        ((index == 0 && column.name.empty()) || is_index_name(column.name)))
      column.exclusion = "named as an index or time";
    return column;
  }

  /// The rows become the columns, and the first column of text names them.
  static void transpose_table(Data& data,
                              const std::vector<std::vector<std::string_view>>& labels) {
    std::vector<DataColumn> columns(data.shape[0]);
    // An empty column is a missing sample, unless it is padding at the end.
    const auto is_padding = [](const DataColumn& column) {
      return column.exclusion == "empty" && column.name.empty();
    };
    for (DataColumn& column :
         data.columns | std::views::reverse | std::views::drop_while(is_padding)) {
      if (column.exclusion == "empty") column.exclusion.clear();
    }
    const size_t label_index =
        std::ranges::find(data.columns, "text", &DataColumn::exclusion) - data.columns.begin();
    if (label_index < labels.size()) {
      data.columns[label_index] = {.exclusion = "empty"};  // so that it is not named as left out
      for (const auto& [column, label] : std::views::zip(columns, labels[label_index])) {
        column.name = table::decode_cell(label);
        if (is_index_name(column.name)) column.exclusion = "named as an index or time";
      }
    }
    drop_excluded_columns(data);
    reverse_axes(data);
    data.columns = std::move(columns);
    data.line_numbers.clear();
  }

  const DataOptions& options_;
  MappedFile file_;
  std::string decoded_;
  std::string_view text_;
  // Of rows, with the preamble's; a spreadsheet may add empty ones after them.
  size_t filled_count_ = 0;
  table::Layout layout_;
  table::Cells cells_;
  std::vector<ColumnStatistics> statistics_;
  std::array<size_t, 2> decimal_lines_{};  // of all the columns
};

}  // namespace

Data read_table(const DataLocation& location, const DataOptions& options) {
  return TableReader(location, options).read();
}

}  // namespace rflab
