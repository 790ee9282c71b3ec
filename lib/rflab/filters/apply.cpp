#include "rflab/filters/apply.hpp"

#include "rflab/core/error.hpp"
#include "rflab/core/limits.hpp"
#include "rflab/core/parallel.hpp"
#include "rflab/image/filtering.hpp"

namespace rflab {

static Stack checked_bank(Stack filters) {
  constexpr size_t most = max_patch_size * max_patch_size;
  const auto [count, height, width] = filters.shape();
  require(filters.size() > 0 && height == width && width <= max_patch_size && count <= most,
          "the filters are {} x {} x {}, and should be K x n x n with n up to {} and K up to {}",
          count, height, width, max_patch_size, most);
  require(largest_magnitude(elements(filters)) <= 1e30,
          "a filter has a weight that is NaN, infinite or beyond 1e30");
  return filters;
}

BankApplier::BankApplier(Stack filters)
    : filters_(checked_bank(std::move(filters))), restorer_(filters_) {}

void BankApplier::apply(View<const float> strip, size_t begin, size_t end, FilteredImage& result) {
  // No response, and no partial sum of one, can exceed the product of these.
  const double gain = largest_magnitude(elements(filters_)) * row(filters_, 0).size();
  const auto level = static_cast<float>(std::min(1e30, 1e38 / gain));
  const size_t beyond = parallel_sum(strip.rows, 64, [&](size_t first, size_t last) {
    size_t count = 0;
    for (size_t y = first; y < last; ++y) {
      unsigned in_row = 0;
      for (const float value : std::span(&strip[y, 0], strip.columns))
        in_row += std::abs(value) <= level ? 0 : 1;
      count += in_row;
    }
    return count;
  });
  require(beyond == 0,
          "a pixel is NaN, infinite or beyond {:.2g}, where the bank's weights could make the "
          "responses overflow",
          level);
  filter_rows(strip, filters_, begin, end, result.responses);
  result.restored = restorer_.rows(strip, begin, end);
  for (size_t y = begin; y < end; ++y)
    meter_.add({&strip[y, 0], strip.columns}, row(result.restored, y - begin));
  result.psnr = meter_.psnr();
}

void BankApplier::finish() const { require(meter_.range() > 0, "the image is constant"); }

FilteredImage apply_bank(View<const float> image, const Stack& filters) {
  BankApplier applier(filters);
  require_memory((filters.shape(0) + 1.0) * image.rows * image.columns * sizeof(float),
                 "the filtered image");
  FilteredImage result;
  applier.apply(image, 0, image.rows, result);
  applier.finish();
  return result;
}

}  // namespace rflab
