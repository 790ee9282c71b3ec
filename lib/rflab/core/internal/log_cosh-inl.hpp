// LogCosh::evaluate. kernels.cpp includes this file once for each instruction set.
HWY_BEFORE_NAMESPACE();
namespace rflab::HWY_NAMESPACE {

/// exp(-2 x) for x >= 0, to an absolute error of 1e-7: 2^n exp(r) with |r| <= log(2) / 2.
HWY_INLINE Lanes decay_of(Lanes x) {
  const Floats tag;
  const hn::RebindToSigned<Floats> integers;
  const Lanes power =
      hn::Max(hn::Mul(x, hn::Set(tag, -2 * std::numbers::log2e_v<float>)), hn::Set(tag, -30));
  const Lanes shift = hn::Set(tag, 0x1.8p23F), whole = hn::Add(power, shift);  // n in its low bits
  const Lanes r = hn::Sub(power, hn::Sub(whole, shift));
  constexpr float ln2 = std::numbers::ln2_v<float>;
  constexpr float t2 = ln2 * ln2 / 2, t3 = t2 * ln2 / 3, t4 = t3 * ln2 / 4, t5 = t4 * ln2 / 5;
  const Lanes square = hn::Mul(r, r);
  const auto pair = [&](float constant, float slope) HWY_ATTR {
    return hn::MulAdd(r, hn::Set(tag, slope), hn::Set(tag, constant));
  };
  const Lanes tail = hn::MulAdd(square, hn::Set(tag, t5 * ln2 / 6), pair(t4, t5));
  const Lanes series = hn::MulAdd(square, hn::MulAdd(square, tail, pair(t2, t3)), pair(1, ln2));
  const auto exponent = hn::ShiftLeft<23>(hn::BitCast(integers, whole));
  return hn::BitCast(tag, hn::Add(hn::BitCast(integers, series), exponent));
}

/// With d = (1 + exp(-2|y|)) / 2, tanh |y| = 1 / d - 1 and log cosh y = |y| + log d. The logarithms
/// are only summed, so their arguments are multiplied, and one is taken of the product.
template <Curvature Kind>
void evaluate_log_cosh(LogCosh& f, size_t rows, View<const float> upcoming) {
  // In one long sum, the rounding errors of values with few levels would not cancel.
  constexpr size_t run = 30;
  const Floats tag;
  const Lanes one = hn::Set(tag, 1), half = hn::Set(tag, 0.5F);
  const size_t columns = f.values.top(0).columns, width = f.values.top(0).stride;
  const float* const values = f.values.row(0);
  float *const firsts = f.first.row(0), *const seconds = f.second.row(0);
  float *const squares = f.squares.row(0), *const totals = f.sums.row(0);
  std::fill_n(totals, LogCosh::sum_count * width, 0.0F);
  for (size_t column = 0; column < columns; column += hn::Lanes(tag)) {
    const Lanes a = hn::Load(tag, f.weights.row(LogCosh::of_square) + column);
    const Lanes b = hn::Load(tag, f.weights.row(LogCosh::of_log_cosh) + column);
    const Lanes c = hn::Load(tag, f.weights.row(LogCosh::of_tanh) + column);
    for (size_t begin = 0; begin < rows; begin += run) {
      const size_t end = HWY_MIN(rows, begin + run);
      // In two loops, each chain of dependent steps is short enough for the processor to overlap.
      Lanes sums[LogCosh::sum_count], factors = one, denominators[run];
      const float* const ahead = upcoming.data + HWY_MIN(column, upcoming.columns - 1);
      for (size_t n = begin, at = begin * width + column; n < end; ++n, at += width) {
        hwy::Prefetch(ahead + HWY_MIN(n, upcoming.rows - 1) * upcoming.stride);
        denominators[n - begin] =
            hn::MulAdd(half, decay_of(hn::Abs(hn::Load(tag, values + at))), half);
      }
      RFLAB_UNROLLED(k, LogCosh::sum_count) sums[k] = hn::Zero(tag);
      for (size_t n = begin, at = begin * width + column; n < end; ++n, at += width) {
        const Lanes y = hn::Load(tag, values + at), d = denominators[n - begin];
        const Lanes t = hn::CopySignToAbs(hn::Sub(hn::Div(one, d), one), y);
        const Lanes s = hn::NegMulAdd(t, t, one);
        factors = hn::Mul(factors, d);
        sums[LogCosh::log_cosh] = hn::Add(hn::Abs(y), sums[LogCosh::log_cosh]);
        sums[LogCosh::y] = hn::Add(y, sums[LogCosh::y]);
        sums[LogCosh::t] = hn::Add(t, sums[LogCosh::t]);
        sums[LogCosh::s] = hn::Add(s, sums[LogCosh::s]);
        sums[LogCosh::yy] = hn::MulAdd(y, y, sums[LogCosh::yy]);
        sums[LogCosh::yt] = hn::MulAdd(y, t, sums[LogCosh::yt]);
        sums[LogCosh::ys] = hn::MulAdd(y, s, sums[LogCosh::ys]);
        sums[LogCosh::ts] = hn::MulAdd(t, s, sums[LogCosh::ts]);
        sums[LogCosh::ss] = hn::MulAdd(s, s, sums[LogCosh::ss]);
        const Lanes first = hn::MulAdd(c, s, hn::MulAdd(b, t, hn::Mul(a, y)));
        hn::Store(first, tag, firsts + at);
        if constexpr (Kind != Curvature::none) {
          Lanes second = hn::MulAdd(hn::NegMulAdd(hn::Add(c, c), t, b), s, a);
          if constexpr (Kind == Curvature::chord) {
            second =
                hn::Max(second, hn::Div(hn::Abs(hn::Sub(first, c)), hn::Max(hn::Abs(y), half)));
          }
          hn::Store(second, tag, seconds + at);
          hn::Store(hn::Mul(y, y), tag, squares + at);
        }
      }
      sums[LogCosh::log_cosh] = hn::Add(sums[LogCosh::log_cosh], hn::Log(tag, factors));
      RFLAB_UNROLLED(k, LogCosh::sum_count) {
        float* const total = totals + k * width + column;
        hn::Store(hn::Add(sums[k], hn::Load(tag, total)), tag, total);
      }
    }
  }
}

}  // namespace rflab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
