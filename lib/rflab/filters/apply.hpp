// A bank's responses to an image, and the image restored from them: what `rflab apply` does.
#pragma once

#include "rflab/filters/restoration.hpp"

namespace rflab {

struct FilteredImage {
  StackF responses;  // K x H x W
  Image restored;
  double psnr = 0;  // of all the rows so far
};

FilteredImage apply_bank(View<const float> image, const Stack& filters);

/// The same for an image that comes in strips. It refuses a bank that is not K x n x n.
class BankApplier {
 public:
  explicit BankApplier(Stack filters);
  /// Rows [begin, end) of `strip`, which has n - 1 more on each side where the image has them.
  void apply(View<const float> strip, size_t begin, size_t end, FilteredImage& result);
  /// Refuses an image that has turned out to be constant.
  void finish() const;

 private:
  Stack filters_;
  Restorer restorer_;
  PsnrMeter meter_;
};

}  // namespace rflab
