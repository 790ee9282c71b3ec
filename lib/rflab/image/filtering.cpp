// A row of responses is a product: the kernels, one to a row, times the image's lines, each shifted
// by every column of the window.
#include "rflab/image/filtering.hpp"

#include <numeric>

#include "rflab/core/error.hpp"
#include "rflab/core/kernels.hpp"
#include "rflab/core/memory.hpp"
#include "rflab/core/parallel.hpp"

namespace rflab {
namespace {

/// The place in [0, count) that `shifted` - `margin` is mirrored to.
size_t mirrored_place(size_t shifted, size_t margin, size_t count) {
  const size_t place = shifted < margin ? margin - shifted : shifted - margin;
  return place < count ? place : 2 * (count - 1) - place;
}

/// Line `shifted` of the image as it is when mirrored outwards far enough for every window.
void copy_padded(View<const float> image, size_t size, size_t shifted, float* line) {
  const size_t margin = size / 2;
  const size_t width = image.columns;
  const std::span source(&image[mirrored_place(shifted, margin, image.rows), 0], width);
  std::ranges::copy(source, line + margin);
  for (size_t i = 0; i + 1 < size; ++i) {
    const size_t x = i < margin ? i : width + i;
    line[x] = source[mirrored_place(x, margin, width)];
  }
}

/// The kernels, one to a row. A lone kernel would use each pixel that is loaded only once, so it
/// stands there `rows` times, each time a line lower, and gives as many rows of its response.
MatrixF weights_of(const Stack& kernels, size_t rows) {
  const size_t count = kernels.shape(0), size = kernels.shape(1);
  MatrixF weights = zeros<float>(count * rows, (size + rows - 1) * size);
  for (size_t k = 0; k < count * rows; ++k)
    std::ranges::copy(row(kernels, k / rows), &weights(k, k % rows * size));
  return weights;
}

/// The responses to the image's rows from `top` on, into `first` and every `plane` values after it.
void filter_band(View<const float> image, const Stack& kernels, size_t top, View<float> first,
                 size_t plane) {
  const size_t count = kernels.shape(0), size = kernels.shape(1), width = image.columns;
  const size_t at_once = count == 1 ? 4 : 1, lines = size + at_once - 1;
  const MatrixF weights = weights_of(kernels, at_once);
  Block ring(lines, width + size);  // the padded lines that the windows of those rows cover
  std::vector<const float*> shifted(lines * size);
  for (size_t y = 0, padded = 0; y < first.rows; y += at_once) {
    const size_t rows = std::min(at_once, first.rows - y), covered = size + rows - 1;
    for (; padded < y + covered; ++padded)
      copy_padded(image, size, top + padded, ring.row(padded % lines));
    for (size_t i = 0; i < covered; ++i)
      std::iota(&shifted[i * size], &shifted[i * size] + size, ring.row((y + i) % lines));
    const size_t upcoming = std::min(top + padded - size / 2, image.rows - 1);
    multiply_shifted({&first[y, 0], count * rows, width, count == 1 ? width : plane}, weights,
                     std::span(shifted).first(covered * size), &image[upcoming, 0]);
  }
}

}  // namespace

void require_room_for_filters(size_t height, size_t width, size_t size) {
  require(height >= size && width >= size, "the image is {}x{}, smaller than the {}x{} filters",
          width, height, size, size);
}

void filter_rows(View<const float> image, const Stack& kernels, size_t begin, size_t end,
                 std::span<float> responses) {
  require(kernels.shape(1) > 0 && kernels.shape(1) == kernels.shape(2), "filters must be square");
  require_room_for_filters(image.rows, image.columns, kernels.shape(1));
  const size_t plane = (end - begin) * image.columns;
  if (begin > end || end > image.rows || responses.size() != kernels.shape(0) * plane)
    throw std::logic_error("filter_rows: no such rows");
  prefer_huge_pages_for(responses);
  const size_t band = std::clamp<size_t>((end - begin) / 32 * 4, 4, 128);
  parallel_blocks(end - begin, band, [&](size_t first, size_t last) {
    filter_band(image, kernels, begin + first,
                {responses.data() + first * image.columns, last - first, image.columns}, plane);
  });
}

void filter_rows(View<const float> image, const Stack& kernels, size_t begin, size_t end,
                 StackF& responses) {
  responses.resize({kernels.shape(0), end - std::min(begin, end), image.columns});
  filter_rows(image, kernels, begin, end, elements(responses));
}

StackF filter_image(const Image& image, const Stack& kernels) {
  StackF responses;
  filter_rows(image, kernels, 0, image.shape(0), responses);
  return responses;
}

}  // namespace rflab
