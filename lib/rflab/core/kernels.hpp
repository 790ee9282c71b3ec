// The project's only vector code, for matrices that stay in the cache. The instruction set is
// chosen when the program runs: the best that there is, or AVX2 if RFLAB_NO_AVX512 is set.
#pragma once

#include <complex>
#include <cstdint>

#include "rflab/core/linalg.hpp"

namespace rflab {

/// result = left * right, or += if `add`, where `right` is not transposed. It reads its factors
/// where they are, whereas BLAS spends a third or more of such a product on packing them.
void multiply_small(View<double> result, View<const double> left, View<const double> right,
                    bool add = false);
void multiply_small(View<float> result, View<const float> left, View<const float> right,
                    bool add = false);

/// result = left * right, where row k of `right` starts at right_rows[k]. Rows may overlap, as in a
/// convolution. Meanwhile a row as long is fetched from `upcoming` into the cache.
void multiply_shifted(View<float> result, View<const float> left,
                      std::span<const float* const> right_rows, const float* upcoming);

/// result[i] = the image at start + i step, bilinear, with x real and y imaginary. The image has at
/// least 2 x 2 pixels and fewer than 2^31, and its border repeats beyond it.
void interpolate_line(std::span<float> result, View<const float> image, std::complex<float> start,
                      std::complex<float> step);

/// How many floats a vector holds.
size_t vector_lanes();

/// A matrix, at first of zeros, whose rows are aligned and padded to whole vectors.
class Block {
 public:
  explicit Block(size_t rows = 0, size_t columns = 0) { resize(rows, columns); }

  /// The first rows, with their padding.
  View<float> top(size_t rows) { return {lines_[0].values, rows, width_, stride_}; }
  auto* row(this auto& self, size_t index) { return self.lines_[0].values + index * self.stride_; }
  /// Changes the shape, and leaves the elements with any values.
  void resize(size_t rows, size_t columns);

 private:
  struct alignas(64) CacheLine {
    float values[16];
  };
  size_t width_ = 0, stride_ = 0;
  std::vector<CacheLine> lines_;
};

enum class Precision {
  single,  // floats
  coarse   // 16-bit integers, two to a lane, on processors where that is up to twice as fast
};

/// One factor of a product, as the lines (rows or columns) along which the product sums.
///
/// Rounding gives each line a unit of its own, in which it is at most `length` long. By the
/// Cauchy-Schwarz inequality no sum overflows if two factors' lengths multiply to less than 2^31.
/// In single precision nothing is copied, so the matrix must outlive its use.
struct Factor {
  explicit Factor(Precision wanted);

  /// For a left factor, of at least 16 columns if coarse.
  const Factor& rows_of(View<const float> matrix, float length);
  /// For a right factor, or a transposed left one. The matrix is the top of a Block.
  const Factor& columns_of(View<const float> matrix, float length);
  /// The first `count` rows and columns of the matrix given to columns_of, as they were rounded.
  [[nodiscard]] Matrix columns_as_rounded(size_t count) const;
  /// The memory that a product reads, for the matrix given to rows_of.
  [[nodiscard]] View<const float> stored() const;

  Precision precision;                     // single, where coarse would gain nothing
  View<const float> lines{nullptr, 0, 0};  // a line to a row of this view
  std::vector<float> units;                // of each line
  Block pairs;                             // two integers in the place of each float
  size_t down = 0, across = 0;             // pair k of line i is at i * down + k * across
};

/// result(i, j) = line i of `left` . line j of `right`, or += if `add`, into the top of a Block.
void multiply_small(View<float> result, const Factor& left, const Factor& right, bool add = false);

/// What stands for a function's second derivative.
enum class Curvature {
  none,     // it is not wanted
  tangent,  // f'' itself
  chord     // at least |f'(y) - f'(0)| / |y|, which sees a sharp minimum from afar
};

/// The function f(y) = a y^2 / 2 + b log cosh y + c tanh y on a block of values, with weights a, b
/// and c for each column.
struct LogCosh {
  enum Weight : size_t { of_square, of_log_cosh, of_tanh, weight_count };
  /// The terms that are summed: products of y, t = tanh y and s = sech^2 y.
  enum Sum : size_t { log_cosh, y, t, s, yy, yt, ys, ts, ss, sum_count };

  LogCosh(size_t rows, size_t columns, Curvature wanted);

  /// Fills the results from the first rows of `values`. Meanwhile `upcoming` is fetched into the
  /// cache.
  void evaluate(size_t rows, View<const float> upcoming);

  Curvature curvature;
  Block weights, values;         // given: a row for each Weight, and y
  Block first, second, squares;  // f'(y) and, if a curvature is wanted, f''(y) and y^2
  Block sums;                    // down each column, a row for each Sum
};

}  // namespace rflab
