#include <png.h>

#include <csetjmp>

#include "rflab/image/internal/encoders.hpp"
#include "rflab/image/internal/exif.hpp"
#include "rflab/image/internal/stored_image.hpp"

namespace rflab {
namespace {

constexpr std::string_view xmp_chunk_prefix("XML:com.adobe.xmp\0\0\0\0\0", 22);

/// Chunks that libpng passes on uninterpreted, and that stay true when pixels are moved.
constexpr std::string_view copied_chunks("cHRM\0cICP\0eXIf\0gAMA\0iTXt\0sRGB\0tEXt\0tIME\0zTXt\0",
                                         45);

/// libpng's state. An error jumps back into call().
class PngState {
 public:
  explicit PngState(bool is_writer) : is_writer_(is_writer) {
    const auto on_error = [](png_structp state, const char* message) {
      static_cast<PngState*>(png_get_error_ptr(state))->error_ = message;
      png_longjmp(state, 1);
    };
    png = (is_writer ? png_create_write_struct : png_create_read_struct)(
        PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, const char*) {});
    info = png_create_info_struct(png);
    if (info == nullptr) {
      destroy();
      throw std::bad_alloc();
    }
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  }
  PngState(const PngState&) = delete;
  ~PngState() { destroy(); }

  /// `work` must not own anything with a destructor.
  void call(const auto& work) {
    if (setjmp(png_jmpbuf(png)) == 0) return work();  // NOLINT(modernize-avoid-setjmp-longjmp)
    if (is_writer_) throw_write_failure(error_);
    refuse_damaged(error_);
  }

  void keep_chunks(std::string_view names) const {
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS,
                                reinterpret_cast<png_const_bytep>(names.data()), names.size() / 5);
  }

  png_structp png;
  png_infop info;

 private:
  void destroy() {
    is_writer_ ? png_destroy_write_struct(&png, &info)
               : png_destroy_read_struct(&png, &info, nullptr);
  }

  bool is_writer_;
  std::string error_;
};

class PngImage : public StoredImage {
 public:
  explicit PngImage(const Page& page) : stream_(open_for_reading(page.file)) {
    const size_t size = file_size(page.file);
    png_structp png = state_.png;
    png_infop info = state_.info;
    state_.call([&] {
      png_init_io(png, stream_.get());
      png_set_chunk_malloc_max(png, PNG_USER_CHUNK_MALLOC_MAX + size);
      state_.keep_chunks(copied_chunks);
      state_.keep_chunks({"acTL\0", 5});
      png_read_info(png, info);
    });
    set_size(png_get_image_height(png, info), png_get_image_width(png, info));
    for (const auto& [type, bytes] : list_chunks()) {
      if (type == "eXIf") orientation = get_exif_orientation(bytes);
      if (type != "acTL" || bytes.size() < 4) continue;
      const size_t frame_count = png_get_uint_32(reinterpret_cast<png_const_bytep>(bytes.data()));
      require(frame_count <= 1,
              "it is an animated PNG of {} frames; export it as a multi-page TIFF", frame_count);
    }
    const bool is_indexed = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
    if (is_indexed) read_palette();
    state_.call([&] {
      is_indexed ? png_set_packing(png) : png_set_expand(png);
      pass_count_ = png_set_interlace_handling(png);
      png_read_update_info(png, info);
    });
    const unsigned depth = png_get_bit_depth(png, info), type = png_get_color_type(png, info);
    format.sample = {.depth = depth, .full_scale = std::exp2(depth) - 1};
    if ((type & PNG_COLOR_MASK_COLOR) != 0) {
      format.model = is_indexed ? ColourModel::indexed : ColourModel::rgb;
    }
    if ((type & PNG_COLOR_MASK_ALPHA) != 0) format.extra_bands = {ExtraBand::alpha};
  }

