// xtensor-blas's `dot` mistakes two operands that start at one address for a matrix and its own
// transpose, so products go through its lower layer, cxxblas, with explicit shapes.
#include "rflab/core/linalg.hpp"

// Without this, xtensor-blas 0.23 quietly multiplies with loops of its own, and not with BLAS.
#define HAVE_CBLAS 1

#include <cmath>
#include <xtensor-blas/xlinalg.hpp>

#include "rflab/core/blas_threads.hpp"
#include "rflab/core/error.hpp"
#include "rflab/core/kernels.hpp"
#include "rflab/core/parallel.hpp"

// <cblas.h> declares this, but cannot be included beside xtensor-blas.
extern "C" char* openblas_get_config();

namespace rflab {
namespace {

template <class T>
cxxblas::Transpose transposition(const View<T>& matrix) {
  return matrix.is_transposed ? cxxblas::Trans : cxxblas::NoTrans;
}

template <class T>
void multiply_any(View<T> result, View<const T> left, View<const T> right, T scale, T keep) {
  if (left.width() != right.height() || result.rows != left.height() ||
      result.columns != right.width() || result.is_transposed) {
    throw std::logic_error(std::format("cannot multiply {}x{} by {}x{} into {}x{}", left.height(),
                                       left.width(), right.height(), right.width(), result.rows,
                                       result.columns));
  }
  if (result.rows == 0 || result.columns == 0) return;
  // BLAS packs both factors, which pays only where the right one is too large for the cache.
  constexpr size_t cached = (512 << 10) / sizeof(T), rows_worth_a_copy = 20;
  if (scale == 1 && (keep == 0 || keep == 1)) {
    const bool is_small = right.rows * right.columns <= cached;
    if (!right.is_transposed && (is_small || result.rows * result.columns <= cached))
      return multiply_small(result, left, right, keep == 1);
    if (is_small && result.rows >= rows_worth_a_copy) {
      auto turned = Tensor<T, 2>::from_shape({right.height(), right.width()});
      copy_into(turned, right);
      return multiply_small(result, left, turned, keep == 1);
    }
  }
  const SerialBlas serial;
  cxxblas::gemm<int>(cxxblas::RowMajor, transposition(left), transposition(right), result.rows,
                     result.columns, left.width(), scale, left.data, std::max<int>(left.stride, 1),
                     right.data, std::max<int>(right.stride, 1), keep, result.data, result.stride);
}

template <class T>
Tensor<T, 2> product_any(View<const T> left, View<const T> right) {
  auto result = Tensor<T, 2>::from_shape({left.height(), right.width()});
  multiply_any<T>(result, left, right, 1, 0);
  return result;
}

template <class T>
Tensor<T, 2> gram_any(View<const T> samples, T scale) {
  const size_t size = samples.width();
  auto result = zeros<T>(size, size);
  if (size == 0 || samples.height() == 0) return result;
  const SerialBlas serial;
  cxxblas::syrk<int>(cxxblas::RowMajor, cxxblas::Lower, transposition(transposed(samples)), size,
                     samples.height(), scale, samples.data, samples.stride, T{1}, result.data(),
                     size);
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j < i; ++j) result(j, i) = result(i, j);
  }
  return result;
}

void expect_success(int status, const char* otherwise) {
  if (status != 0) throw Failure(otherwise);
}

/// Calls a LAPACK routine twice: to ask how much workspace it wants, and to do the work.
template <class Routine>
int with_workspace(const Routine& routine) {
  double reals = 0;
  int integers = 0;
  const SerialBlas serial;
  routine(&reals, -1, &integers, -1);
  auto real_space = Vector::from_shape({static_cast<size_t>(reals)});
  std::vector<int> integer_space(integers);
  return routine(real_space.data(), static_cast<int>(reals), integer_space.data(), integers);
}

}  // namespace

void multiply(View<double> result, View<const double> left, View<const double> right, double scale,
              double keep) {
  multiply_any(result, left, right, scale, keep);
}

