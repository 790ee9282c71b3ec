// The introduction expects the transform to "speed up the learning process considerably", because
// one large eigenproblem becomes a few small ones. Section 6 never tries that: there, every unit
// sees the whole transformed patch. Here each unit lives in one block.
//
// Which blocks get units is settled beforehand on other images, the training scenes. The
// determinant systems then race to capture nine tenths of the variance that the best filters can.
#include "lenz1992/block_learning.hpp"

#include <ranges>

#include "lenz1992/image_banks.hpp"
#include "rflab/filters/bank.hpp"
#include "rflab/filters/online.hpp"
#include "rflab/image/patches.hpp"
#include "rflab/rivals/subspace.hpp"
#include "rflab/symmetry/blocks.hpp"

namespace rflab::lenz::block_learning {
namespace {

using namespace on_images;

constexpr Count race_samples = variant_of(samples, samples.name, 1000);
constexpr Count large_size = variant_of(size, "large_size", 11);

/// Units that learn together, from the coordinates along some orthonormal axes. The two identical
/// blocks share their units, which so get two examples from each patch.
struct Team {
  std::vector<Matrix> copies;  // an axis to a row
  size_t units;
};

/// Hands out the filters in the order of the eigenvalues that the blocks have on `scenes`. The
/// axes are the rows of `vectors`, cut as the blocks are.
std::vector<Team> block_teams(const SymmetryBasis& basis, const Matrix& vectors,
                              const Matrix& scenes, size_t count) {
  const Blocks blocks = covariance_in_blocks(basis, scenes);
  std::vector<Team> teams(blocks.size());
  for (const auto& block : basis.blocks) {
    teams[block.irreducible].copies.push_back(
        copy_of(row_range(vectors, block.first, block.first + block.size)));
  }
  std::multimap<double, size_t, std::greater<>> by_variance;
  for (size_t j = 0; j < blocks.size(); ++j) {
    for (const double value : symmetric_eigensystem(blocks[j]).values)
      by_variance.emplace(value, j);
  }
  for (const size_t j : by_variance | std::views::values) {
    if (teams[j].copies.size() > count) continue;
    count -= teams[j].copies.size();
    ++teams[j].units;
  }
  std::erase_if(teams, [](const Team& team) { return team.units == 0; });
  return teams;
}

/// The share of the best variance that the teams' filters capture at each checkpoint.
Vector variance_curve(const std::vector<Team>& teams, const Matrix& stream,
                      const PrincipalSubspace& principal, Random& random) {
  const std::vector<size_t> points = checkpoints(stream.shape(0));
  std::vector<std::vector<double>> banks(points.size());
  for (const auto& [copies, units] : teams) {
    const size_t length = copies[0].shape(0);
    OnlineLearner learner(random_filters(units, length, random), {Rule::determinant});
    std::vector<Matrix> inputs;
    inputs.reserve(copies.size());
    for (const Matrix& axes : copies) inputs.push_back(product(stream, transposed(axes)));
    for (size_t seen = 0; auto&& [point, bank] : std::views::zip(points, banks)) {
      for (; seen < point; ++seen) {
        for (const Matrix& input : inputs) learner.learn(row(input, seen));
      }
      for (const Matrix& axes : copies) bank.append_range(product(learner.filters(), axes));
    }
  }
  Vector shares = zeros(points.size());
  std::ranges::transform(banks, shares.begin(), [&](const std::vector<double>& bank) {
    return captured_share(reshaped(bank, bank.size() / stream.shape(1), stream.shape(1)),
                          principal);
  });
  return shares;
}

double weights_updated_per_patch(const std::vector<Team>& teams) {
  size_t weights = 0;
  for (const auto& [copies, units] : teams) weights += copies.size() * units * copies[0].shape(0);
  return static_cast<double>(weights);
}

void race(Context& context, const std::string& name, size_t side, Record& record) {
  const Source source{photograph_of_seed(context), side, context[filters]};
  const size_t length = side * side, count = source.filter_count;
  const SymmetryBasis basis = symmetry_basis(square_grid(side));
  const auto principal =
      principal_subspace(second_moments(patches(context, source, 5000, context.random)), count);
  const Matrix scenes =
      random_patches(photographs(context, "train/"), {.size = side, .count = 2000}, context.random);
  const std::array<std::pair<std::string, std::vector<Team>>, 3> learners{
      {{"whole", {Team{{identity(length)}, count}}},
       {"blocks", block_teams(basis, copy_of(transposed(dense_basis(basis).real)), scenes, count)},
       {"random", block_teams(basis, orthonormal_rows(context.random.normal_matrix(length, length)),
                              scenes, count)}}};

  const std::vector<size_t> points = checkpoints(context[race_samples]);
  std::vector<Vector> curves(learners.size(), zeros(points.size()));
  for (size_t pair = 0; pair < context[pairs]; ++pair) {
    const Matrix stream = patches(context, source, points.back(), context.random);
    for (auto&& [learner, curve] : std::views::zip(learners, curves)) {
      curve += variance_curve(learner.second, stream, principal, context.random) /
               static_cast<double>(context[pairs]);
    }
  }
  record.array("steps", points);
  const std::string on = std::format(", on {0} x {0} patches", side);
  const auto needed = [&](const Vector& curve) { return samples_to_reach(points, curve, goal); };
  for (const auto& [learner, curve] : std::views::zip(learners, curves)) {
    const auto& [key, teams] = learner;
    const std::string prefix = std::format("{}_{}", name, key);
    record.array_per_seed(prefix + "_curve", curve);
    record.metric(prefix + "_final", curve.back(),
                  std::format("Final share of the best variance, {}{}", key, on), Hold::spread());
    record.metric(
        prefix + "_samples", needed(curve),
        std::format("Patches until 90% of the best variance (all of them, if never), {}{}", key,
                    on),
        Hold::spread());
    if (key == "whole") continue;
    // A learner that never gets there has saved nothing.
    const double speed_up = std::ranges::max(curve) < goal ? 0 : needed(curves[0]) / needed(curve);
    record.metric(prefix + "_speed_up", speed_up,
                  std::format("Patches that the whole system needs over those of {}{}", key, on),
                  Hold::spread());
    record.metric(
        prefix + "_saving",
        speed_up * weights_updated_per_patch(learners[0].second) / weights_updated_per_patch(teams),
        std::format("Updates of a weight that the whole system needs over those of {}{}", key, on),
        Hold::spread());
  }
}

Record compute(Context& context) {
  Record record;
  race(context, "small", context[size], record);
  race(context, "large", context[large_size], record);
  return record;
}

const Registered<Experiment> registered{
    {.id = "lenz.block-learning",
     .reproduces = "Section 1",
     .summary = "Whether units that each keep to one block learn sooner",
     .inputs =
         [] {
           std::vector<std::string> inputs = photograph_names;
           inputs.emplace_back("train/");
           return inputs;
         }(),
     .parameters = {race_samples, size, large_size, filters, pairs},
     .compute = compute,
     .draw = draw}};

}  // namespace
}  // namespace rflab::lenz::block_learning
