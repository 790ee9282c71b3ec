#include <cmath>
#include <cstring>

#include "rflab/image/internal/tiff_tags.hpp"

namespace rflab {
namespace {

template <class T>
T whole_sample(const unsigned char* bytes, size_t index) {
  T value;
  std::memcpy(&value, bytes + index * sizeof(T), sizeof(T));
  return value;
}

/// Sample `index` of a row of samples of 1 to 16 bits, packed with the highest bit first.
unsigned packed_sample(const unsigned char* bytes, size_t index, size_t depth) {
  if (depth == 8) return bytes[index];
  const size_t end = (index + 1) * depth;
  unsigned bits = 0;
  for (size_t byte = index * depth / 8; 8 * byte < end; ++byte) bits = bits << 8 | bytes[byte];
  return bits >> (8 - end % 8) % 8 & ((1U << depth) - 1);
}

/// A strip is treated as a tile as wide as the image. One row of tiles is kept at a time.
class PlainTiff : public StoredImage {
 public:
  explicit PlainTiff(const Page& page) : page_(page), file_(page.file, page.offset) {
    set_size(file_.get_tag<uint32_t>(TIFFTAG_IMAGELENGTH),
             file_.get_tag<uint32_t>(TIFFTAG_IMAGEWIDTH));
    photometric_ = file_.get_tag(TIFFTAG_PHOTOMETRIC, uint16_t{PHOTOMETRIC_MINISBLACK});
    is_tiled_ = TIFFIsTiled(file_) != 0;
    if (!is_plain()) return;
    orientation = file_.get_tag(TIFFTAG_ORIENTATION);
    read_pixel_format();
    is_planar_ = file_.get_tag(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    stride_ = is_planar_ ? 1 : format.get_band_count();
    tile_width_ = is_tiled_ ? file_.get_tag<uint32_t>(TIFFTAG_TILEWIDTH) : width;
    tile_height_ = std::min<size_t>(
        height, file_.get_tag<uint32_t>(is_tiled_ ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP));
    file_.check(tile_width_ > 0 && tile_height_ > 0);
  }

  /// Whether the samples are in one of our colour models, and none is subsampled.
  [[nodiscard]] bool is_plain() const {
    if (photometric_ != PHOTOMETRIC_YCBCR) {
      return std::ranges::contains(tiff_photometrics, photometric_);
    }
    uint16_t across = 0, down = 0;
    file_.check(TIFFGetFieldDefaulted(file_, TIFFTAG_YCBCRSUBSAMPLING, &across, &down) == 1);
    return across == 1 && down == 1;
  }

  ImageMetadata read_metadata() override { return read_tiff_metadata(page_); }

  /// Decodes every part and keeps none. libvips would fill a damaged one with black.
  void verify() {
    if (file_.get_tag(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
      file_.set_tag(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
    const size_t bytes = is_tiled_ ? TIFFTileSize(file_) : TIFFStripSize(file_);
    require_memory(bytes, "one of its tiles");
    tiles_.resize({1, 1, 1, bytes});
    const uint32_t parts = is_tiled_ ? TIFFNumberOfTiles(file_) : TIFFNumberOfStrips(file_);
    for (uint32_t part = 0; part < parts; ++part) file_.decode(part, tiles_.data(), bytes);
  }

  void read_row(size_t y, std::span<double> values) override {
    if (y % tile_height_ == 0) load_tiles(y);
    for (size_t left = 0; left < width; left += tile_width_) {
      for (size_t band = 0; band < format.get_band_count(); ++band) {
        const unsigned char* bytes =
            &tiles_(is_planar_ ? band : 0, left / tile_width_, y % tile_height_, 0);
        unpack(bytes, is_planar_ ? 0 : band, std::min(tile_width_, width - left),
               &values[left * format.get_band_count() + band]);
      }
    }
  }

 private:
  void read_pixel_format() {
    format.model = static_cast<ColourModel>(std::ranges::find(tiff_photometrics, photometric_) -
                                            tiff_photometrics.begin());
    const unsigned depth = file_.get_tag(TIFFTAG_BITSPERSAMPLE);
    const int type = file_.get_tag(TIFFTAG_SAMPLEFORMAT);
    const bool is_float = type == SAMPLEFORMAT_IEEEFP, is_signed = type == SAMPLEFORMAT_INT;
    format.sample = {depth, is_float, is_signed,
                     is_float ? 1 : std::exp2(depth - (is_signed ? 1.0 : 0.0)) - 1};
    const bool is_word = depth == 16 || depth == 32 || depth == 64;
    require(type < SAMPLEFORMAT_COMPLEXINT && format.sample.full_scale > 0 &&
                (is_word || (depth < 16 && !is_float)),
            "its pixels of {} bits are of a type that cannot be read", depth);

    const size_t band_count = file_.get_tag(TIFFTAG_SAMPLESPERPIXEL);
    if (format.model == ColourModel::ycbcr && band_count == 1) format.model = ColourModel::grey;
    file_.check(band_count >= format.get_colour_band_count());
    require_memory(16.0 * width * band_count, "a row of the image");
    format.extra_bands.resize(band_count - format.get_colour_band_count());
    uint16_t extra_count = 0;
    const uint16_t* extra_types = nullptr;
    file_.check(TIFFGetFieldDefaulted(file_, TIFFTAG_EXTRASAMPLES, &extra_count, &extra_types) ==
                1);
    for (size_t i = 1; i <= std::min<size_t>(extra_count, format.extra_bands.size()); ++i) {
      format.extra_bands[format.extra_bands.size() - i] = ExtraBand{extra_types[extra_count - i]};
    }
    if (format.model == ColourModel::indexed) read_palette();
  }

  void read_palette() {
    const uint16_t *red = nullptr, *green = nullptr, *blue = nullptr;
    file_.check(format.sample.depth <= 16 && !format.sample.is_float &&
                TIFFGetField(file_, TIFFTAG_COLORMAP, &red, &green, &blue) == 1);
    uint16_t largest = 0;
    for (size_t i = 0; i < 1UZ << format.sample.depth; ++i) {
      format.palette.push_back({red[i], green[i], blue[i], 65'535});
      largest = std::max({largest, red[i], green[i], blue[i]});
    }
    if (largest > 255) return;
    for (PaletteEntry& entry : format.palette) {  // some writers store 8-bit colours
      for (size_t band = 0; band < 3; ++band) entry[band] *= 257;
    }
  }

  void load_tiles(size_t top) {
    const size_t planes = is_planar_ ? format.get_band_count() : 1;
    const size_t across = (width + tile_width_ - 1) / tile_width_;
    const size_t row_bytes = (tile_width_ * stride_ * format.sample.depth + 7) / 8;
    if (top == 0) {
      require_memory(1.0 * planes * across * tile_height_ * row_bytes, "one row of its tiles");
      tiles_.resize({planes, across, tile_height_, row_bytes});
    }
    const size_t byte_count = std::min(tile_height_, height - top) * row_bytes;
    for (size_t plane = 0; plane < planes; ++plane) {
      for (size_t i = 0; i < across; ++i) {
        const uint32_t part = is_tiled_ ? TIFFComputeTile(file_, i * tile_width_, top, 0, plane)
                                        : TIFFComputeStrip(file_, top, plane);
        unsigned char* const target = &tiles_(plane, i, 0, 0);
        if (page_.plane > 0) {
          file_.read_contiguous_plane(page_.plane, part, target, byte_count);
        } else {
          file_.check(file_.decode(part, target, byte_count) == byte_count);
        }
      }
    }
  }

  /// One band of `count` pixels. libtiff has put samples of 16, 32 and 64 bits in our byte order.
  void unpack(const unsigned char* bytes, size_t first, size_t count, double* values) const {
    const size_t depth = format.sample.depth, step = format.get_band_count();
    const auto fill = [&](const auto& value_at) {
      for (size_t x = 0; x < count; ++x)
        values[x * step] = static_cast<double>(value_at(bytes, first + x * stride_));
    };
    if (format.sample.is_float) {
      if (depth == 64) return fill(whole_sample<double>);
      return depth == 32 ? fill(whole_sample<float>) : fill(whole_sample<_Float16>);
    }
    const auto word = [&](const unsigned char* from, size_t i) -> uint64_t {
      if (depth == 64) return whole_sample<uint64_t>(from, i);
      if (depth == 32) return whole_sample<uint32_t>(from, i);
      return depth == 16 ? whole_sample<uint16_t>(from, i) : packed_sample(from, i, depth);
    };
    if (!format.sample.is_signed) return fill(word);
    fill([&](const unsigned char* from, size_t i) {
      return static_cast<int64_t>(word(from, i) << (64 - depth)) >> (64 - depth);
    });
  }

  Page page_;
  TiffFile file_;
  int photometric_;
  bool is_planar_ = false, is_tiled_;
  size_t stride_ = 0;  // samples from one pixel to the next
  size_t tile_width_ = 0, tile_height_ = 0;
  Tensor<unsigned char, 4> tiles_;  // (plane, tile, row, byte)
};

}  // namespace

std::unique_ptr<StoredImage> open_tiff(const Page& page) {
  auto image = std::make_unique<PlainTiff>(page);
  if (image->is_plain()) return image;
  image->verify();
  return open_tiff_with_vips(page);
}

}  // namespace rflab
