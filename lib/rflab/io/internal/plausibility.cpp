#include "rflab/io/internal/plausibility.hpp"

#include <cmath>
#include <ranges>
#include <set>

#include "rflab/core/parallel.hpp"
#include "rflab/core/statistics.hpp"

namespace rflab {
namespace {

/// Fewer rows than this show no pattern.
constexpr size_t min_row_count = 12;
/// A counter has this fraction of its steps within a half of the median step.
constexpr double min_even_fraction = 0.8;
constexpr size_t max_marker_level_count = 12, min_marker_row_count = 50;
constexpr double max_marker_change_fraction = 0.1;
/// How many rows at each end are examined, and by how many ranges of the rest one is far outside.
constexpr size_t header_row_count = 2;
constexpr double outlier_range_count = 2;
/// A summary agrees with its statistic to this many standard deviations.
constexpr double summary_tolerance = 0.005;

bool is_whole(double value) { return value == std::trunc(value); }

/// Most channels fail every test within a few rows, so each test stops at its first failure.
template <class T>
ColumnProfile profile_column(const Tensor<T, 2>& values, size_t column) {
  auto present = std::views::iota(0UZ, values.shape(0)) |
                 std::views::transform([&](size_t i) -> double { return values(i, column); }) |
                 std::views::filter([](double value) { return !std::isnan(value); });
  auto steps =
      present | std::views::pairwise_transform([](double from, double to) { return to - from; });
  ColumnProfile profile{.is_constant =
                            std::ranges::all_of(steps, [](double step) { return step == 0; })};
  if (profile.is_constant || values.shape(0) < min_row_count) return profile;

  const bool is_one_way = std::ranges::all_of(steps, [](double step) { return step >= 0; }) ||
                          std::ranges::all_of(steps, [](double step) { return step <= 0; });
  if (is_one_way) {
    std::vector<double> sizes(
        std::from_range, steps | std::views::transform([](double step) { return std::abs(step); }));
    const double typical = median(sizes);
    const size_t even_count = std::ranges::count_if(
        sizes, [&](double size) { return 2 * std::abs(size - typical) < typical; });
    profile.is_monotonic = std::ranges::count(sizes, 0.0) + min_row_count <= sizes.size() + 1;
    profile.is_counter = profile.is_monotonic && even_count >= min_even_fraction * sizes.size();
  }
  size_t uneven_count = 0, pair_count = 0;
  for (const auto [step, next_step] : steps | std::views::pairwise) {
    uneven_count += std::abs(next_step - step) < 1e-3 * std::abs(step) ? 0 : 1;
    if (uneven_count > min_row_count + (1 - min_even_fraction) * ++pair_count) break;
  }
  profile.is_ramp =
      pair_count >= min_row_count && uneven_count <= (1 - min_even_fraction) * pair_count;
  if (!std::ranges::all_of(present, is_whole)) return profile;
  size_t step_count = 0, unit_step_count = 0, change_count = 0;
  std::set<double> levels;
  for (const auto [from, to] : present | std::views::pairwise) {
    ++step_count;
    unit_step_count += to == from + 1 ? 1 : 0;
    change_count += to != from ? 1 : 0;
    if (levels.size() <= max_marker_level_count) levels.insert({from, to});
  }
  profile.is_counter = profile.is_counter || (step_count + 1 >= min_row_count &&
                                              unit_step_count >= min_even_fraction * step_count);
  profile.is_discrete = step_count + 1 >= min_marker_row_count &&
                        (levels.size() <= max_marker_level_count ||
                         change_count <= max_marker_change_fraction * step_count);
  return profile;
}

/// Of each column, over the values that are not missing.
struct ColumnSummary {
  double count = 0, origin = NAN, sum = 0, squares = 0;  // about the origin
  double low = HUGE_VAL, high = -HUGE_VAL;
  size_t whole_count = 0;

