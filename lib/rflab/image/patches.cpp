#include "rflab/image/patches.hpp"

#include <cmath>
#include <ranges>

#include "rflab/core/error.hpp"
#include "rflab/core/limits.hpp"
#include "rflab/core/linalg.hpp"
#include "rflab/core/parallel.hpp"

namespace rflab {
namespace {

/// The corner of every square whose squared deviations from its mean add up to more than `least`.
std::vector<Pixel> squares_with_contrast(const Image& image, size_t size, double least) {
  const size_t height = image.shape(0), width = image.shape(1);
  const auto area = static_cast<double>(size * size);
  std::vector<double> sums(width), squares(width);  // of each column, over the window's rows
  const auto add_row = [&](size_t y, double sign) {
    for (size_t x = 0; x < width; ++x) {
      const double value = double{image(y, x)} - image(0, 0);
      sums[x] += sign * value;
      squares[x] += sign * value * value;
    }
  };
  std::vector<Pixel> corners;
  for (size_t y = 0; y + 1 < size; ++y) add_row(y, 1);
  for (size_t top = 0; top + size <= height; add_row(top++, -1)) {
    add_row(top + size - 1, 1);
    double sum = 0, square = 0;
    for (size_t x = 0; x < width; ++x) {
      sum += sums[x];
      square += squares[x];
      if (x + 1 < size) continue;
      const size_t left = x + 1 - size;
      if (square - sum * sum / area > least) corners.push_back({top, left});
      sum -= sums[left];
      square -= squares[left];
    }
  }
  return corners;
}

}  // namespace

std::vector<size_t> Footprint::offsets_in(const Image& image) const {
  const auto offset = [&](Pixel pixel) { return pixel.row * image.shape(1) + pixel.column; };
  return std::ranges::to<std::vector>(pixels | std::views::transform(offset));
}

void require_room(const Image& image, size_t side) {
  require(image.shape(0) >= side && image.shape(1) >= side,
          "the image is {}x{}, smaller than the {}x{} window", image.shape(1), image.shape(0), side,
          side);
}

std::vector<Pixel> textured_places(const Image& image, const Footprint& footprint, size_t count,
                                   double least_deviation, Random& random) {
  const size_t side = footprint.side;
  require_room(image, side);
  const std::vector<size_t> offsets = footprint.offsets_in(image);
  const double least = offsets.size() * least_deviation * least_deviation;
  std::vector<Pixel> places;
  places.reserve(count);
  const auto admit = [&](Pixel corner) {
    const float* origin = &image(corner.row, corner.column);
    double sum = 0, squares = 0;
    for (const size_t offset : offsets) {
      const double value = double{origin[offset]} - origin[offsets[0]];
      sum += value;
      squares += value * value;
    }
    if (least > 0 && squares - sum * sum / offsets.size() <= least) return false;
    places.push_back(corner);
    return true;
  };
  // Try places at random until the misses have cost as much as listing the good ones would. A hit
  // forgives eight misses, so that a fair share of hits never needs the list.
  for (size_t misses = 0; places.size() < count && misses * (100 + side * side) <= image.size();) {
    const Pixel corner{random.index(image.shape(0) - side + 1),
                       random.index(image.shape(1) - side + 1)};
    misses = admit(corner) ? misses - std::min<size_t>(misses, 8) : misses + 1;
  }
  if (places.size() == count) return places;
  // A footprint has no more contrast than the square that holds it, so this list misses none.
  for (auto listed = squares_with_contrast(image, side, least); places.size() < count;) {
    require(!listed.empty(), "every {}x{} patch of the image is flat", side, side);
    if (Pixel& corner = listed[random.index(listed.size())]; !admit(corner)) {
      corner = listed.back();
      listed.pop_back();
    }
  }
  return places;
}

double local_contrast(const Image& image) {
  const size_t height = image.shape(0), width = image.shape(1);
  if (image.size() < 2) return 0;
  const double squares = parallel_sum(height, 256, [&](size_t begin, size_t end) {
    double sum = 0;
    for (size_t y = begin; y < end; ++y) {
      const auto line = row(image, y);
      sum += squared_distance(line.subspan(1), line.first(width - 1));
      if (y + 1 < height) sum += squared_distance(row(image, y + 1), line);
    }
    return sum;
  });
  return std::sqrt(squares / static_cast<double>(2 * image.size() - height - width));
}

Matrix random_patches(const Image& image, const PatchOptions& options, Random& random) {
  return random_patches(std::span(&image, 1), options, random);
}

Matrix random_patches(std::span<const Image> images, const PatchOptions& options, Random& random) {
  require(!images.empty(), "there is no image to take patches from");
  require(options.size >= 2 && options.size <= max_patch_size,
          "the patch size must be from 2 to {}, not {}", max_patch_size, options.size);
  require(options.count <= max_samples, "{} patches are more than the limit of {}", options.count,
          max_samples);
  const size_t length = options.size * options.size;
  require_memory(static_cast<double>(options.count * length * sizeof(double)),
                 std::format("{} patches of {}x{}", options.count, options.size, options.size));
  Matrix patches = Matrix::from_shape({options.count, length});
  Footprint square{options.size, std::vector<Pixel>(length)};
  for (size_t i = 0; i < length; ++i) square.pixels[i] = {i / options.size, i % options.size};
  for (size_t turn = 0; turn < images.size(); ++turn) {
    const Image& image = images[turn];
    require_room(image, options.size);
    const double contrast = local_contrast(image);
    require(std::isfinite(contrast), "the image holds NaN or infinity");
    require(contrast > 0, "the image is constant, so it has no patterns to sample");
    const size_t share = (options.count + images.size() - 1 - turn) / images.size();
    for (const auto [n, corner] : std::views::enumerate(
             textured_places(image, square, share, options.flat * contrast, random))) {
      double* patch = row(patches, turn + n * images.size()).data();
      for (size_t y = 0; y < options.size; ++y) {
        patch = std::copy_n(&image(corner.row + y, corner.column), options.size, patch);
      }
    }
  }
  if (options.normalise) normalise_rows(patches);
  return patches;
}

}  // namespace rflab
