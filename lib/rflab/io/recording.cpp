#include "rflab/io/recording.hpp"

#include <ranges>

#include "rflab/core/text.hpp"
#include "rflab/io/internal/data_formats.hpp"
#include "rflab/io/internal/plausibility.hpp"

namespace rflab {
namespace {

/// HDF5 does not record which rows of a contiguous dataset were written. Those that were not show
/// as a run of the fill value at the end, far longer than any that chance has put elsewhere.
void require_written_to_the_end(const auto& values, double fill) {
  const size_t rows = values.shape(0);
  const auto is_blank = [&](size_t i) {
    return std::ranges::all_of(row(values, i), [&](double value) { return value == fill; });
  };
  size_t end = rows, longest = 0;
  while (end > 0 && is_blank(end - 1)) --end;
  if (end == rows || end == 0) return;
  for (size_t i = 0, run = 0; i < end; ++i)
    longest = std::max(longest, run = is_blank(i) ? run + 1 : 0);
  require(rows - end < 2 + 10 * longest,
          "samples {} to {}, counted from 0, hold only the fill value {:g}, as if they were never "
          "written; leave them out with --rows",
          end, rows - 1, fill);
}

/// Why the column may or may not be a signal; empty if there is no doubt.
std::string describe_doubt(const ColumnProfile& profile, size_t row_count, bool is_table,
                           bool has_continuous_column) {
  if (2 * profile.missing_count > row_count) return "is mostly missing, as a marker is";
  if (is_table && profile.is_monotonic)
    return "never turns back, as a clock or a sorted signal does";
  if (is_table && profile.is_ramp) return "has mostly even steps, as a clock that restarts has";
  if (is_table && profile.is_discrete && has_continuous_column)
    return "has few or long-held whole numbers, as a marker has";
  return "";
}

/// Excludes the counters, and gives each doubtful column a fault.
void classify_columns(Data& data, bool is_table) {
  const std::vector<ColumnProfile> profiles = profile_columns(data);
  const auto pairs = std::views::zip(data.columns, profiles);
  for (const auto& [column, profile] : pairs) {
    if (column.exclusion.empty() && profile.is_counter) column.exclusion = "it counts rows or time";
    if (column.exclusion.empty() && column.fault.empty() && profile.missing_count == data.shape[0])
      column.exclusion = "it has no values";
  }
  const bool has_continuous_column = std::ranges::any_of(pairs, [](const auto& pair) {
    const auto& [column, profile] = pair;
    return column.exclusion.empty() && !profile.is_discrete && !profile.is_constant;
  });
  for (const auto& [index, column] : std::views::enumerate(data.columns)) {
    const std::string doubt =
        describe_doubt(profiles[index], data.shape[0], is_table, has_continuous_column);
    if (doubt.empty() || !column.fault.empty()) continue;
    column.fault = std::format(
        "{} {}; leave it out with --exclude-columns {}, or list the channels with --columns",
        format_column(index, column.name), doubt, index + 1);
  }
}

/// Keeps the channels, and returns their positions.
std::vector<size_t> select_channels(Data& data, const DataOptions& options, bool is_table) {
  const auto parse = [&](std::string_view option, const std::string& list) {
    return list.empty()
               ? std::vector<size_t>()
               : with_context(option, [&] { return parse_column_list(list, data.columns); });
  };
  std::vector<size_t> listed = parse("--columns", options.columns);
  const std::vector<size_t> excluded = parse("--exclude-columns", options.excluded_columns);
  if (listed.empty()) {
    for (const size_t index : excluded) data.columns[index].exclusion = "excluded";
    if (data.sample_rate == 0) classify_columns(data, is_table);
    return drop_excluded_columns(data);
  }
  std::erase_if(listed, [&](size_t index) { return std::ranges::contains(excluded, index); });
  require(!listed.empty(), "--exclude-columns leaves none of --columns");
  for (const size_t index : listed) {
    const DataColumn& column = data.columns[index];
    require(column.fault.empty(), "{}", column.fault);
    require(column.exclusion != "empty", "{} is empty", format_column(index, column.name));
  }
  keep_part(data, {}, listed);
  return listed;
}

void require_plausible_ends(const Data& data, const DataOptions& options) {
  const auto doubtful = find_doubtful_row(std::get<Matrix>(data.values), !options.header_line);
  if (!doubtful) return;
  const auto& [index, reason] = *doubtful;
  const size_t count = data.shape[0];
  const bool is_at_start = 2 * index < count, has_lines = !data.line_numbers.empty();
  const std::string header_hint =
      is_at_start && has_lines
          ? std::format("; if it is the header, add --header-row {}", data.line_numbers[index])
          : "";
  refuse("{} may be no sample: {}. Leave it out with --rows {}-{}, or keep it with --rows 1-{}{}",
         has_lines ? std::format("line {}", data.line_numbers[index])
                   : std::format("sample {}", index + 1),
         reason, is_at_start ? index + 2 : 1, is_at_start ? count : index, count, header_hint);
}

}  // namespace

std::string Recording::describe_channel(size_t channel) const {
  return format_column(channel_positions[channel],
                       channel_names.empty() ? "" : channel_names[channel], "channel");
}

Recording read_recording(const DataLocation& location, const DataOptions& options) {
  Recording recording{read_data(location, options)};
  with_context(format_location(location), [&] {
    require_two_axes(recording);
    const bool is_table = location.format == DataFormat::table;
    // A table's reader selects the rows, unless they are its columns.
    if (options.rows && (!is_table || options.transpose))
      keep_part(recording, *options.rows,
                {std::from_range, std::views::iota(0UZ, recording.shape[1])});
    if (recording.fill && !options.rows)
      std::visit(
          [&](const auto& values) { require_written_to_the_end(values, recording.fill.value()); },
          recording.values);
    recording.columns.resize(recording.shape[1]);
    recording.channel_positions = select_channels(recording, options, is_table);
    if (is_table && !options.rows) require_plausible_ends(recording, options);
  });
  for (const size_t position : recording.channel_positions)
    recording.channel_names.push_back(recording.columns[position].name);
  if (std::ranges::all_of(recording.channel_names, &std::string::empty))
    recording.channel_names.clear();
  return recording;
}

}  // namespace rflab
