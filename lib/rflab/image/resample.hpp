// Warping, reducing and blurring. Unless said otherwise, the pixels of an image's border
// repeat beyond it.
#pragma once

#include "rflab/core/linalg.hpp"
#include "rflab/image/similarity.hpp"

namespace rflab {

/// An image, or a rectangle in one, that is only read.
using Pixels = View<const float>;

inline Pixels cropped(Pixels image, size_t top, size_t left, size_t height, size_t width) {
  return image.part(top, left, height, width);
}

/// The bottom right pixel's position. Half of it is the image's centre.
inline Complex last_pixel(Pixels image) { return {image.columns - 1.0, image.rows - 1.0}; }

/// Whether the point lies on one of the image's pixels.
inline bool covers(Pixels image, Complex z) {
  z -= last_pixel(image) / 2.0;
  return 2 * std::abs(z.real()) <= image.columns && 2 * std::abs(z.imag()) <= image.rows;
}

/// result(z) = image(to_image(z)), bilinear.
Image warped(Pixels image, const Similarity& to_image, size_t height, size_t width);

/// The same for people to look at: by Lanczos's kernel, smoothed first where it shrinks the image,
/// and zero where the image has nothing to show.
Image warped_finely(Pixels image, const Similarity& to_image, size_t height, size_t width);

/// The image at the positions (x, y), bilinear. All sides must be under 32,767.
MatrixF sampled(Pixels image, const MatrixF& x, const MatrixF& y);

/// Every second row and column, from the first, after a 5 x 5 binomial filter.
Image halved(Pixels image);

/// By a Gaussian that is cut off at about twice its deviation.
Image blurred(Pixels image, double deviation);

/// The difference of two blurs: what lies between those scales.
Image band_passed(Pixels image, double fine, double coarse);

double mean_square(Pixels image);

}  // namespace rflab
