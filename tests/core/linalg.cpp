// # Linear algebra
//
// BLAS and LAPACK think in columns and we think in rows, so the likely mistake is a silent
// transpose. Every matrix here is therefore lopsided, and each answer is checked by plain loops or
// by multiplying back.
#include "rflab/core/linalg.hpp"

#include "rflab/core/error.hpp"
#include "rflab/core/random.hpp"
#include "support/numbers.hpp"

namespace rflab {

// A matrix times the transpose of its own first rows has two operands at one address, which is the
// case that a wrapper guessing from addresses gets wrong.
SCENARIO("A product is the sum that defines it") {
  const Matrix samples = Random(1).normal_matrix(7, 5);
  Matrix expected = zeros(7, 3);
  for (size_t i = 0; i < 7; ++i) {
    for (size_t j = 0; j < 3; ++j) {
      for (size_t k = 0; k < 5; ++k) expected(i, j) += samples(i, k) * samples(j, k);
    }
  }
  CHECK(max_difference(product(samples, transposed(row_range(samples, 0, 3))), expected) < 1e-13);
  CHECK(max_difference(gram(samples), product(transposed(samples), samples)) < 1e-13);
  CHECK(max_difference(gram(transposed(samples)), product(samples, transposed(samples))) < 1e-13);
  CHECK_THROWS(product(samples, samples));
}

// Small products go to our own kernel and large ones to BLAS, as do all that have a scale.
SCENARIO("A product is the same by either route") {
  Random random(2);
  for (const auto [rows, depth, columns] :
       {std::array{30, 9, 21}, {21, 700, 30}, {300, 260, 270}}) {
    const Matrix left = random.normal_matrix(rows, depth),
                 right = random.normal_matrix(depth, columns);
    const Matrix turned_left = xt::transpose(left), turned_right = xt::transpose(right);
    Matrix negated = zeros(rows, columns);
    multiply(negated, left, right, -1);
    for (const View<const double> first : {View<const double>(left), transposed(turned_left)}) {
      for (const View<const double> second :
           {View<const double>(right), transposed(turned_right)}) {
        Matrix sum = negated;
        multiply(sum, first, second, 1, 1);
        CHECK(largest_magnitude(elements(sum)) < 1e-11);
        CHECK(max_difference(copy_of(second), right) == 0);
      }
    }
  }
}

// Rows 0, 3 and 5 are joined only through row 3, and row 2 to nothing.
SCENARIO("A matrix of hidden blocks has the eigenpairs of its blocks") {
  Matrix matrix = xt::diag(xt::arange(1.0, 7.0));
  for (const auto [i, j] : {std::array{0, 3}, {3, 5}, {1, 4}})
    matrix(i, j) = matrix(j, i) = 0.5 + i;
  const auto [values, vectors] = decoupled_eigensystem(matrix);
  const Matrix scaled = product(Matrix(xt::diag(values)), vectors);
  CHECK(max_difference(product(transposed(vectors), scaled), matrix) < 1e-13);
  CHECK(max_difference(gram(vectors), identity(6)) < 1e-13);
  CHECK(std::ranges::count(vectors, 0.0) == 36 - 9 - 4 - 1);
}

SCENARIO("Factorisations multiply back to their matrix") {
  Random random(2);
  const Matrix square = random.normal_matrix(12, 12);
  const Matrix symmetric = gram(square);
  THEN("C v = lambda v, with the same pairs when only some are asked for") {
    const auto all = symmetric_eigensystem(symmetric);
    const auto some = symmetric_eigensystem(symmetric, 9, 11);
    for (size_t i = 0; i < 2; ++i) {
      const Vector vector = to_vector(row(some.vectors, i));
      CHECK(max_difference(matrix_times(symmetric, elements(vector)),
                           Vector(all.values(9 + i) * vector)) < 1e-11);
      CHECK(std::abs(dot(row(all.vectors, 9 + i), elements(vector))) == near(1));
    }
  }
  THEN("L L^T = C and A X = B") {
    const Matrix lower = cholesky(symmetric);
    CHECK(lower(0, 1) == 0);
    CHECK(max_difference(product(lower, transposed(lower)), symmetric) < 1e-12);
    const Matrix right = random.normal_matrix(12, 3);
    CHECK(max_difference(product(square, solve(square, right)), right) < 1e-11);
    CHECK_THROWS_AS(inverse(zeros(2, 2)), Failure);
  }
  THEN("the determinant is the product of the singular values") {
    CHECK(log_abs_determinant(square) == near(xt::sum(xt::log(singular_values(square)))()));
  }
  THEN("orthonormal rows are just that") {
    const Matrix rows = orthonormal_rows(random.normal_matrix(3, 8));
    CHECK(max_difference(gram(transposed(rows)), identity(3)) < 1e-13);
  }
}

}  // namespace rflab
