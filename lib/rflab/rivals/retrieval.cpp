#include "rflab/rivals/retrieval.hpp"

#include <ranges>

#include "rflab/core/error.hpp"
#include "rflab/core/internal/formulas.hpp"
#include "rflab/core/kernels.hpp"

namespace rflab {
namespace {

/// Centred rows of unit length, whose scalar products are Pearson's coefficients.
Matrix standardised(const MatrixF& code) {
  Matrix exact = converted<double>(code);
  normalise_rows(exact);
  return exact;
}

MatrixF standardised_columns(const MatrixF& code) {
  return converted<float>(copy_of(transposed(standardised(code))));
}

RFLAB_HOT_FORMULAS void keep_greater(MatrixF& best, const MatrixF& others) {
  assign(best, xt::maximum(best, others));
}

}  // namespace

MatrixF best_correlations(const PatchCodes& queries, const PatchCodes& candidates) {
  require(!queries.empty() && !candidates.empty(), "a patch needs at least one code");
  MatrixF best = zeros<float>(queries[0].shape(0), candidates[0].shape(0));
  MatrixF correlations = best;
  best.fill(-1);
  const auto columns =
      std::ranges::to<PatchCodes>(candidates | std::views::transform(standardised_columns));
  for (const MatrixF& query : queries) {
    const MatrixF rows = converted<float>(standardised(query));
    for (const MatrixF& candidate : columns) {
      multiply_small(correlations, rows, candidate);
      keep_greater(best, correlations);
    }
  }
  return best;
}

Vector retrieved(const MatrixF& similarities) {
  require(similarities.shape(0) <= similarities.shape(1), "each query needs its own candidate");
  Vector found = zeros(similarities.shape(0));
  for (size_t i = 0; i < found.size(); ++i) {
    const auto scores = row(similarities, i);
    found(i) = std::ranges::count_if(scores, [&](float score) { return score >= scores[i]; }) == 1;
  }
  return found;
}

}  // namespace rflab
