#include "rflab/ica/internal/moments.hpp"

#include "rflab/core/parallel.hpp"

namespace rflab {
namespace {

/// The blocks that are summed in single precision, before the sum goes on in double.
constexpr size_t single_run = 12;
/// Each factor of a moment gets half of a coarse sum's 31 bits.
constexpr float moment_length = 46'000;

/// Adds each of the copies that stand side by side in the block, every one `descent` rows lower.
void add_copies(Matrix& totals, const Block& block, size_t copies, size_t descent) {
  const size_t width = totals.shape(1);
  for (size_t copy = 0; copy < copies; ++copy) {
    for (size_t r = 0; r < totals.shape(0); ++r) {
      double* const total = totals.data() + r * width;
      const float* const values = block.row(copy * descent + r) + copy * width;
      for (size_t i = 0; i < width; ++i) total[i] += values[i];
    }
  }
}

/// Sums over the samples.
struct Sums {
  size_t places = 0;
  Matrix shapes, by_score, by_slope;  // LogCosh's rows, phi_i y_j and phi_i' y_j^2

  void operator+=(const Sums& more) {
    places += more.places;
    for (const auto part : {&Sums::shapes, &Sums::by_score, &Sums::by_slope})
      add_scaled(elements(this->*part), 1, elements(more.*part));
  }
};

Sums sum_moments(std::span<const Factor> blocks, const Factor& weights,
                 std::span<const Density> densities, Curvature curvature) {
  const size_t count = densities.size(), width = blocks[0].lines.columns, abreast = width / count;
  const bool has_slopes = curvature != Curvature::none;
  LogCosh cost(SampleBlocks::longest, width, curvature);
  for (size_t i = 0; i < width; ++i) {
    cost.weights.row(LogCosh::of_square)[i] = densities[i % count].square;
    cost.weights.row(LogCosh::of_log_cosh)[i] = densities[i % count].log_cosh;
    cost.weights.row(LogCosh::of_tanh)[i] = densities[i % count].tanh;
  }
  Block by_score(width, width), by_slope(has_slopes ? width : 0, width);
  Factor left(weights.precision), right(weights.precision);
  Sums sums{0, zeros(LogCosh::sum_count, count), zeros(count, count),
            zeros(has_slopes ? count : 0, count)};
  for (size_t b = 0; b < blocks.size(); ++b) {
    const size_t length = blocks[b].lines.rows;
    const auto add_products = [&](Block& total, Block& first, Block& second) {
      multiply_small(total.top(width), left.columns_of(first.top(length), moment_length),
                     right.columns_of(second.top(length), moment_length), b % single_run != 0);
    };
    multiply_small(cost.values.top(length), blocks[b], weights);
    cost.evaluate(length, blocks[(b + 1) % blocks.size()].stored());
    sums.places += length * abreast;
    add_copies(sums.shapes, cost.sums, abreast, 0);
    add_products(by_score, cost.first, cost.values);
    if (has_slopes) add_products(by_slope, cost.second, cost.squares);
    if ((b + 1) % single_run == 0 || b + 1 == blocks.size()) {
      add_copies(sums.by_score, by_score, abreast, count);
      add_copies(sums.by_slope, by_slope, abreast, count);
    }
  }
  return sums;
}

}  // namespace

SourceMoments source_moments(const Batch& batch, const Matrix& unmixing,
                             std::span<const Density> densities, Curvature curvature) {
  const auto blocks = batch.blocks;
  const size_t count = densities.size(), width = blocks[0].lines.columns;
  Block columns(width, width);  // W^T down the diagonal, once for each sample of a row
  for (size_t corner = 0; corner < width; corner += count)
    copy_into(View(columns.row(corner) + corner, count, count, columns.top(0).stride),
              transposed(unmixing));
  Factor weights(batch.precision());
  weights.columns_of(columns.top(width), SampleBlocks::weight_length);

  // A thread's part must be worth its K x K sums, but even a small batch is shared by two.
  const size_t least_part = std::clamp<size_t>(blocks.size() / 2, 2, single_run - 2);
  const auto part = [&](size_t begin, size_t end) {
    return sum_moments(blocks.subspan(begin, end - begin), weights, densities, curvature);
  };
  Sums sums = parallel_sum(blocks.size(), least_part, part);
  for (const size_t term : {LogCosh::s, LogCosh::ss}) {  // which alone see the empty places
    for (double& sum : row(sums.shapes, term)) sum -= sums.places - batch.samples;
  }
  const double share = 1 / static_cast<double>(batch.samples);
  for (Matrix* sum : {&sums.shapes, &sums.by_score, &sums.by_slope}) {
    for (double& value : elements(*sum)) value *= share;
  }
  std::vector<SourceShape> shapes(count);
  for (size_t i = 0; i < count; ++i) {
    for (size_t term = 0; term < LogCosh::sum_count; ++term) shapes[i][term] = sums.shapes(term, i);
  }
  return {weights.columns_as_rounded(count), std::move(shapes), std::move(sums.by_score),
          std::move(sums.by_slope)};
}

}  // namespace rflab
