#include <cstring>

#include "rflab/core/internal/formulas.hpp"
#include "rflab/core/kernels.hpp"

namespace rflab {

// Gather instructions are slower than fetching neighbours in pairs, so only the first and the last
// loop are in vectors.
RFLAB_HOT_FORMULAS void interpolate_line(std::span<float> result, View<const float> image,
                                         std::complex<float> start, std::complex<float> step) {
  constexpr int run = 80, vector = 8;
  const auto right = static_cast<int>(image.columns) - 1, bottom = static_cast<int>(image.rows) - 1;
  const auto stride = static_cast<int>(image.stride), length = static_cast<int>(result.size());
  for (int begin = 0; begin < length; begin += run) {
    const int count = std::min(run, length - begin),
              padded = (count + vector - 1) / vector * vector;
    std::array<int, run> corners;
    std::array<float, run> across, down, values;
    std::array<std::array<float, 2>, run> upper, lower;
    for (int i = 0; i < padded; ++i) {
      const auto steps = static_cast<float>(begin + i);
      const float x = std::min<float>(right, std::max(0.0F, start.real() + steps * step.real()));
      const float y = std::min<float>(bottom, std::max(0.0F, start.imag() + steps * step.imag()));
      const int column = std::min(static_cast<int>(x), right - 1);
      const int line = std::min(static_cast<int>(y), bottom - 1);
      corners[i] = line * stride + column;
      across[i] = x - static_cast<float>(column);
      down[i] = y - static_cast<float>(line);
    }
    for (int i = 0; i < padded; ++i) {
      std::memcpy(&upper[i], image.data + corners[i], sizeof(upper[i]));
      std::memcpy(&lower[i], image.data + corners[i] + stride, sizeof(lower[i]));
    }
    for (int i = 0; i < padded; ++i) {
      const float above = upper[i][0] + across[i] * (upper[i][1] - upper[i][0]);
      const float below = lower[i][0] + across[i] * (lower[i][1] - lower[i][0]);
      values[i] = above + down[i] * (below - above);
    }
    std::copy_n(values.begin(), count, &result[begin]);
  }
}

}  // namespace rflab
