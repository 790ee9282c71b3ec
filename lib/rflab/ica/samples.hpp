#pragma once

#include <functional>
#include <optional>
#include <variant>

#include "rflab/core/linalg.hpp"

namespace rflab {

/// Samples, one to a row, in single or double precision: a matrix or a view, which may be
/// transposed. It refers to them, and copies only a few rows at a time.
class Samples {
 public:
  template <class Values>
    requires std::convertible_to<const Values&, View<const float>>
  Samples(const Values& values) : view_(View<const float>(values)) {}
  template <class Values>
    requires std::convertible_to<const Values&, View<const double>>
  Samples(const Values& values) : view_(View<const double>(values)) {}

  [[nodiscard]] size_t rows() const;
  [[nodiscard]] size_t columns() const;

  /// The indices of the rows that have no NaN; nothing if that is all of them. Refuses infinity.
  [[nodiscard]] std::optional<std::vector<size_t>> find_complete_rows() const;
  /// Only these rows. It refers to `indices` too.
  [[nodiscard]] Samples select_rows(const std::vector<size_t>& indices) const;

  /// Calls visit(first row, block) on consecutive blocks of rows [begin, end), less `origin`.
  void for_blocks(size_t begin, size_t end, const Vector& origin, size_t block_rows,
                  const std::function<void(size_t, const Matrix&)>& visit) const;

 private:
  std::variant<View<const float>, View<const double>> view_;
  const std::vector<size_t>* row_indices_ = nullptr;
};

}  // namespace rflab
