#include "rflab/image/internal/description.hpp"
#include "rflab/image/internal/encoders.hpp"
#include "rflab/image/internal/tiff_tags.hpp"

namespace rflab {
namespace {

std::string select_tiff_mode(const ImageHeader& first_page, size_t page_count) {
  const ImageMetadata& metadata = first_page.metadata;
  double page_bytes = 2000.0 + first_page.height * first_page.get_row_byte_count() +
                      metadata.icc_profile.size() + metadata.xmp.size() + metadata.exif.size();
  for (const TiffTag& tag : metadata.tiff_tags) page_bytes += tag.values.size();
  // Classic TIFF ends at 4 GB, but more programs read it than read BigTIFF.
  return std::format("w{}{}", metadata.is_big_endian ? "b" : "l",
                     page_count * page_bytes < 3.5e9 ? "" : "8");
}

}  // namespace

// ImageJ ignores all directories but the first in an uncompressed stack with its description, and
// expects contiguous planes. libtiff puts a directory after each plane, so such stacks are
// compressed. So are those with a palette, whose large directories mislead tifffile likewise.
TiffWriter::TiffWriter(const std::filesystem::path& path, const ImageHeader& first_page,
                       size_t page_count)
    : file_(path, select_tiff_mode(first_page, page_count)),
      is_compressed_(first_page.metadata.is_compressed ||
                     (page_count > 1 && (is_imagej_description(first_page.metadata.description) ||
                                         first_page.format.model == ColourModel::indexed))) {}

void TiffWriter::write_page(const Raster& raster) {
  const ImageHeader& header = raster.get_header();
  const size_t rows_per_strip =
      std::clamp<size_t>((1U << 20U) / header.get_row_byte_count(), 1, header.height);
  write_tiff_metadata(file_, header.metadata);
  write_pixel_format(header.format);
  file_.set_tag(TIFFTAG_IMAGEWIDTH, static_cast<uint32_t>(header.width));
  file_.set_tag(TIFFTAG_IMAGELENGTH, static_cast<uint32_t>(header.height));
  file_.set_tag(TIFFTAG_ROWSPERSTRIP, static_cast<uint32_t>(rows_per_strip));
  file_.set_tag(TIFFTAG_PLANARCONFIG,
                header.metadata.is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
  file_.set_tag(TIFFTAG_COMPRESSION, is_compressed_ ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE);
  if (is_compressed_) file_.set_tag(TIFFTAG_ZIPQUALITY, 1);
  write_strips(raster, rows_per_strip);
  file_.check(TIFFWriteDirectory(file_) == 1);
}

void TiffWriter::write_pixel_format(const PixelFormat& format) {
  file_.set_tag(TIFFTAG_SAMPLESPERPIXEL, static_cast<int>(format.get_band_count()));
  file_.set_tag(TIFFTAG_BITSPERSAMPLE, format.sample.depth);
  file_.set_tag(TIFFTAG_SAMPLEFORMAT, format.sample.is_float    ? SAMPLEFORMAT_IEEEFP
                                      : format.sample.is_signed ? SAMPLEFORMAT_INT
                                                                : SAMPLEFORMAT_UINT);
  file_.set_tag(TIFFTAG_PHOTOMETRIC, tiff_photometrics.at(std::to_underlying(format.model)));
  if (!format.extra_bands.empty()) {
    file_.set_tag(TIFFTAG_EXTRASAMPLES, static_cast<int>(format.extra_bands.size()),
                  format.extra_bands.data());
  }
  if (format.model == ColourModel::ycbcr) file_.set_tag(TIFFTAG_YCBCRSUBSAMPLING, 1, 1);
  if (format.model != ColourModel::indexed) return;
  auto table = zeros<uint16_t>(3, 1UZ << format.sample.depth);
  for (size_t index = 0; index < format.palette.size(); ++index) {
    for (size_t band = 0; band < 3; ++band) table(band, index) = format.palette[index][band];
  }
  file_.set_tag(TIFFTAG_COLORMAP, &table(0, 0), &table(1, 0), &table(2, 0));
}

void TiffWriter::write_strips(const Raster& raster, size_t rows_per_strip) {
  const ImageHeader& header = raster.get_header();
  const size_t plane_count = header.metadata.is_planar ? header.format.get_band_count() : 1;
  const size_t sample_size = header.format.sample.depth / 8;
  std::vector<unsigned char> strip;
  for (size_t plane = 0, strip_index = 0; plane < plane_count; ++plane) {
    for (size_t top = 0; top < header.height; top += rows_per_strip, ++strip_index) {
      strip.clear();
      for (size_t y = top; y < std::min(header.height, top + rows_per_strip); ++y) {
        const auto bytes = raster.get_row_bytes(y);
        const size_t run_size = plane_count == 1 ? bytes.size() : sample_size;
        for (size_t at = plane * run_size; at < bytes.size(); at += plane_count * run_size) {
          strip.append_range(bytes.subspan(at, run_size));
        }
      }
      file_.check(TIFFWriteEncodedStrip(file_, strip_index, strip.data(), strip.size()) >= 0);
    }
  }
}

}  // namespace rflab