  void read_row(size_t y, std::span<double> samples) override {
    const size_t row_size = samples.size() * format.sample.depth / 8;
    const size_t row_count = pass_count_ > 1 ? height : 1;  // an interlaced image is decoded whole
    if (y == 0) {
      require_memory(1.0 * row_count * row_size, "the interlaced image");
      rows_.resize(row_count * row_size);
    }
    if (y % row_count == 0) {
      state_.call([&] {
        for (size_t i = 0; i < pass_count_ * row_count; ++i) {
          png_read_row(state_.png, &rows_[i % row_count * row_size], nullptr);
        }
      });
    }
    is_at_end_ = y + 1 == height;
    const png_byte* bytes = &rows_[y % row_count * row_size];
    if (format.sample.depth == 8) {
      std::copy_n(bytes, samples.size(), samples.begin());
    } else {
      for (size_t i = 0; i < samples.size(); ++i)
        samples[i] = 256 * bytes[2 * i] + bytes[2 * i + 1];
    }
  }

  ImageMetadata read_metadata() override {
    if (std::exchange(is_at_end_, false))
      state_.call([&] { png_read_end(state_.png, state_.info); });
    ImageMetadata metadata;
    png_uint_32 x = 0, y = 0, size = 0;
    int unit = 0, compression = 0;
    if (png_get_pHYs(state_.png, state_.info, &x, &y, &unit) != 0 && x > 0 && y > 0) {
      metadata.resolution = unit == PNG_RESOLUTION_METER
                                ? Resolution{x / 100.0, y / 100.0, Resolution::Unit::centimetre}
                                : Resolution{1.0 * x, 1.0 * y};
    }
    png_charp name = nullptr;
    png_bytep profile = nullptr;
    if (png_get_iCCP(state_.png, state_.info, &name, &compression, &profile, &size) != 0) {
      metadata.icc_profile.assign(profile, profile + size);
    }
    for (OpaqueSegment& chunk : list_chunks()) {
      if (chunk.type == "eXIf") {
        metadata.exif = std::move(chunk.bytes);
      } else if (chunk.type == "iTXt" && chunk.bytes.starts_with(xmp_chunk_prefix)) {
        metadata.xmp = chunk.bytes.substr(xmp_chunk_prefix.size());
      } else if (chunk.type != "acTL") {
        metadata.png_chunks.push_back(std::move(chunk));
      }
    }
    decode_exif(metadata);
    return metadata;
  }

 private:
  [[nodiscard]] std::vector<OpaqueSegment> list_chunks() const {
    png_unknown_chunkp first = nullptr;
    const size_t count = png_get_unknown_chunks(state_.png, state_.info, &first);
    std::vector<OpaqueSegment> chunks;
    for (const png_unknown_chunk& chunk : std::span(first, count)) {
      chunks.push_back({{chunk.name, chunk.name + 4}, {chunk.data, chunk.data + chunk.size}});
    }
    return chunks;
  }

  void read_palette() {
    png_colorp colours = nullptr;
    png_bytep alphas = nullptr;
    int colour_count = 0, alpha_count = 0;
    if (png_get_PLTE(state_.png, state_.info, &colours, &colour_count) == 0) {
      refuse_damaged("the palette is missing");
    }
    if (png_get_tRNS(state_.png, state_.info, &alphas, &alpha_count, nullptr) == 0) alpha_count = 0;
    const auto widen = [](int value) { return static_cast<uint16_t>(257 * value); };
    for (int i = 0; i < colour_count; ++i) {
      format.palette.push_back({widen(colours[i].red), widen(colours[i].green),
                                widen(colours[i].blue), widen(i < alpha_count ? alphas[i] : 255)});
    }
  }

  FileStream stream_;
  PngState state_{false};
  size_t pass_count_ = 1;
  bool is_at_end_ = false;  // of the pixels, after which more chunks may follow
  std::vector<png_byte> rows_;
};

