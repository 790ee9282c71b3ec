#include "rflab/registration/internal/pair_likelihood.hpp"

#include <numbers>
#include <ranges>

#include "rflab/core/parallel.hpp"

namespace rflab {
namespace {

/// Orthonormal products of cosines. Row k has the frequencies (k + 1) / count down and
/// (k + 1) % count across.
Matrix cosine_basis(size_t size, size_t count) {
  const auto wave = [&](size_t frequency, size_t place) {
    return std::cos(std::numbers::pi * frequency * (place + 0.5) / size);
  };
  Matrix basis = zeros(count * count - 1, size * size);
  for (size_t k = 1; k < count * count; ++k) {
    for (size_t pixel = 0; pixel < size * size; ++pixel) {
      basis(k - 1, pixel) = wave(k / count, pixel / size) * wave(k % count, pixel % size);
    }
  }
  return unit_rows(basis);
}

/// What turning a patch upside down does to each coefficient, and with it left to right if `both`.
std::vector<double> flip_signs(size_t count, bool both) {
  std::vector<double> signs(count * count - 1);
  for (size_t k = 1; k < count * count; ++k)
    signs[k - 1] = (k / count + (both ? k % count : 0)) % 2 == 1 ? -1 : 1;
  return signs;
}

/// The coefficients of patches in each of the forms that Coefficients lists.
std::array<MatrixF, 4> reflections_of(const MatrixF& plain, size_t count) {
  const std::vector<float> signs(std::from_range, flip_signs(count, false));
  std::vector<size_t> turned(signs.size());
  for (size_t k = 1; k < count * count; ++k) turned[k - 1] = k % count * count + k / count - 1;
  std::array<MatrixF, 4> forms{plain, plain, plain, plain};
  for (size_t start = 0; start < plain.size(); start += signs.size()) {
    for (size_t k = 0; k < signs.size(); ++k) {
      forms[1].data()[start + k] *= signs[k];
      forms[2].data()[start + k] = plain.data()[start + turned[k]];
      forms[3].data()[start + k] = signs[k] * forms[2].data()[start + k];
    }
  }
  return forms;
}

/// The scenes' covariance has no preferred direction, so a motion explains a pair exactly as well
/// as the reverse motion explains the pair exchanged, and likewise in a mirror. Only motions (x, y)
/// with 0 <= y <= x need a hypothesis of their own: half of all turns, an eighth of all shifts.
struct Folded {
  explicit Folded(Steps steps) {
    auto [x, y] = steps;
    const bool transposed = std::abs(y) > std::abs(x);
    if (transposed) std::swap(x, y);
    exchanged = x < 0;
    const bool upside_down = exchanged ? y > 0 : y < 0;
    form = (transposed ? 2 : 0) + (upside_down ? 1 : 0);
    motion = {std::abs(x), std::abs(y)};
  }

  Steps motion;
  size_t form;  // among the Coefficients
  bool exchanged;
};

}  // namespace

PairLikelihood::PairLikelihood(const Model& model, size_t frequencies)
    : space_(model.family),
      scenes_(model),
      frequencies_(std::min(frequencies, model.family.size)),
      basis_(cosine_basis(model.family.size, frequencies_)),
      reversal_(flip_signs(frequencies_, space_.rules().axes == 2)),
      still_(std::apply([&](auto... windows) { return scenes_.between(windows..., basis_); },
                        space_.rules().windows_showing({}))),
      unrelated_(still_, zeros(still_.shape(0), still_.shape(0)), still_) {}

const Hypothesis& PairLikelihood::hypothesis(Steps motion) const {
  Known& known = [&]() -> Known& {
    const std::lock_guard lock(mutex_);
    return known_[motion];
  }();
  std::call_once(known.once, [&] {
    const auto [first, second] = space_.rules().windows_showing(motion);
    const bool is_rigid = first.scale == second.scale;
    known.hypothesis.emplace(is_rigid ? still_ : scenes_.between(first, first, basis_),
                             scenes_.between(first, second, basis_),
                             is_rigid ? still_ : scenes_.between(second, second, basis_),
                             is_rigid ? std::span(reversal_) : std::span<const double>());
  });
  return known.hypothesis.value();
}

PairLikelihood::Coefficients PairLikelihood::coefficients(const PatchPairs& pairs) const {
  const auto of = [&](const Matrix& patches) {
    return reflections_of(converted<float>(product(patches, transposed(basis_))), frequencies_);
  };
  return {of(pairs.first), of(pairs.second)};
}

std::vector<double> PairLikelihood::costs(const Coefficients& pairs,
                                          std::span<const Query> queries) const {
  // The queries that share a hypothesis are answered together, by products of matrices.
  using Member = std::pair<size_t, Folded>;
  std::map<Steps, std::vector<Member>> by_motion;
  for (size_t q = 0; q < queries.size();) {
    const Steps motion = queries[q].motion;
    const Folded folded(space_.difference({}, motion));
    auto& members = by_motion[folded.motion];
    for (; q < queries.size() && queries[q].motion == motion; ++q) members.emplace_back(q, folded);
  }
  const auto groups = std::ranges::to<std::vector>(by_motion | std::views::as_rvalue);

  std::vector<double> result(queries.size());
  parallel_for(groups.size(), [&](size_t group) {
    constexpr size_t batch = 200;
    const auto& [motion, members] = groups[group];
    const Hypothesis& tested = hypothesis(motion);
    auto first = MatrixF::from_shape({std::min(batch, members.size()), basis_.shape(0)});
    auto second = MatrixF::from_shape(first.shape());
    for (size_t begin = 0; begin < members.size(); begin += batch) {
      const size_t count = std::min(batch, members.size() - begin);
      for (size_t i = 0; i < count; ++i) {
        const auto& [q, folded] = members[begin + i];
        const size_t pair = queries[q].pair;
        std::ranges::copy(row(pairs.first[folded.form], pair),
                          row(folded.exchanged ? second : first, i).begin());
        std::ranges::copy(row(pairs.second[folded.form], pair),
                          row(folded.exchanged ? first : second, i).begin());
      }
      const auto values = tested.costs(row_range(first, 0, count), row_range(second, 0, count));
      for (size_t i = 0; i < count; ++i) result[members[begin + i].first] = values[i];
    }
  });
  return result;
}

std::vector<double> PairLikelihood::unrelated_costs(const Coefficients& pairs) const {
  return unrelated_.costs(pairs.first[0], pairs.second[0]);
}

double PairLikelihood::log_likelihood(double cost) const {
  return -static_cast<double>(basis_.shape(0)) * std::log(cost);
}

}  // namespace rflab
