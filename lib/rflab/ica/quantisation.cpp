#include "rflab/ica/quantisation.hpp"

#include <bit>
#include <charconv>
#include <climits>
#include <cmath>
#include <ranges>

#include "rflab/core/parallel.hpp"
#include "rflab/core/statistics.hpp"

namespace rflab {
namespace {

constexpr size_t max_row_count = 1000;
/// The number of values that suffices to show a count of digits.
constexpr size_t digit_value_count = 100;
constexpr size_t max_level_count = 10;
constexpr int float_bit_count = 24, max_digit_count = 14;

struct Decimal {
  int digit_count, exponent;  // of the shortest text that reads back as the value
};

Decimal to_decimal(double value) {
  std::array<char, 32> buffer{};
  const std::string_view text(
      buffer.data(),
      std::to_chars(buffer.begin(), buffer.end(), std::abs(value), std::chars_format::scientific)
          .ptr);
  const size_t mark = text.find('e');
  Decimal decimal{std::max(1, static_cast<int>(mark) - 1), 0};
  std::from_chars(text.begin() + mark + (text[mark + 1] == '+' ? 2 : 1), text.end(),
                  decimal.exponent);
  return decimal;
}

/// The step of a lattice that holds all the sorted values, each to within `error`; else 0. This
/// finds the step of integers, of fixed decimals, and of a converter's counts times a gain.
double find_lattice_step(std::span<const double> sorted, double error) {
  std::vector<double> gaps(std::from_range, sorted | std::views::pairwise_transform(
                                                         [](double a, double b) { return b - a; }));
  std::erase_if(gaps, [&](double gap) { return gap <= 2 * error; });
  if (gaps.empty()) return 0;
  std::ranges::sort(gaps);
  // Euclid's algorithm, from the smallest gap up. Each longer gap fixes the step more precisely.
  double step = gaps[0], step_error = 2 * error;
  for (const auto [index, gap] : std::views::enumerate(gaps)) {
    // The few longest gaps, in the tails, may be beyond what the others can fix.
    if (index >= 10 && 2 * error + gap / step * step_error > 0.1 * step) break;
    for (double other = gap, other_error = 2 * error;;) {
      const double multiple = std::round(other / step),
                   remainder = std::abs(other - multiple * step);
      const double remainder_error = other_error + multiple * step_error;
      if (remainder_error > 0.1 * step) return 0;
      if (remainder <= remainder_error) break;
      other = std::exchange(step, remainder);
      other_error = std::exchange(step_error, remainder_error);
    }
    const double multiple = std::round(gap / step);
    if (2 * error / multiple < step_error)
      std::tie(step, step_error) = std::pair(gap / multiple, 2 * error / multiple);
  }
  return step;
}

/// The greatest numbers of significant digits and bits, and the finest decimal place.
struct DigitCounts {
  int digit_count = 0, bit_count = 0, finest_exponent = INT_MAX;
  bool is_single = true;  // each value is a float, or one that has been printed
};

DigitCounts count_digits(std::span<const double> sorted) {
  DigitCounts counts;
  const size_t stride = 1 + sorted.size() / digit_value_count;
  for (size_t i = 0; i < sorted.size(); ++i) {
    // The extremes have the most digits.
    const double value = sorted[i];
    if (value == 0 || (i % stride != 0 && i >= stride && i + stride < sorted.size())) continue;
    const auto [digit_count, exponent] = to_decimal(value);
    const int last_exponent = exponent - digit_count + 1;
    counts.digit_count = std::max(counts.digit_count, digit_count);
    counts.finest_exponent = std::min(counts.finest_exponent, last_exponent);
    counts.bit_count = std::max(
        counts.bit_count, 53 - std::countr_zero(std::bit_cast<std::uint64_t>(value) | 1ULL << 52U));
    const double float_error = std::abs(value - static_cast<float>(value));
    counts.is_single = counts.is_single &&
                       (float_error == 0 || float_error <= 0.5001 * std::pow(10.0, last_exponent));
  }
  return counts;
}

bool is_transient(std::span<const double> values) {
  const auto middle = values.subspan(values.size() / 3, (values.size() + 2) / 3);
  const auto get_range = [](std::span<const double> part) {
    const auto [low, high] = std::ranges::minmax(part);
    return high - low;
  };
  double variation = 0;
  for (const auto [from, to] : middle | std::views::pairwise) variation += std::abs(to - from);
  const double range = get_range(middle), whole_range = get_range(values);
  return range < 1e-9 * whole_range || (range < 1e-2 * whole_range && variation < 4 * range);
}

}  // namespace

Quantisation::Quantisation(const Samples& samples)
    : channels_(samples.columns()), sample_count_(samples.rows()) {
  const size_t count = std::min(sample_count_, max_row_count), width = samples.columns();
  rows_ = steps_ = zeros(count, width);
  mean_square_steps_ = largest_steps_ = zeros(width);
  const Vector origin = zeros(width);
  for (size_t i = 0; i < count; ++i) {
    // The offset within each stretch varies, so that no periodic signal is met at one phase.
    const size_t begin = i * sample_count_ / count,
                 length = (i + 1) * sample_count_ / count - begin;
    const size_t index = begin + i * i * 7919 % 10007 % length;
    samples.for_blocks(index, index + 1, origin, 1, [&](size_t, const Matrix& block) {
      std::ranges::copy(elements(block), row(rows_, i).begin());
    });
  }
  parallel_for(width, [&](size_t j) {
    std::vector<double> values(count);
    for (size_t i = 0; i < count; ++i) values[i] = rows_(i, j);
    channels_[j].is_transient = is_transient(values);
    std::ranges::sort(values);
    const DigitCounts counts = count_digits(values);
    const double magnitude = std::max(-values.front(), values.back()),
                 deviation = standard_deviation(values);
    const bool is_integer = counts.finest_exponent >= 0 && magnitude < 0x1p53;
    const bool is_single = counts.is_single && !is_integer;
    channels_[j].precision = is_single ? 0x1p-24 : 0x1p-52;

    // A gain and an offset leave errors far above the last bit of their result.
    double step = find_lattice_step(values, 0x1p-44 * magnitude);
    if (is_single) step = std::max(step, find_lattice_step(values, 0x1p-24 * magnitude));
    const bool is_decimal = counts.digit_count > 0 && counts.digit_count <= max_digit_count;
    const auto get_printed_step = [&](double size) {
      return std::pow(10.0, std::max<double>(counts.finest_exponent, std::floor(std::log10(size)) -
                                                                         counts.digit_count + 1));
    };
    // The values may have been printed with fixed decimals, or with significant digits.
    for (const double size : {0.0, magnitude}) {
      if (is_decimal && count >= digit_value_count)
        step = std::max(step, find_lattice_step(values, get_printed_step(size) / 2));
    }
    if (is_decimal) step = std::max(step, std::pow(10.0, counts.finest_exponent));
    // A channel of a few levels, such as rare counts, is no rounded image of a continuous one.
    const size_t level_count =
        std::ranges::distance(values | std::views::chunk_by(std::equal_to()));
    if (deviation < step || (level_count <= max_level_count && count >= digit_value_count)) return;
    for (size_t i = 0; i < count; ++i) {
      const double size = std::abs(rows_(i, j));
      // Digital silence has no error.
      if (size == 0 && largest_magnitude(row(rows_, i)) == 0) continue;
      double own = step;
      if (size > 0 && is_decimal) own = std::max(own, get_printed_step(size));
      if (size > 0 && counts.bit_count < float_bit_count)
        own = std::max(own, std::ldexp(2.0, std::ilogb(size) - counts.bit_count));
      steps_(i, j) = own;
      mean_square_steps_(j) += own * own / count;
      largest_steps_(j) = std::max(largest_steps_(j), own);
    }
  });
}

bool Quantisation::is_residue(size_t channel, double deviation, double largest_deviation) const {
  return deviation < 1e-6 * largest_deviation && channels_[channel].is_transient;
}

// Rounding to a step q moves a value by at most q / 2, with a variance of q^2 / 12. If the channels
// are rounded independently, the component has the sum of those variances. If they share their
// error, as integers do when their mean is subtracted and the rest is rounded, it fills its bound
// evenly. A component well below that floor belongs to data that was never rounded.
std::vector<bool> Quantisation::find_rounding_noise(const Matrix& weights,
                                                    const Vector& mean) const {
  const auto [count, width] = rows_.shape();
  const Matrix values = product(weights, transposed(Matrix(rows_ - mean)));
  const Matrix bounds = product(Matrix(xt::abs(weights) / 2), transposed(steps_));
  // The edges of the Marchenko-Pastur law, within which chance spreads equal variances.
  const double spread = std::sqrt(std::min(1.0, static_cast<double>(width) / sample_count_));
  std::vector<bool> is_noise;
  for (size_t k = 0; k < weights.shape(0); ++k) {
    double floor = 0, largest_ratio = 0, mean_square_bound = 0;
    for (size_t j = 0; j < width; ++j)
      floor += weights(k, j) * weights(k, j) * mean_square_steps_(j) / 12;
    for (size_t i = 0; i < count; ++i) {
      // The component's own error adds a little of the others to every sample.
      largest_ratio = std::max(largest_ratio, std::abs(values(k, i)) / (bounds(k, i) + 2 * spread));
      mean_square_bound += bounds(k, i) * bounds(k, i) / count;
    }
    const bool is_at_floor = floor * std::pow(1 - spread, 2) / 4 <= 1 &&
                             floor * std::pow(1 + spread, 2) * 1.5 >= 1 && largest_ratio <= 2;
    const bool fills_bound = std::abs(3 / mean_square_bound - 1) < 0.25 && largest_ratio <= 1.1;
    is_noise.push_back(is_at_floor || fills_bound);
  }
  return is_noise;
}

std::optional<Matrix> Quantisation::find_signal_basis(View<const double> whitener,
                                                      const Vector& mean) const {
  const size_t rank = whitener.height(), width = whitener.width();
  const Matrix weights = copy_of(whitener);
  // Only a coordinate that rounding can move by a tenth of its deviation may hold such a component.
  std::vector<size_t> candidates, others;
  for (size_t k = 0; k < rank; ++k) {
    double bound = 0;
    for (size_t j = 0; j < width; ++j) bound += std::abs(weights(k, j)) * largest_steps_(j) / 2;
    (bound > 0.1 ? candidates : others).push_back(k);
  }
  if (candidates.empty()) return std::nullopt;
  // A weak source is spread over the coordinates until they are the principal axes of the rounding.
  const Matrix chosen = xt::view(weights, xt::keep(candidates), xt::all());
  const Matrix errors = chosen * xt::sqrt(mean_square_steps_);
  const Matrix axes = symmetric_eigensystem(gram(transposed(errors))).vectors;
  const std::vector<bool> is_noise = find_rounding_noise(product(axes, chosen), mean);
  const size_t noise_count = std::ranges::count(is_noise, true);
  if (noise_count == 0) return std::nullopt;

  Matrix basis = zeros(rank - noise_count, rank);
  size_t next = 0;
  for (const size_t k : others) basis(next++, k) = 1;
  for (size_t i = 0; i < candidates.size(); ++i) {
    if (is_noise[i]) continue;
    for (const auto [k, value] : std::views::zip(candidates, row(axes, i))) basis(next, k) = value;
    ++next;
  }
  return basis;
}

}  // namespace rflab
