// What the samples of a pixel are, and what they mean.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace rflab {

struct SampleFormat {
  unsigned depth = 8;  // bits
  bool is_float = false, is_signed = false;
  double full_scale = 255;  // the stored value that stands for 1

  /// The depth of the C++ type that holds a sample: 8, 16, 32 or 64.
  [[nodiscard]] unsigned get_storage_depth() const;
  bool operator==(const SampleFormat&) const = default;
};

enum class ColourModel { grey, inverted_grey, indexed, rgb, ycbcr, cmyk };

/// The values are those of TIFF's ExtraSamples tag.
enum class ExtraBand : std::uint16_t { data, premultiplied_alpha, alpha };

/// Red, green, blue and alpha, from 0 to 65,535.
using PaletteEntry = std::array<std::uint16_t, 4>;

struct PixelFormat {
  SampleFormat sample;
  ColourModel model = ColourModel::grey;
  std::vector<ExtraBand> extra_bands;  // after the bands of the colour model
  std::vector<PaletteEntry> palette;   // of an indexed image

  [[nodiscard]] std::size_t get_colour_band_count() const;
  [[nodiscard]] std::size_t get_band_count() const {
    return get_colour_band_count() + extra_bands.size();
  }
  [[nodiscard]] bool has_transparent_palette() const;
  bool operator==(const PixelFormat&) const = default;
};

/// Indexed becomes RGB, with alpha if the palette has any, and inverted grey becomes grey.
PixelFormat get_direct_format(const PixelFormat& format);

/// Converts interleaved `samples` from `format` to get_direct_format(format).
void convert_to_direct(const PixelFormat& format, std::vector<double>& samples);

}  // namespace rflab
