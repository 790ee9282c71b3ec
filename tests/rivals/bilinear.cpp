// # Bilinear sparse coding
//
// Grimes and Rao write a patch as $z = \sum_{ij} w_{ij} x_i y_j$. With the style $y$ fixed this is
// ordinary sparse coding of the content $x$, and a change of $y$ transforms every feature at once.
// Their thesis is that the two can be learned apart, so that the content stays the same when the
// patch is transformed.
#include "rflab/rivals/bilinear.hpp"

#include "rflab/core/error.hpp"
#include "rflab/core/random.hpp"
#include "rflab/core/statistics.hpp"
#include "support/numbers.hpp"

namespace rflab {
namespace {

MatrixF sparse_signals(const Matrix& features, size_t count, Random& random) {
  Matrix content = 3 * random.normal_matrix(count, features.shape(0));
  for (double& value : elements(content)) value *= random.uniform() < 0.2 ? 1 : 0;
  return converted<float>(product(content, features));
}

/// The views that shift a signal of 12 values cyclically by 0 to 3 places.
std::vector<Matrix> cyclic_shifts() {
  std::vector views(4, zeros(12, 12));
  for (size_t shift = 0; shift < 4; ++shift) {
    for (size_t i = 0; i < 12; ++i) views[shift](i, (i + shift) % 12) = 1;
  }
  return views;
}

}  // namespace

SCENARIO("Patches may lie in either order, but must be as long as the features") {
  Random random(1);
  const Matrix features = 0.4 * random.normal_matrix(9, 6);
  const MatrixF patches = sparse_signals(features, 130, random), columns = xt::transpose(patches);
  CHECK(max_difference(sparse_codes(features, transposed(columns)),
                       sparse_codes(features, patches)) < 1e-5);
  CHECK_THROWS(sparse_codes(features, columns));
}

// The content minimises $\frac12 \lVert z - \sum_i x_i f_i \rVert^2 + \alpha \sum_i \log(1+x_i^2)$
// for the features $f_i$. We write that cost out here, and check that it is level at the answer.
SCENARIO("A sparse code is a stationary point of its cost") {
  Random random(1);
  const Matrix features = 0.4 * random.normal_matrix(9, 6);
  const Matrix patch = 2 * random.normal_matrix(1, 6);
  const MatrixF code =
      sparse_codes(features, converted<float>(patch), {.sparseness = 0.3, .iterations = 500});
  const auto cost = [&](const Matrix& content) {
    const Matrix error = patch - product(content, features);
    double value = dot(elements(error), elements(error)) / 2;
    for (const double x : elements(content)) value += 0.3 * std::log1p(x * x);
    return value;
  };
  CHECK(max_difference(finite_difference_gradient(cost, converted<double>(code)), zeros(9)) < 1e-3);
  CHECK(cost(converted<double>(code)) < cost(zeros(1, 9)));
}

// Our signals are sparse sums of eight known features, shifted by 0 to 3 places. The model starts
// from random features. It can end in a local minimum, so we keep the sparsest of three runs.
SCENARIO("The bilinear model separates content from transformation") {
  Random random(2);
  const Matrix truth = orthonormal_rows(random.normal_matrix(8, 12));
  const MatrixF signals = sparse_signals(truth, 4000, random);
  std::vector<BilinearModel> models(3);
  for (BilinearModel& tried : models) {
    tried = learn_bilinear_model(signals, cyclic_shifts(), random.normal_matrix(8, 12),
                                 {.passes = 50, .batch_size = 500});
  }
  const BilinearModel model = std::ranges::min(models, {}, [&](const BilinearModel& tried) {
    double penalty = 0;
    for (const float x : sparse_codes(tried.features(0), signals)) penalty += std::log1p(x * x);
    return penalty;
  });

  THEN("it finds each feature, and a change of style shifts them all") {
    const Matrix upright = model.features(0), shifted = model.features(3);
    const Matrix overlaps = xt::abs(product(truth, transposed(upright)));
    for (size_t i = 0; i < 8; ++i) {
      CHECK(std::ranges::max(row(overlaps, i)) > 0.98);
      Vector expected = to_vector(row(upright, i));
      std::rotate(expected.data(), expected.data() + 9, expected.data() + 12);
      CHECK(correlation(row(shifted, i), elements(expected)) > 0.98);
    }
  }
  THEN("an unseen signal keeps its content after a shift, under the right style only") {
    const MatrixF before = sparse_signals(truth, 200, random);
    const MatrixF after = product(before, converted<float>(cyclic_shifts()[2]));
    const Matrix content = converted<double>(sparse_codes(model.features(0), before));
    const auto kept_under = [&](size_t style) {
      const Matrix moved = converted<double>(sparse_codes(model.features(style), after));
      return correlation(elements(content), elements(moved));
    };
    CHECK(kept_under(2) > 0.99);
    CHECK(std::abs(kept_under(0)) < 0.5);
  }
  CHECK_THROWS_AS(
      learn_bilinear_model(zeros<float>(5, 12), cyclic_shifts(), truth, {.reference = 4}),
      InputError);
}

}  // namespace rflab
