#include <glib.h>

#include <bit>
#include <cstring>

#include "rflab/core/limits.hpp"
#include "rflab/core/memory.hpp"
#include "rflab/core/parallel.hpp"
#include "rflab/core/text.hpp"
#include "rflab/io/internal/data_formats.hpp"

namespace rflab {
namespace {

/// Stored values from number `from` on go to every step-th place of `to`.
template <class T, class Bits, class To>
void convert(const StoredArray& array, size_t from, std::span<To> to, size_t step) {
  const char* source = static_cast<const char*>(array.first) + from * sizeof(T);
  const bool is_swapped = array.is_swapped;
  for (size_t i = 0; i < to.size(); i += step, source += sizeof(T)) {
    Bits bits;
    std::memcpy(&bits, source, sizeof(T));
    to[i] = static_cast<To>(std::bit_cast<T>(is_swapped ? std::byteswap(bits) : bits));
  }
}

template <class To, class Bits, class Float = Bits>
auto conversion_of(char kind) {
  if (kind == 'f') return &convert<Float, Bits, To>;
  return kind == 'i' ? &convert<std::make_signed_t<Bits>, Bits, To> : &convert<Bits, Bits, To>;
}

/// Which stored column of a column-major array is column `index` of its rows.
size_t stored_column(const Shape& shape, size_t index) {
  size_t column = 0;
  for (size_t axis = shape.size(); axis-- > 1; index /= shape[axis]) {
    column = column * shape[axis] + index % shape[axis];
  }
  return column;
}

template <class To>
void gather(const StoredArray& array, std::span<To> values,
            const std::function<void()>& now_and_then) {
  const auto copy = array.bytes == 8   ? conversion_of<To, uint64_t, double>(array.kind)
                    : array.bytes == 4 ? conversion_of<To, uint32_t, float>(array.kind)
                    : array.bytes == 2 ? conversion_of<To, uint16_t, _Float16>(array.kind)
                                       : conversion_of<To, uint8_t>(array.kind);
  const size_t rows = array.shape[0], columns = values.size() / rows;
  constexpr size_t block = 1U << 20U, tile = 64;  // a tile's rows stay in the cache together
  if (!array.is_column_major) {
    return parallel_blocks(values.size(), block, [&](size_t begin, size_t end) {
      copy(array, begin, values.subspan(begin, end - begin), 1);
      now_and_then();
    });
  }
  // Each task takes a long stretch of a few stored columns, or a short one of many.
  const size_t width = std::min(columns, std::max(16UZ, block / rows)), height = block / width;
  const size_t across = (columns + width - 1) / width;
  parallel_for(across * ((rows + height - 1) / height), [&](size_t task) {
    const size_t left = task % across * width, end = std::min(rows, (task / across + 1) * height);
    for (size_t top = task / across * height; top < end; top += tile) {
      const auto part = values.subspan(top * columns, std::min(tile, end - top) * columns);
      for (size_t j = left; j < std::min(columns, left + width); ++j) {
        const size_t column = array.shape.size() == 2 ? j : stored_column(array.shape, j);
        copy(array, column * rows + top, part.subspan(j), columns);
      }
    }
    now_and_then();
  });
}

}  // namespace

void require_room_for(const Shape& shape, size_t value_bytes) {
  require(!shape.empty(), "it is a single number, not an array");
  require(!std::ranges::contains(shape, 0U), "it is empty ({})", joined(shape, " x "));
  require(shape[0] <= max_samples, "its {} samples are more than the limit of {} million", shape[0],
          max_samples / 1'000'000);
  require_memory(std::ranges::fold_left(shape, 1.0 * value_bytes, std::multiplies()), "reading it");
}

Data new_data(const Shape& shape, bool is_single) {
  require_room_for(shape, is_single ? 4 : 8);
  const size_t rows = shape[0],
               columns = std::ranges::fold_left(shape, 1UZ, std::multiplies()) / rows;
  Data data{.shape = shape};
  if (is_single) {
    data.values = MatrixF::from_shape({rows, columns});
  } else {
    data.values = Matrix::from_shape({rows, columns});
  }
  with_elements(data, [](auto values) { prefer_huge_pages_for(values); });
  return data;
}

Data gathered(StoredArray array, bool transpose, const std::function<void()>& now_and_then) {
  if (transpose) {
    std::ranges::reverse(array.shape);
    array.is_column_major = !array.is_column_major;
  }
  Data data = new_data(array.shape, array.bytes <= (array.kind == 'f' ? 4 : 2));
  with_elements(data, [&](auto values) { gather(array, values, now_and_then); });
  return data;
}

void reverse_axes(Data& data) {
  Data reversed = with_elements(data, [&](auto values) {
    return gathered({.first = values.data(), .shape = data.shape, .bytes = sizeof(values[0])},
                    true);
  });
  data.shape = reversed.shape;
  data.values = std::move(reversed.values);
}

std::string format_index(const Data& data, size_t index, bool transpose) {
  if (!data.line_numbers.empty())
    return std::format("line {}", data.line_numbers[index / data.shape[1]]);
  Shape position = data.shape;
  for (size_t axis = position.size(); axis-- > 0; index /= data.shape[axis]) {
    position[axis] = index % data.shape[axis] + (data.is_from_matlab ? 1 : 0);
  }
  if (transpose) std::ranges::reverse(position);
  return format_as(data.is_from_matlab ? "({})" : "[{}]", joined(position, ", "));
}

// GLib's, which libvips brings anyway. std::regex overflows the stack on a long text.
std::vector<std::string> regex_groups(const char* pattern, std::string_view text) {
  const std::unique_ptr<GRegex, decltype(&g_regex_unref)> regex(
      g_regex_new(pattern, G_REGEX_RAW, {}, nullptr), g_regex_unref);
  GMatchInfo* match = nullptr;
  g_regex_match_full(regex.get(), text.empty() ? "" : text.data(), text.size(), 0, {}, &match,
                     nullptr);
  std::vector<std::string> groups(std::max(0, g_match_info_get_match_count(match)));
  for (int i = 0; std::string& group : groups) {
    group = std::unique_ptr<char, decltype(&g_free)>(g_match_info_fetch(match, i++), g_free).get();
  }
  g_match_info_free(match);
  return groups;
}

}  // namespace rflab
