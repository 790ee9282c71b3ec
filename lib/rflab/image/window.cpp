#include "rflab/image/window.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "rflab/core/parallel.hpp"

namespace rflab {
namespace {

/// Weights that add up to one, for the pixels from `first` on.
struct Tent {
  size_t first;
  std::vector<double> weights;
};

/// Along one axis, a tent for each of `size` samples, cut off at the ends of `count` pixels.
std::vector<Tent> tents_along(double centre, double width, size_t size, size_t count) {
  const double spacing = width / size;
  const double reach = std::max(spacing, 1.0);
  const double last = static_cast<double>(count) - 1;
  std::vector<Tent> tents(size);
  for (size_t i = 0; i < size; ++i) {
    const double peak = std::clamp(centre - width / 2 + (i + 0.5) * spacing, 0.0, last);
    auto& [first, weights] = tents[i];
    first = static_cast<size_t>(std::max(std::ceil(peak - reach), 0.0));
    weights.resize(static_cast<size_t>(std::min(peak + reach, last)) + 1 - first);
    for (size_t k = 0; k < weights.size(); ++k) weights[k] = reach - std::abs(first + k - peak);
    const double sum = std::reduce(weights.begin(), weights.end());
    for (double& weight : weights) weight /= sum;
  }
  return tents;
}

}  // namespace

Motion motion_between(const Window& first, const Window& second) {
  // The first window's centre, along the second window's axes.
  const double angle = second.degrees * std::numbers::pi / 180;
  const double x = (first.dx - second.dx) / second.scale;
  const double y = (first.dy - second.dy) / second.scale;
  return {.degrees = std::fmod(std::fmod(second.degrees - first.degrees, 360) + 360, 360),
          .dx = std::cos(angle) * x + std::sin(angle) * y,
          .dy = std::cos(angle) * y - std::sin(angle) * x,
          .ratio = first.scale / second.scale};
}

std::vector<Position> sample_positions(const Window& window, size_t size, Position centre) {
  const double angle = window.degrees * std::numbers::pi / 180;
  const double cosine = window.scale * std::cos(angle);
  const double sine = window.scale * std::sin(angle);
  const double middle = (static_cast<double>(size) - 1) / 2;
  std::vector<Position> positions;
  positions.reserve(size * size);
  for (size_t r = 0; r < size; ++r) {
    for (size_t c = 0; c < size; ++c) {
      const double x = static_cast<double>(c) - middle;
      const double y = static_cast<double>(r) - middle;
      // With y pointing down, the usual rotation matrix turns clockwise.
      positions.push_back({centre.x + window.dx + cosine * x - sine * y,
                           centre.y + window.dy + sine * x + cosine * y});
    }
  }
  return positions;
}

Taps taps_at(double coordinate, Interpolation interpolation) {
  const double whole = std::floor(coordinate);
  const double t = coordinate - whole;
  const double s = 1 - t;
  const auto first = static_cast<std::ptrdiff_t>(whole) - 1;
  if (interpolation == Interpolation::bilinear) return {first, {0, s, t, 0}};
  return {
      first,
      {-t * s * s / 2, 1 + t * t * (1.5 * t - 2.5), 1 + s * s * (1.5 * s - 2.5), -s * t * t / 2}};
}

double interpolate(View<const float> image, Position at, Interpolation interpolation) {
  const Taps across = taps_at(at.x, interpolation);
  const Taps down = taps_at(at.y, interpolation);
  std::array<size_t, 4> columns;
  for (int c = 0; c < 4; ++c) columns[c] = across.pixel(c, image.columns);
  const int skipped = interpolation == Interpolation::bilinear ? 1 : 0;  // rows without weight
  double value = 0;
  for (int r = skipped; r < 4 - skipped; ++r) {
    const float* line = image.data + down.pixel(r, image.rows) * image.stride;
    const auto tap = [&](int c) { return across.weights[c] * line[columns[c]]; };
    value += down.weights[r] * ((tap(0) + tap(1)) + (tap(2) + tap(3)));
  }
  return value;
}

Image sample_window(View<const float> image, Position centre, const Window& window, size_t size,
                    Interpolation interpolation) {
  Image patch = zeros<float>(size, size);
  std::ranges::transform(sample_positions(window, size, centre), patch.data(), [&](Position at) {
    return static_cast<float>(interpolate(image, at, interpolation));
  });
  return patch;
}

Matrix reduce_window(const Image& image, Position centre, double width, size_t size) {
  const auto across = tents_along(centre.x, width, size, image.shape(1));
  const auto down = tents_along(centre.y, width, size, image.shape(0));
  const size_t left = across.front().first;
  Matrix patch = zeros(size, size);
  parallel_for(size, [&](size_t r) {
    std::vector<double> line(across.back().first + across.back().weights.size() - left);
    for (size_t k = 0; k < down[r].weights.size(); ++k) {
      const float* source = row(image, down[r].first + k).data() + left;
      const double weight = down[r].weights[k];
      for (size_t x = 0; x < line.size(); ++x) line[x] += weight * source[x];
    }
    for (size_t c = 0; c < size; ++c) {
      const auto& [first, weights] = across[c];
      patch(r, c) = dot(weights, std::span(line).subspan(first - left, weights.size()));
    }
  });
  return patch;
}

}  // namespace rflab
