#include <cstring>
#include <vips/vips8>

#include "rflab/core/error.hpp"
#include "rflab/core/tensor.hpp"
#include "rflab/image/internal/stored_image.hpp"
#include "rflab/image/internal/tiff_tags.hpp"

namespace rflab {
namespace {

void start_vips() {
  [[maybe_unused]] static const bool started = [] {
    g_log_set_handler(
        "VIPS", G_LOG_LEVEL_WARNING, [](const char*, GLogLevelFlags, const char*, void*) {},
        nullptr);
    if (VIPS_INIT("rflab") != 0) throw Failure("libvips did not start");
    vips_cache_set_max(0);
    return true;
  }();
}

using vips::VImage;

[[noreturn]] void refuse_with_vips_error() {
  const std::unique_ptr<char, decltype(&g_free)> messages(vips_error_buffer_copy(), g_free);
  refuse_damaged(messages.get());
}

class VipsDecoded : public StoredImage {
 public:
  VipsDecoded(VImage picture, Page page) : page_(std::move(page)) {
    orientation = vips_image_get_orientation(picture.get_image());
    const VipsInterpretation kind = picture.interpretation();
    constexpr std::array lab{VIPS_INTERPRETATION_LAB, VIPS_INTERPRETATION_LABQ,
                             VIPS_INTERPRETATION_LABS};
    is_lab_ = std::ranges::contains(lab, kind);
    if (is_lab_) picture = picture.colourspace(VIPS_INTERPRETATION_sRGB);
    set_size(picture.height(), picture.width());
    if (picture.bands() >= 3) format.model = ColourModel::rgb;
    format.extra_bands.assign(picture.bands() - format.get_colour_band_count(), ExtraBand::alpha);
    SampleFormat& stored = format.sample;
    stored.depth = 8 * vips_format_sizeof(picture.format());
    stored.is_float = vips_band_format_isint(picture.format()) == 0;
    stored.full_scale = stored.is_float ? 1 : vips_image_get_format_max(picture.format());
    values_ = picture.cast(VIPS_FORMAT_DOUBLE);
  }

  ImageMetadata read_metadata() override {
    ImageMetadata metadata = read_tiff_metadata(page_);
    if (is_lab_) metadata.icc_profile.clear();
    std::erase_if(metadata.tiff_tags, [](const TiffTag& tag) {
      return tag.id == TIFFTAG_REFERENCEBLACKWHITE || tag.id == TIFFTAG_YCBCRCOEFFICIENTS;
    });
    return metadata;
  }

  // A region belongs to the thread that made it, so none is kept from one call to the next.
  void read_row(size_t y, std::span<double> values) override {
    if (y % rows_at_a_time == 0) {
      const std::unique_ptr<VipsRegion, decltype(&g_object_unref)> region(
          vips_region_new(values_.get_image()), g_object_unref);
      const VipsRect area{0, static_cast<int>(y), static_cast<int>(width),
                          static_cast<int>(std::min(rows_at_a_time, height - y))};
      if (vips_region_prepare(region.get(), &area) != 0) refuse_with_vips_error();
      rows_.resize({std::min(rows_at_a_time, height), values.size()});
      for (int i = 0; i < area.height; ++i) {
        std::memcpy(&rows_(i, 0), VIPS_REGION_ADDR(region.get(), 0, area.top + i),
                    values.size_bytes());
      }
    }
    std::ranges::copy(row(rows_, y % rows_at_a_time), values.begin());
  }

 private:
  static constexpr size_t rows_at_a_time = 16;
  Page page_;
  bool is_lab_;
  VImage values_;
  Matrix rows_;
};

}  // namespace

std::unique_ptr<StoredImage> open_tiff_with_vips(const Page& page) try {
  start_vips();
  // From a source, because the calls that take a name read a trailing [x] in it as options.
  const auto source = vips::VSource::new_from_file(page.file.c_str());
  VImage picture;
  vips::VOption* options = VImage::option()
                               ->set("source", source)
                               ->set("access", VIPS_ACCESS_SEQUENTIAL)
                               ->set("fail_on", VIPS_FAIL_ON_ERROR)
                               ->set("out", &picture);
  VImage::call("tiffload_source",
               page.index > 0 ? options->set("page", static_cast<int>(page.index)) : options);
  return std::make_unique<VipsDecoded>(picture, page);
} catch (const vips::VError&) {
  refuse_with_vips_error();
}

}  // namespace rflab
