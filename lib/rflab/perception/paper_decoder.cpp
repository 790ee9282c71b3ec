#include "rflab/perception/paper_decoder.hpp"

#include <cmath>

#include "rflab/core/internal/formulas.hpp"
#include "rflab/core/kernels.hpp"
#include "rflab/core/parallel.hpp"

namespace rflab {
namespace {

/// (X - mean(X)) / |X - mean(X)| for each response X, or zero if it is constant.
RFLAB_HOT_FORMULAS void standardise_responses(MatrixF& result, std::span<const float> responses) {
  const size_t neurons = result.shape(1);
  for (size_t m = 0; m < result.shape(0); ++m) {
    const auto x = as_array(responses.subspan(m * neurons, neurons));
    const float mean = total(neurons, x) / static_cast<float>(neurons);
    const float squares = total(neurons, xt::square(x - mean));
    assign(row(result, m), (x - mean) * (squares > 0 ? 1 / std::sqrt(squares) : 0));
  }
}

}  // namespace

Tensor<double, 4> response_filters(const Model& model, const PaperDecoderOptions& options) {
  if (options.rule == ResponseRule::transpose) return model.basis;
  const size_t count = model.basis.shape(0);
  const size_t components = model.basis.shape(1);
  const size_t pixels = model.family.size * model.family.size;
  const double variance =
      dot(elements(model.basis), elements(model.basis)) / (count * pixels);  // c
  // A pseudo-inverse is the limit of a vanishing ridge.
  const double ridge = (options.rule == ResponseRule::ridge ? options.ridge : 1e-10) * variance;

  const auto overlaps = parallel_map(
      count, [&](size_t m) { return gram(transposed(sub_basis(model, m))); });  // A^T A
  Matrix whole = zeros(components, components);
  for (const Matrix& overlap : overlaps) whole += overlap;

  auto filters = model.basis;
  parallel_for(count, [&](size_t m) {
    // X = (A^T A + ridge I)^-1 A^T u. For a block of W, the first A is that of the whole sequence.
    const Matrix& overlap = options.rule == ResponseRule::unmixing_block ? whole : overlaps[m];
    const Matrix solved = solve_with_ridge(overlap, ridge, sub_basis(model, m));
    std::ranges::copy(elements(solved), row(filters, m).begin());
  });
  return filters;
}

// Section 2.2: Coeff(X, Y) = (X - mean(X)) . (Y - mean(Y)) / (|X - mean(X)| |Y - mean(Y)|).
StackF response_correlations(const StackF& first, const StackF& second) {
  const auto [pairs, count, neurons] = first.shape();
  auto result = StackF::from_shape({pairs, count, count});
  MatrixF x = zeros<float>(count, neurons), y = x, columns = zeros<float>(neurons, count);
  for (size_t p = 0; p < pairs; ++p) {
    standardise_responses(x, row(first, p));
    standardise_responses(y, row(second, p));
    copy_into(columns, transposed(y));
    multiply_small(View(row(result, p).data(), count, count), x, columns);
  }
  return result;
}

MatrixF pooled_responses(const StackF& responses) {
  const auto [patches, count, neurons] = responses.shape();
  MatrixF energies = zeros<float>(patches, neurons);
  for (size_t p = 0; p < patches; ++p) {
    auto energy = row_array(energies, p);
    for (size_t m = 0; m < count; ++m)
      assign(energy,
             energy + xt::square(as_array(row(responses, p).subspan(m * neurons, neurons))));
  }
  return xt::sqrt(energies);
}

PaperDecoder::PaperDecoder(const Model& model, const PaperDecoderOptions& options)
    : windows_(model.family.windows), displacements_(displacements_of(model.family)) {
  const auto filters = response_filters(model, options);
  const size_t pixels = model.family.size * model.family.size;
  filters_ =
      converted<float>(copy_of(transposed(View(filters.data(), filters.size() / pixels, pixels))));
}

StackF PaperDecoder::responses(const Matrix& patches) const {
  const size_t count = patches.shape(0), width = filters_.shape(1);
  auto result = StackF::from_shape({count, windows_.size(), width / windows_.size()});
  multiply_small(View(result.data(), count, width), converted<float>(patches), filters_);
  return result;
}

Motion PaperDecoder::read(std::span<const float> correlations, ReadOut read_out) const {
  const size_t count = windows_.size();
  if (read_out == ReadOut::averaged) {
    const auto average = [&](const Displacement& displacement) {
      float sum = 0;
      for (const size_t pair : displacement.window_pairs) sum += correlations[pair];
      return sum / static_cast<float>(displacement.window_pairs.size());
    };
    return std::ranges::max_element(displacements_, {}, average)->motion;
  }
  if (read_out == ReadOut::first_row) correlations = correlations.first(count);
  const size_t best = std::ranges::max_element(correlations) - correlations.begin();
  return motion_between(windows_[best / count], windows_[best % count]);
}

std::vector<Motion> PaperDecoder::decode(const PatchPairs& pairs, ReadOut read_out) const {
  std::vector<Motion> motions(pairs.count());
  parallel_blocks(pairs.count(), 64, [&](size_t begin, size_t end) {
    const StackF matrices = correlations(normalised(pairs, begin, end));
    for (size_t p = begin; p < end; ++p) motions[p] = read(row(matrices, p - begin), read_out);
  });
  return motions;
}

}  // namespace rflab
