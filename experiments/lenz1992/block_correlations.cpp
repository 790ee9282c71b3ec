// Measures and records a correlation matrix in the symmetry-adapted basis.
#include "lenz1992/block_correlations.hpp"

#include <array>

#include "rflab/core/linalg.hpp"

namespace rflab::lenz {

double share_after_transform(const SymmetryBasis& basis, const Matrix& correlation) {
  return share_outside_blocks(basis, magnitudes(in_basis(basis, correlation)));
}

void record_blocks(Record& record, const std::string& prefix, const SymmetryBasis& basis,
                   const Matrix& correlation) {
  const double length = norm(elements(correlation));
  const Matrix before = xt::abs(correlation) / length,
               after = magnitudes(in_basis(basis, correlation)) / length;
  record.array(prefix + "before", before);
  record.array(prefix + "after", after);
  record.array(prefix + "outside",
               std::array{share_outside_blocks(basis, before), share_outside_blocks(basis, after)});
  record.array("block_sizes", block_sizes(basis));
}

}  // namespace rflab::lenz
