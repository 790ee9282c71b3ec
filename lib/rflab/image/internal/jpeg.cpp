#include <csetjmp>
#include <cstdio>
// jpeglib.h needs FILE, and jerror.h needs jpeglib.h.
#include <jpeglib.h>
// Keep this order.
#include <jerror.h>

#include <ranges>

#include "rflab/image/internal/encoders.hpp"
#include "rflab/image/internal/exif.hpp"
#include "rflab/image/internal/stored_image.hpp"
#include "rflab/io/files.hpp"

namespace rflab {
namespace {

constexpr std::string_view exif_segment_prefix("Exif\0\0", 6);
constexpr std::string_view xmp_segment_prefix("http://ns.adobe.com/xap/1.0/\0", 29);
constexpr int exif_marker = JPEG_APP0 + 1, icc_marker = JPEG_APP0 + 2, iptc_marker = JPEG_APP0 + 13;

/// Whether the `count` bytes that the decoder skipped at the end of `consumed` are padding: a run
/// of one value that starts where decoding ended. After damage, the skipped bytes are compressed
/// data, or the rest of a blank sector whose start was decoded as pixels.
bool is_padding(std::string_view consumed, size_t count) {
  constexpr size_t lookahead_size = 16;  // exceeds the entropy decoder's bit buffer
  const size_t run_size = consumed.size() - 1 - consumed.find_last_not_of(consumed.back());
  return run_size >= count && run_size <= count + lookahead_size;
}

/// libjpeg's state for one direction. An error, or a warning about the pixels, jumps back into
/// call().
template <class Codec>
struct JpegState : Codec {
  jpeg_error_mgr errors{};
  std::jmp_buf escape{};
  const char* input = nullptr;

  JpegState() : Codec{} {
    this->err = jpeg_std_error(&errors);
    this->client_data = this;
    errors.error_exit = [](j_common_ptr state) {
      std::longjmp(static_cast<JpegState*>(state->client_data)->escape, 1);
    };
    errors.emit_message = [](j_common_ptr state, int level) {
      if (level < 0 && !static_cast<JpegState*>(state->client_data)->is_warning_harmless()) {
        state->err->error_exit(state);
      }
    };
  }
  ~JpegState() { jpeg_destroy(reinterpret_cast<j_common_ptr>(this)); }

  /// `work` must not own anything with a destructor.
  void call(const auto& work) {
    if (setjmp(escape) == 0) return work();
    std::array<char, JMSG_LENGTH_MAX> cause{};
    errors.format_message(reinterpret_cast<j_common_ptr>(this), cause.data());
    if (this->is_decompressor) refuse_damaged(cause.data());
    throw_write_failure(cause.data());
  }

  [[nodiscard]] bool is_warning_harmless() const {
    const int code = errors.msg_code;
    if constexpr (std::is_same_v<Codec, jpeg_decompress_struct>) {
      if (code == JWRN_EXTRANEOUS_DATA) {
        return is_padding({input, reinterpret_cast<const char*>(this->src->next_input_byte)},
                          errors.msg_parm.i[0]);
      }
    }
    // Some cameras write such headers over valid pixels.
    return code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL ||
           code == JWRN_BOGUS_ICC;
  }
};

class JpegImage : public StoredImage {
 public:
  explicit JpegImage(const Page& page) : file_(page.file) {
    const std::string_view bytes = file_.bytes();
    state_.input = bytes.data();
    state_.call([&] {
      jpeg_create_decompress(&state_);
      jpeg_mem_src(&state_, reinterpret_cast<const JSAMPLE*>(bytes.data()), bytes.size());
      for (const int marker : {exif_marker, icc_marker, iptc_marker, JPEG_COM}) {
        jpeg_save_markers(&state_, marker, 0xffff);
      }
      if (jpeg_read_header(&state_, TRUE) != JPEG_HEADER_OK) ERREXIT(&state_, JERR_NO_IMAGE);
    });
    set_size(state_.image_height, state_.image_width);
    const int band_count = state_.num_components;
    require(band_count != 2 && band_count <= 4, "its {} channels are not grey, RGB or CMYK",
            band_count);
    if (band_count > 1) format.model = band_count == 3 ? ColourModel::rgb : ColourModel::cmyk;
    read_segments();
    orientation = get_exif_orientation(metadata_.exif);
  }

  void read_row(size_t y, std::span<double> samples) override {
    row_.resize(samples.size());
    state_.call([&] {
      JSAMPROW target = row_.data();
      // Some damage shows only when the decoder finishes.
      if ((y == 0 && jpeg_start_decompress(&state_) == FALSE) ||
          jpeg_read_scanlines(&state_, &target, 1) != 1 ||
          (y + 1 == height && jpeg_finish_decompress(&state_) == FALSE)) {
        ERREXIT(&state_, JERR_INPUT_EOF);
      }
    });
    // CMYK is stored inverted, by Photoshop's convention.
    const bool is_inverted = format.model == ColourModel::cmyk;
    for (size_t i = 0; i < samples.size(); ++i) samples[i] = is_inverted ? 255 - row_[i] : row_[i];
  }

  ImageMetadata read_metadata() override {
    ImageMetadata metadata = metadata_;
    decode_exif(metadata);
    return metadata;
  }

