// # Vector kernels
//
// Each kernel is compiled once for each instruction set, and a machine uses only its best. So each
// is held to its plain form here on every set that this machine has. Tiles go wrong at their
// edges, so the shapes leave every kind of remainder.
#include "rflab/core/kernels.hpp"

#include <hwy/targets.h>

#include "rflab/core/random.hpp"
#include "support/numbers.hpp"

namespace rflab {
namespace {

void on_every_target(const std::function<void()>& check) {
  for (int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    const int64_t target = targets & -targets;
    INFO(std::string(hwy::TargetName(target)));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

Block block_of(const Matrix& values) {
  Block block(values.shape(0), values.shape(1));
  for (size_t i = 0; i < values.shape(0); ++i) std::ranges::copy(row(values, i), block.row(i));
  return block;
}

Matrix matrix_of(const Block& block, size_t rows, size_t columns) {
  Matrix values = zeros(rows, columns);
  for (size_t i = 0; i < rows; ++i) std::copy_n(block.row(i), columns, row(values, i).data());
  return values;
}

template <class T>
double small_product_error() {
  Random random(1);
  double worst = 0;
  for (const size_t rows : {1, 3, 4, 5, 9, 10, 21, 243}) {
    for (const size_t columns : {1, 2, 3, 4, 7, 8, 15, 16, 17, 33, 48, 64, 65, 85, 119}) {
      const size_t depth = rows % 2 == 0 ? 7 : columns + 120;  // some are done in pieces
      const auto left = converted<T>(Matrix(random.normal_matrix(rows, depth) / std::sqrt(depth)));
      const auto right = converted<T>(random.normal_matrix(depth, columns));
      const Tensor<T, 2> turned = xt::transpose(left);
      auto twice = zeros<T>(rows, columns);
      multiply(twice, left, right, 2);  // with a scale, by BLAS
      auto result = converted<T>(random.normal_matrix(rows, columns));
      multiply_small(result, left, right);
      multiply_small(result, transposed(turned), right, true);
      worst = std::max(worst, max_difference(result, twice));
    }
  }
  return worst;
}

}  // namespace

SCENARIO("A small product is the ordinary one") {
  on_every_target([] {
    CHECK(small_product_error<double>() < 1e-13);
    CHECK(small_product_error<float>() < 1e-5);
  });
}

SCENARIO("A product with shifted rows is a correlation") {
  on_every_target([] {
    Random random(2);
    for (const size_t rows : {1, 2, 3, 4, 7}) {
      for (const size_t columns : {1, 11, 48, 101}) {
        const MatrixF left = converted<float>(random.normal_matrix(rows, 3));
        const MatrixF line = converted<float>(random.normal_matrix(1, columns + 5));
        const std::array starts{line.data() + 5, line.data(), line.data() + 1};
        MatrixF right = zeros<float>(3, columns), result = zeros<float>(rows, columns) + 9;
        for (size_t k = 0; k < 3; ++k) std::copy_n(starts[k], columns, &right(k, 0));
        multiply_shifted(result, left, starts, line.data());
        CHECK(max_difference(result, product(left, right)) < 1e-5);
      }
    }
  });
}

// A line of length $L$ rounded to $1/30{,}000$ of it moves a product with another by a few times
// $L^2 / 30{,}000$ at most. A unit vector picks out a row of the right factor as it was rounded.
// Equal entries make the integer sums as large as they can be.
SCENARIO("A coarse product is that of its rounded factors") {
  on_every_target([] {
    Random random(3);
    for (const auto& [depth, columns] : {std::pair{17, 5}, {32, 32}, {41, 48}, {100, 100}}) {
      for (const double spread : {1, 0}) {
        const Matrix left = spread * random.normal_matrix(11, depth) + (1 - spread);
        const Matrix right = spread * random.normal_matrix(depth, columns) - (1 - spread);
        const MatrixF rows = converted<float>(left);
        Block turned = block_of(copy_of(transposed(left))), block = block_of(right);
        Block result(11, columns);
        Factor first(Precision::coarse), second(Precision::coarse);
        second.columns_of(block.top(depth), 60'000);
        multiply_small(result.top(11), first.columns_of(turned.top(depth), 30'000), second);
        multiply_small(result.top(11), first.rows_of(rows, 30'000), second, true);
        const Matrix mean = matrix_of(result, 11, columns) / 2;
        CHECK(max_difference(mean, product(left, right)) < 1e-4 * depth);

        const size_t corner = std::min(depth, columns);
        MatrixF picker = zeros<float>(1, depth);
        picker(0, corner - 1) = 1;
        multiply_small(result.top(1), first.rows_of(picker, 30'000), second);
        const Matrix rounded = second.columns_as_rounded(corner);
        CHECK(max_difference(matrix_of(result, 1, corner), row(rounded, corner - 1)) <
              2e-5 * largest_magnitude(elements(right)));
      }
    }
  });
}

SCENARIO("The kernel's log cosh and its derivatives are the standard library's") {
  constexpr size_t rows = 67, columns = 19;
  Random random(4);
  Matrix y = converted<double>(converted<float>(Matrix(2 * random.normal_matrix(rows, columns))));
  y(0, 0) = 0, y(1, 1) = -60, y(2, 2) = 0x1p-20;
  const Matrix weights = random.normal_matrix(LogCosh::weight_count, columns);
  const Vector a = to_vector(row(weights, 0)), b = to_vector(row(weights, 1));
  const Vector c = to_vector(row(weights, 2));
  const Matrix t = xt::tanh(y), s = 1 - t * t, squares = y * y;
  const Matrix first = a * y + b * t + c * s, tangent = a + (b - 2 * c * t) * s;
  const Matrix chord = xt::maximum(tangent, xt::abs(first - c) / xt::maximum(xt::abs(y), 0.5));
  const std::array<Matrix, LogCosh::sum_count> terms{
      xt::log(xt::cosh(y)), y, t, s, squares, y * t, y * s, t * s, s * s};
  const MatrixF upcoming = zeros<float>(rows, columns);
  on_every_target([&] {
    for (const Curvature kind : {Curvature::none, Curvature::tangent, Curvature::chord}) {
      LogCosh f(rows, columns, kind);
      f.weights = block_of(weights);
      f.values = block_of(y);
      f.evaluate(rows, upcoming);
      CHECK(max_difference(matrix_of(f.first, rows, columns), first) < 2e-5);
      const Matrix sums = matrix_of(f.sums, terms.size(), columns);
      for (size_t k = 0; k < terms.size(); ++k) {
        const Matrix expected = product(Matrix(zeros(1, rows) + 1), terms[k]);
        CHECK(max_difference(row(sums, k), expected) <
              3e-6 * largest_magnitude(elements(expected)));
      }
      if (kind == Curvature::none) continue;
      const Matrix& second = kind == Curvature::chord ? chord : tangent;
      CHECK(max_difference(matrix_of(f.second, rows, columns), second) < 1e-5);
      CHECK(max_difference(matrix_of(f.squares, rows, columns), squares) < 1e-5);
    }
  });
}

}  // namespace rflab
