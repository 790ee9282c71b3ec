#include "rflab/ica/whitening.hpp"

#include <cmath>

#include "rflab/core/error.hpp"
#include "rflab/core/kernels.hpp"
#include "rflab/core/memory.hpp"
#include "rflab/core/parallel.hpp"
#include "rflab/ica/quantisation.hpp"

namespace rflab {
namespace {

constexpr size_t whitening_block = 1024;

/// The variances that a symmetric eigensolver can tell from zero, relative to the largest.
constexpr double eigenvalue_noise = 1e-14;

/// Channels of one kind seldom differ in scale by more than this.
constexpr double widest_spread = 10;

/// Row p - 1 has the mean of (x - origin)^p for each column, for p = 1 ... Powers.
template <size_t Powers>
Matrix column_moments(const Samples& samples, const Vector& origin) {
  const size_t size = samples.columns();
  const Matrix sums = parallel_sum(samples.rows(), whitening_block, [&](size_t from, size_t to) {
    Matrix sum = zeros(Powers, size);
    samples.for_blocks(from, to, origin, 64, [&](size_t, const Matrix& block) {
      for (size_t i = 0; i < block.shape(0); ++i) {
        const auto values = row(block, i);
        for (size_t j = 0; j < size; ++j) {
          double power = 1;
          for (size_t p = 0; p < Powers; ++p) sum.data()[p * size + j] += power *= values[j];
        }
      }
    });
    return sum;
  });
  return sums / static_cast<double>(samples.rows());
}

/// The principal components of the weighted columns, as many as their rank.
Eigensystem weighted_components(const Samples& samples, const Vector& mean, const Vector& weights) {
  const size_t count = samples.rows(), size = samples.columns();
  const double noise = eigenvalue_noise * std::sqrt(size);
  if (count < size) {  // X X^T is then the smaller matrix, and has the eigenvalues of X^T X
    Matrix rows;
    samples.for_blocks(0, count, mean, count,
                       [&](size_t, const Matrix& all) { rows = all * weights; });
    Eigensystem axes = principal_components(gram(transposed(rows), 1.0 / count), noise);
    axes.vectors = unit_rows(product(axes.vectors, rows));
    return axes;
  }
  Matrix covariance =
      parallel_sum(count, std::max(whitening_block, 4 * size), [&](size_t from, size_t to) {
        Matrix sum = zeros(size, size);
        samples.for_blocks(from, to, mean, whitening_block,
                           [&](size_t, const Matrix& block) { sum += gram(block, 1.0 / count); });
        return sum;
      });
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j < size; ++j) covariance(i, j) = covariance(i, j) * weights(i) * weights(j);
  }
  return principal_components(std::move(covariance), noise);
}

/// Whether the channels of these inverse deviations, zeros apart, could be in one unit.
bool are_of_one_scale(const Vector& inverse_deviations) {
  const double largest = largest_magnitude(elements(inverse_deviations));
  return std::ranges::all_of(inverse_deviations, [&](double value) {
    return value == 0 || value * widest_spread >= largest;
  });
}

/// What to multiply each channel by before variances are compared. Scaling all alike would raise a
/// dead channel to the height of a source. It is known by being Gaussian, and correlated with no
/// other, and it is put last.
Vector unit_factors(const Samples& samples, const Vector& mean, const Vector& inverse_deviations,
                    const Eigensystem& correlations) {
  constexpr double last = 1e-3;
  const double count = samples.rows(), size = samples.columns();
  // Chance gives each of the two sums below a chi-squared value, which passes this once in 10^4.
  const auto by_chance = [](double degrees) { return degrees + 5 * std::sqrt(degrees) + 10; };
  const Matrix moments = column_moments<4>(samples, mean);
  Vector live = inverse_deviations;
  for (size_t j = 0; j < live.size(); ++j) {
    double others = -1;  // the sum of its squared correlations
    for (size_t k = 0; k < correlations.values.size(); ++k) {
      others += std::pow(correlations.values(k) * correlations.vectors(k, j), 2);
    }
    const double skewness = moments(2, j) * std::pow(live(j), 3);
    const double kurtosis = moments(3, j) * std::pow(live(j), 4) - 3;
    const double jarque_bera = count * (skewness * skewness / 6 + kurtosis * kurtosis / 24);
    if (count * others < by_chance(size - 1) && jarque_bera < by_chance(2)) live(j) = 0;
  }
  const double common = are_of_one_scale(live) ? largest_magnitude(elements(live)) : 0;
  for (size_t j = 0; j < live.size(); ++j) {
    live(j) = live(j) == 0 ? last * inverse_deviations(j) : std::max(live(j), common);
  }
  return live;
}

}  // namespace

