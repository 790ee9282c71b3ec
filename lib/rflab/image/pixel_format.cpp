#include "rflab/image/pixel_format.hpp"

#include <algorithm>
#include <bit>

#include "rflab/core/error.hpp"

namespace rflab {

unsigned SampleFormat::get_storage_depth() const {
  return std::max(is_float ? 32U : 8U, std::bit_ceil(depth));
}

size_t PixelFormat::get_colour_band_count() const {
  if (model == ColourModel::cmyk) return 4;
  return model == ColourModel::rgb || model == ColourModel::ycbcr ? 3 : 1;
}

bool PixelFormat::has_transparent_palette() const {
  return std::ranges::any_of(palette, [](const PaletteEntry& entry) { return entry[3] != 65'535; });
}

PixelFormat get_direct_format(const PixelFormat& format) {
  PixelFormat direct{format.sample, format.model, format.extra_bands};
  if (format.model == ColourModel::inverted_grey) direct.model = ColourModel::grey;
  if (format.model != ColourModel::indexed) return direct;
  direct.model = ColourModel::rgb;
  direct.sample =
      format.sample.depth > 8 ? SampleFormat{.depth = 16, .full_scale = 65'535} : SampleFormat{};
  if (format.has_transparent_palette()) direct.extra_bands.push_back(ExtraBand::alpha);
  return direct;
}

void convert_to_direct(const PixelFormat& format, std::vector<double>& samples) {
  const size_t band_count = format.get_band_count();
  if (format.model == ColourModel::inverted_grey) {
    for (size_t i = 0; i < samples.size(); i += band_count) {
      samples[i] = format.sample.full_scale - samples[i];
    }
  }
  if (format.model != ColourModel::indexed) return;
  const SampleFormat target = get_direct_format(format).sample;
  const double gain = target.full_scale / format.sample.full_scale;
  const bool has_alpha = format.has_transparent_palette();
  std::vector<double> direct;
  direct.reserve(4 * samples.size());
  for (size_t i = 0; i < samples.size(); i += band_count) {
    require(samples[i] >= 0 && samples[i] < format.palette.size(),
            "colour index {} is outside the palette of {} entries", samples[i],
            format.palette.size());
    const PaletteEntry& entry = format.palette[static_cast<size_t>(samples[i])];
    for (size_t band = 0; band < 3; ++band) direct.push_back(entry[band] >> (16 - target.depth));
    for (size_t band = 1; band < band_count; ++band) direct.push_back(gain * samples[i + band]);
    if (has_alpha) direct.push_back(entry[3] >> (16 - target.depth));
  }
  samples = std::move(direct);
}

}  // namespace rflab
