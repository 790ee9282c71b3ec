#include "rflab/image/internal/exif.hpp"

#include <libexif/exif-data.h>

#include <cmath>
#include <memory>
#include <span>

#include "rflab/core/error.hpp"
#include "rflab/image/internal/description.hpp"
#include "rflab/image/internal/tiff_tags.hpp"

namespace rflab {
namespace {

constexpr std::string_view exif_signature("Exif\0\0", 6);
/// libexif ignores what lies beyond the size of a JPEG segment.
constexpr size_t max_exif_size = 65'527;

/// EXIF's types, whose numbers are TIFF's. It has no floating point.
bool is_exif_format(unsigned type) {
  return type >= EXIF_FORMAT_BYTE && type <= EXIF_FORMAT_SRATIONAL;
}

/// The simplest fraction that equals the value in single precision, in which libtiff holds it. So
/// an exposure stays 1/60. EXIF's infinity is 2^32 - 1, and its unknown value 0/0.
std::pair<int64_t, int64_t> find_fraction(double value) {
  if (std::isnan(value)) return {0, 0};
  const double size = std::abs(value);
  if (size > INT32_MAX) return {std::min<double>(size, UINT32_MAX), 1};
  std::array<double, 2> previous{1, 0}, current{std::floor(size), 1};
  for (double rest = size;
       std::abs(current[0] - size * current[1]) > 0x1p-24 * current[0] + 1e-12;) {
    rest = 1 / (rest - std::floor(rest));
    const std::array next{std::floor(rest) * current[0] + previous[0],
                          std::floor(rest) * current[1] + previous[1]};
    if (!(std::max(next[0], next[1]) <= INT32_MAX)) break;
    previous = std::exchange(current, next);
  }
  return {std::copysign(current[0], value), current[1]};
}

class ExifBlock {
 public:
  explicit ExifBlock(const std::string& bytes) {
    if (!data_) throw std::bad_alloc();
    exif_data_unset_option(data_.get(), EXIF_DATA_OPTION_IGNORE_UNKNOWN_TAGS);
    exif_data_unset_option(data_.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    const std::string segment = std::string(exif_signature) + bytes;
    exif_data_load_data(data_.get(), reinterpret_cast<const unsigned char*>(segment.data()),
                        segment.size());
  }

  /// The first value of a tag of the image; 0 if it has none.
  [[nodiscard]] double find_value(ExifTag id) const {
    const ExifEntry* entry = exif_content_get_entry(data_->ifd[EXIF_IFD_0], id);
    return entry == nullptr || entry->components == 0 ? 0 : read_value(*entry, 0);
  }

  [[nodiscard]] std::string find_text(ExifTag id) const {
    const ExifEntry* entry = exif_content_get_entry(data_->ifd[EXIF_IFD_0], id);
    return entry == nullptr
               ? ""
               : std::string(entry->data, std::find(entry->data, entry->data + entry->size, 0));
  }

  [[nodiscard]] std::vector<TiffTag> read_tags(ExifIfd directory) const {
    std::vector<TiffTag> tags;
    const ExifContent* content = data_->ifd[directory];
    for (const ExifEntry* entry : std::span(content->entries, content->count)) {
      if (!is_exif_format(entry->format) ||
          !is_copyable_tag(entry->tag, static_cast<TIFFDataType>(entry->format)))
        continue;
      TiffTag& tag = tags.emplace_back(entry->tag, entry->format);
      for (size_t i = 0; i < entry->components; ++i) tag.values.push_back(read_value(*entry, i));
    }
    return tags;
  }

  void add_tag(ExifIfd directory, const TiffTag& tag) {
    if (!is_exif_format(tag.type) || tag.values.empty()) return;
    const std::unique_ptr<ExifEntry, decltype(&exif_entry_unref)> entry(exif_entry_new(),
                                                                        exif_entry_unref);
    if (!entry) throw std::bad_alloc();
    entry->tag = static_cast<ExifTag>(tag.id);
    entry->format = static_cast<ExifFormat>(tag.type);
    entry->components = tag.values.size();
    entry->size = entry->components * exif_format_get_size(entry->format);
    entry->data = static_cast<unsigned char*>(std::calloc(entry->size, 1));  // libexif frees it
    if (entry->data == nullptr) throw std::bad_alloc();
    for (size_t i = 0; i < tag.values.size(); ++i) write_value(*entry, i, tag.values[i]);
    exif_content_add_entry(data_->ifd[directory], entry.get());
  }

  /// Does nothing if the block lacks the tag.
  void replace_value(ExifIfd directory, ExifTag id, double value) {
    ExifEntry* entry = exif_content_get_entry(data_->ifd[directory], id);
    if (entry != nullptr && entry->components > 0) write_value(*entry, 0, value);
  }

  /// Without the thumbnail; empty if there are no tags.
  std::string encode() {
    for (ExifContent* thumbnail = data_->ifd[EXIF_IFD_1]; thumbnail->count > 0;)
      exif_content_remove_entry(thumbnail, thumbnail->entries[0]);
    std::free(std::exchange(data_->data, nullptr));
    data_->size = 0;
    if (std::ranges::all_of(data_->ifd, [](const auto* content) { return content->count == 0; }))
      return "";
    unsigned char* buffer = nullptr;
    unsigned size = 0;
    exif_data_save_data(data_.get(), &buffer, &size);
    const std::unique_ptr<unsigned char, decltype(&std::free)> owner(buffer, std::free);
    if (size < exif_signature.size()) throw std::bad_alloc();
    return {buffer + exif_signature.size(), buffer + size};
  }

 private:
  [[nodiscard]] double read_value(const ExifEntry& entry, size_t index) const {
    const unsigned char* bytes = entry.data + index * exif_format_get_size(entry.format);
    const ExifByteOrder order = exif_data_get_byte_order(data_.get());
    const auto divide = [](auto ratio) {
      return ratio.denominator == 0 ? 0.0 : 1.0 * ratio.numerator / ratio.denominator;
    };
    switch (entry.format) {
      case EXIF_FORMAT_SBYTE:
        return static_cast<int8_t>(*bytes);
      case EXIF_FORMAT_SHORT:
        return exif_get_short(bytes, order);
      case EXIF_FORMAT_SSHORT:
        return exif_get_sshort(bytes, order);
      case EXIF_FORMAT_LONG:
        return exif_get_long(bytes, order);
      case EXIF_FORMAT_SLONG:
        return exif_get_slong(bytes, order);
      case EXIF_FORMAT_RATIONAL:
        return divide(exif_get_rational(bytes, order));
      case EXIF_FORMAT_SRATIONAL:
        return divide(exif_get_srational(bytes, order));
      default:
        return *bytes;
    }
  }

  void write_value(ExifEntry& entry, size_t index, double value) const {
    const size_t size = exif_format_get_size(entry.format);
    unsigned char* bytes = entry.data + index * size;
    const ExifByteOrder order = exif_data_get_byte_order(data_.get());
    if (size == 8) {
      const auto [numerator, denominator] = find_fraction(value);
      exif_set_long(bytes, order, numerator);
      exif_set_long(bytes + 4, order, denominator);
    }
    if (size == 4) exif_set_long(bytes, order, std::llround(value));
    if (size == 2) exif_set_short(bytes, order, std::llround(value));
    if (size == 1) *bytes = std::llround(value);
  }

  std::unique_ptr<ExifData, decltype(&exif_data_unref)> data_{exif_data_new(), exif_data_unref};
};

}  // namespace

unsigned get_exif_orientation(const std::string& exif) {
  const double orientation = ExifBlock(exif).find_value(EXIF_TAG_ORIENTATION);
  return orientation >= 1 && orientation <= 8 ? static_cast<unsigned>(orientation) : 1;
}

void decode_exif(ImageMetadata& metadata) {
  const ExifBlock block(metadata.exif);
  metadata.tiff_tags = block.read_tags(EXIF_IFD_0);
  metadata.exif_tags = block.read_tags(EXIF_IFD_EXIF);
  metadata.gps_tags = block.read_tags(EXIF_IFD_GPS);
  metadata.description = block.find_text(EXIF_TAG_IMAGE_DESCRIPTION);
  if (metadata.resolution) return;
  const double x = block.find_value(EXIF_TAG_X_RESOLUTION),
               y = block.find_value(EXIF_TAG_Y_RESOLUTION),
               unit = block.find_value(EXIF_TAG_RESOLUTION_UNIT);
  if (x > 0 && y > 0 && unit != RESUNIT_NONE) {
    using enum Resolution::Unit;
    metadata.resolution = {x, y, unit == RESUNIT_CENTIMETER ? centimetre : inch};
  }
}

void update_exif(ImageMetadata& metadata, size_t height, size_t width) {
  require(metadata.exif.size() <= max_exif_size,
          "the input's EXIF block has {} bytes, and only {} can be copied", metadata.exif.size(),
          max_exif_size);
  ExifBlock block(metadata.exif);
  if (metadata.exif.empty()) {
    if (const std::string& text = metadata.description;
        !text.empty() && !is_ome_description(text) && !is_imagej_description(text) &&
        !text.starts_with("{\"shape\""))
      block.add_tag(
          EXIF_IFD_0,
          {TIFFTAG_IMAGEDESCRIPTION,
           TIFF_ASCII,
           {std::from_range,
            std::span(reinterpret_cast<const unsigned char*>(text.c_str()), text.size() + 1)}});
    for (const TiffTag& tag : metadata.tiff_tags) {
      // The standard text tags, such as Make and Artist.
      if (tag.type == TIFF_ASCII && tag.id <= TIFFTAG_COPYRIGHT) block.add_tag(EXIF_IFD_0, tag);
    }
    for (const TiffTag& tag : metadata.exif_tags) block.add_tag(EXIF_IFD_EXIF, tag);
    for (const TiffTag& tag : metadata.gps_tags) block.add_tag(EXIF_IFD_GPS, tag);
  }
  block.replace_value(EXIF_IFD_0, EXIF_TAG_ORIENTATION, ORIENTATION_TOPLEFT);
  if (const auto& resolution = metadata.resolution) {
    block.replace_value(EXIF_IFD_0, EXIF_TAG_X_RESOLUTION, resolution->x);
    block.replace_value(EXIF_IFD_0, EXIF_TAG_Y_RESOLUTION, resolution->y);
    block.replace_value(EXIF_IFD_0, EXIF_TAG_RESOLUTION_UNIT, std::to_underlying(resolution->unit));
  }
  for (const auto& [id, size] : {std::pair<ExifTag, double>(EXIF_TAG_PIXEL_X_DIMENSION, width),
                                 std::pair<ExifTag, double>(EXIF_TAG_PIXEL_Y_DIMENSION, height)}) {
    block.replace_value(EXIF_IFD_EXIF, id, size);
    for (TiffTag& tag : metadata.exif_tags) {
      if (tag.id == id) tag.values.assign(1, size);
    }
  }
  metadata.exif = block.encode();

  // XMP repeats the orientation, as an attribute or an element.
  for (const std::string_view key :
       {"tiff:Orientation=\"", "tiff:Orientation='", "<tiff:Orientation>"}) {
    const size_t at = metadata.xmp.find(key);
    if (at != std::string::npos) metadata.xmp.replace(at + key.size(), 1, "1");
  }
}

}  // namespace rflab