 private:
  void read_segments() {
    for (auto* segment = state_.marker_list; segment != nullptr; segment = segment->next) {
      const std::string bytes(segment->data, segment->data + segment->data_length);
      if (bytes.starts_with(exif_segment_prefix) && metadata_.exif.empty()) {
        metadata_.exif = bytes.substr(exif_segment_prefix.size());
      } else if (bytes.starts_with(xmp_segment_prefix)) {
        metadata_.xmp = bytes.substr(xmp_segment_prefix.size());
      } else if (segment->marker != icc_marker) {
        metadata_.jpeg_segments.emplace_back(std::string(1, segment->marker), bytes);
      }
    }
    JOCTET* profile = nullptr;
    unsigned size = 0;
    state_.call([&] {
      if (jpeg_read_icc_profile(&state_, &profile, &size) == FALSE) size = 0;
    });
    const std::unique_ptr<JOCTET, decltype([](JOCTET* data) { std::free(data); })> owner(profile);
    metadata_.icc_profile.assign(profile, profile + size);
    const double x = state_.X_density, y = state_.Y_density;
    const int unit = state_.density_unit;  // 0 stands for a bare aspect ratio
    if (x > 0 && y > 0 && unit <= 2 && (unit > 0 || x != y)) {
      metadata_.resolution = {x, y, static_cast<Resolution::Unit>(unit + 1)};
    }
  }

  MappedFile file_;
  JpegState<jpeg_decompress_struct> state_;
  ImageMetadata metadata_;
  std::vector<JSAMPLE> row_;
};

/// JFIF stores whole numbers, so a fractional density is more exact per inch.
void set_jpeg_density(jpeg_compress_struct& state, Resolution resolution) {
  if (resolution.unit == Resolution::Unit::centimetre && resolution.x != std::round(resolution.x)) {
    resolution = {2.54 * resolution.x, 2.54 * resolution.y, Resolution::Unit::inch};
  }
  if (std::max(resolution.x, resolution.y) > 65'535 || std::min(resolution.x, resolution.y) < 1) {
    return;
  }
  state.write_JFIF_header = TRUE;
  state.density_unit = std::to_underlying(resolution.unit) - 1;
  state.X_density = std::lround(resolution.x);
  state.Y_density = std::lround(resolution.y);
}

}  // namespace

std::unique_ptr<StoredImage> open_jpeg(const Page& page) {
  return std::make_unique<JpegImage>(page);
}

void write_jpeg(const std::filesystem::path& path, const Raster& raster) {
  const ImageHeader& header = raster.get_header();
  const ImageMetadata& metadata = header.metadata;
  const bool is_cmyk = header.format.model == ColourModel::cmyk;
  std::vector<OpaqueSegment> segments;
  const auto add_segment = [&](std::string_view prefix, const std::string& bytes) {
    if (bytes.empty()) return;
    segments.emplace_back(std::string(1, static_cast<char>(exif_marker)),
                          std::string(prefix) + bytes);
    require(segments.back().bytes.size() <= 65'533,
            "a .jpg file cannot store {} bytes of EXIF or XMP; use .tif", bytes.size());
  };
  add_segment(exif_segment_prefix, metadata.exif);
  add_segment(xmp_segment_prefix, metadata.xmp);
  segments.append_range(metadata.jpeg_segments);

  JpegState<jpeg_compress_struct> state;
  std::vector<JSAMPLE> samples(header.get_row_sample_count());
  write_to_stream(path, [&](std::FILE* stream) {
    state.call([&] {
      jpeg_create_compress(&state);
      jpeg_stdio_dest(&state, stream);
      state.image_height = header.height;
      state.image_width = header.width;
      state.input_components = header.format.get_band_count();
      state.in_color_space = is_cmyk                       ? JCS_CMYK
                             : state.input_components == 3 ? JCS_RGB
                                                           : JCS_GRAYSCALE;
      jpeg_set_defaults(&state);
      jpeg_set_quality(&state, 95, TRUE);
      state.comp_info[0].h_samp_factor = state.comp_info[0].v_samp_factor = 1;  // full chroma
      if (metadata.resolution) set_jpeg_density(state, *metadata.resolution);
      jpeg_start_compress(&state, TRUE);
      for (const auto& [type, bytes] : segments) {
        jpeg_write_marker(&state, static_cast<unsigned char>(type[0]),
                          reinterpret_cast<const JOCTET*>(bytes.data()), bytes.size());
      }
      if (const std::string& profile = metadata.icc_profile; !profile.empty()) {
        jpeg_write_icc_profile(&state, reinterpret_cast<const JOCTET*>(profile.data()),
                               profile.size());
      }
      for (size_t y = 0; y < header.height; ++y) {
        std::ranges::transform(raster.get_row_bytes(y), samples.begin(),
                               [&](JSAMPLE value) { return is_cmyk ? 255 - value : value; });
        JSAMPROW source = samples.data();
        if (jpeg_write_scanlines(&state, &source, 1) != 1) ERREXIT(&state, JERR_FILE_WRITE);
      }
      jpeg_finish_compress(&state);
    });
  });
}

}  // namespace rflab
