// What an image file records besides its pixels.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace rflab {

struct Resolution {
  /// The values are those of TIFF's ResolutionUnit tag.
  enum class Unit : std::uint16_t { none = 1, inch, centimetre };

  double x = 1, y = 1;  // pixels per unit
  Unit unit = Unit::none;

  bool operator==(const Resolution&) const = default;
};

struct TiffTag {
  std::uint32_t id;
  std::uint16_t type;          // TIFF's field type
  std::vector<double> values;  // of a text, each byte and the terminating zero

  bool operator==(const TiffTag&) const = default;
};

/// A PNG chunk or a JPEG marker segment that is copied without being interpreted.
struct OpaqueSegment {
  std::string type;  // four letters for PNG; the marker's byte for JPEG
  std::string bytes;
};

struct ImageMetadata {
  std::optional<Resolution> resolution;
  std::string icc_profile, xmp;

  // From PNG and JPEG.
  std::string exif;  // from its TIFF header on
  std::vector<OpaqueSegment> png_chunks, jpeg_segments;

  // From TIFF, or decoded from `exif`.
  std::vector<TiffTag> tiff_tags, exif_tags, gps_tags;
  std::string description;

  // From TIFF.
  bool is_big_endian = false;  // ImageJ's private tags are in the file's byte order
  bool is_planar = false, is_compressed = false;
};

}  // namespace rflab
