#include "rflab/ica/internal/sample_blocks.hpp"

#include "rflab/core/parallel.hpp"

namespace rflab {

SampleBlocks::SampleBlocks(View<const float> samples, Precision precision, size_t batches) {
  constexpr size_t least_coarse_sources = 32;  // with fewer, rounding costs more than it saves
  if (samples.columns < least_coarse_sources) precision = Precision::single;
  const size_t abreast = samples.stride > samples.columns
                             ? 1
                             : std::clamp(vector_lanes() / samples.columns, 1UZ, samples.rows);
  const size_t rows = samples.rows / abreast, width = abreast * samples.columns;
  const size_t stride = abreast * samples.stride;
  const size_t per_batch = (rows - 1) / (batches * longest) + 1;
  const auto rows_in = [&](size_t batch) { return (rows - batch - 1) / batches + 1; };

  blocks_.resize(batches * per_batch, Factor(precision));
  parallel_blocks(blocks_.size(), precision == Precision::coarse ? 32 : blocks_.size(),
                  [&](size_t begin, size_t end) {
                    for (size_t index = begin; index < end; ++index) {
                      const size_t batch = index % batches, block = index / batches;
                      const size_t first = rows_in(batch) * block / per_batch;
                      const size_t last = rows_in(batch) * (block + 1) / per_batch;
                      blocks_[batch * per_batch + block].rows_of(
                          {samples.data + (batch + first * batches) * stride, last - first, width,
                           batches * stride},
                          sample_length);
                    }
                  });
  if (const size_t rest = samples.rows % abreast; rest > 0) {
    last_row_.resize(width);
    std::copy_n(samples.data + rows * stride, rest * samples.columns, last_row_.begin());
    blocks_.emplace_back(precision).rows_of({last_row_.data(), 1, width}, sample_length);
  }
  all = {blocks_, samples.rows};
  for (size_t batch = 0; batch < batches; ++batch)
    parts.push_back({all.blocks.subspan(batch * per_batch, per_batch), rows_in(batch) * abreast});
}

}  // namespace rflab