void set_png_palette(PngState& state, const PixelFormat& format) {
  std::vector<png_color> colours;
  std::vector<png_byte> alphas;
  for (const auto& [red, green, blue, alpha] : format.palette) {
    colours.emplace_back(red >> 8U, green >> 8U, blue >> 8U);
    alphas.push_back(alpha >> 8U);
  }
  state.call([&] {
    png_set_PLTE(state.png, state.info, colours.data(), colours.size());
    if (!format.has_transparent_palette()) return;
    png_set_tRNS(state.png, state.info, alphas.data(), alphas.size(), nullptr);
  });
}

void set_png_metadata(PngState& state, const ImageMetadata& metadata) {
  std::vector<OpaqueSegment> chunks = metadata.png_chunks;
  if (!metadata.exif.empty()) chunks.emplace_back("eXIf", metadata.exif);
  if (!metadata.xmp.empty())
    chunks.emplace_back("iTXt", std::string(xmp_chunk_prefix) + metadata.xmp);
  state.call([&] {
    state.keep_chunks(copied_chunks);
    for (auto& [type, bytes] : chunks) {
      png_unknown_chunk chunk{.data = reinterpret_cast<png_bytep>(bytes.data()),
                              .size = bytes.size(),
                              .location = PNG_HAVE_IHDR};
      std::ranges::copy(type, chunk.name);
      png_set_unknown_chunks(state.png, state.info, &chunk, 1);
    }
    if (const auto& resolution = metadata.resolution) {
      using enum Resolution::Unit;
      // Without a unit, only the ratio of the two integers has a meaning.
      const double aspect_gain = resolution->x == resolution->y ? 1 : 1e4 / resolution->x;
      const double gain = resolution->unit == none   ? aspect_gain
                          : resolution->unit == inch ? 1 / 0.0254
                                                     : 100;
      const auto to_integer = [&](double value) {
        return std::lround(std::clamp<double>(gain * value, 1, PNG_UINT_31_MAX));
      };
      png_set_pHYs(state.png, state.info, to_integer(resolution->x), to_integer(resolution->y),
                   resolution->unit == none ? PNG_RESOLUTION_UNKNOWN : PNG_RESOLUTION_METER);
    }
    if (metadata.icc_profile.empty()) return;
    // Some widespread sRGB profiles have flaws that libpng would otherwise treat as errors.
    png_set_benign_errors(state.png, 1);
    png_set_iCCP(state.png, state.info, "ICC profile", PNG_COMPRESSION_TYPE_BASE,
                 reinterpret_cast<png_const_bytep>(metadata.icc_profile.data()),
                 metadata.icc_profile.size());
  });
}

}  // namespace

std::unique_ptr<StoredImage> open_png(const Page& page) { return std::make_unique<PngImage>(page); }

void write_png(const std::filesystem::path& path, const Raster& raster) {
  const ImageHeader& header = raster.get_header();
  const PixelFormat& format = header.format;
  const int type = (format.model == ColourModel::indexed ? PNG_COLOR_TYPE_PALETTE
                    : format.model == ColourModel::rgb   ? PNG_COLOR_TYPE_RGB
                                                         : PNG_COLOR_TYPE_GRAY) |
                   (format.extra_bands.empty() ? 0 : PNG_COLOR_MASK_ALPHA);
  PngState state(true);
  state.call([&] {
    png_set_IHDR(state.png, state.info, header.width, header.height, format.sample.depth, type,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  });
  if (format.model == ColourModel::indexed) set_png_palette(state, format);
  set_png_metadata(state, header.metadata);
  write_to_stream(path, [&](std::FILE* stream) {
    state.call([&] {
      png_init_io(state.png, stream);
      png_set_compression_level(state.png, 3);
      png_write_info(state.png, state.info);
      if (std::endian::native == std::endian::little) png_set_swap(state.png);
      for (size_t y = 0; y < header.height; ++y) {
        png_write_row(state.png, raster.get_row_bytes(y).data());
      }
      png_write_end(state.png, nullptr);
    });
  });
}

}  // namespace rflab
