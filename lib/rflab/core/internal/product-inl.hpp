// The tiled product. kernels.cpp includes this file once for each instruction set.
//
// A tile of the result stays in registers while its sums run. The right factor lies along their
// lanes and the left one is only ever broadcast, so neither needs packing.
// NOLINTBEGIN(misc-definitions-in-headers)
HWY_BEFORE_NAMESPACE();
namespace rflab::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Two 16-bit integers, which follow each other along the sum of a product.
using Pair = int32_t;

/// Only x86 multiplies and adds pairs in one instruction. Elsewhere they would gain nothing.
constexpr bool has_pairs = HWY_TARGET <= HWY_AVX2;

/// A matrix whose element (i, k) is data[i * down + k * across], times units[i] if it is of pairs.
template <class T>
struct Lines {
  const T* data;
  size_t down, across;
  const float* units = nullptr;

  [[nodiscard]] const T* at(size_t k) const { return data + k * across; }
};

/// A right factor whose rows start anywhere.
struct ShiftedRows {
  const float* const* starts;

  [[nodiscard]] const float* at(size_t k) const { return starts[k]; }
};

template <class Out, class T, class Right = Lines<T>>
struct Product {
  View<Out> result;
  Lines<T> left;
  Right right;
  size_t depth;
  bool add;
};

/// `Fused` takes the instruction of AVX-512 VNNI, which Highway 1.0 does not offer.
template <bool Fused, class Tag, class Lanes>
HWY_INLINE Lanes multiply_add(Tag tag, Lanes left, Lanes right, Lanes sum) {
  if constexpr (Fused) {
    auto raw = sum.raw;
    asm("vpdpwssd %2, %1, %0" : "+v"(raw) : "v"(left.raw), "v"(right.raw));
    return Lanes{raw};
  } else if constexpr (std::is_same_v<hn::TFromD<Tag>, Pair>) {
    const hn::Repartition<int16_t, Tag> halves;
    Lanes unused_on_x86 = hn::Zero(tag);
    return hn::ReorderWidenMulAccumulate(tag, hn::BitCast(halves, left), hn::BitCast(halves, right),
                                         sum, unused_on_x86);
  } else {
    return hn::MulAdd(left, right, sum);
  }
}

/// `Vectors` vectors of every row of the result, from `column` on, in tiles of `Rows` rows. The
/// last tile repeats the last row, which is no slower than a smaller tile, and a vector that would
/// pass the last column overlaps the one before.
template <size_t Rows, size_t Vectors, bool Fused = false, class Tag, class Out, class T,
          class Right>
HWY_INLINE void multiply_strip(Tag out, const Product<Out, T, Right>& product, size_t column) {
  const auto [result, left, right, depth, add] = product;
  const hn::Rebind<T, Tag> tag;
  constexpr size_t lanes = hn::MaxLanes(Tag());
  const size_t last = HWY_MIN(column + (Vectors - 1) * lanes, result.columns - lanes);
  const auto at = [&](size_t v) { return v + 1 < Vectors ? column + v * lanes : last; };
  for (size_t top = 0; top < result.rows; top += Rows) {
    hn::Vec<decltype(tag)> sums[Rows][Vectors], values[Vectors];
    const T* factors[Rows];
    RFLAB_UNROLLED(r, Rows) {
      factors[r] = left.data + HWY_MIN(top + r, result.rows - 1) * left.down;
      RFLAB_UNROLLED(v, Vectors) sums[r][v] = hn::Zero(tag);
    }
#pragma GCC unroll 2
    for (size_t k = 0; k < depth; ++k) {
      RFLAB_UNROLLED(v, Vectors) values[v] = hn::LoadU(tag, right.at(k) + at(v));
      RFLAB_UNROLLED(r, Rows) {
        const auto factor = hn::Set(tag, factors[r][k * left.across]);
        RFLAB_UNROLLED(v, Vectors)
        sums[r][v] = multiply_add<Fused>(tag, factor, values[v], sums[r][v]);
      }
    }
    RFLAB_UNROLLED(r, Rows) {
      if (top + r >= result.rows) break;
      Out* const line = result.data + (top + r) * result.stride;
      hn::Vec<Tag> before[Vectors];
      RFLAB_UNROLLED(v, Vectors) before[v] = add ? hn::LoadU(out, line + at(v)) : hn::Zero(out);
      RFLAB_UNROLLED(v, Vectors) {
        if constexpr (std::is_same_v<T, Pair>) {
          const auto unit =
              hn::Mul(hn::Set(out, left.units[top + r]), hn::LoadU(out, right.units + at(v)));
          hn::StoreU(hn::MulAdd(hn::ConvertTo(out, sums[r][v]), unit, before[v]), out,
                     line + at(v));
        } else {
          hn::StoreU(add ? hn::Add(sums[r][v], before[v]) : sums[r][v], out, line + at(v));
        }
      }
    }
  }
}

