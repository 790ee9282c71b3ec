// Rebuilding an image from what a bank of K x n x n kernels keeps of it: each window's mean and its
// K responses (Lenz and Österberg 1992, section 6).
#pragma once

#include <cmath>

#include "rflab/core/linalg.hpp"

namespace rflab {

/// The overlap-add projection. Each window that fits in the image is replaced by its mean plus its
/// least-squares projection on the kernels, and each pixel is the average over the windows that
/// cover it. The kernels' signs, order and lengths make no difference.
Image restore_image(const Image& image, const Stack& kernels);

/// That restoration, prepared once for many images or strips.
class Restorer {
 public:
  explicit Restorer(const Stack& kernels);

  /// Rows [begin, end). They depend on no row that is more than n - 1 away.
  [[nodiscard]] Image rows(View<const float> image, size_t begin, size_t end) const;

 private:
  void restore_border(View<const float> image, size_t begin, size_t end, float* restored) const;

  size_t size_;    // n
  MatrixF basis_;  // orthonormal rows that span the constant window and the kernels
  Stack inner_;    // the one kernel that does the whole job n - 1 or more pixels from the edges
};

/// The mean of the size x size window around each pixel.
Image window_mean(const Image& image, size_t size);

/// The paper's restoration: the window's mean plus the sum of the responses. It changes with the
/// sign of each kernel, which learning leaves to chance.
Image literal_restoration(const Image& image, const Stack& kernels);

/// Peak signal-to-noise ratio in decibels, at most 200. The peak is the original's range of grey.
double psnr(const Image& original, const Image& restored);

/// The same, gathered piece by piece.
class PsnrMeter {
 public:
  void add(std::span<const float> original, std::span<const float> restored);
  [[nodiscard]] double range() const { return double{brightest_} - darkest_; }
  [[nodiscard]] double psnr() const;

 private:
  float darkest_ = HUGE_VALF, brightest_ = -HUGE_VALF;
  double squared_error_ = 0;
  size_t pixels_ = 0;
};

}  // namespace rflab
