#include "rflab/core/kernels.hpp"

#include <hwy/cache_control.h>

#include <bit>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <utility>

// A loop whose index must be a constant, so that the arrays that it indexes stay in registers.
#define RFLAB_UNROLLED(index, count) \
  _Pragma("GCC unroll 16") for (size_t index = 0; (index) < (count); ++(index))

// Each instruction set costs seconds to compile. Any other processor gets the portable code.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rflab/core/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
#include "rflab/core/internal/product-inl.hpp"
#include "rflab/core/internal/log_cosh-inl.hpp"
// clang-format on

#ifndef RFLAB_KERNEL_TABLE
#define RFLAB_KERNEL_TABLE
namespace rflab {

/// The kernels of one instruction set.
struct Kernels {
  size_t lanes;
  bool has_pairs;
  void (*multiply_doubles)(View<double>, View<const double>, View<const double>, bool);
  void (*multiply_floats)(View<float>, View<const float>, View<const float>, bool);
  void (*multiply_pairs)(View<float>, const Factor&, const Factor&, bool);
  void (*round_rows)(Factor&, View<const float>, float);
  void (*round_columns)(Factor&, View<const float>, float);
  std::array<decltype(&multiply_shifted), 4> multiply_shifted_rows;       // by their number
  std::array<void (*)(LogCosh&, size_t, View<const float>), 3> log_cosh;  // by Curvature
};

}  // namespace rflab
#endif

namespace rflab::HWY_NAMESPACE {

const Kernels* kernel_table() {
  static constexpr Kernels table{
      hn::MaxLanes(Floats()),
      has_pairs,
      multiply_views<double>,
      multiply_views<float>,
      multiply_pairs,
      round_rows,
      round_columns,
      {multiply_shifted_rows<1>, multiply_shifted_rows<2>, multiply_shifted_rows<3>,
       multiply_shifted_rows<4>},
      {evaluate_log_cosh<Curvature::none>, evaluate_log_cosh<Curvature::tangent>,
       evaluate_log_cosh<Curvature::chord>}};
  return &table;
}

}  // namespace rflab::HWY_NAMESPACE

#if HWY_ONCE
namespace rflab {
namespace {

HWY_EXPORT(kernel_table);

const Kernels& kernels() {
  [[maybe_unused]] static const bool has_read_environment = [] {
    if (std::getenv("RFLAB_NO_AVX512") != nullptr) hwy::DisableTargets(HWY_AVX2 - 1);
    return true;
  }();
  return *HWY_DYNAMIC_DISPATCH(kernel_table)();
}

/// A strip of the right factor's piece stays in the first-level cache, and the left one's piece in
/// the second.
template <class T>
void multiply_in_pieces(void (*kernel)(View<T>, View<const T>, View<const T>, bool), View<T> result,
                        View<const T> left, View<const T> right, bool add) {
  constexpr size_t most_rows = 240, deepest = 144;
  if (result.rows <= most_rows && right.rows <= deepest) return kernel(result, left, right, add);
  const size_t pieces = std::max(hwy::DivCeil(right.rows, deepest), 1UZ);
  for (size_t top = 0; top < result.rows; top += most_rows) {
    const size_t rows = std::min(most_rows, result.rows - top);
    for (size_t piece = 0; piece < pieces; ++piece) {
      const size_t first = right.rows * piece / pieces;
      const size_t depth = right.rows * (piece + 1) / pieces - first;
      kernel(result.part(top, 0, rows, result.columns), left.part(top, first, rows, depth),
             right.part(first, 0, depth, right.columns), add || piece > 0);
    }
  }
}

}  // namespace

void multiply_small(View<double> result, View<const double> left, View<const double> right,
                    bool add) {
  multiply_in_pieces(kernels().multiply_doubles, result, left, right, add);
}

void multiply_small(View<float> result, View<const float> left, View<const float> right, bool add) {
  multiply_in_pieces(kernels().multiply_floats, result, left, right, add);
}

void multiply_small(View<float> result, const Factor& left, const Factor& right, bool add) {
  if (left.precision == Precision::coarse)
    return kernels().multiply_pairs(result, left, right, add);
  multiply_small(result, left.lines, transposed(right.lines), add);
}

void multiply_shifted(View<float> result, View<const float> left,
                      std::span<const float* const> right_rows, const float* upcoming) {
  const auto& by_rows = kernels().multiply_shifted_rows;
  for (size_t top = 0; top < result.rows; top += by_rows.size()) {
    const size_t rows = std::min(by_rows.size(), result.rows - top);
    by_rows[rows - 1]({result.data + top * result.stride, rows, result.columns, result.stride},
                      {left.data + top * left.stride, rows, left.columns, left.stride}, right_rows,
                      upcoming);
  }
}

size_t vector_lanes() { return kernels().lanes; }

void Block::resize(size_t rows, size_t columns) {
  width_ = hwy::RoundUpTo(columns, vector_lanes());
  // Rows a power of two apart would compete for a few sets of the cache.
  stride_ = width_ + (width_ % 128 == 0 ? 16 : 0);
  lines_.resize(std::max(lines_.size(), rows * stride_ * sizeof(float) / sizeof(CacheLine) + 1));
}

Factor::Factor(Precision wanted) : precision(kernels().has_pairs ? wanted : Precision::single) {}

const Factor& Factor::rows_of(View<const float> matrix, float length) {
  lines = matrix;
  if (precision == Precision::single) return *this;
  units.resize(matrix.rows);
  pairs.resize(matrix.rows, (matrix.columns + 1) / 2);
  down = pairs.top(0).stride, across = 1;
  kernels().round_rows(*this, matrix, length);
  return *this;
}

const Factor& Factor::columns_of(View<const float> matrix, float length) {
  lines = transposed(matrix);
  if (precision == Precision::single) return *this;
  units.resize(matrix.columns);
  pairs.resize((matrix.rows + 1) / 2, matrix.columns);
  down = 1, across = pairs.top(0).stride;
  kernels().round_columns(*this, matrix, length);
  return *this;
}

Matrix Factor::columns_as_rounded(size_t count) const {
  auto result = Matrix::from_shape({count, count});
  for (size_t k = 0; k < count; ++k) {
    double* const values = result.data() + k * count;
    if (precision == Precision::single) {
      std::copy_n(lines.data + k * lines.stride, count, values);
      continue;
    }
    const float* const both = pairs.row(k / 2);
    const size_t shift = 16 * (k % 2);
    for (size_t j = 0; j < count; ++j) {
      values[j] =
          double{units[j]} * static_cast<int16_t>(std::bit_cast<uint32_t>(both[j]) >> shift);
    }
  }
  return result;
}

View<const float> Factor::stored() const {
  return precision == Precision::single ? lines : View(pairs.row(0), lines.rows, down);
}

LogCosh::LogCosh(size_t rows, size_t columns, Curvature wanted)
    : curvature(wanted),
      weights(weight_count, columns),
      values(rows, columns),
      first(rows, columns),
      second(wanted == Curvature::none ? 0 : rows, columns),
      squares(second),
      sums(sum_count, columns) {}

void LogCosh::evaluate(size_t rows, View<const float> upcoming) {
  kernels().log_cosh[std::to_underlying(curvature)](*this, rows, upcoming);
}

}  // namespace rflab
#endif
