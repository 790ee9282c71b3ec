// A filter at a time. Broadcasting over a whole bank would be ten times slower.
#pragma once

#include "rflab/core/internal/formulas.hpp"

namespace rflab {

/// o = A p (Eqs. 3-4).
RFLAB_HOT_FORMULAS inline void filter_outputs(const Matrix& filters, std::span<const double> signal,
                                              Vector& outputs) {
  for (size_t k = 0; k < outputs.size(); ++k)
    outputs(k) = total(signal.size(), row_array(filters, k) * as_array(signal));
}

}  // namespace rflab
