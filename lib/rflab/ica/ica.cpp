#include "rflab/ica/ica.hpp"

#include <cmath>
#include <ranges>

#include "rflab/core/blas_threads.hpp"
#include "rflab/core/limits.hpp"
#include "rflab/core/parallel.hpp"
#include "rflab/core/text.hpp"
#include "rflab/ica/internal/annealing.hpp"
#include "rflab/ica/internal/descent.hpp"

namespace rflab {
namespace {

SourceKinds kinds_of(const IcaObjective& objective) {
  const size_t samples = objective.samples.rows;
  const double beyond_chance = 4 * merit_noise(samples);
  SourceKinds kinds{.gaussian_sources = gaussian_sources(objective.shapes(), samples)};
  for (const auto& [density, shape] : std::views::zip(objective.densities, objective.shapes())) {
    if (merit(shape, sub_gaussian) > 0) ++kinds.sub_gaussian_count;
    if (density.tanh != 0 && merit(shape, density) > beyond_chance) ++kinds.skewed_count;
  }
  return kinds;
}

/// Scales, signs and sorts the rows of an unmixing as a Separation has them. Returns the former
/// place of each.
std::vector<size_t> standardise(Matrix& white_unmixing, const Whitening& whitening) {
  Matrix unit = unit_rows(white_unmixing);
  Matrix patterns = solve(copy_of(transposed(unit)), whitening.colourer);
  make_peaks_positive(patterns, unit);
  auto order = std::views::iota(0UZ, unit.shape(0)) | std::ranges::to<std::vector>();
  std::ranges::stable_sort(order, std::greater(), [&](size_t k) { return norm(row(patterns, k)); });
  for (const auto [k, from] : std::views::enumerate(order)) {
    std::ranges::copy(row(unit, from), row(white_unmixing, k).begin());
  }
  return order;
}

Separation in_sample_coordinates(const Whitening& whitening, const Matrix& white_unmixing) {
  const Matrix patterns = solve(copy_of(transposed(white_unmixing)), whitening.colourer);
  return {whitening.mean, product(white_unmixing, whitening.whitener),
          copy_of(transposed(patterns))};
}

/// white <- white unmixing^T.
void unmix_in_place(MatrixF& white, const Matrix& unmixing) {
  const MatrixF weights = converted<float>(copy_of(transposed(unmixing)));
  parallel_blocks(white.shape(0), 256, [&](size_t begin, size_t end) {
    auto sources = MatrixF::from_shape({end - begin, white.shape(1)});
    multiply_small(sources, row_range(white, begin, end), weights);
    std::ranges::copy(elements(sources), &white(begin, 0));
  });
}

MatrixF insert_missing_rows(const MatrixF& sources, const std::vector<size_t>& complete_rows,
                            size_t row_count) {
  auto all = MatrixF::from_shape({row_count, sources.shape(1)});
  all.fill(NAN);
  for (const auto [index, target] : std::views::enumerate(complete_rows))
    std::ranges::copy(row(sources, index), row(all, target).begin());
  return all;
}

}  // namespace

IcaSolution solve_ica(const MatrixF& white, const IcaOptions& options, Random random) {
  const SerialBlas serial;
  const size_t count = white.shape(1);
  IcaObjective objective(white, std::vector(count, super_gaussian));
  IcaSolution solution;
  solution.unmixing = orthonormal_rows(random.normal_matrix(count, count));
  const SampleBlocks blocks(white, Precision::coarse,
                            options.solver == IcaSolver::lbfgs ? annealing_batches(white) : 1);
  if (blocks.all.precision() == Precision::coarse) objective.batch = blocks.all;
  anneal(objective, blocks, solution, options);
  descend(objective, solution, options);
  solution.densities = objective.densities;
  solution.kinds = kinds_of(objective);
  return solution;
}

Separation separation_of(const Whitening& whitening, Matrix white_unmixing) {
  standardise(white_unmixing, whitening);
  return in_sample_coordinates(whitening, white_unmixing);
}

MatrixF sources_of(const Samples& samples, const Separation& separation) {
  return whiten(samples, {.mean = separation.mean, .whitener = separation.unmixing});
}

void expect_ica_converged(const Summary& summary, const IcaOptions& options) {
  if (summary.converged) return;
  throw Failure(std::format(
      "ICA did not converge: {}. After {} iterations the relative gradient is {:.1e}, and the "
      "tolerance {:.1e}",
      summary.reason, summary.iterations, summary.gradient_norm, options.gradient_tolerance));
}

IndependentComponents independent_components(const Samples& all_samples,
                                             const WhiteningOptions& whitening_options,
                                             const IcaOptions& options, const Random& random) {
  const auto complete_rows = all_samples.find_complete_rows();
  const Samples samples = complete_rows ? all_samples.select_rows(*complete_rows) : all_samples;
  const size_t count = samples.rows(), channels = samples.columns();
  const size_t missing_count = all_samples.rows() - count;
  require(count > channels || all_samples.rows() <= channels,
          "too few samples for {}: {} of the {} have a missing value", counted(channels, "channel"),
          missing_count, all_samples.rows());
  if (count <= channels) {
    throw TooFewSamples(std::format("too few samples for {}: {}, taking each row as one",
                                    counted(channels, "channel"), counted(count, "sample")));
  }
  require(count <= max_samples, "{} samples are more than the limit of {}", count, max_samples);
  // The white samples, their rounded copy, and the sums of up to sixteen threads' parts.
  require_memory((7.0 * count + 160.0 * channels) * channels, "ICA");
  options.progress("whitening", 0);
  const Whitening whitening = fit_whitening(samples, whitening_options);
  MatrixF white = whiten(samples, whitening);
  IcaSolution solution = solve_ica(white, options, random);
  expect_ica_converged(solution.summary, options);

  const auto order = standardise(solution.unmixing, whitening);
  for (size_t& k : solution.kinds.gaussian_sources) k = std::ranges::find(order, k) - order.begin();
  std::ranges::sort(solution.kinds.gaussian_sources);
  unmix_in_place(white, solution.unmixing);
  if (complete_rows) white = insert_missing_rows(white, *complete_rows, all_samples.rows());
  return {in_sample_coordinates(whitening, solution.unmixing),
          solution.kinds,
          std::move(white),
          solution.summary,
          missing_count,
          whitening.rank,
          whitening.flat_channels};
}

std::string describe_source_count(const IndependentComponents& components,
                                  const std::function<std::string(size_t)>& describe_channel) {
  const auto [source_count, channel_count] = components.unmixing.shape();
  const auto& flat = components.flat_channels;
  std::vector<std::string> reasons;
  if (!flat.empty()) {
    reasons.push_back(std::format("{} {} flat",
                                  joined(flat | std::views::transform(describe_channel), ", "),
                                  flat.size() == 1 ? "is" : "are"));
  }
  if (const size_t varying_count = channel_count - flat.size(); components.rank < varying_count) {
    reasons.push_back(std::format(
        "the {} that vary have rank {}, as {} a combination of the others but for rounding",
        counted(varying_count, "channel"), components.rank,
        varying_count - components.rank == 1 ? "one is" : "some are each"));
  }
  if (source_count < components.rank)
    reasons.push_back(
        std::format("{} of {} components were asked for", source_count, components.rank));
  if (reasons.empty()) return "";
  return std::format("{} for {}: {}", counted(source_count, "source"),
                     counted(channel_count, "channel"), joined(reasons, "; "));
}

}  // namespace rflab
