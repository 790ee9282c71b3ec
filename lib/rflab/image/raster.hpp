// An image with all its bands, in the sample type of its file, so that it can be written back.
#pragma once

#include "rflab/image/metadata.hpp"
#include "rflab/image/page.hpp"
#include "rflab/image/pixel_format.hpp"
#include "rflab/image/similarity.hpp"

namespace rflab {

struct ImageHeader {
  std::size_t height = 0, width = 0;
  PixelFormat format;
  ImageMetadata metadata;

  [[nodiscard]] std::size_t get_row_sample_count() const { return width * format.get_band_count(); }
  [[nodiscard]] std::size_t get_row_byte_count() const {
    return get_row_sample_count() * format.sample.get_storage_depth() / 8;
  }
};

/// Interleaved samples, row by row, in the machine's byte order.
class Raster {
 public:
  /// All samples are zero. Refuses an image that does not fit in memory.
  explicit Raster(ImageHeader header);

  [[nodiscard]] const ImageHeader& get_header() const { return header_; }
  ImageMetadata& get_metadata() { return header_.metadata; }
  [[nodiscard]] std::span<const unsigned char> get_row_bytes(std::size_t y) const;

  /// Consecutive samples, from the first band of the pixel (x, y) on.
  void get_samples(std::size_t y, std::size_t x, std::span<double> samples) const;
  /// Integers are rounded, and clipped to the format's range.
  void set_samples(std::size_t y, std::size_t x, std::span<const double> samples);

 private:
  ImageHeader header_;
  std::vector<unsigned char> bytes_;
};

/// The size and resolution are those after the orientation tag is applied. Decodes no pixels.
ImageHeader read_header(const Page& page);

/// The stored values, with the orientation tag applied.
Raster read_raster(const Page& page);

/// result(z) = source(to_source(z)) in every band, as warped_finely computes it. Colour indices are
/// taken from the nearest pixel, unless the palette is a ramp. Outside the source, samples are zero
/// and chroma is neutral.
Raster warp_raster(const Raster& source, const Similarity& to_source, std::size_t height,
                   std::size_t width);

}  // namespace rflab