/// Ten sums hide the latency of two multiply-add units. AVX2 has sixteen registers, and GCC spills
/// if all are needed; AVX-512 has 32, and is held back by its loads. Only a lone vector is a strip
/// by itself, so none overlaps another strip.
template <class Out, class T, bool Fused = false, size_t MostLanes = 16>
void multiply_tiled(const Product<Out, T>& product) {
  using Tag = hn::CappedTag<Out, MostLanes>;
  constexpr size_t lanes = hn::MaxLanes(Tag());
  constexpr bool is_pair = std::is_same_v<T, Pair>;  // which needs a register for each product
  constexpr bool is_roomy = HWY_TARGET <= HWY_AVX3 && MostLanes == 16;
  const size_t columns = product.result.columns;
  if constexpr (lanes > 1 && !is_pair) {
    if (columns < lanes) return multiply_tiled<Out, T, false, (lanes > 4 ? lanes / 2 : 1)>(product);
  }
  for (size_t at = 0, vectors = 0; at < columns; at += vectors * lanes) {
    const size_t left = hwy::DivCeil(columns - at, lanes);
    vectors = is_roomy ? hwy::DivCeil(left, hwy::DivCeil(left, 4)) : left <= 3 ? left : 2;
    if (vectors == 1 || lanes == 1) {
      vectors = 1;
      multiply_strip<8, 1, Fused>(Tag(), product, at);
    } else if constexpr (lanes > 1) {
      if (vectors == 2) multiply_strip<is_pair ? 5 : 6, 2, Fused>(Tag(), product, at);
    }
    if constexpr (MostLanes == 16 && lanes > 1) {
      if (vectors == 3) multiply_strip<is_roomy ? 5 : 3, 3, Fused>(Tag(), product, at);
    }
    if constexpr (is_roomy) {
      if (vectors == 4) multiply_strip<5, 4, Fused>(Tag(), product, at);
    }
  }
}

template <class T>
void multiply_views(View<T> result, View<const T> left, View<const T> right, bool add) {
  const Lines<T> lines = left.is_transposed ? Lines<T>{left.data, 1, left.stride}
                                            : Lines<T>{left.data, left.stride, 1};
  multiply_tiled<T, T>({result, lines, {right.data, 1, right.stride}, right.rows, add});
}

using Floats = hn::CappedTag<float, 16>;
using Lanes = hn::Vec<Floats>;

/// The last strip overlaps the one before.
template <size_t Rows>
void multiply_shifted_rows(View<float> result, View<const float> left,
                           std::span<const float* const> right, const float* upcoming) {
  const Product<float, float, ShiftedRows> product{
      result, {left.data, left.stride, 1}, {right.data()}, right.size(), false};
  constexpr size_t strip = 3 * hn::MaxLanes(Floats());
  for (size_t at = 0; result.columns < strip && at < result.columns; ++at) {
    multiply_strip<Rows, 1>(hn::CappedTag<float, 1>(), product, at);
  }
  for (size_t at = 0; result.columns >= strip && at < result.columns; at += strip) {
    const size_t column = HWY_MIN(at, result.columns - strip);
    for (size_t i = 0; i < strip; i += 16) hwy::Prefetch(upcoming + column + i);
    multiply_strip<Rows, 3>(Floats(), product, column);
  }
}

constexpr float largest_integer = 32'760;  // that fits in 16 bits, after rounding errors
constexpr float least_energy = 1e-30F;     // gives a line of zeros a unit

/// The low 16 bits of each lane are scale * values, rounded: adding 1.5 x 2^23 pushes the fraction
/// out of a float.
HWY_INLINE auto nearest(Lanes scale, Lanes values) {
  return hn::BitCast(hn::RebindToUnsigned<Floats>(),
                     hn::MulAdd(scale, values, hn::Set(Floats(), 0x1.8p23F)));
}

