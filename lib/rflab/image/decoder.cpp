#include "rflab/image/decoder.hpp"

#include "rflab/core/error.hpp"
#include "rflab/core/limits.hpp"
#include "rflab/core/parallel.hpp"
#include "rflab/image/grey.hpp"
#include "rflab/image/internal/stored_image.hpp"

namespace rflab {
namespace {

void extract_band(std::span<const double> samples, size_t band, const PixelFormat& format, size_t y,
                  std::span<float> line) {
  const size_t band_count = format.get_band_count();
  std::vector<double> values(line.size());
  for (size_t x = 0; x < line.size(); ++x) values[x] = samples[x * band_count + band];
  grey_row(values, 1, format.sample.full_scale, y, line);
}

/// The mean of the bands other than alpha, in which each colour band counts with the luma.
void average_bands(std::span<const double> samples, const PixelFormat& format, size_t y,
                   std::span<float> line) {
  const size_t colour_count = format.get_colour_band_count();
  grey_row(samples, format.model == ColourModel::ycbcr ? 1 : colour_count, format.sample.full_scale,
           y, line);
  for (size_t extra = 0, count = colour_count; extra < format.extra_bands.size(); ++extra) {
    if (format.extra_bands[extra] != ExtraBand::data) continue;
    std::vector<float> added(line.size());
    extract_band(samples, colour_count + extra, format, y, added);
    const auto divisor = static_cast<float>(++count);
    for (size_t x = 0; x < line.size(); ++x) line[x] += (added[x] - line[x]) / divisor;
  }
}

/// Fills `pixels` with whole stored rows from `first` on.
void read_grey(StoredImage& stored, std::optional<size_t> band, size_t first,
               std::span<float> pixels) {
  const PixelFormat format = get_direct_format(stored.format);
  require(!band || *band < format.get_band_count(), "band {} was requested, but the image has {}",
          band.value_or(0) + 1, format.get_band_count());
  std::vector<double> samples;
  for (size_t y = first; !pixels.empty(); ++y, pixels = pixels.subspan(stored.width)) {
    samples.resize(stored.width * stored.format.get_band_count());
    stored.read_row(y, samples);
    convert_to_direct(stored.format, samples);
    if (band) {
      extract_band(samples, *band, format, y, pixels.first(stored.width));
    } else {
      average_bands(samples, format, y, pixels.first(stored.width));
    }
  }
}

/// Fills `pixels` with whole upright rows from `first` on.
void copy_upright(const Image& stored, Orientation orientation, size_t first,
                  std::span<float> pixels) {
  constexpr size_t band = 16;  // rows at a time, so that columns are read by whole cache lines
  const size_t width = stored.shape(orientation.transposes ? 0 : 1);
  const size_t rows = pixels.size() / width;
  for (size_t top = 0; top < rows; top += band) {
    for (size_t x = 0; x < width; ++x) {
      for (size_t y = top; y < std::min(rows, top + band); ++y) {
        const size_t down = orientation.transposes ? x : first + y;
        const size_t across = orientation.transposes ? first + y : x;
        pixels[y * width + x] =
            stored(orientation.mirrors_y ? stored.shape(0) - 1 - down : down,
                   orientation.mirrors_x ? stored.shape(1) - 1 - across : across);
      }
    }
  }
}

}  // namespace

ImageDecoder::ImageDecoder(const Page& page, std::optional<size_t> band)
    : name_(page.name),
      band_(band),
      stored_(with_context(name_, [&] { return open_page(page); })),
      height_(stored_->height),
      width_(stored_->width) {
  if (Orientation(stored_->orientation).transposes) std::swap(height_, width_);
}

ImageDecoder::~ImageDecoder() = default;

void ImageDecoder::read_rows(std::span<float> pixels) {
  if (pixels.size() % width() != 0 || next_row_ + pixels.size() / width() > height()) {
    throw std::logic_error("read_rows: the image has no such rows");
  }
  with_context(name_, [&] {
    if (stored_->orientation == 1) return read_grey(*stored_, band_, next_row_, pixels);
    if (whole_.size() != height() * width()) {
      require_memory(4.0 * (height() * width() + pixels.size()), "turning it upright");
      whole_.resize({stored_->height, stored_->width});
      read_grey(*stored_, band_, 0, elements(whole_));
    }
    copy_upright(whole_, Orientation(stored_->orientation), next_row_, pixels);
  });
  next_row_ += pixels.size() / width();
}

void for_each_strip(ImageDecoder& decoder, size_t rows, size_t margin,
                    const std::function<void(const Strip&)>& visit) {
  const size_t height = decoder.height(), width = decoder.width();
  const auto load = [&](Strip& strip, const Strip& before) {
    const size_t begin = before.top + before.end;
    const size_t end = std::min(height, begin + rows);
    strip.top = begin - std::min(begin, margin);
    strip.begin = begin - strip.top;
    strip.end = end - strip.top;
    strip.pixels.resize({std::min(height, end + margin) - strip.top, width});
    const auto shared = elements(before.pixels).subspan((strip.top - before.top) * width);
    std::ranges::copy(shared, strip.pixels.data());
    decoder.read_rows(elements(strip.pixels).subspan(shared.size()));
  };
  Strip strip{zeros<float>(0, width), 0, 0, 0};
  Strip next = strip;
  load(next, strip);
  while (strip.top + strip.end < height) {
    std::swap(strip, next);
    parallel_for(2, [&](size_t task) {
      if (task == 0) visit(strip);
      if (task == 1 && strip.top + strip.end < height) load(next, strip);
    });
  }
}

}  // namespace rflab
