// # Filtering
//
// A response is the scalar product of a kernel with the window around a pixel. Random kernels have
// no symmetry, so a flip, a transpose or a window that is off by one would show.
#include "rflab/image/filtering.hpp"

#include "rflab/core/error.hpp"
#include "rflab/core/random.hpp"
#include "support/numbers.hpp"

namespace rflab {
namespace {

double response_by_definition(const Image& image, const Stack& kernels, size_t k, int y, int x) {
  const auto size = static_cast<int>(kernels.shape(1));
  const auto mirror = [](int place, size_t length) {
    const int last = static_cast<int>(length) - 1;
    return last - std::abs(last - std::abs(place));
  };
  double sum = 0;
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < size; ++j) {
      sum += kernels(k, i, j) * image(mirror(y + i - size / 2, image.shape(0)),
                                      mirror(x + j - size / 2, image.shape(1)));
    }
  }
  return sum;
}

}  // namespace

SCENARIO("Responses are the sums that define them, at the border and in strips too") {
  Random random(1);
  for (const size_t size : {1, 2, 3, 4, 5, 8}) {
    // Every size of the last group of four occurs, and a lone kernel, which takes rows in fours.
    for (const auto [count, width] :
         {std::array{size + 2, size}, {size + 2, 83}, {1, size}, {1, 83}}) {
      const Image image = converted<float>(random.normal_matrix(11, width));
      const Stack kernels = reshaped(random.normal_matrix(count, size * size), count, size, size);
      Stack expected = zeros(count, 11, width);
      for (size_t i = 0; i < expected.size(); ++i) {
        expected.flat(i) =
            response_by_definition(image, kernels, i / (11 * width),
                                   static_cast<int>(i / width % 11), static_cast<int>(i % width));
      }
      const StackF whole = filter_image(image, kernels);
      StackF strip;
      filter_rows(image, kernels, 4, 9, strip);
      CHECK(max_difference(whole, expected) < 1e-4);
      for (size_t k = 0; k < count; ++k) {
        CHECK(max_difference(row(strip, k), row(whole, k).subspan(4 * width, 5 * width)) == 0);
      }
    }
  }
  CHECK_THROWS_AS(filter_image(zeros<float>(4, 9), zeros(1, 5, 5)), InputError);
}

}  // namespace rflab