/// A row's last vector overlaps the one before.
void round_rows(Factor& factor, View<const float> matrix, float length) {
  const Floats tag;
  const hn::Rebind<uint16_t, Floats> halves;
  const auto each_vector = [&](size_t r, const auto& visit) HWY_ATTR {
    const float* values = matrix.data + r * matrix.stride;
    const size_t last = matrix.columns - hn::Lanes(tag);
    for (size_t at = 0; at < last; at += hn::Lanes(tag)) visit(hn::LoadU(tag, values + at), at);
    visit(hn::LoadU(tag, values + last), last);
  };
  const float shrink = 1 / HWY_MIN(length, largest_integer);
  for (size_t r = 0; r < matrix.rows; ++r) {
    Lanes energy = hn::Set(tag, least_energy);
    each_vector(
        r, [&](Lanes values, size_t) HWY_ATTR { energy = hn::MulAdd(values, values, energy); });
    factor.units[r] = std::sqrt(hn::GetLane(hn::SumOfLanes(tag, energy))) * shrink;
  }
  for (size_t r = 0; r < matrix.rows; ++r) {
    const Lanes scale = hn::Set(tag, 1 / factor.units[r]);
    auto* rounded = reinterpret_cast<uint16_t*>(factor.pairs.row(r));
    if (matrix.columns % 2 == 1) rounded[matrix.columns] = 0;
    each_vector(r, [&](Lanes values, size_t at) HWY_ATTR {
      hn::StoreU(hn::TruncateTo(halves, nearest(scale, values)), halves, rounded + at);
    });
  }
}

void round_columns(Factor& factor, View<const float> matrix, float length) {
  const Floats tag;
  const hn::RebindToUnsigned<Floats> bits;
  const size_t rows = matrix.rows, width = matrix.stride;
  for (size_t column = 0; column < matrix.columns; column += hn::Lanes(tag)) {
    const float* const values = matrix.data + column;
    const auto each_pair = [&](const auto& visit) HWY_ATTR {
      const float* even = values;
      for (size_t k = 0; k < rows / 2; ++k, even += 2 * width) {
        visit(k, hn::Load(tag, even), hn::Load(tag, even + width));
      }
      if (rows % 2 == 1) visit(rows / 2, hn::Load(tag, even), hn::Zero(tag));
    };
    Lanes energy = hn::Set(tag, least_energy), peak = hn::Zero(tag);
    each_pair([&](size_t, Lanes even, Lanes odd) HWY_ATTR {
      const Lanes both = hn::MulAdd(even, even, hn::Mul(odd, odd));
      energy = hn::Add(energy, both);
      peak = hn::Max(peak, both);
    });
    const Lanes unit = hn::Max(hn::Div(hn::Sqrt(peak), hn::Set(tag, largest_integer)),
                               hn::Div(hn::Sqrt(energy), hn::Set(tag, length)));
    hn::StoreU(unit, tag, factor.units.data() + column);
    const Lanes scale = hn::Div(hn::Set(tag, 1), unit);
    float* const pairs = factor.pairs.row(0) + column;
    each_pair([&](size_t k, Lanes even, Lanes odd) HWY_ATTR {
      const auto pair = hn::OrAnd(hn::ShiftLeft<16>(nearest(scale, odd)), nearest(scale, even),
                                  hn::Set(bits, 0xffff));
      hn::Store(hn::BitCast(tag, pair), tag, pairs + k * width);
    });
  }
}

void multiply_pairs(View<float> result, const Factor& left, const Factor& right, bool add) {
  const auto lines = [](const Factor& factor) {
    return Lines<Pair>{reinterpret_cast<const Pair*>(factor.pairs.row(0)), factor.down,
                       factor.across, factor.units.data()};
  };
  const size_t depth = (left.lines.width() + 1) / 2;
  const Product<float, Pair> product{result, lines(left), lines(right), depth, add};
#if HWY_TARGET <= HWY_AVX3
  if (__builtin_cpu_supports("avx512vnni")) return multiply_tiled<float, Pair, true>(product);
#endif
  if constexpr (has_pairs) multiply_tiled(product);
}

}  // namespace rflab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
// NOLINTEND(misc-definitions-in-headers)
