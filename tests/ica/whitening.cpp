// # Whitening
//
// ICA starts from coordinates that are uncorrelated and have unit variance. If only $K$ of them are
// kept, they should be the $K$ that hold most of the data's variance.
#include "rflab/ica/whitening.hpp"

#include <ranges>

#include "ica/mixtures.hpp"
#include "rflab/core/text.hpp"
#include "support/refusal.hpp"

namespace rflab {

// The colourer's rows are the principal axes times their standard deviations. So they are
// orthogonal, and their squared lengths are the covariance's largest eigenvalues. With fewer
// samples than values the work takes another route, and must arrive at the same place.
SCENARIO("White coordinates are the leading principal components at unit variance") {
  for (const size_t count : {3000, 8}) {
    Random random(count);
    const Matrix samples =
        product(random.normal_matrix(count, 12), random.normal_matrix(12, 12)) + 7;
    const Whitening whitening = fit_whitening(samples, {.components = 4});
    const Matrix white = converted<double>(whiten(samples, whitening));
    CHECK(max_difference(gram(white, 1.0 / count), identity(4)) < 1e-6);

    const Matrix centred = samples - whitening.mean;
    const Vector variances = symmetric_eigensystem(gram(centred, 1.0 / count)).values;
    Matrix expected = zeros(4, 4);
    for (size_t k = 0; k < 4; ++k) expected(k, k) = variances(11 - k);
    CHECK(max_difference(gram(transposed(whitening.colourer)), expected) < 1e-9);
  }
}

// Six channels that mix three sources have rank three. Rounding them to single precision adds noise
// in the other three directions, which whitening must not blow up into sources. A channel that is
// small only because of its unit is another matter, and counts in full.
SCENARIO("The rank is the data's, whatever their units and precision") {
  Random random(1);
  const Matrix mixed = product(random.normal_matrix(2000, 3), random.normal_matrix(3, 6));
  const auto rank = [](const Matrix& samples) { return fit_whitening(samples).rank; };
  CHECK(rank(mixed) == 3);
  CHECK(rank(1e-100 * mixed) == 3);
  CHECK(rank(converted<double>(converted<float>(Matrix(mixed + 1000)))) == 3);
  CHECK(rank(random.normal_matrix(2000, 4) * Vector{1e6, 1, 1e-9, 0} + Vector{0, 0, 0, 0.1}) == 3);
  check_refusal([&] { fit_whitening(mixed, {.components = 4}); }, {"rank, which is 3"});
  check_refusal([&] { fit_whitening(Matrix(zeros(50, 3) + 0.1)); }, {"constant"});
  check_refusal([&] { fit_whitening(Matrix(zeros(3, 50) + 0.1)); }, {"constant"});
}

// Rounding to a step $q$ adds a variance of $q^2 / 12$ in every direction, whatever the offset. So
// a mixture of fewer sources than channels must keep its rank however it is stored, and a further
// source with ten times that variance must count.
SCENARIO("A component at the floor of rounding is no source, and one well above it is") {
  const auto print = [](const char* format) {
    return [=](double value) { return std::stod(format_as(format, value)); };
  };
  const std::vector<std::pair<double, std::function<double(double)>>> roundings{
      {1, [](double value) { return std::round(value); }},
      {0.195, [](double value) { return 0.195 * std::round(value / 0.195); }},
      {0.195, [](double value) { return static_cast<float>(0.195 * std::round(value / 0.195)); }},
      {0.48828125,
       [&](double value) { return print("{:.2f}")(0.48828125 * std::round(value / 0.48828125)); }},
      {0.195, [](double value) { return 0.195 * std::round(value / 0.195 + 32768) - 6389.76; }},
      {0.1, print("{:.1f}")},
      {1e-3, print("{:.3f}")},
      {0, print("{:.4g}")},
      {0, print("{:.6e}")},
      {0, [](double value) { return static_cast<_Float16>(value); }},
      {0, [](double value) { return std::stod(std::format("{}", static_cast<float>(value))); }}};
  for (const auto& [index, rounding] : std::views::enumerate(roundings)) {
    const auto& [step, round] = rounding;
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
      INFO("rounding ", index, ", seed ", seed);
      Random random(seed);
      const size_t rank = 1 + seed % 4, width = rank + 1 + seed % 3 * 4,
                   count = seed % 2 == 0 ? 300 : 3000;
      const Matrix axes = orthonormal_rows(random.normal_matrix(width, width));
      const Matrix exact =
          60 * product(laplace_sources(count, rank, random.fork(1)), row_range(axes, 0, rank)) +
          (seed < 6 || step == 0 ? 0 : 950);
      const auto get_rank = [&](Matrix samples) {
        for (double& value : elements(samples)) value = round(value);
        return fit_whitening(samples).rank;
      };
      CHECK(get_rank(exact) == rank);
      const Matrix weak = product(random.normal_matrix(count, 1), row_range(axes, rank, rank + 1));
      if (step > 0) CHECK(get_rank(exact + step * std::sqrt(10.0 / 12) * weak) == rank + 1);
    }
  }
}

SCENARIO("Integers lose a rank to an average reference, and none to being small") {
  Random random(1);
  const Matrix counts = xt::round(
      100 * product(laplace_sources(2000, 16, random.fork(1)), random.normal_matrix(16, 16)));
  const Matrix referenced = product(counts, Matrix(identity(16) - 1.0 / 16)) + 0.01;
  CHECK(fit_whitening(counts).rank == 16);
  CHECK(fit_whitening(Matrix(xt::round(referenced))).rank == 15);

  CHECK(fit_whitening(Matrix(xt::round(referenced)), {.components = 16}).rank == 16);

  Matrix sound = xt::round(1000 * product(laplace_sources(2000, 2, random.fork(2)),
                                          Matrix{{1, 0.3, 0.7}, {0.2, 0.9, 0.41}}));
  xt::view(sound, xt::range(0, 1600)) = 0;
  CHECK(fit_whitening(sound).rank == 2);
  CHECK(fit_whitening(Matrix(sound / 32768)).rank == 2);

  for (const double rate : {0.01, 0.09, 0.5}) {
    Matrix events = zeros(5000, 3);
    for (double& value : elements(events)) value = random.uniform() < rate ? 1 : 0;
    CHECK(fit_whitening(events).rank == 3);
    CHECK(fit_whitening(product(events, Matrix{{10, 9, 1}, {9, 8, 1}, {1, 2, 7}})).rank == 3);
  }
}

SCENARIO("What a filter leaves of a railed channel is flat, but a channel in a small unit is not") {
  Matrix samples = laplace_sources(1000, 4, Random(1)) * Vector{1, 1e-13, 1, 0};
  for (size_t i = 0; i < 1000; ++i) samples(i, 3) = 1e-10 * std::exp(-0.02 * i);
  const Whitening whitening = fit_whitening(samples);
  CHECK(whitening.rank == 3);
  CHECK(whitening.flat_channels == std::vector<size_t>{3});

  samples(0, 1) = 1e-9;  // an artefact
  CHECK(fit_whitening(samples).flat_channels == std::vector<size_t>{3});
}

}  // namespace rflab
