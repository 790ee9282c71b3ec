#include "rflab/perception/sequences.hpp"

#include <cmath>

#include "rflab/core/error.hpp"
#include "rflab/core/internal/formulas.hpp"
#include "rflab/core/parallel.hpp"

namespace rflab {
namespace {

constexpr size_t footprint_block = 256;
/// Single precision is enough for a sum over this many footprints; double precision adds the sums.
constexpr size_t footprint_batch = 10 * footprint_block;

RFLAB_HOT_FORMULAS double deviation_of_pixels(const Image& image) {
  const auto levels = xt::cast<double>(image) - double{image(0, 0)};
  const double mean = total(image.size(), levels) / image.size();
  const double squares = total(image.size(), xt::square(levels));
  return std::sqrt(std::max(0.0, squares / image.size() - mean * mean));
}

RFLAB_HOT_FORMULAS void centre_and_scale(std::span<float> values, double gain) {
  const auto levels = xt::cast<double>(as_array(values));
  assign(values, (levels - total(values.size(), levels) / values.size()) * gain);
}

/// Adds the sum of the footprints to `mean`, and of their outer products to the lower triangle.
void add_moments(const MatrixF& footprints, SequenceSample& sample) {
  const size_t count = footprints.shape(0);
  const size_t pixels = footprints.shape(1);
  parallel_blocks(pixels, pixels > 1024 ? 256 : 64, [&](size_t begin, size_t end) {
    const MatrixF strip =
        product(transposed(View(footprints.data() + begin, count, end - begin, pixels)),
                View(footprints.data(), count, end, pixels));
    for (size_t i = begin; i < end; ++i) {
      for (size_t j = 0; j <= i; ++j) sample.covariance(i, j) += strip(i - begin, j);
    }
    for (size_t n = 0; n < count; ++n) {
      const float* values = footprints.data() + n * pixels;
      for (size_t i = begin; i < end; ++i) sample.mean.data()[i] += values[i];
    }
  });
}

}  // namespace

Scenes scenes_of(std::span<const Image> images) {
  Scenes scenes{.load = [images](size_t index) { return images[index]; }};
  scenes.names.reserve(images.size());
  for (size_t i = 0; i < images.size(); ++i) scenes.names.push_back(std::format("scene {}", i + 1));
  return scenes;
}

SceneSites choose_sites(const Image& image, const Footprint& footprint, size_t count,
                        double least_contrast, Random random) {
  require_room(image, footprint.side);
  const double deviation = deviation_of_pixels(image);
  require(deviation > 0, "the image is constant");
  const double least = std::min(least_contrast * deviation, local_contrast(image));
  return {1 / deviation, textured_places(image, footprint, count, least, random)};
}

MatrixF footprints_at(const Image& image, const Footprint& footprint, const SceneSites& sites,
                      size_t begin, size_t end) {
  const size_t pixels = footprint.pixels.size();
  const std::vector<size_t> offsets = footprint.offsets_in(image);
  auto footprints = MatrixF::from_shape({end - begin, pixels});
  parallel_blocks(end - begin, footprint_block, [&](size_t from, size_t to) {
    for (size_t n = from; n < to; ++n) {
      const float* origin = &image(sites.corners[begin + n].row, sites.corners[begin + n].column);
      const auto values = row(footprints, n);
      for (size_t i = 0; i < pixels; ++i) values[i] = origin[offsets[i]];
      centre_and_scale(values, sites.gain);
    }
  });
  return footprints;
}

SequenceSample sample_sequences(const Scenes& scenes, const Footprint& footprint, size_t count,
                                double least_contrast, const Random& random,
                                const Progress& progress) {
  const size_t scene_count = scenes.names.size();
  const size_t pixels = footprint.pixels.size();
  require(scene_count > 0, "there are no images to train on");
  SequenceSample sample{std::vector<SceneSites>(scene_count), count, zeros(pixels),
                        zeros(pixels, pixels)};
  for (size_t scene = 0; scene < scene_count; ++scene) {
    const size_t first = count * scene / scene_count;
    const size_t share = count * (scene + 1) / scene_count - first;
    const Image image = scenes.load(scene);
    sample.sites[scene] = with_context(scenes.names[scene], [&] {
      return choose_sites(image, footprint, share, least_contrast, random.fork(scene));
    });
    for (size_t begin = 0; begin < share; begin += footprint_batch) {
      progress("sampling", static_cast<double>(first + begin) / count);
      const size_t end = std::min(share, begin + footprint_batch);
      add_moments(footprints_at(image, footprint, sample.sites[scene], begin, end), sample);
    }
  }
  sample.mean /= static_cast<double>(count);
  for (size_t i = 0; i < pixels; ++i) {
    for (size_t j = 0; j <= i; ++j) {
      sample.covariance(j, i) = sample.covariance(i, j) =
          sample.covariance(i, j) / count - sample.mean(i) * sample.mean(j);
    }
  }
  return sample;
}

MatrixF project_sequences(const Scenes& scenes, const Footprint& footprint,
                          const SequenceSample& sample, const Matrix& filters,
                          const Progress& progress) {
  const MatrixF weights = converted<float>(copy_of(transposed(filters)));
  const VectorF offset = -converted<float>(matrix_times(filters, elements(sample.mean)));
  auto projected = MatrixF::from_shape({sample.count, filters.shape(0)});
  size_t first = 0;
  for (size_t scene = 0; scene < sample.sites.size(); ++scene) {
    progress("whitening", static_cast<double>(first) / sample.count);
    const SceneSites& sites = sample.sites[scene];
    const Image image = scenes.load(scene);
    parallel_blocks(sites.corners.size(), footprint_block, [&](size_t begin, size_t end) {
      for (size_t n = begin; n < end; ++n) {
        std::ranges::copy(elements(offset), row(projected, first + n).begin());
      }
      multiply(row_range(projected, first + begin, first + end),
               footprints_at(image, footprint, sites, begin, end), weights, 1, 1);
    });
    first += sites.corners.size();
  }
  return projected;
}

}  // namespace rflab
