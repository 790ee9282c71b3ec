#include "rflab/harness/internal/merge.hpp"

#include <ranges>
#include <set>

#include "rflab/core/text.hpp"

namespace rflab {
namespace {

/// Each item that all seeds must have, in words.
using Layout = std::set<std::string>;

Layout describe_layout(const RecordData& record) {
  Layout layout;
  for (const std::string& name : std::views::keys(record.metrics))
    layout.insert("the metric '" + name + "'");
  for (const auto* arrays : {&record.per_seed_arrays, &record.timings}) {
    for (const auto& [name, array] : *arrays)
      layout.insert(std::format("the array '{}' of shape ({})", name, joined(array.shape(), ", ")));
  }
  return layout;
}

void stack_arrays(std::map<std::string, Array>& stacks, const std::map<std::string, Array>& arrays,
                  size_t index, size_t seed_count) {
  for (const auto& [name, array] : arrays) {
    Shape shape = shape_of(array);
    shape.insert(shape.begin(), seed_count);
    if (index == 0) stacks[name] = Array::from_shape(shape);
    std::ranges::copy(elements(array), stacks[name].data() + index * array.size());
  }
}

}  // namespace

std::map<size_t, std::string> find_inconsistent_records(std::span<const RecordData> records) {
  std::map<Layout, std::vector<size_t>> groups;
  for (const auto& [index, record] : std::views::enumerate(records))
    groups[describe_layout(record)].push_back(index);
  if (groups.size() < 2) return {};
  const Layout& expected = std::ranges::max_element(groups, {}, [](const auto& group) {
                             return std::pair(group.second.size(), group.first.size());
                           })->first;
  std::map<size_t, std::string> messages;
  for (const auto& [layout, indices] : groups) {
    if (&layout == &expected) continue;
    const auto missing =
        std::ranges::find_if(expected, [&](const auto& item) { return !layout.contains(item); });
    const auto extra =
        std::ranges::find_if(layout, [&](const auto& item) { return !expected.contains(item); });
    for (const size_t index : indices) {
      messages[index] = missing != expected.end()
                            ? "it lacks " + *missing + ", which other seeds have"
                            : "it has " + *extra + ", which other seeds lack";
    }
  }
  return messages;
}

Result merge_records(std::vector<RecordData> records) {
  Result result{.metrics = records[0].metrics,
                .arrays = std::move(records[0].arrays),
                .texts = records[0].texts};
  double seconds = 0;
  for (const auto& [index, record] : std::views::enumerate(records)) {
    stack_arrays(result.arrays, record.per_seed_arrays, index, records.size());
    stack_arrays(result.timings, record.timings, index, records.size());
    seconds += record.seconds;
    if (index == 0) continue;
    for (const auto& [name, metric] : record.metrics)
      result.metrics[name].values.push_back(metric.values[0]);
  }
  result.timings["compute_seconds"] = Array(seconds);
  return result;
}

}  // namespace rflab
