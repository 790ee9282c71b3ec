// Decoding an image file from top to bottom, so that it need not be in memory as a whole.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "rflab/core/tensor.hpp"
#include "rflab/image/page.hpp"

namespace rflab {

struct StoredImage;

/// Reads a page of a PNG, JPEG, TIFF, PGM, PPM or PBM file, whatever the file is called.
///
/// - The picture is turned upright by its orientation tag, and white is the high end.
/// - Integers are divided by their format's largest value, so unsigned ones lie in 0..1. Floats
///   keep their values.
/// - Colour becomes 0.299 R + 0.587 G + 0.114 B of the stored values, with no gamma or profile
///   applied. CMYK is first taken as R = (1 - C)(1 - K) and so on.
/// - Further bands, as in a multispectral TIFF, are averaged with those of the colour.
/// - Alpha is ignored: a transparent pixel counts with the colour that is stored for it.
///
/// Every failure is an InputError that names the file and the cause.
class ImageDecoder {
 public:
  /// With `band`, counted from 0, only that band is read. Refuses more than max_image_pixels.
  explicit ImageDecoder(const Page& page, std::optional<size_t> band = {});
  ~ImageDecoder();

  [[nodiscard]] size_t height() const { return height_; }
  [[nodiscard]] size_t width() const { return width_; }

  /// Fills `pixels` with the next whole rows. Refuses damaged or missing data, NaN and infinity.
  void read_rows(std::span<float> pixels);

 private:
  std::string name_;
  std::optional<size_t> band_;
  std::unique_ptr<StoredImage> stored_;
  Image whole_ = zeros<float>(0, 0);  // only of a picture that must be turned upright
  size_t height_, width_, next_row_ = 0;
};

/// Some rows of an image, with those around them that a filter needs.
struct Strip {
  Image pixels;
  size_t top;         // the image's row that is row 0 of `pixels`
  size_t begin, end;  // the rows of `pixels` that are the strip's own
};

/// Visits a new decoder's image in strips of `rows` rows from the top, each with `margin` more rows
/// on both sides where the image has them. The next strip is decoded during each visit.
void for_each_strip(ImageDecoder& decoder, size_t rows, size_t margin,
                    const std::function<void(const Strip&)>& visit);

}  // namespace rflab
