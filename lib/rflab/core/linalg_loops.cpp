// The part of linalg.hpp that needs no call of its own to BLAS or LAPACK: copies, sums and
// scalings.
#include <cmath>
#include <numeric>

#include "rflab/core/internal/formulas.hpp"
#include "rflab/core/linalg.hpp"
#include "rflab/core/parallel.hpp"

namespace rflab {
namespace {

template <class To, class From>
void copy_any(View<To> target, View<const From> source) {
  constexpr size_t band = 8;  // rows that are read side by side, to be written as one vector
  const auto [from, rows, columns, stride, is_transposed] = source;
  size_t i = 0;
  for (; !is_transposed && i < rows; ++i)
    std::copy_n(from + i * stride, columns, target.data + i * target.stride);
  for (; i + band <= rows; i += band) {
    for (size_t j = 0; j < columns; ++j) {
      std::array<To, band> values;
      for (size_t k = 0; k < band; ++k) values[k] = from[(i + k) * stride + j];
      std::ranges::copy(values, target.data + j * target.stride + i);
    }
  }
  for (; i < rows; ++i) {
    for (size_t j = 0; j < columns; ++j) target.data[j * target.stride + i] = from[i * stride + j];
  }
}

RFLAB_HOT_FORMULAS void standardise_row(std::span<double> values) {
  // Without the first value a constant row is exactly zero, whatever its mean rounds to.
  const auto x = as_array(values);
  const double first = values[0], mean = total(x.size(), x - first) / x.size();
  assign(values, x - first - mean);
  const double length = std::sqrt(total(x.size(), x * x));
  if (length > 0) assign(values, x / length);
}

}  // namespace

void copy_into(View<double> target, View<const double> source) { copy_any(target, source); }

void copy_into(View<float> target, View<const double> source) { copy_any(target, source); }

void copy_into(View<float> target, View<const float> source) { copy_any(target, source); }

Matrix copy_of(View<const double> matrix) {
  auto result = Matrix::from_shape({matrix.height(), matrix.width()});
  copy_into(result, matrix);
  return result;
}

Matrix identity(size_t size) {
  Matrix result = zeros(size, size);
  for (size_t i = 0; i < size; ++i) result(i, i) = 1;
  return result;
}

double trace(const Matrix& matrix) {
  double sum = 0;
  for (size_t i = 0; i < matrix.shape(0); ++i) sum += matrix(i, i);
  return sum;
}

double norm(std::span<const double> values) { return std::sqrt(dot(values, values)); }

double largest_magnitude(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) {
    if (std::isnan(value)) return value;
    largest = std::max(largest, std::abs(value));
  }
  return largest;
}

double normalise(std::span<double> values) {
  const double length = norm(values);
  if (length > 0) {
    for (double& value : values) value /= length;
  }
  return length;
}

double centre(std::span<double> values) {
  const double mean = std::reduce(values.begin(), values.end()) / values.size();
  for (double& value : values) value -= mean;
  return mean;
}

void normalise_rows(Matrix& samples) {
  parallel_blocks(samples.shape(0), 4096, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) standardise_row(row(samples, i));
  });
}

Matrix unit_rows(Matrix matrix) {
  for (size_t k = 0; k < matrix.shape(0); ++k) normalise(row(matrix, k));
  return matrix;
}

RFLAB_HOT_FORMULAS double squared_distance(std::span<const float> first,
                                           std::span<const float> second) {
  return total(first.size(), xt::square(xt::cast<double>(as_array(first)) - as_array(second)));
}

}  // namespace rflab
