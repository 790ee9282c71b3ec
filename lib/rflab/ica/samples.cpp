#include "rflab/ica/samples.hpp"

#include <cmath>

#include "rflab/core/error.hpp"
#include "rflab/core/internal/formulas.hpp"
#include "rflab/core/parallel.hpp"

namespace rflab {
namespace {

template <class T>
RFLAB_HOT_FORMULAS void subtract_origin(double* block, View<const T> rows, const Vector& origin) {
  const size_t width = origin.size();
  for (size_t i = 0; i < rows.height(); ++i) {
    double* const to = block + i * width;
    if (!rows.is_transposed) {
      assign(std::span(to, width),
             as_array(std::span(rows.data + i * rows.stride, width)) - origin);
      continue;
    }
    for (size_t j = 0; j < width; ++j) to[j] = rows.data[j * rows.stride + i] - origin.data()[j];
  }
}

/// Raises the mark of each row to 1 if it holds NaN, and to 2 if it holds infinity.
template <class T>
RFLAB_HOT_FORMULAS void mark_non_finite_rows(View<const T> rows, std::span<char> marks) {
  const size_t outer = rows.is_transposed ? rows.width() : rows.height();
  const size_t inner = rows.is_transposed ? rows.height() : rows.width();
  for (size_t a = 0; a < outer; ++a) {
    const std::span values(rows.data + a * rows.stride, inner);
    int count = 0;
    for (const T value : values) count += std::abs(value) <= std::numeric_limits<T>::max() ? 0 : 1;
    for (size_t b = 0; count > 0 && b < inner; ++b) {
      char& mark = marks[rows.is_transposed ? b : a];
      mark = std::max<char>(mark, std::isinf(values[b]) ? 2 : std::isnan(values[b]) ? 1 : 0);
    }
  }
}

}  // namespace

std::optional<std::vector<size_t>> Samples::find_complete_rows() const {
  std::vector<char> marks(rows());
  parallel_blocks(marks.size(), 1U << 14U, [&](size_t begin, size_t end) {
    const auto mark = [&](const auto& view) {
      mark_non_finite_rows(view.part(begin, 0, end - begin, columns()),
                           std::span(marks).subspan(begin));
    };
    std::visit(mark, view_);
  });
  const auto infinite = std::ranges::find(marks, 2);
  require(infinite == marks.end(), "sample {}, counted from 0, holds infinity",
          infinite - marks.begin());
  if (!std::ranges::contains(marks, 1)) return std::nullopt;
  std::vector<size_t> indices;
  for (size_t i = 0; i < marks.size(); ++i) {
    if (marks[i] == 0) indices.push_back(i);
  }
  return indices;
}

Samples Samples::select_rows(const std::vector<size_t>& indices) const {
  Samples selected = *this;
  selected.row_indices_ = &indices;
  return selected;
}

size_t Samples::rows() const {
  if (row_indices_ != nullptr) return row_indices_->size();
  return std::visit([](const auto& view) { return view.height(); }, view_);
}

size_t Samples::columns() const {
  return std::visit([](const auto& view) { return view.width(); }, view_);
}

void Samples::for_blocks(size_t begin, size_t end, const Vector& origin, size_t block_rows,
                         const std::function<void(size_t, const Matrix&)>& visit) const {
  Matrix block;
  const size_t width = columns();
  const auto fill = [&](const auto& view) {
    if (row_indices_ == nullptr)
      return subtract_origin(block.data(), view.part(begin, 0, block.shape(0), width), origin);
    for (size_t i = 0; i < block.shape(0); ++i)
      subtract_origin(&block(i, 0), view.part((*row_indices_)[begin + i], 0, 1, width), origin);
  };
  for (; begin < end; begin += block_rows) {
    block.resize({std::min(block_rows, end - begin), width});
    std::visit(fill, view_);
    visit(begin, block);
  }
}

}  // namespace rflab
