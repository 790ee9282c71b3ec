#pragma once

#include "rflab/core/internal/formulas.hpp"

namespace rflab {

/// The column and the row of each pixel of a square field.
struct PixelGrid {
  explicit PixelGrid(size_t size)
      : x(xt::broadcast(xt::arange<double>(size), {size, size})), y(xt::transpose(x)) {}
  Matrix x, y;
};

/// Several times as quick as xt::sum on something as small as a field.
double sum_of(const auto& formula) { return total(formula.size(), formula); }

}  // namespace rflab
