// White samples, cut into the blocks that a pass reads.
#pragma once

#include "rflab/core/kernels.hpp"

namespace rflab {

/// A row of a block holds as many samples side by side as fill one vector, and at least one.
struct Batch {
  std::span<const Factor> blocks;
  size_t samples = 0;  // any further places hold zeros

  [[nodiscard]] Precision precision() const { return blocks[0].precision; }
  bool operator==(const Batch& other) const {
    return blocks.data() == other.blocks.data() && samples == other.samples;
  }
};

/// A block's sources and scores fit in the second-level cache together. In coarse precision it is
/// rounded once, for every pass. The samples, one to a row, must outlive their blocks.
class SampleBlocks {
 public:
  /// Neighbouring samples tend to be alike, so each batch takes every `batches`-th row.
  SampleBlocks(View<const float> samples, Precision precision, size_t batches = 1);
  SampleBlocks(const SampleBlocks&) = delete;
  SampleBlocks& operator=(const SampleBlocks&) = delete;

  Batch all;
  std::vector<Batch> parts;

  static constexpr size_t longest = 240;
  /// Of the 31 bits of a coarse sum the weights get more than the samples, since their rounding
  /// errors do not average out.
  static constexpr float sample_length = 16'000, weight_length = 130'000;

 private:
  std::vector<Factor> blocks_;
  std::vector<float> last_row_;  // if the samples do not fill it
};

}  // namespace rflab