  void add(double value) {
    if (std::isnan(value)) return;
    if (count++ == 0) origin = value;
    sum += value - origin;
    squares += (value - origin) * (value - origin);
    low = std::min(low, value);
    high = std::max(high, value);
    whole_count += is_whole(value) ? 1 : 0;
  }
  [[nodiscard]] double get_mean() const { return origin + sum / count; }
  [[nodiscard]] double get_deviation() const {
    return std::sqrt((squares - sum * sum / count) / (count - 1));
  }
};

using Summaries = std::vector<ColumnSummary>;

void add_row(Summaries& summaries, std::span<const double> values) {
  for (size_t j = 0; j < values.size(); ++j) summaries[j].add(values[j]);
}

/// The fraction of the varying columns in which the row's value passes the test.
double measure_fraction(const Summaries& summaries, std::span<const double> values,
                        const auto& test) {
  double passed_count = 0, count = 0;
  for (const auto& [summary, value] : std::views::zip(summaries, values)) {
    if (summary.high <= summary.low) continue;
    ++count;
    passed_count += test(summary, value) ? 1 : 0;
  }
  return count > 0 ? passed_count / count : 0;
}

bool is_far_outside(const Summaries& summaries, std::span<const double> values) {
  return measure_fraction(summaries, values, [](const ColumnSummary& summary, double value) {
           return std::max(summary.low - value, value - summary.high) >
                  outlier_range_count * (summary.high - summary.low);
         }) >= 0.5;
}

/// Distinct whole numbers, in columns that otherwise have hardly any.
bool is_like_numeric_header(const Summaries& summaries, std::span<const double> values) {
  return values.size() > 1 && std::ranges::all_of(values, is_whole) &&
         std::set(values.begin(), values.end()).size() == values.size() &&
         measure_fraction(summaries, values, [](const ColumnSummary& summary, double) {
           return summary.whole_count <= 0.02 * summary.count;
         }) == 1;
}

/// The statistic of the rows above that the row equals in every column; empty if there is none.
std::string find_statistic(const Summaries& summaries, std::span<const double> values) {
  if (values.size() < 2 || std::ranges::all_of(values, [](double value) { return value == 0; }))
    return "";
  using Statistic = double (*)(const ColumnSummary&);
  const std::array<std::pair<const char*, Statistic>, 4> statistics{
      {{"mean", [](const ColumnSummary& summary) { return summary.get_mean(); }},
       {"sum", [](const ColumnSummary& summary) { return summary.get_mean() * summary.count; }},
       {"standard deviation",
        [](const ColumnSummary& summary) {
          return summary.get_deviation() * std::sqrt(1 - 1 / summary.count);
        }},
       {"standard deviation",
        [](const ColumnSummary& summary) { return summary.get_deviation(); }}}};
  for (const auto& [name, compute] : statistics) {
    const auto is_equal = [&](const ColumnSummary& summary, double value) {
      return std::abs(value - compute(summary)) <= summary_tolerance * summary.get_deviation();
    };
    if (measure_fraction(summaries, values, is_equal) == 1) return name;
  }
  return "";
}

}  // namespace

std::vector<ColumnProfile> profile_columns(const Data& data) {
  const auto profile_all = [](const auto& values) {
    auto profiles =
        parallel_map(values.shape(1), [&](size_t j) { return profile_column(values, j); });
    for (size_t i = 0; i < values.shape(0); ++i) {
      const auto cells = row(values, i);
      if (std::ranges::count_if(cells, [](auto value) { return std::isnan(value); }) == 0) continue;
      for (size_t j = 0; j < cells.size(); ++j)
        profiles[j].missing_count += std::isnan(cells[j]) ? 1 : 0;
    }
    return profiles;
  };
  return std::visit(profile_all, data.values);
}

std::optional<DoubtfulRow> find_doubtful_row(const Matrix& values, bool checks_start) {
  const size_t count = values.shape(0);
  if (count <= min_row_count + header_row_count) return std::nullopt;
  Summaries inner(values.shape(1));
  const size_t inner_end = std::max(min_row_count + header_row_count, count - summary_row_count);
  for (size_t i = header_row_count; i < inner_end; ++i) add_row(inner, row(values, i));

  constexpr const char* outlier_reason = "it lies far outside the range of the other rows";
  Summaries above = inner;
  for (size_t i = 0; i < header_row_count; ++i) {
    if (checks_start && is_far_outside(inner, row(values, i)))
      return DoubtfulRow{i, outlier_reason};
    add_row(above, row(values, i));
  }
  if (checks_start && is_like_numeric_header(inner, row(values, 0)))
    return DoubtfulRow{0, "it has whole numbers, and the other rows have decimals"};
  for (size_t i = inner_end; i < count; ++i) {
    if (const std::string name = find_statistic(above, row(values, i)); !name.empty())
      return DoubtfulRow{i, std::format("it is the {} of the rows above it", name)};
    if (i + header_row_count >= count && is_far_outside(above, row(values, i)))
      return DoubtfulRow{i, outlier_reason};
    add_row(above, row(values, i));
  }
  return std::nullopt;
}

}  // namespace rflab
