#include "rflab/rivals/bilinear.hpp"

#include "rflab/core/error.hpp"
#include "rflab/core/internal/formulas.hpp"
#include "rflab/core/kernels.hpp"

namespace rflab {
namespace {

/// A stack as a matrix with one of its matrices to a row.
template <class Container>
auto unfolded(Container& stack) {
  return View(stack.data(), stack.shape(0), stack.shape(1) * stack.shape(2));
}

double largest_eigenvalue(const Matrix& symmetric) {
  return symmetric_eigensystem(symmetric, symmetric.shape(0) - 1, symmetric.shape(0)).values(0);
}

/// The step from x along the drive and down the penalty's slope. Both are given times its length.
RFLAB_HOT_FORMULAS void step_from(MatrixF& next, const MatrixF& x, const MatrixF& drive,
                                  float pull) {
  assign(next, x + drive - pull * x / (1.0F + x * x));
}

RFLAB_HOT_FORMULAS void look_ahead(MatrixF& x, const MatrixF& next, const MatrixF& last,
                                   float momentum) {
  assign(x, next + momentum * (next - last));
}

}  // namespace

Matrix BilinearModel::features(size_t transformation) const {
  return reshaped(product(row_range(styles, transformation, transformation + 1), unfolded(weights)),
                  weights.shape(1), weights.shape(2));
}

MatrixF sparse_codes(const Matrix& features, View<const float> patches,
                     const SparseCodeOptions& options) {
  const Matrix overlaps = gram(transposed(features));
  const auto pull = static_cast<float>(2 * options.sparseness);
  // The inverse of a bound on the cost's curvature, which makes every step safe.
  const auto step = static_cast<float>(1 / (largest_eigenvalue(overlaps) + pull));
  const MatrixF inhibition = -step * converted<float>(overlaps);
  const MatrixF excitation = step * converted<float>(copy_of(transposed(features)));

  constexpr size_t block = 60;  // patches that stay in the cache through all their iterations
  auto result = MatrixF::from_shape({patches.height(), features.shape(0)});
  for (size_t begin = 0; begin < patches.height(); begin += block) {
    MatrixF codes = zeros<float>(std::min(block, patches.height() - begin), features.shape(0));
    MatrixF x = codes, next = codes, drive = codes;  // the gradient is taken at x (Nesterov)
    multiply(drive, patches.part(begin, 0, codes.shape(0), patches.width()), excitation);
    for (size_t iteration = 1; iteration <= options.iterations; ++iteration) {
      step_from(next, x, drive, step * pull);
      if (iteration > 1) multiply_small(next, x, inhibition, true);
      look_ahead(x, next, codes, static_cast<float>(iteration) / static_cast<float>(iteration + 3));
      std::swap(codes, next);
    }
    std::ranges::copy(elements(codes), &result(begin, 0));
  }
  return result;
}

BilinearModel learn_bilinear_model(const MatrixF& samples, const std::vector<Matrix>& views,
                                   Matrix features, const BilinearOptions& options) {
  constexpr double memory = 0.9;  // what a batch still counts for after the next
  require(samples.size() > 0 && features.size() > 0 && options.style_dimensions > 0 &&
              options.batch_size > 0 && options.passes > 0,
          "a bilinear model needs samples, features, a pass and a dimension of style");
  require(options.reference < views.size(), "the reference is view {}, but there are only {}",
          options.reference, views.size());
  const size_t count = features.shape(0), inputs = features.shape(1);
  const size_t batch = std::min(options.batch_size, samples.shape(0)),
               batches = samples.shape(0) / batch;
  const Matrix& reference = views[options.reference];

  Matrix content_moments = zeros(count, count), cross_moments = zeros(count, samples.shape(1));
  Matrix patterns;  // the features, before any view is taken of them
  features = unit_rows(std::move(features));
  for (size_t step = 0; step < options.passes * batches; ++step) {
    const auto part = row_range(samples, step % batches * batch, (step % batches + 1) * batch);
    const MatrixF content =
        sparse_codes(features, product(part, converted<float>(reference)), options.code);
    content_moments = memory * content_moments + converted<double>(gram(content));
    cross_moments = memory * cross_moments + converted<double>(product(transposed(content), part));
    patterns =
        solve_with_ridge(content_moments, 1e-6 * trace(content_moments) / count, cross_moments);
    features = product(patterns, reference);
    // Longer features would make the content smaller, and so cheaper, without making it sparser.
    for (size_t i = 0; i < count; ++i) {
      const double length = normalise(row(features, i));
      for (double& weight : row(patterns, i)) weight /= length;
    }
  }

  Stack seen = zeros(views.size(), count, inputs);
  for (size_t t = 0; t < views.size(); ++t) {
    multiply(View(row(seen, t).data(), count, inputs), patterns, views[t]);
  }
  const Matrix axes = principal_components(gram(transposed(unfolded(seen))), 1e-12).vectors;
  const auto leading = row_range(axes, 0, std::min(options.style_dimensions, axes.shape(0)));
  return {reshaped(product(leading, unfolded(seen)), leading.rows, count, inputs),
          copy_of(transposed(leading))};
}

}  // namespace rflab
