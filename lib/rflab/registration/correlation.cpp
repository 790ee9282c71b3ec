#include "rflab/registration/correlation.hpp"

#include <cmath>
#include <numbers>
#include <ranges>

#include "rflab/core/internal/formulas.hpp"
#include "rflab/core/kernels.hpp"
#include "rflab/core/parallel.hpp"

namespace rflab {
namespace {

/// Patches with a pair to a COLUMN, so that the innermost loops run over pairs.
struct PatchColumns {
  explicit PatchColumns(const Matrix& patches)
      : size(std::lround(std::sqrt(patches.shape(1)))),
        pixels(MatrixF::from_shape({patches.shape(1), patches.shape(0)})) {
    copy_into(pixels, transposed(patches));
  }

  [[nodiscard]] double middle() const { return (static_cast<double>(size) - 1) / 2; }

  /// Every patch's value at one place.
  void interpolate(Position at, std::span<float> values) const {
    const Taps across = taps_at(at.x, Interpolation::cubic);
    const Taps down = taps_at(at.y, Interpolation::cubic);
    std::array<float, 16> weights;
    std::array<const float*, 16> sources;
    size_t count = 0;
    for (int r = 0; r < 4; ++r) {
      for (int c = 0; c < 4; ++c) {
        const auto weight = static_cast<float>(down.weights[r] * across.weights[c]);
        if (std::abs(weight) < 1e-9) continue;
        weights[count] = weight;
        sources[count++] = &pixels(down.pixel(r, size) * size + across.pixel(c, size), 0);
      }
    }
    multiply_shifted({values.data(), 1, values.size()}, {weights.data(), 1, count},
                     {sources.data(), count}, values.data());
  }

