// Writing an image with the bands, sample type and metadata that it was read with.
#pragma once

#include <memory>

#include "rflab/image/raster.hpp"

namespace rflab {

class TiffWriter;

/// Writes a TIFF, PNG, JPEG, PGM or PPM file. PGM and PPM keep any maximum value. In the other
/// formats, a depth other than 8, 16, 32 or 64 bits is widened to the next of those, at full scale.
class ImageWriter {
 public:
  /// The extension of `name` selects the format, and the bytes go to `file`. Refuses an unknown
  /// extension, and a `page_count` over 1 unless the format is TIFF.
  ImageWriter(std::filesystem::path file, const std::filesystem::path& name,
              std::size_t page_count = 1);
  ~ImageWriter();

  /// The format in which such pixels are written. Refuses one that would lose bits or bands.
  [[nodiscard]] PixelFormat select_format(const PixelFormat& source) const;
  void write_page(Raster page);

 private:
  std::filesystem::path file_;
  std::string extension_;
  std::size_t page_count_;
  std::unique_ptr<TiffWriter> tiff_;
};

}  // namespace rflab
