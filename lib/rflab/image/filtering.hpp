// Sliding a bank of square kernels over an image.
#pragma once

#include "rflab/core/linalg.hpp"

namespace rflab {

/// The responses of K x n x n `kernels`, K x H x W:
///
///   response(k, y, x) = sum_ij kernel(k, i, j) image(y + i - n/2, x + j - n/2).
///
/// That is the scalar product with a window, so kernels are not flipped. Past its edge the image is
/// mirrored about the outermost pixel. Refuses an image smaller than the kernels.
StackF filter_image(const Image& image, const Stack& kernels);

/// Only rows [begin, end). The memory of `responses` is used again if it has the right size.
void filter_rows(View<const float> image, const Stack& kernels, size_t begin, size_t end,
                 StackF& responses);
/// The same, into memory that has room for them.
void filter_rows(View<const float> image, const Stack& kernels, size_t begin, size_t end,
                 std::span<float> responses);

/// Refuses an image in which a size x size window does not fit.
void require_room_for_filters(size_t height, size_t width, size_t size);

}  // namespace rflab