void multiply(View<float> result, View<const float> left, View<const float> right, float scale,
              float keep) {
  multiply_any(result, left, right, scale, keep);
}

Matrix product(View<const double> left, View<const double> right) {
  return product_any(left, right);
}

MatrixF product(View<const float> left, View<const float> right) {
  return product_any(left, right);
}

Vector matrix_times(View<const double> matrix, std::span<const double> vector) {
  if (matrix.width() != vector.size()) throw std::logic_error("matrix_times: the sizes differ");
  Vector result = zeros(matrix.height());
  const SerialBlas serial;
  cxxblas::gemv<int>(cxxblas::RowMajor, transposition(matrix), matrix.rows, matrix.columns, 1.0,
                     matrix.data, matrix.stride, vector.data(), 1, 1.0, result.data(), 1);
  return result;
}

Matrix gram(View<const double> samples, double scale) { return gram_any(samples, scale); }

MatrixF gram(View<const float> samples, float scale) { return gram_any(samples, scale); }

double dot(std::span<const double> left, std::span<const double> right) {
  if (left.size() != right.size()) throw std::logic_error("dot: the sizes differ");
  double result = 0;
  const SerialBlas serial;
  cxxblas::dot<int>(left.size(), left.data(), 1, right.data(), 1, result);
  return result;
}

void add_scaled(std::span<double> target, double scale, std::span<const double> source) {
  if (target.size() != source.size()) throw std::logic_error("add_scaled: the sizes differ");
  const SerialBlas serial;
  cxxblas::axpy<int>(source.size(), scale, source.data(), 1, target.data(), 1);
}

Matrix second_moments(const Matrix& samples) {
  const double share = 1 / static_cast<double>(samples.shape(0));
  const auto part = [&](size_t begin, size_t end) {
    return gram(row_range(samples, begin, end), share);
  };
  return parallel_sum(samples.shape(0), std::max<size_t>(2048, 2 * samples.shape(1)), part, 8);
}

// LAPACK reads our rows as its columns, so its eigenvectors arrive as our rows.
Eigensystem symmetric_eigensystem(Matrix symmetric) {
  const int size = symmetric.shape(0);
  Vector values = zeros(size);
  if (size == 0) return {values, symmetric};
  expect_success(with_workspace([&](double* reals, int real_count, int* integers, int count) {
                   return cxxlapack::syevd<int>('V', 'L', size, symmetric.data(), size,
                                                values.data(), reals, real_count, integers, count);
                 }),
                 "the eigensolver did not converge");
  return {std::move(values), std::move(symmetric)};
}

Eigensystem symmetric_eigensystem(Matrix symmetric, size_t begin, size_t end) {
  const int size = symmetric.shape(0);
  const size_t wanted = end - begin;
  if (wanted == symmetric.shape(0)) return symmetric_eigensystem(std::move(symmetric));
  if (4 * wanted > symmetric.shape(0)) {  // then finding them all is the quicker way
    const auto all = symmetric_eigensystem(std::move(symmetric));
    return {to_vector(elements(all.values).subspan(begin, wanted)),
            copy_of(row_range(all.vectors, begin, end))};
  }
  Vector values = zeros(size);
  Matrix vectors = zeros(wanted, size);
  if (wanted == 0) return {zeros(0), vectors};
  std::vector<int> support(2 * wanted);
  int found = 0;
  expect_success(with_workspace([&](double* reals, int real_count, int* integers, int count) {
                   return cxxlapack::syevr<int>('V', 'I', 'L', size, symmetric.data(), size, 0.0,
                                                0.0, begin + 1, end, 0.0, found, values.data(),
                                                vectors.data(), size, support.data(), reals,
                                                real_count, integers, count);
                 }),
                 "the eigensolver did not converge");
  return {to_vector(elements(values).first(wanted)), std::move(vectors)};
}

