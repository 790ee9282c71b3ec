#include "rflab/image/internal/tiff_tags.hpp"

#include <bit>

#include <cstring>
#include "rflab/image/internal/description.hpp"
#include "rflab/io/files.hpp"

namespace rflab {
namespace {

/// Calls `visit` with a value of the type in which libtiff passes the field's values.
void visit_field_type(const TIFFField* field, const auto& visit) {
  const int size = TIFFFieldSetGetSize(field);
  switch (TIFFFieldDataType(field)) {
    case TIFF_RATIONAL:
    case TIFF_SRATIONAL:
    case TIFF_FLOAT:
    case TIFF_DOUBLE:
      return size == 8 ? visit(double{}) : visit(float{});
    case TIFF_SBYTE:
      return visit(int8_t{});
    case TIFF_SSHORT:
      return visit(int16_t{});
    case TIFF_SLONG:
      return visit(int32_t{});
    case TIFF_SLONG8:
      return visit(int64_t{});
    default:
      if (size >= 4) return size == 8 ? visit(uint64_t{}) : visit(uint32_t{});
      return size == 2 ? visit(uint16_t{}) : visit(uint8_t{});
  }
}

/// libtiff passes a value in one of four ways: with a count, as a C string, by value, or as an
/// array of fixed length. Returns no values if the tag cannot be read.
std::vector<double> read_tag_values(TIFF* file, const TIFFField* field) {
  const uint32_t id = TIFFFieldTag(field);
  std::vector<double> values;
  visit_field_type(field, [&]<class T>(T scalar) {
    const T* data = nullptr;
    uint32_t count = 0;
    if (TIFFFieldPassCount(field) != 0) {
      uint16_t short_count = 0;
      const int status = TIFFFieldSetGetCountSize(field) == 2
                             ? TIFFGetField(file, id, &short_count, &data)
                             : TIFFGetField(file, id, &count, &data);
      count = status == 1 ? count + short_count : 0;
    } else if (TIFFFieldDataType(field) == TIFF_ASCII) {
      if (TIFFGetField(file, id, &data) == 1 && data != nullptr) {
        count = std::strlen(reinterpret_cast<const char*>(data)) + 1;
      }
    } else if (TIFFFieldReadCount(field) == 1) {
      if (TIFFGetField(file, id, &scalar) == 1) values.push_back(static_cast<double>(scalar));
    } else if (TIFFFieldReadCount(field) > 1 && TIFFGetField(file, id, &data) == 1) {
      count = TIFFFieldReadCount(field);
    }
    if (data != nullptr) values.assign(data, data + count);
  });
  return values;
}

std::vector<TiffTag> read_directory_tags(TIFF* file) {
  std::vector<uint32_t> ids(TIFFGetTagListCount(file));
  for (size_t i = 0; i < ids.size(); ++i) ids[i] = TIFFGetTagListEntry(file, i);
  ids.push_back(TIFFTAG_REFERENCEBLACKWHITE);  // libtiff does not list it
  std::vector<TiffTag> tags;
  for (const uint32_t id : ids) {
    const TIFFField* field = TIFFFindField(file, id, TIFF_ANY);
    if (field == nullptr || !is_copyable_tag(id, TIFFFieldDataType(field))) continue;
    TiffTag tag{id, static_cast<uint16_t>(TIFFFieldDataType(field)), read_tag_values(file, field)};
    if (!tag.values.empty()) tags.push_back(std::move(tag));
  }
  return tags;
}

std::string read_byte_tag(TIFF* file, uint32_t id) {
  uint32_t size = 0;
  const char* bytes = nullptr;
  return TIFFGetField(file, id, &size, &bytes) == 1 ? std::string(bytes, size) : "";
}

void write_tag(const TiffFile& file, const TiffTag& tag) {
  if (TIFFFindField(file, tag.id, TIFF_ANY) == nullptr) {
    static std::string name = "copied tag";
    const TIFFFieldInfo definition{tag.id,
                                   TIFF_VARIABLE2,
                                   TIFF_VARIABLE2,
                                   static_cast<TIFFDataType>(tag.type),
                                   FIELD_CUSTOM,
                                   1,
                                   1,
                                   name.data()};
    file.check(TIFFMergeFieldInfo(file, &definition, 1) == 0);
  }
  const TIFFField* field = TIFFFindField(file, tag.id, TIFF_ANY);
  file.check(field != nullptr);
  visit_field_type(field, [&]<class T>(T /*type*/) {
    std::vector<T> values;
    for (const double value : tag.values) {
      const bool is_in_range = value >= static_cast<double>(std::numeric_limits<T>::lowest()) &&
                               value < static_cast<double>(std::numeric_limits<T>::max()) + 1;
      values.push_back(is_in_range || !std::is_integral_v<T> ? static_cast<T>(value) : T{});
    }
    const int fixed_count = TIFFFieldWriteCount(field);
    if (TIFFFieldPassCount(field) != 0) {
      file.set_tag(tag.id, static_cast<uint32_t>(values.size()), values.data());
    } else if (TIFFFieldDataType(field) == TIFF_ASCII) {
      values.push_back(0);
      file.set_tag(tag.id, values.data());
    } else if (fixed_count == 1) {
      file.set_tag(tag.id, values.at(0));
    } else if (std::cmp_equal(fixed_count, values.size())) {
      file.set_tag(tag.id, values.data());
    }
  });
}

/// Returns the directory's offset, or 0 if there are no tags.
uint64_t write_custom_directory(const TiffFile& file, int (*create_directory)(TIFF*),
                                const std::vector<TiffTag>& tags) {
  if (tags.empty()) return 0;
  TIFFFreeDirectory(file);
  file.check(create_directory(file) == 0);
  for (const TiffTag& tag : tags) write_tag(file, tag);
  uint64_t offset = 0;
  file.check(TIFFWriteCustomDirectory(file, &offset) == 1);
  TIFFFreeDirectory(file);
  file.check(TIFFCreateDirectory(file) == 0);
  return offset;
}

}  // namespace

bool is_copyable_tag(uint32_t id, TIFFDataType type) {
  constexpr std::array<std::pair<uint32_t, uint32_t>, 18> excluded_ranges{{
      {TIFFTAG_SUBFILETYPE, TIFFTAG_FILLORDER},
      {TIFFTAG_IMAGEDESCRIPTION, TIFFTAG_IMAGEDESCRIPTION},
      {TIFFTAG_STRIPOFFSETS, TIFFTAG_PLANARCONFIG},
      {TIFFTAG_XPOSITION, TIFFTAG_TRANSFERFUNCTION},
      {TIFFTAG_PREDICTOR, TIFFTAG_PREDICTOR},
      {TIFFTAG_COLORMAP, TIFFTAG_SUBIFD},
      {TIFFTAG_INKNAMES, TIFFTAG_DOTRANGE},
      {TIFFTAG_EXTRASAMPLES, TIFFTAG_JPEGACTABLES},
      {TIFFTAG_YCBCRSUBSAMPLING, TIFFTAG_YCBCRPOSITIONING},
      {TIFFTAG_XMLPACKET, TIFFTAG_XMLPACKET},
      {TIFFTAG_MATTEING, TIFFTAG_TILEDEPTH},
      {metamorph_plane_tag - 1, metamorph_plane_tag + 2},
      {34'412, 34'412},  // Zeiss LSM
      {TIFFTAG_EXIFIFD, TIFFTAG_EXIFIFD},
      {TIFFTAG_ICCPROFILE, TIFFTAG_ICCPROFILE},
      {TIFFTAG_GPSIFD, TIFFTAG_GPSIFD},
      {TIFFTAG_INTEROPERABILITYIFD, TIFFTAG_INTEROPERABILITYIFD},
      {TIFFTAG_LERC_PARAMETERS, TIFFTAG_LERC_PARAMETERS},
  }};
  return type != TIFF_IFD && type != TIFF_IFD8 &&
         std::ranges::none_of(excluded_ranges,
                              [&](auto range) { return id >= range.first && id <= range.second; });
}

namespace {

/// Of a tag that a directory repeats, libtiff gives only the first. Empty if there is no second.
std::string read_second_description(const TiffFile& file, const Page& page) {
  const MappedFile mapped(page.file);
  const std::string_view bytes = mapped.bytes();
  const auto read_integer = [&](uint64_t offset, size_t size) {
    uint64_t value = 0;
    if (offset < bytes.size()) bytes.copy(reinterpret_cast<char*>(&value), size, offset);
    return TIFFIsBigEndian(file) != 0 ? std::byteswap(value) >> (64 - 8 * size) : value;
  };
  const size_t word_size = TIFFIsBigTIFF(file) != 0 ? 8 : 4, header_size = word_size == 8 ? 8 : 2;
  const uint64_t start = TIFFCurrentDirOffset(file), count = read_integer(start, header_size);
  for (uint64_t i = 0, found_count = 0; i < count; ++i) {
    const uint64_t entry = start + header_size + i * (4 + 2 * word_size);
    if (read_integer(entry, 2) != TIFFTAG_IMAGEDESCRIPTION || ++found_count < 2) continue;
    const uint64_t offset = read_integer(entry + 4 + word_size, word_size);
    const std::string_view text =
        bytes.substr(std::min(offset, bytes.size()), read_integer(entry + 4, word_size));
    return std::string(text.substr(0, text.find('\0')));
  }
  return "";
}

}  // namespace

ImageMetadata read_tiff_metadata(const Page& page) {
  const TiffFile file(page.file, page.offset);
  ImageMetadata metadata{.icc_profile = read_byte_tag(file, TIFFTAG_ICCPROFILE),
                         .xmp = read_byte_tag(file, TIFFTAG_XMLPACKET),
                         .tiff_tags = read_directory_tags(file),
                         .description = file.get_description(),
                         .is_big_endian = TIFFIsBigEndian(file) != 0,
                         .is_planar = file.get_tag(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE,
                         .is_compressed = file.get_tag(TIFFTAG_COMPRESSION) != COMPRESSION_NONE};
  if (page.number == 1 && !metadata.description.empty())
    metadata.description =
        merge_descriptions(metadata.description, read_second_description(file, page));
  const auto x = file.get_tag<float>(TIFFTAG_XRESOLUTION);
  const auto y = file.get_tag<float>(TIFFTAG_YRESOLUTION);
  if (x > 0) {
    metadata.resolution = {x, y > 0 ? y : x,
                           Resolution::Unit{file.get_tag(TIFFTAG_RESOLUTIONUNIT)}};
  }
  // Editors often leave these offsets dangling, which is no reason to refuse the pixels.
  const auto exif_offset = file.get_tag<uint64_t>(TIFFTAG_EXIFIFD);
  const auto gps_offset = file.get_tag<uint64_t>(TIFFTAG_GPSIFD);
  if (exif_offset != 0 && TIFFReadEXIFDirectory(file, exif_offset) == 1) {
    metadata.exif_tags = read_directory_tags(file);
  }
  if (gps_offset != 0 && TIFFReadGPSDirectory(file, gps_offset) == 1) {
    metadata.gps_tags = read_directory_tags(file);
  }
  return metadata;
}

void write_tiff_metadata(const TiffFile& file, const ImageMetadata& metadata) {
  const uint64_t exif = write_custom_directory(file, TIFFCreateEXIFDirectory, metadata.exif_tags);
  const uint64_t gps = write_custom_directory(file, TIFFCreateGPSDirectory, metadata.gps_tags);
  if (exif != 0) file.set_tag(TIFFTAG_EXIFIFD, exif);
  if (gps != 0) file.set_tag(TIFFTAG_GPSIFD, gps);
  for (const TiffTag& tag : metadata.tiff_tags) write_tag(file, tag);
  if (const auto& resolution = metadata.resolution) {
    file.set_tag(TIFFTAG_XRESOLUTION, resolution->x);
    file.set_tag(TIFFTAG_YRESOLUTION, resolution->y);
    file.set_tag(TIFFTAG_RESOLUTIONUNIT, std::to_underlying(resolution->unit));
  }
  if (!metadata.description.empty()) {
    file.set_tag(TIFFTAG_IMAGEDESCRIPTION, metadata.description.c_str());
  }
  const auto write_bytes = [&](uint32_t id, const std::string& bytes) {
    if (!bytes.empty()) file.set_tag(id, static_cast<uint32_t>(bytes.size()), bytes.data());
  };
  write_bytes(TIFFTAG_ICCPROFILE, metadata.icc_profile);
  write_bytes(TIFFTAG_XMLPACKET, metadata.xmp);
}

}  // namespace rflab
