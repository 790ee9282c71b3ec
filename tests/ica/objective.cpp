// # The cost of ICA
//
// Eq. 1 of Yang et al. is $R(W) = -\log\lvert\det W\rvert - \sum_i E \log q_i(y_i)$ with $y = Wx$.
// The library computes it in single precision, in vector registers and with an exponential of its
// own. Here it is written out in double precision, as plainly as possible.
#include "rflab/ica/internal/objective.hpp"

#include "ica/mixtures.hpp"
#include "rflab/ica/internal/annealing.hpp"

namespace rflab {
namespace {

double plain_cost(const MatrixF& samples, const Matrix& unmixing,
                  const std::vector<Density>& densities) {
  const Matrix sources = product(converted<double>(samples), transposed(unmixing));
  double sum = 0;
  for (size_t n = 0; n < sources.shape(0); ++n) {
    for (size_t i = 0; i < densities.size(); ++i) {
      const double y = sources(n, i);
      const auto [a, b, c] = densities[i];
      sum += a * y * y / 2 + b * std::log(std::cosh(y)) + c * std::tanh(y);
    }
  }
  return sum / sources.shape(0) - log_abs_determinant(unmixing);
}

std::vector<Density> alternating_densities(size_t count) {
  std::vector<Density> densities(count, super_gaussian);
  for (size_t i = 1; i < count; i += 2) densities[i] = sub_gaussian;
  for (size_t i = 2; i < count; i += 3) densities[i].tanh = 0.7F;
  return densities;
}

}  // namespace

// The sizes leave every kind of remainder in the registers, the blocks and the threads' parts, and
// one sample lies far out in the tail.
SCENARIO("The fused pass gives the cost of Eq. 1") {
  for (const auto& [count, size] :
       {std::pair{1, 1}, {7, 3}, {1001, 2}, {3, 5}, {121, 9}, {5003, 17}, {250, 30}, {250, 53}}) {
    Random random(size);
    MatrixF samples = converted<float>(laplace_sources(count, size, random));
    samples(0, 0) = 60;
    const Matrix unmixing = orthonormal_rows(random.normal_matrix(size, size)) * 1.5;
    const auto densities = alternating_densities(size);
    Matrix gradient = unmixing;
    CHECK(IcaObjective(samples, densities).evaluate(unmixing, gradient) ==
          near(plain_cost(samples, unmixing, densities), 1e-5));
  }
}

// Most passes take their products in 16-bit integers. Each line of a factor has a scale of its own,
// so an outlier, a silent sample or a tiny row of $W$ must not spoil the others. Equal entries make
// the integer sums as large as they can be, and must not overflow them. A sample is rounded to
// 1/16,000 of its length, which for the outlier moves a source by up to 0.003. Over many ordinary
// samples such errors average out.
SCENARIO("The coarse pass agrees with the one in single precision") {
  for (const auto& [count, size] : {std::pair{1, 32}, {241, 33}, {2001, 47}, {5003, 100}}) {
    Random random(size);
    MatrixF scattered = converted<float>(laplace_sources(count, size, random));
    for (float& value : row(scattered, count / 2)) value *= count > 1 ? 0 : 1;
    scattered(0, 0) = 60;
    Matrix mixed = orthonormal_rows(random.normal_matrix(size, size));
    for (double& value : row(mixed, 1)) value *= 1e-6;
    const std::pair<MatrixF, Matrix> equal{zeros<float>(count, size) + 1, zeros(size, size) - 0.1};
    for (const auto& [samples, unmixing] : {std::pair{scattered, mixed}, equal}) {
      const auto densities = alternating_densities(size);
      const auto pass = [&](Precision precision) {
        return source_moments(SampleBlocks(samples, precision).all, unmixing, densities,
                              Curvature::tangent);
      };
      const auto fine = pass(Precision::single), coarse = pass(Precision::coarse);
      for (const auto moment : {&SourceMoments::weights, &SourceMoments::score_by_source,
                                &SourceMoments::slope_by_square}) {
        const double largest = largest_magnitude(elements(fine.*moment));
        CHECK(max_difference(coarse.*moment, fine.*moment) < 3e-3 * largest);
      }
    }
  }
  Random random(1);
  const MatrixF samples = converted<float>(random.normal_matrix(5000, 40));
  IcaObjective objective(samples, alternating_densities(40));
  const Matrix unmixing = orthonormal_rows(random.normal_matrix(40, 40));
  Matrix fine = unmixing, coarse = unmixing;
  objective.evaluate(unmixing, fine);
  const SampleBlocks rounded(samples, Precision::coarse, 7);
  objective.batch = rounded.all;
  objective.evaluate(unmixing, coarse);
  CHECK(max_difference(coarse, fine) < 3e-5);
}

// A few channels leave most of a vector empty, so several samples share one, and zeros fill the
// last. However the samples are dealt into rows and batches, each must count once, and the zeros
// not at all.
SCENARIO("Every sample counts once, however they are packed") {
  for (const size_t size : {1, 2, 3, 5, 8, 9}) {
    const MatrixF samples = converted<float>(Random(size).normal_matrix(2999, size));
    const Matrix y = converted<double>(samples), t = xt::tanh(y), s = 1 - t * t;
    const SampleBlocks blocks(samples, Precision::single, 5);
    const auto found = source_moments(blocks.all, identity(size), std::vector(size, super_gaussian),
                                      Curvature::tangent);
    CHECK(max_difference(found.score_by_source, Matrix(product(transposed(t), y) / 2999)) < 1e-6);
    CHECK(max_difference(found.slope_by_square,
                         Matrix(product(transposed(s), Matrix(y * y)) / 2999)) < 1e-6);
    CHECK(found.shapes[0][LogCosh::s] == near(xt::mean(xt::col(s, 0))(), 1e-6));
    CHECK(found.shapes[0][LogCosh::ss] == near(xt::mean(xt::square(xt::col(s, 0)))(), 1e-6));
  }
}

// Patches are drawn from the images in turn. Batches of every tenth patch of five images would each
// see one image only.
SCENARIO("The number of batches has no small factor") {
  CHECK(annealing_batches({nullptr, 20'000, 100}) == 11);
  CHECK(annealing_batches({nullptr, 300'000, 64}) == 151);
  CHECK(annealing_batches({nullptr, 5000, 8}) == 1);
}

// The natural gradient is the derivative with respect to $E$ in $W \to (I + E)W$. By Eq. 2 it is
// $E[\varphi(y) y^T] - I$, which finite differences of the plain cost must confirm.
SCENARIO("The relative gradient is the bracket of Eq. 2") {
  Random random(1);
  const MatrixF samples = converted<float>(laplace_sources(301, 5, random));
  const Matrix unmixing = random.normal_matrix(5, 5);
  const auto densities = alternating_densities(5);
  IcaObjective objective(samples, densities);
  Matrix gradient = unmixing;
  objective.evaluate(unmixing, gradient);
  const auto cost_after = [&](const Matrix& step) {
    return plain_cost(samples, objective.functions().move(unmixing, step), densities);
  };
  CHECK(max_difference(gradient, finite_difference_gradient(cost_after, zeros(5, 5))) < 2e-5);
}

// When the sources are independent, the Hessian couples $E_{ij}$ to $E_{ji}$ and to nothing else.
// Then the preconditioner is its inverse: a small step changes the gradient, and preconditioning
// that change gives the step back. A grid of all combinations makes the sources exactly
// independent.
SCENARIO("The preconditioner inverts the Hessian of independent sources") {
  const std::array<float, 7> peaked{-7, -0.4F, -0.1F, 0, 0.1F, 0.4F, 7};
  MatrixF samples = zeros<float>(7 * 7 * 7, 3);
  for (size_t n = 0; n < samples.shape(0); ++n) {
    std::ranges::copy(std::array{peaked[n % 7], peaked[n / 7 % 7], peaked[n / 49]},
                      row(samples, n).begin());
  }
  IcaObjective objective(samples, std::vector(3, super_gaussian));
  Matrix unmixing = identity(3);
  REQUIRE(
      minimise(objective.functions(), unmixing, {.gradient_tolerance = 1e-5, .value_noise = 1e-6})
          .converged);

  const Matrix step = 1e-3 * Random(2).normal_matrix(3, 3);
  Matrix ahead = step, behind = step, here = step;
  objective.evaluate(objective.functions().move(unmixing, step), ahead);
  objective.evaluate(objective.functions().move(unmixing, -step), behind);
  IcaObjective fresh(samples, objective.densities);
  fresh.evaluate(unmixing, here);
  Matrix recovered = (ahead - behind) / 2;
  fresh.precondition(recovered);
  CHECK(max_difference(recovered, step) < 1e-5);
}

}  // namespace rflab
