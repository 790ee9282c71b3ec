#include "rflab/filters/restoration.hpp"

#include <cmath>

#include "rflab/core/error.hpp"
#include "rflab/core/internal/formulas.hpp"
#include "rflab/core/parallel.hpp"
#include "rflab/image/filtering.hpp"

namespace rflab {
namespace {

/// An orthonormal basis of all that the constant window and the kernels span.
Matrix spanning_rows(const Stack& kernels) {
  const size_t count = kernels.shape(0), size = kernels.shape(1);
  Matrix vectors = zeros(count + 1, size * size);
  std::ranges::copy(elements(kernels), vectors.data());
  std::ranges::fill(row(vectors, count), 1);
  vectors = unit_rows(vectors);
  const Eigensystem system = symmetric_eigensystem(gram(transposed(vectors)));
  const size_t null = std::ranges::lower_bound(system.values, 1e-12) - system.values.begin();
  return unit_rows(product(row_range(system.vectors, null, count + 1), vectors));
}

/// Where all n^2 windows cover a pixel, projecting and averaging are the same at every pixel, and
/// so one filter of 2n - 1 pixels a side: the sum of the basis kernels' autocorrelations, over n^2.
Stack inner_kernel(const Matrix& basis, size_t size) {
  Stack kernel = zeros(1, 2 * size - 1, 2 * size - 1);
  for (size_t k = 0; k < basis.shape(0); ++k) {
    for (size_t place = 0; place < size * size; ++place) {
      const double weight = basis(k, place) / static_cast<double>(size * size);
      for (size_t i = 0; i < size; ++i) {
        double* target = &kernel(0, size - 1 + i - place / size, size - 1 - place % size);
        const double* source = &basis(k, i * size);
        for (size_t j = 0; j < size; ++j) target[j] += weight * source[j];
      }
    }
  }
  return kernel;
}

/// The places in [0, count) that are less than `margin` from an end, or else `all` of them.
std::vector<size_t> outer_places(size_t count, size_t margin, bool all) {
  std::vector<size_t> places;
  for (size_t place = 0; place < count; ++place) {
    if (!all && place == margin) place = std::max(place, count - margin);
    if (place < count) places.push_back(place);
  }
  return places;
}

/// Along an axis of `length` pixels, the windows that cover `place` start in [first, last).
struct Cover {
  size_t first, last;
  Cover(size_t place, size_t size, size_t length)
      : first(place < size ? 0 : place + 1 - size), last(std::min(place, length - size) + 1) {}
  [[nodiscard]] size_t count() const { return last - first; }
};

Image one_response(const Image& image, const Stack& kernel) {
  auto response = Image::from_shape(image.shape());
  filter_rows(image, kernel, 0, image.shape(0), elements(response));
  return response;
}

Stack mean_kernel(size_t size) {
  return zeros(1, size, size) + 1 / static_cast<double>(size * size);
}

/// In searches side by side, which need not wait for one another.
RFLAB_HOT_FORMULAS std::pair<float, float> extremes_of(std::span<const float> values) {
  std::array<float, 32> least, most;
  least.fill(HUGE_VALF);
  most.fill(-HUGE_VALF);
  for (size_t begin = 0; begin < values.size(); begin += least.size()) {
    for (size_t k = 0; k < std::min(least.size(), values.size() - begin); ++k) {
      const float value = values[begin + k];
      least[k] = value < least[k] ? value : least[k];
      most[k] = value > most[k] ? value : most[k];
    }
  }
  return {std::ranges::min(least), std::ranges::max(most)};
}

}  // namespace

Restorer::Restorer(const Stack& kernels) : size_(kernels.shape(1)) {
  const Matrix basis = spanning_rows(kernels);
  basis_ = converted<float>(basis);
  inner_ = inner_kernel(basis, size_);
}

Image Restorer::rows(View<const float> image, size_t begin, size_t end) const {
  require_room_for_filters(image.rows, image.columns, size_);
  auto restored = Image::from_shape({end - begin, image.columns});
  if (std::min(image.rows, image.columns) >= inner_.shape(1))  // or else all of it is border
    filter_rows(image, inner_, begin, end, elements(restored));
  parallel_blocks(end - begin, 16 * size_, [&](size_t first, size_t last) {
    restore_border(image, begin + first, begin + last, &restored(first, 0));
  });
  return restored;
}

// Fewer windows cover a pixel near an edge, so there they are projected one by one.
void Restorer::restore_border(View<const float> image, size_t begin, size_t end,
                              float* restored) const {
  const size_t height = image.rows, width = image.columns, margin = size_ - 1;
  Image sums = zeros<float>(end - begin, width);
  for (size_t top = Cover(begin, size_, height).first; top < Cover(end - 1, size_, height).last;
       ++top) {
    const size_t first = std::max(top, begin), last = std::min(top + size_, end);
    const bool near_edge = first < margin || last + margin > height;
    const auto lefts = outer_places(width - margin, margin, near_edge);
    MatrixF windows = zeros<float>(lefts.size(), size_ * size_);
    for (size_t w = 0; w < lefts.size(); ++w) {
      for (size_t i = 0; i < size_; ++i)
        std::copy_n(&image[top + i, lefts[w]], size_, &windows(w, i * size_));
    }
    multiply(windows, product(windows, transposed(basis_)), basis_);
    for (size_t y = first; y < last; ++y) {
      for (size_t w = 0; w < lefts.size(); ++w) {
        const float* guess = &windows(w, (y - top) * size_);
        float* sum = &sums(y - begin, lefts[w]);
        for (size_t j = 0; j < size_; ++j) sum[j] += guess[j];
      }
    }
  }
  for (size_t y = begin; y < end; ++y, restored += width) {
    const size_t down = Cover(y, size_, height).count();
    for (const size_t x : outer_places(width, margin, down < size_)) {
      restored[x] = sums(y - begin, x) / static_cast<float>(down * Cover(x, size_, width).count());
    }
  }
}

Image restore_image(const Image& image, const Stack& kernels) {
  return Restorer(kernels).rows(image, 0, image.shape(0));
}

Image window_mean(const Image& image, size_t size) {
  return one_response(image, mean_kernel(size));
}

Image literal_restoration(const Image& image, const Stack& kernels) {
  Stack sum = mean_kernel(kernels.shape(1));
  for (size_t k = 0; k < kernels.shape(0); ++k) add_scaled(elements(sum), 1, row(kernels, k));
  return one_response(image, sum);
}

double psnr(const Image& original, const Image& restored) {
  require(original.shape() == restored.shape(), "images of different sizes cannot be compared");
  PsnrMeter meter;
  meter.add(elements(original), elements(restored));
  return meter.psnr();
}

void PsnrMeter::add(std::span<const float> original, std::span<const float> restored) {
  const auto [darkest, brightest] = extremes_of(original);
  darkest_ = std::min(darkest_, darkest);
  brightest_ = std::max(brightest_, brightest);
  squared_error_ += squared_distance(original, restored);
  pixels_ += original.size();
}

double PsnrMeter::psnr() const {
  const double error = std::sqrt(squared_error_ / static_cast<double>(pixels_));
  return std::min(200.0, 20 * std::log10(range() / error));
}

}  // namespace rflab