void require_rank(size_t components, size_t rank) {
  require(rank > 0, "the data are constant: their rank is 0");
  require(components <= rank, "{} components are more than the data's rank, which is {}",
          components, rank);
}

void make_peaks_positive(Matrix& leader, Matrix& follower) {
  for (size_t k = 0; k < leader.shape(0); ++k) {
    const auto [lowest, highest] = std::ranges::minmax(row(leader, k));
    if (highest >= -lowest) continue;
    for (double& value : row(leader, k)) value = -value;
    for (double& value : row(follower, k)) value = -value;
  }
}

Whitening fit_whitening(const Samples& samples, const WhiteningOptions& options) {
  const size_t size = samples.columns();
  require(samples.rows() >= 2 && size >= 1, "{} samples of {} values are too few to whiten",
          samples.rows(), size);
  // Taken from the first sample, the mean of a constant column is exact.
  Vector first;
  samples.for_blocks(0, 1, zeros(size), 1,
                     [&](size_t, const Matrix& one) { first = to_vector(one); });
  const Matrix moments = column_moments<2>(samples, first);
  const Vector offset = to_vector(row(moments, 0)), mean = first + offset;
  const Vector variances = to_vector(row(moments, 1)) - offset * offset;
  for (size_t j = 0; j < size; ++j) {
    require(std::isfinite(variances(j)),
            "column {} has a value that is not finite, or too large to square", j);
  }
  const Quantisation quantisation(samples);
  const double largest_deviation = std::sqrt(largest_magnitude(elements(variances)));

  // The rank is that of the correlations, so it does not depend on the columns' units.
  Vector weights = zeros(size);
  Vector rounding = zeros(size);  // how far arithmetic can move a value, in standard deviations
  std::vector<size_t> flat_channels;
  for (size_t j = 0; j < size; ++j) {
    const double deviation = std::sqrt(variances(j));
    const double step = 2 * quantisation.get_precision(j) * std::hypot(mean(j), deviation);
    if (!(deviation > step) || quantisation.is_residue(j, deviation, largest_deviation)) {
      flat_channels.push_back(j);
      continue;
    }
    weights(j) = 1 / deviation;
    rounding(j) = step / deviation;
  }
  const Eigensystem correlations = weighted_components(samples, mean, weights);
  const auto& [values, axes] = correlations;
  Matrix whitener = zeros(values.size(), size);
  Matrix colourer = zeros(values.size(), size);
  size_t rank = 0;
  for (size_t k = 0; k < values.size(); ++k) {
    const double deviation = std::sqrt(values(k));
    double blur = 0;
    for (size_t j = 0; j < size; ++j) {
      whitener(rank, j) = axes(k, j) * weights(j) / deviation;
      colourer(rank, j) = axes(k, j) * deviation * variances(j) * weights(j);
      blur += std::pow(axes(k, j) * rounding(j), 2);
    }
    if (values(k) > blur) ++rank;
  }
  // Components at the floor of rounding are kept if they are asked for.
  if (const auto basis = quantisation.find_signal_basis(row_range(whitener, 0, rank), mean);
      basis && options.components <= basis->shape(0)) {
    whitener = product(*basis, row_range(whitener, 0, rank));
    colourer = product(*basis, row_range(colourer, 0, rank));
    rank = basis->shape(0);
  }
  const size_t count = options.components == 0 ? rank : options.components;
  require_rank(count, rank);

  // Among the white coordinates, turn to those that explain most of the samples' own variance.
  Matrix patterns = copy_of(row_range(colourer, 0, rank));
  if (!are_of_one_scale(weights)) patterns *= unit_factors(samples, mean, weights, correlations);
  const Matrix turn = symmetric_eigensystem(gram(transposed(patterns), -1.0), 0, count).vectors;
  Whitening whitening{mean, product(turn, row_range(whitener, 0, rank)),
                      product(turn, row_range(colourer, 0, rank)), rank, flat_channels};
  make_peaks_positive(whitening.colourer, whitening.whitener);
  return whitening;
}

MatrixF whiten(const Samples& samples, const Whitening& whitening) {
  require(samples.columns() == whitening.mean.size(), "the samples have {} channels, and not {}",
          samples.columns(), whitening.mean.size());
  const Matrix weights = copy_of(transposed(whitening.whitener));
  auto white = MatrixF::from_shape({samples.rows(), weights.shape(1)});
  prefer_huge_pages_for(white);
  parallel_blocks(samples.rows(), 4 * whitening_block, [&](size_t begin, size_t end) {
    Matrix rows;
    samples.for_blocks(begin, end, whitening.mean, 128, [&](size_t first, const Matrix& block) {
      rows.resize({block.shape(0), weights.shape(1)});
      multiply_small(rows, block, weights);
      std::ranges::copy(elements(rows), row(white, first).data());
    });
  });
  return white;
}

}  // namespace rflab
