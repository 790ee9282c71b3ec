// TIFF files written with libtiff alone, so that our writer has no part in a test's input.
#pragma once

#include <doctest/doctest.h>
#include <tiffio.h>

#include <functional>
#include <memory>

#include "rflab/core/tensor.hpp"
#include "rflab/io/files.hpp"

namespace rflab {

using TiffHandle = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

inline TiffHandle open_test_tiff(const Path& path, const char* mode = "r") {
  TiffHandle file(TIFFOpen(path.c_str(), mode), TIFFClose);
  REQUIRE(file);
  return file;
}

inline void set_test_tag(TIFF* file, uint32_t id, auto... values) {
  REQUIRE(TIFFSetField(file, id, values...) == 1);
}

/// Each page is a list of bands with values from 0 to 1, stored in 8 bits. `set_tags` is called for
/// the first page, after the defaults are set.
inline void write_test_tiff(const Path& path, const std::vector<std::vector<Image>>& pages,
                            const std::string& description = "",
                            const std::function<void(TIFF*)>& set_tags = {}) {
  const TiffHandle file = open_test_tiff(path, "w");
  for (const std::vector<Image>& bands : pages) {
    set_test_tag(file.get(), TIFFTAG_IMAGELENGTH, static_cast<uint32_t>(bands[0].shape(0)));
    set_test_tag(file.get(), TIFFTAG_IMAGEWIDTH, static_cast<uint32_t>(bands[0].shape(1)));
    set_test_tag(file.get(), TIFFTAG_SAMPLESPERPIXEL, static_cast<int>(bands.size()));
    set_test_tag(file.get(), TIFFTAG_BITSPERSAMPLE, 8);
    set_test_tag(file.get(), TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    set_test_tag(file.get(), TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    if (&bands == pages.data()) {
      if (!description.empty()) {
        set_test_tag(file.get(), TIFFTAG_IMAGEDESCRIPTION, description.c_str());
      }
      if (set_tags) set_tags(file.get());
    }
    std::vector<uint8_t> bytes(bands.size() * bands[0].size());
    for (size_t i = 0; i < bytes.size(); ++i) {
      const float value = bands[i % bands.size()].flat(i / bands.size());
      bytes[i] = std::lround(255 * std::clamp(value, 0.0F, 1.0F));
    }
    REQUIRE(TIFFWriteEncodedStrip(file.get(), 0, bytes.data(), bytes.size()) > 0);
    REQUIRE(TIFFWriteDirectory(file.get()) == 1);
  }
}

template <class T>
T get_test_tag(const Path& path, uint32_t id) {
  const TiffHandle file = open_test_tiff(path);
  std::conditional_t<std::is_same_v<T, std::string>, const char*, T> value{};
  REQUIRE(TIFFGetField(file.get(), id, &value) == 1);
  return value;
}

}  // namespace rflab
