#include "rflab/image/raster.hpp"

#include <cstring>
#include <ranges>

#include "rflab/core/parallel.hpp"
#include "rflab/image/internal/stored_image.hpp"
#include "rflab/image/resample.hpp"

namespace rflab {
namespace {

/// Calls `visit` with a value of the C++ type that stores a sample.
void visit_sample_type(const SampleFormat& format, const auto& visit) {
  const unsigned depth = format.get_storage_depth();
  if (format.is_float) return depth == 64 ? visit(double{}) : visit(float{});
  if (depth == 64) return format.is_signed ? visit(int64_t{}) : visit(uint64_t{});
  if (depth == 32) return format.is_signed ? visit(int32_t{}) : visit(uint32_t{});
  if (depth == 16) return format.is_signed ? visit(int16_t{}) : visit(uint16_t{});
  return format.is_signed ? visit(int8_t{}) : visit(uint8_t{});
}

/// Without the metadata.
ImageHeader get_oriented_header(const StoredImage& stored) {
  ImageHeader header{stored.height, stored.width, stored.format};
  if (Orientation(stored.orientation).transposes) std::swap(header.height, header.width);
  return header;
}

ImageMetadata read_oriented_metadata(StoredImage& stored) {
  ImageMetadata metadata = stored.read_metadata();
  if (metadata.resolution && Orientation(stored.orientation).transposes) {
    std::swap(metadata.resolution->x, metadata.resolution->y);
  }
  return metadata;
}

/// Whether neighbouring indices have similar colours, as in a lookup table for intensities, so that
/// indices can be interpolated. That holds trivially without a palette.
bool is_continuous_palette(std::span<const PaletteEntry> palette) {
  constexpr int max_step = 65'535 / 15;
  for (size_t index = 1; index < palette.size(); ++index) {
    for (size_t band = 0; band < 4; ++band) {
      if (std::abs(palette[index][band] - palette[index - 1][band]) > max_step) return false;
    }
  }
  return true;
}

struct Region {
  size_t top, left, height, width;
};

/// The source pixels on which `tile` of the result depends. It is never empty.
Region find_source_region(const ImageHeader& source, const Similarity& to_source, Region tile) {
  const double margin = 7 + to_source.ratio();  // the radii of the Lanczos and anti-alias kernels
  const Complex origin(tile.left, tile.top), across(tile.width), down(0, tile.height);
  const std::array corners{to_source(origin), to_source(origin + across), to_source(origin + down),
                           to_source(origin + across + down)};
  const auto find_range = [&](auto get_coordinate, size_t size) {
    const auto [low, high] = std::ranges::minmax(corners | std::views::transform(get_coordinate));
    const auto first = static_cast<size_t>(std::clamp(low - margin, 0.0, size - 1.0));
    const auto last = static_cast<size_t>(std::clamp(high + margin, 0.0, size - 1.0));
    return std::pair(first, last + 1 - first);
  };
  const auto [left, width] = find_range([](Complex z) { return z.real(); }, source.width);
  const auto [top, height] = find_range([](Complex z) { return z.imag(); }, source.height);
  return {top, left, height, width};
}

Image warp_nearest(const Image& source, const Similarity& to_source, size_t height, size_t width) {
  Image result = zeros<float>(height, width);
  for (size_t y = 0; y < height; ++y) {
    for (size_t x = 0; x < width; ++x) {
      const Complex z = to_source(Complex(x, y)) + Complex(0.5, 0.5);
      if (z.real() >= 0 && z.real() < source.shape(1) && z.imag() >= 0 &&
          z.imag() < source.shape(0)) {
        result(y, x) = source(static_cast<size_t>(z.imag()), static_cast<size_t>(z.real()));
      }
    }
  }
  return result;
}

void warp_tile(const Raster& source, const Similarity& to_source, Region tile, Raster& result) {
  const PixelFormat& format = source.get_header().format;
  const size_t band_count = format.get_band_count();
  const Region region = find_source_region(source.get_header(), to_source, tile);
  const Similarity to_region = Similarity{.shift = -Complex(region.left, region.top)} * to_source *
                               Similarity{.shift = Complex(tile.left, tile.top)};
  std::vector<double> background(band_count);
  if (format.model == ColourModel::ycbcr) {
    background[1] = background[2] = std::ceil(format.sample.full_scale / 2);
  }

  std::vector bands(band_count, zeros<float>(region.height, region.width));
  std::vector<double> samples(region.width * band_count);
  for (size_t y = 0; y < region.height; ++y) {
    source.get_samples(region.top + y, region.left, samples);
    for (size_t band = 0; band < band_count; ++band) {
      for (size_t x = 0; x < region.width; ++x) {
        bands[band](y, x) = static_cast<float>(samples[x * band_count + band] - background[band]);
      }
    }
  }
  const bool is_continuous = is_continuous_palette(format.palette);
  for (Image& band : bands) {
    band = is_continuous ? warped_finely(band, to_region, tile.height, tile.width)
                         : warp_nearest(band, to_region, tile.height, tile.width);
  }
  if (!format.palette.empty()) {
    for (float& index : elements(bands[0]))
      index = std::min<float>(index, format.palette.size() - 1);
  }
  samples.resize(tile.width * band_count);
  for (size_t y = 0; y < tile.height; ++y) {
    for (size_t band = 0; band < band_count; ++band) {
      for (size_t x = 0; x < tile.width; ++x) {
        samples[x * band_count + band] = bands[band](y, x) + background[band];
      }
    }
    result.set_samples(tile.top + y, tile.left, samples);
  }
}

}  // namespace

Raster::Raster(ImageHeader header) : header_(std::move(header)) {
  require_memory(1.0 * header_.height * header_.get_row_byte_count(), "the image");
  bytes_.resize(header_.height * header_.get_row_byte_count());
}

std::span<const unsigned char> Raster::get_row_bytes(size_t y) const {
  const size_t byte_count = header_.get_row_byte_count();
  return std::span(bytes_).subspan(y * byte_count, byte_count);
}

void Raster::get_samples(size_t y, size_t x, std::span<double> samples) const {
  const size_t first = (y * header_.width + x) * header_.format.get_band_count();
  visit_sample_type(header_.format.sample, [&]<class T>(T stored) {
    for (size_t i = 0; i < samples.size(); ++i) {
      std::memcpy(&stored, &bytes_[(first + i) * sizeof(T)], sizeof(T));
      samples[i] = static_cast<double>(stored);
    }
  });
}

void Raster::set_samples(size_t y, size_t x, std::span<const double> samples) {
  const SampleFormat& format = header_.format.sample;
  const double lowest = format.is_signed ? -format.full_scale - 1 : 0;
  // The largest 64-bit integer rounds up to a double that does not fit.
  const double highest =
      format.depth < 64 ? format.full_scale : std::nextafter(format.full_scale, 0);
  const size_t first = (y * header_.width + x) * header_.format.get_band_count();
  visit_sample_type(format, [&]<class T>(T stored) {
    unsigned char* const target = &bytes_[first * sizeof(T)];
    for (size_t i = 0; i < samples.size(); ++i) {
      stored = static_cast<T>(
          std::is_integral_v<T> ? std::clamp(std::rint(samples[i]), lowest, highest) : samples[i]);
      std::memcpy(target + i * sizeof(T), &stored, sizeof(T));
    }
  });
}

ImageHeader read_header(const Page& page) {
  return with_context(page.name, [&] {
    const auto stored = open_page(page);
    ImageHeader header = get_oriented_header(*stored);
    header.metadata = read_oriented_metadata(*stored);
    return header;
  });
}

Raster read_raster(const Page& page) {
  return with_context(page.name, [&] {
    const auto stored = open_page(page);
    const Orientation orientation(stored->orientation);
    const size_t band_count = stored->format.get_band_count();
    Raster raster(get_oriented_header(*stored));
    std::vector<double> samples(stored->width * band_count);
    for (size_t y = 0; y < stored->height; ++y) {
      stored->read_row(y, samples);
      const size_t down = orientation.mirrors_y ? stored->height - 1 - y : y;
      if (!orientation.mirrors_x && !orientation.transposes) {
        raster.set_samples(down, 0, samples);
        continue;
      }
      for (size_t x = 0; x < stored->width; ++x) {
        const size_t across = orientation.mirrors_x ? stored->width - 1 - x : x;
        raster.set_samples(orientation.transposes ? across : down,
                           orientation.transposes ? down : across,
                           std::span(samples).subspan(x * band_count, band_count));
      }
    }
    raster.get_metadata() = read_oriented_metadata(*stored);
    return raster;
  });
}

Raster warp_raster(const Raster& source, const Similarity& to_source, size_t height, size_t width) {
  constexpr size_t tile_size = 256;
  const ImageHeader& header = source.get_header();
  Raster result({height, width, header.format, header.metadata});
  parallel_blocks(height, tile_size, [&](size_t top, size_t bottom) {
    for (size_t left = 0; left < width; left += tile_size) {
      warp_tile(source, to_source, {top, left, bottom - top, std::min(tile_size, width - left)},
                result);
    }
  });
  return result;
}

}  // namespace rflab
