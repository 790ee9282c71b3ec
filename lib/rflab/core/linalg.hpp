// Dense linear algebra: the only door to BLAS and LAPACK, each call on one thread.
#pragma once

#include <span>
#include <string>

#include "rflab/core/tensor.hpp"

namespace rflab {

template <class Container, class T>
concept MatrixOf = std::is_convertible_v<decltype(std::declval<Container&>().data()), T*>;

/// A matrix, or a rectangle inside one, as BLAS sees it. It owns nothing.
template <class T>
struct View {
  T* data;
  size_t rows, columns;  // as stored
  size_t stride;         // elements from one stored row to the next
  bool is_transposed = false;

  View(T* first, size_t row_count, size_t column_count, size_t row_stride = 0)
      : data(first),
        rows(row_count),
        columns(column_count),
        stride(row_stride == 0 ? column_count : row_stride) {}

  template <MatrixOf<T> Container>
  View(Container&& matrix)  // NOLINT(bugprone-forwarding-reference-overload): a View has no data()
      : View(matrix.data(), matrix.shape(0), matrix.shape(1)) {}

  operator View<const T>() const
    requires(!std::is_const_v<T>)
  {
    View<const T> result(data, rows, columns, stride);
    result.is_transposed = is_transposed;
    return result;
  }

  [[nodiscard]] size_t height() const { return is_transposed ? columns : rows; }
  [[nodiscard]] size_t width() const { return is_transposed ? rows : columns; }
  /// Element (i, j) as stored.
  T& operator[](size_t i, size_t j) const { return data[i * stride + j]; }
  /// A rectangle inside it, counted after any transposition.
  [[nodiscard]] View part(size_t top, size_t left, size_t down, size_t across) const {
    View result = is_transposed ? View(data + left * stride + top, across, down, stride)
                                : View(data + top * stride + left, down, across, stride);
    result.is_transposed = is_transposed;
    return result;
  }
};

/// Rows [begin, end) of a matrix, without a copy.
template <class Container>
auto row_range(Container& matrix, size_t begin, size_t end) {
  return View(matrix.data() + begin * matrix.shape(1), end - begin, matrix.shape(1));
}

/// The transpose as an operand of a product, without a copy.
template <class T>
View<T> transposed(View<T> matrix) {
  matrix.is_transposed = !matrix.is_transposed;
  return matrix;
}
template <class T>
View<const T> transposed(const Tensor<T, 2>& matrix) {
  return transposed(View<const T>(matrix));
}

/// result = scale * left * right + keep * result.
void multiply(View<double> result, View<const double> left, View<const double> right,
              double scale = 1, double keep = 0);
void multiply(View<float> result, View<const float> left, View<const float> right, float scale = 1,
              float keep = 0);

Matrix product(View<const double> left, View<const double> right);
MatrixF product(View<const float> left, View<const float> right);
Vector matrix_times(View<const double> matrix, std::span<const double> vector);

/// scale * X^T X, at half the cost of a product. With scale 1/rows, the second moments of X's rows.
Matrix gram(View<const double> samples, double scale = 1);
MatrixF gram(View<const float> samples, float scale = 1);

/// Copies `source`, which may be transposed, into the top left of `target`.
void copy_into(View<double> target, View<const double> source);
void copy_into(View<float> target, View<const double> source);
void copy_into(View<float> target, View<const float> source);
/// The view's elements as a matrix of their own: copy_of(transposed(m)), copy_of(row_range(...)).
Matrix copy_of(View<const double> matrix);
Matrix identity(size_t size);
double trace(const Matrix& matrix);
double dot(std::span<const double> left, std::span<const double> right);
double norm(std::span<const double> values);
/// The sum of (first - second)^2 over spans of one length, in double precision.
double squared_distance(std::span<const float> first, std::span<const float> second);
/// max |value|, or NaN if there is one.
double largest_magnitude(std::span<const double> values);
/// target += scale * source.
void add_scaled(std::span<double> target, double scale, std::span<const double> source);
/// Scales to unit length, unless every value is zero. Returns the former length.
double normalise(std::span<double> values);
/// Subtracts the mean, and returns it.
double centre(std::span<double> values);

/// Gives each row mean zero and length one. A constant row becomes zero.
void normalise_rows(Matrix& samples);
/// Each row scaled to unit length.
Matrix unit_rows(Matrix matrix);
/// The mean of x x^T over the rows x of `samples`, on all threads.
Matrix second_moments(const Matrix& samples);

struct Eigensystem {
  Vector values;   // ascending
  Matrix vectors;  // a unit eigenvector to a ROW
};
Eigensystem symmetric_eigensystem(Matrix symmetric);
/// Only the eigenpairs whose place in ascending order is in [begin, end).
Eigensystem symmetric_eigensystem(Matrix symmetric, size_t begin, size_t end);

/// For a matrix that may be block diagonal, but for rounding and the order of its rows. Each block
/// is solved alone, and the eigenpairs are in no order.
Eigensystem decoupled_eigensystem(const Matrix& symmetric);

/// The eigenpairs of a covariance by DESCENDING variance, down to `noise` times the largest.
Eigensystem principal_components(Matrix covariance, double noise);

/// The lower triangular L with L L^T = the matrix. Throws Failure unless it is positive definite.
Matrix cholesky(Matrix positive_definite);
/// The X with matrix * X = right. Throws Failure if the matrix is singular.
Matrix solve(const Matrix& matrix, const Matrix& right);
/// The X with (matrix + ridge I) X = right.
Matrix solve_with_ridge(const Matrix& matrix, double ridge, const Matrix& right);
Matrix inverse(const Matrix& matrix);
/// log |det|, which is minus infinity for a singular matrix.
double log_abs_determinant(Matrix matrix);
/// Descending.
Vector singular_values(const Matrix& matrix);
/// The nearest matrix with orthonormal rows, (A A^T)^(-1/2) A. Applied to a matrix of normal
/// deviates it gives a uniformly random rotation or reflection.
Matrix orthonormal_rows(const Matrix& matrix);

/// The library's version and the kernels that it chose for this processor.
std::string blas_description();

}  // namespace rflab
