#include "rflab/image/write.hpp"

#include "rflab/core/error.hpp"
#include "rflab/core/text.hpp"
#include "rflab/image/internal/encoders.hpp"
#include "rflab/image/internal/exif.hpp"
#include "rflab/io/files.hpp"

namespace rflab {
namespace {

/// `format` is the source's own or its direct format, with any full scale.
Raster convert_raster(const Raster& source, const PixelFormat& format) {
  const ImageHeader& header = source.get_header();
  const bool is_expanded = format.model != header.format.model;
  const double gain =
      format.sample.full_scale /
      (is_expanded ? get_direct_format(header.format) : header.format).sample.full_scale;
  Raster result({header.height, header.width, format, header.metadata});
  std::vector<double> samples;
  for (size_t y = 0; y < header.height; ++y) {
    samples.resize(header.get_row_sample_count());
    source.get_samples(y, 0, samples);
    if (is_expanded) convert_to_direct(header.format, samples);
    for (double& value : samples) value *= gain;
    result.set_samples(y, 0, samples);
  }
  return result;
}

bool can_store(std::string_view extension, const PixelFormat& format) {
  using enum ColourModel;
  if (extension == ".tif") return !format.has_transparent_palette();
  if (format.sample.is_float || format.sample.is_signed ||
      format.sample.depth > (extension == ".jpg" ? 8 : 16)) {
    return false;
  }
  const bool is_grey_or_rgb = format.model == grey || format.model == rgb;
  if (!format.extra_bands.empty()) {
    return extension == ".png" && is_grey_or_rgb && format.extra_bands.size() == 1 &&
           format.extra_bands[0] != ExtraBand::data;
  }
  if (extension == ".png") {
    return is_grey_or_rgb || (format.model == indexed && format.sample.depth <= 8);
  }
  if (extension == ".jpg") return is_grey_or_rgb || format.model == cmyk;
  return format.model == (extension == ".pgm" ? grey : rgb);
}

}  // namespace

ImageWriter::ImageWriter(std::filesystem::path file, const std::filesystem::path& name,
                         size_t page_count)
    : file_(std::move(file)), extension_(get_extension(name)), page_count_(page_count) {
  if (extension_ == ".tiff") extension_ = ".tif";
  if (extension_ == ".jpeg") extension_ = ".jpg";
  require(page_count == 1 || extension_ == ".tif", "{}: {} pages need the extension .tif",
          name.string(), page_count);
  require(std::ranges::contains(std::array{".tif", ".png", ".jpg", ".pgm", ".ppm"}, extension_),
          "{}: the extension must be .tif, .png, .jpg, .pgm or .ppm", name.string());
}

ImageWriter::~ImageWriter() = default;

PixelFormat ImageWriter::select_format(const PixelFormat& source) const {
  PixelFormat format = can_store(extension_, source) ? source : get_direct_format(source);
  SampleFormat& stored = format.sample;
  require(can_store(extension_, format),
          "a {} file cannot store this image's colour model with {} of {} bits; use .tif",
          extension_, counted(format.get_band_count(), "band"), stored.depth);
  stored.depth = stored.get_storage_depth();
  const bool keeps_values = stored.is_float || format.model == ColourModel::indexed ||
                            extension_ == ".pgm" || extension_ == ".ppm";
  if (!keeps_values) {
    stored.full_scale = std::exp2(stored.depth - (stored.is_signed ? 1 : 0)) - 1;
  }
  return format;
}

void ImageWriter::write_page(Raster page) {
  if (const PixelFormat format = select_format(page.get_header().format);
      format != page.get_header().format) {
    page = convert_raster(page, format);
  }
  const ImageHeader& header = page.get_header();
  update_exif(page.get_metadata(), header.height, header.width);
  if (extension_ == ".png") return write_png(file_, page);
  if (extension_ == ".jpg") return write_jpeg(file_, page);
  if (extension_ != ".tif") return write_netpbm(file_, page);
  if (!tiff_) tiff_ = std::make_unique<TiffWriter>(file_, header, page_count_);
  tiff_->write_page(page);
}

}  // namespace rflab
