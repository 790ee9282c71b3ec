// An open TIFF file, with libtiff's complaints turned into refusals.
#pragma once

#include <tiffio.h>

#include "rflab/image/internal/stored_image.hpp"

namespace rflab {

/// The PhotometricInterpretation of each ColourModel.
inline constexpr std::array tiff_photometrics{PHOTOMETRIC_MINISBLACK, PHOTOMETRIC_MINISWHITE,
                                              PHOTOMETRIC_PALETTE,    PHOTOMETRIC_RGB,
                                              PHOTOMETRIC_YCBCR,      PHOTOMETRIC_SEPARATED};

/// MetaMorph's UIC2 tag, which has an entry for each plane of an STK file.
inline constexpr uint32_t metamorph_plane_tag = 33'629;

class TiffFile {
 public:
  /// For reading, at the directory that starts `offset` bytes in, or else at the first.
  explicit TiffFile(const std::filesystem::path& path, size_t offset = 0);
  /// In one of TIFFOpen's modes.
  TiffFile(const std::filesystem::path& path, const std::string& mode);
  TiffFile(const TiffFile&) = delete;
  operator TIFF*() const { return file_.get(); }

  template <class T = uint16_t>
  [[nodiscard]] T get_tag(uint32_t id, T fallback = {}) const {
    T value = fallback;
    return TIFFGetFieldDefaulted(file_.get(), id, &value) == 1 ? value : fallback;
  }
  [[nodiscard]] std::string get_description() const {
    return get_tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  }
  void set_tag(uint32_t id, auto... values) const {
    check(TIFFSetField(file_.get(), id, values...) == 1);
  }

  /// Throws libtiff's message: as an InputError when reading, and a Failure when writing.
  void check(bool success) const;

  /// Decodes the first `byte_count` bytes of a strip or tile, and returns how many there were.
  /// Refuses one that was never written, or that its decoder reports as damaged.
  size_t decode(uint32_t part, void* target, size_t byte_count);

  /// The same part of a later one of the uncompressed planes that follow this directory's own.
  void read_contiguous_plane(size_t plane, uint32_t strip, void* target, size_t byte_count) const;
  [[nodiscard]] size_t get_plane_byte_count() const;

 private:
  bool is_writing_;
  std::string error_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> file_{nullptr, TIFFClose};
};

}  // namespace rflab
