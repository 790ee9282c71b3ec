// Array formulas in hot loops.
#pragma once

#include "rflab/core/tensor.hpp"

/// Inlines a function's array expressions, and lets the processor choose its wider vectors. Such a
/// function must not throw.
#if defined(__x86_64__) && defined(__OPTIMIZE__) && !defined(__clang__) && \
    !defined(__SANITIZE_ADDRESS__)
#define RFLAB_HOT_FORMULAS [[gnu::flatten, gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define RFLAB_HOT_FORMULAS
#endif

namespace rflab {

/// Contiguous values as an operand of an array expression, without a copy.
template <class T>
auto as_array(std::span<T> values) {
  return xt::adapt(values.data(), values.size(), xt::no_ownership(), std::array{values.size()});
}

auto row_array(auto& matrix, size_t index) {
  return as_array(std::span(matrix.data() + index * matrix.shape(1), matrix.shape(1)));
}

/// target = formula, element by element. xt::noalias would first compare the operands' shapes and
/// strides, which costs more than a short row's arithmetic.
void assign(auto&& target, const auto& formula) {
  auto* const values = target.data();
  const size_t count = target.size();
#pragma GCC ivdep
  for (size_t l = 0; l < count; ++l) values[l] = formula.data_element(l);
}

/// The sum of a formula's `count` elements, in parts that need not wait for one another.
template <class Formula>
auto total(size_t count, const Formula& formula) {
  using T = std::remove_const_t<typename Formula::value_type>;
  std::array<T, 32 / sizeof(T)> parts{};
  size_t l = 0;
  for (; l + parts.size() <= count; l += parts.size()) {
#pragma GCC unroll 1  // or the compiler would not make a vector of it
    for (size_t j = 0; j < parts.size(); ++j) parts[j] += formula.data_element(l + j);
  }
  for (size_t half = parts.size() / 2; half > 0; half /= 2) {
    for (size_t j = 0; j < half; ++j) parts[j] += parts[j + half];
  }
  T sum = parts[0];
  for (; l < count; ++l) sum += formula.data_element(l);
  return sum;
}

}  // namespace rflab
