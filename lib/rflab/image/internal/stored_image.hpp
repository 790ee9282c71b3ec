// An image as its file holds it, before it is made grey and upright.
#pragma once

#include <cstdio>
#include <cstring>
#include <memory>

#include "rflab/core/error.hpp"
#include "rflab/core/limits.hpp"
#include "rflab/core/tensor.hpp"
#include "rflab/image/raster.hpp"

namespace rflab {

struct StoredImage {
  size_t height = 0, width = 0;
  PixelFormat format;
  unsigned orientation = 1;  // as EXIF and TIFF number it

  virtual ~StoredImage() = default;
  /// Fills the interleaved `samples` of row `y`. Rows are requested once each, from the top.
  virtual void read_row(size_t y, std::span<double> samples) = 0;
  /// It is complete only after the last row has been read.
  virtual ImageMetadata read_metadata() { return {}; }

  /// Each format calls this as soon as it has read the header.
  void set_size(size_t rows, size_t columns) {
    require(rows > 0 && columns > 0, "the image has no pixels");
    require(rows <= max_image_pixels / columns,
            "the image is {}x{}, and the limit is {} megapixels", columns, rows,
            max_image_pixels / 1'000'000);
    require_memory(80.0 * columns, "a row of the image");
    height = rows;
    width = columns;
  }
};

/// What an orientation does to the stored picture: first mirror it, then swap its axes.
struct Orientation {
  bool mirrors_x, mirrors_y, transposes;

  explicit Orientation(unsigned orientation)
      : mirrors_x(orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8),
        mirrors_y(orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7),
        transposes(orientation >= 5 && orientation <= 8) {}
};

[[noreturn]] inline void refuse_damaged(std::string_view cause) {
  refuse("the image is truncated or damaged{}{}", cause.empty() ? "" : ": ",
         cause.substr(0, cause.find('\n')));
}

struct StreamCloser {
  /// A stream that was written is closed, and checked, by write_to_stream instead.
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using FileStream = std::unique_ptr<std::FILE, StreamCloser>;

inline FileStream open_for_reading(const std::filesystem::path& file) {
  FileStream stream(std::fopen(file.c_str(), "rbe"));
  if (!stream) refuse("{}", std::strerror(errno));
  return stream;
}

struct ImageFormat {
  std::vector<Page> (*pages)(const std::filesystem::path&);  // only where each lies
  std::unique_ptr<StoredImage> (*open)(const Page&);
};

/// By the file's first bytes. Left to choose, libvips would hand a stray file to any of dozens of
/// other libraries.
const ImageFormat& format_of(const std::filesystem::path& file);

inline std::unique_ptr<StoredImage> open_page(const Page& page) {
  return format_of(page.file).open(page);
}

/// A TIFF page in subsampled YCbCr or in Lab, converted to RGB.
std::unique_ptr<StoredImage> open_tiff_with_vips(const Page& page);

/// Through libpng, because libvips neither returns nor writes a given palette's indices.
std::unique_ptr<StoredImage> open_png(const Page& page);

/// Through libjpeg, because libvips does not pass on all that libjpeg calls corrupt.
std::unique_ptr<StoredImage> open_jpeg(const Page& page);

/// Through libtiff, because libvips 8.14 refuses double precision, packed depths
/// such as 12 bits and tiles in separate planes, and misreads some planar files.
std::unique_ptr<StoredImage> open_tiff(const Page& page);
std::vector<Page> tiff_pages(const std::filesystem::path& file);

/// PBM, PGM and PPM, through libnetpbm: libvips 8.14 fills a truncated text file with black.
std::unique_ptr<StoredImage> open_netpbm(const Page& page);
std::vector<Page> netpbm_pages(const std::filesystem::path& file);

}  // namespace rflab