Eigensystem decoupled_eigensystem(const Matrix& symmetric) {
  const size_t size = symmetric.shape(0);
  const double rounding = 1e-13 * largest_magnitude(elements(symmetric));
  Eigensystem all{zeros(size), zeros(size, size)};
  std::vector<size_t> order(size);  // of the rows, block by block
  std::ranges::iota(order, 0);
  for (size_t begin = 0, end = 1; begin < size; begin = end++) {
    for (size_t i = begin; i < end; ++i) {
      const auto is_coupled = [&](size_t j) { return std::abs(symmetric(order[i], j)) > rounding; };
      end = std::partition(order.begin() + end, order.end(), is_coupled) - order.begin();
    }
    const auto members = std::span(order).subspan(begin, end - begin);
    auto block = Matrix::from_shape({members.size(), members.size()});
    for (size_t i = 0; i < members.size(); ++i) {
      for (size_t j = 0; j < members.size(); ++j) block(i, j) = symmetric(members[i], members[j]);
    }
    const auto [values, vectors] = symmetric_eigensystem(std::move(block));
    for (size_t k = 0; k < members.size(); ++k) {
      all.values(begin + k) = values(k);
      for (size_t j = 0; j < members.size(); ++j)
        all.vectors(begin + k, members[j]) = vectors(k, j);
    }
  }
  return all;
}

Eigensystem principal_components(Matrix covariance, double noise) {
  const auto [values, vectors] = symmetric_eigensystem(std::move(covariance));
  const double floor = noise * values.back();
  const size_t rank = std::ranges::count_if(values, [&](double value) { return value > floor; });
  Eigensystem leading{zeros(rank), zeros(rank, values.size())};
  for (size_t k = 0, from = values.size() - 1; k < rank; ++k, --from) {
    leading.values(k) = values(from);
    std::ranges::copy(row(vectors, from), row(leading.vectors, k).begin());
  }
  return leading;
}

Matrix cholesky(Matrix positive_definite) {
  const int size = positive_definite.shape(0);
  const SerialBlas serial;
  expect_success(cxxlapack::potrf<int>('U', size, positive_definite.data(), size),
                 "a matrix that should be positive definite is not");
  for (int i = 0; i < size; ++i) std::ranges::fill(row(positive_definite, i).subspan(i + 1), 0.0);
  return positive_definite;
}

Matrix solve(const Matrix& matrix, const Matrix& right) {
  const int size = matrix.shape(0);
  Matrix factors = copy_of(transposed(matrix));
  Matrix solution = copy_of(transposed(right));
  std::vector<int> pivots(size);
  const SerialBlas serial;
  expect_success(cxxlapack::gesv<int>(size, right.shape(1), factors.data(), size, pivots.data(),
                                      solution.data(), size),
                 "a matrix that should be invertible is singular");
  return copy_of(transposed(solution));
}

Matrix solve_with_ridge(const Matrix& matrix, double ridge, const Matrix& right) {
  return solve(matrix + ridge * identity(matrix.shape(0)), right);
}

Matrix inverse(const Matrix& matrix) { return solve(matrix, identity(matrix.shape(0))); }

double log_abs_determinant(Matrix matrix) {
  const int size = matrix.shape(0);
  std::vector<int> pivots(size);
  const SerialBlas serial;
  cxxlapack::getrf<int>(size, size, matrix.data(), size, pivots.data());
  double sum = 0;
  for (int i = 0; i < size; ++i) sum += std::log(std::abs(matrix(i, i)));
  return sum;
}

Vector singular_values(const Matrix& matrix) {
  const SerialBlas serial;
  return to_vector(std::get<1>(xt::linalg::svd(matrix, false, false)));
}

Matrix orthonormal_rows(const Matrix& matrix) {
  const SerialBlas serial;
  const auto [left, values, right] = xt::linalg::svd(matrix, false);
  return product(Matrix(left), Matrix(right));
}

std::string blas_description() { return openblas_get_config(); }

}  // namespace rflab