  size_t size;
  MatrixF pixels;
};

/// The window on a patch through which its content appears moved by `motion`, or moved back.
Window warping_window(const Motion& motion, bool back) {
  if (back) return {-motion.degrees, motion.dx, motion.dy, motion.ratio};
  const Motion offset = motion_between({.dx = motion.dx, .dy = motion.dy},
                                       {.degrees = -motion.degrees, .scale = motion.ratio});
  return {motion.degrees, -offset.dx, -offset.dy, 1 / motion.ratio};
}

/// Adds one sample of each pair to the sums of a, b, a a, b b and a b, which are a row each.
RFLAB_HOT_FORMULAS void add_sample(Matrix& sums, std::span<const float> first,
                                   const float* second) {
  const size_t count = first.size();
  double* const sum = sums.data();
#pragma GCC ivdep
  for (size_t p = 0; p < count; ++p) {
    const double a = first[p], b = second[p];
    sum[p] += a;
    sum[count + p] += b;
    sum[2 * count + p] += a * a;
    sum[3 * count + p] += b * b;
    sum[4 * count + p] += a * b;
  }
}

/// Each pair's correlation of `target` with what `window` sees of `source`.
std::vector<double> correlate_through(const Window& window, const PatchColumns& source,
                                      const PatchColumns& target, Region region) {
  const size_t count = source.pixels.shape(1);
  const double middle = source.middle();
  const auto positions = sample_positions(window, source.size, {middle, middle});
  std::vector<float> warped(count);
  Matrix sums = zeros(5, count);
  double compared = 0;
  for (size_t sample = 0; sample < positions.size(); ++sample) {
    const double x = std::abs(positions[sample].x - middle);
    const double y = std::abs(positions[sample].y - middle);
    const double reach = region == Region::disc ? std::sqrt(x * x + y * y) : std::max(x, y);
    if (reach > middle + 1e-6) continue;
    source.interpolate(positions[sample], warped);
    add_sample(sums, warped, &target.pixels(sample, 0));
    ++compared;
  }
  const auto a = row(sums, 0), b = row(sums, 1), aa = row(sums, 2), bb = row(sums, 3);
  std::vector ab(std::from_range, row(sums, 4));
  for (size_t p = 0; p < count; ++p) {
    const double left = compared * aa[p] - a[p] * a[p];
    const double right = compared * bb[p] - b[p] * b[p];
    const bool is_flat = std::min(left, right) <= 1e-10 * compared;
    ab[p] = is_flat ? 0 : (compared * ab[p] - a[p] * b[p]) / std::sqrt(left * right);
  }
  return ab;
}

/// Calls decode(block) on blurred and normalised blocks of the pairs, and joins the answers.
template <class Decode>
std::vector<Motion> decode_in_blocks(const PatchPairs& pairs, double blur, const Decode& decode) {
  std::vector<Motion> motions(pairs.count());
  parallel_blocks(pairs.count(), 192, [&](size_t begin, size_t end) {
    PatchPairs block = normalised(pairs, begin, end);
    if (blur > 0) {
      block = {blurred_patches(block.first, blur), blurred_patches(block.second, blur)};
      normalise_rows(block.first);
      normalise_rows(block.second);
    }
    std::ranges::copy(decode(block), &motions[begin]);
  });
  return motions;
}

/// The samples on a circle, counter-clockwise as displayed: angles x pairs.
MatrixF ring_of(const PatchColumns& patches, double radius, size_t angles) {
  MatrixF ring = zeros<float>(angles, patches.pixels.shape(1));
  for (size_t k = 0; k < angles; ++k) {
    const double angle = 2 * std::numbers::pi * k / angles;
    patches.interpolate(
        {patches.middle() + radius * std::cos(angle), patches.middle() - radius * std::sin(angle)},
        row(ring, k));
  }
  return ring;
}

/// Adds the weighted correlation of two rings at each lag. Their angles are a multiple of four.
RFLAB_HOT_FORMULAS void correlate_rings(MatrixF& sums, float weight, const MatrixF& before,
                                        const MatrixF& after) {
  const size_t angles = sums.shape(0);
  for (size_t k = 0; k < angles; k += 4) {
    for (size_t lag = 0; lag < angles; ++lag) {
      const auto term = [&](size_t i) {
        return row_array(before, k + i) * row_array(after, (k + i + lag) % angles);
      };
      assign(row_array(sums, lag),
             row_array(sums, lag) + weight * (term(0) + term(1) + term(2) + term(3)));
    }
  }
}

std::vector<Motion> polar_motions(const PatchPairs& pairs) {
  const PatchColumns first(pairs.first), second(pairs.second);
  const size_t count = pairs.count();
  const size_t angles = 12 * first.size;  // a quarter of a pixel apart on the outer ring
  const size_t rings = (2 * first.size + 1) / 3;
  MatrixF sums = zeros<float>(angles, count);
  for (size_t ring = 1; ring <= rings; ++ring) {
    const auto radius = static_cast<float>(first.middle() * ring / rings);
    correlate_rings(sums, radius, ring_of(first, radius, angles), ring_of(second, radius, angles));
  }
  const MotionSpace space(make_family(Transform::rotation));
  const double stride = space.steps_of({.degrees = 360.0 / angles})[0];
  std::vector<Motion> motions(count);
  for (size_t p = 0; p < count; ++p) {
    const auto cost = [&](size_t lag) -> double { return -sums(lag % angles, p); };
    size_t best = angles;
    for (size_t lag = angles; lag < 2 * angles; ++lag) best = cost(lag) < cost(best) ? lag : best;
    const std::array costs{cost(best - 1), cost(best), cost(best + 1)};
    motions[p] = space.motion_at(space.vertex({stride * best, 0}, stride, costs));
  }
  return motions;
}

}  // namespace

Matrix warped_correlations(const PatchPairs& pairs, std::span<const Motion> motions,
                           Region region) {
  const PatchColumns first(pairs.first), second(pairs.second);
  Matrix result = zeros(pairs.count(), motions.size());
  parallel_for(motions.size(), [&](size_t m) {
    const bool back = motions[m].ratio < 1;
    const auto values = correlate_through(warping_window(motions[m], back), back ? second : first,
                                          back ? first : second, region);
    for (size_t p = 0; p < values.size(); ++p) result(p, m) = values[p];
  });
  return result;
}

Matrix blurred_patches(const Matrix& patches, double deviation) {
  if (deviation == 0) return patches;
  const size_t size = std::lround(std::sqrt(patches.shape(1)));
  Matrix blur = zeros(size, size);  // B, whose rows add up to one; a patch U becomes B U B^T
  for (size_t i = 0; i < size; ++i) {
    const Vector weights =
        xt::exp(-0.5 * xt::square((xt::arange<double>(size) - 1.0 * i) / deviation));
    xt::view(blur, i) = weights / xt::sum(weights)();
  }
  const Matrix turned = copy_of(transposed(blur));
  Matrix across = turned, result = Matrix::from_shape(patches.shape());
  for (size_t p = 0; p < patches.shape(0); ++p) {
    multiply_small(across, {&patches(p, 0), size, size}, turned);
    multiply_small({&result(p, 0), size, size}, blur, across);
  }
  return result;
}

std::vector<Motion> decode_by_correlation(const PatchPairs& pairs, const Family& family,
                                          const CorrelationOptions& options) {
  std::vector<Motion> candidates;
  std::vector<double> handicaps;
  for (const auto& [motion, window_pairs] : displacements_of(family)) {
    candidates.push_back(motion);
    handicaps.push_back(std::pow(window_pairs.size(), -options.prior));
  }
  return decode_in_blocks(pairs, options.blur, [&](const PatchPairs& block) {
    const Matrix correlations = warped_correlations(block, candidates);
    std::vector<Motion> motions(block.count());
    for (size_t p = 0; p < block.count(); ++p) {
      const auto misfit = [&](size_t m) { return (1 - correlations(p, m)) * handicaps[m]; };
      motions[p] =
          candidates[std::ranges::min(std::views::iota(0UZ, candidates.size()), {}, misfit)];
    }
    return motions;
  });
}

std::vector<Motion> decode_by_polar_correlation(const PatchPairs& pairs, double blur) {
  return decode_in_blocks(pairs, blur, polar_motions);
}

}  // namespace rflab
