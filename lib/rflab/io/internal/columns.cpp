// Selecting the columns of an array that has been read.
#include <sys/mman.h>

#include <charconv>
#include <ranges>

#include "rflab/core/text.hpp"
#include "rflab/io/internal/data_formats.hpp"

namespace rflab {
namespace {

/// The old rows are given back as the new ones fill, so that there are never two copies.
template <class T>
void copy_part(Tensor<T, 2>& values, size_t begin, size_t end, const std::vector<size_t>& columns) {
  auto kept =
      std::get<Tensor<T, 2>>(new_data({end - begin, columns.size()}, sizeof(T) == 4).values);
  constexpr std::ptrdiff_t page_bytes = 1U << 21U;
  void* start = values.data();
  size_t byte_count = sizeof(T) * values.size();
  auto* released = static_cast<char*>(std::align(page_bytes, page_bytes, start, byte_count));
  for (size_t i = begin; i < end; ++i) {
    for (size_t j = 0; j < columns.size(); ++j) kept(i - begin, j) = values(i, columns[j]);
    // If the advice is declined, the memory is merely freed later.
    for (; released != nullptr && reinterpret_cast<char*>(&values(i, 0)) - released > page_bytes;
         released += page_bytes)
      madvise(released, page_bytes, MADV_DONTNEED);
  }
  values = std::move(kept);
}

}  // namespace

bool is_index_name(std::string_view name) {
  return !regex_groups(
              R"(^(#|t|(?i)(unnamed: \d+|(time|timestamp|date|datetime|seconds?|secs?|index|idx|id|)"
              R"(row|sample|frame|epoch|trial)([ _./-]*[(\[]?(s|[munµ]+s|sec|seconds|min|h|utc|no|)"
              R"(number|index|id|stamp)[)\]]?)?))$)",
              name)
              .empty();
}

std::string format_column(size_t index, const std::string& name, std::string_view noun) {
  return std::format("{} {}{}", noun, index + 1, name.empty() ? "" : " '" + name + "'");
}

std::vector<size_t> parse_column_list(const std::string& list,
                                      const std::vector<DataColumn>& columns) {
  std::vector<size_t> indices;
  for (const std::string& written : split(list + ",", ',')) {
    const std::string item = regex_groups(R"((?s)^ *(.*?) *$)", written).at(1);
    require(!item.empty(), "an entry of '{}' is empty", list);
    const auto range = regex_groups(R"(^(\d{1,9})(?:-(\d{1,9}))?$)", item);
    const size_t first = range.empty() ? 0 : std::stoul(range[1]),
                 last = range.size() > 2 ? std::stoul(range[2]) : first;
    const bool is_position = first >= 1 && first <= last && last <= columns.size();
    const size_t name_count = std::ranges::count(columns, item, &DataColumn::name);
    const size_t named = std::ranges::find(columns, item, &DataColumn::name) - columns.begin();
    require(name_count < 2, "{} columns are named '{}'; give a position", name_count, item);
    require(name_count == 0 || !is_position || (first == last && named + 1 == first),
            "'{0}' is a position, and also the name of column {1}; write {1}-{1} for that column, "
            "or {2}-{2} for the position",
            item, named + 1, first);
    if (name_count == 1) {
      indices.push_back(named);
    } else if (is_position) {
      indices.append_range(std::views::iota(first - 1, last));
    } else {
      require(range.empty(), "{} is not within the columns 1-{}", item, columns.size());
      std::vector names(std::from_range, columns | std::views::transform(&DataColumn::name));
      std::erase(names, "");
      refuse_unknown("column", item, names);
    }
  }
  std::vector<bool> is_listed(columns.size());
  for (const size_t index : indices) {
    require(!is_listed[index], "{} is listed twice", format_column(index, columns[index].name));
    is_listed[index] = true;
  }
  return indices;
}

void keep_part(Data& data, const RowRange& rows, const std::vector<size_t>& columns) {
  const size_t end = rows.get_end(data.shape[0]);
  if (end - rows.begin < data.shape[0] ||
      !std::ranges::equal(columns, std::views::iota(0UZ, data.shape[1])))
    std::visit([&](auto& values) { copy_part(values, rows.begin, end, columns); }, data.values);
  data.shape = {end - rows.begin, columns.size()};
}

std::vector<size_t> drop_excluded_columns(Data& data) {
  std::vector<size_t> indices;
  for (const auto& [index, column] : std::views::enumerate(data.columns)) {
    if (column.exclusion.empty()) {
      require(column.fault.empty(), "{}", column.fault);
      indices.push_back(index);
    } else if (column.exclusion != "empty" || !column.name.empty()) {
      data.dropped_columns.push_back(
          std::format("{} ({})", format_column(index, column.name), column.exclusion));
    }
  }
  require(!indices.empty(), "no column is a signal: {}",
          joined(data.dropped_columns | std::views::take(10), ", "));
  keep_part(data, {}, indices);
  return indices;
}

}  // namespace rflab
