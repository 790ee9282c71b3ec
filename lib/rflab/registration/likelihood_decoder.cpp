#include "rflab/registration/likelihood_decoder.hpp"

#include <cmath>

#include "rflab/core/parallel.hpp"
#include "rflab/registration/correlation.hpp"
#include "rflab/registration/internal/pair_likelihood.hpp"

namespace rflab {
namespace {

/// For each whole step, the share of the family's pairs of windows whose motion is nearest to it.
std::vector<double> prior_of(const Family& family, const MotionSpace& space) {
  const auto& steps = space.whole_steps();
  const auto count = static_cast<double>(family.windows.size());
  std::vector<double> prior(steps.size());
  for (const Displacement& displacement : displacements_of(family)) {
    const auto [x, y] = space.steps_of(displacement.motion);
    const size_t nearest =
        std::ranges::find(steps, Steps{std::round(x), std::round(y)}) - steps.begin();
    prior.at(nearest) += displacement.window_pairs.size() / (count * count);
  }
  return prior;
}

/// For each whole step, the share of its cell that lies within one step of `answer`.
std::vector<double> shares_near(const MotionSpace& space, Steps answer) {
  const auto share = [](double offset) { return std::clamp(1.5 - std::abs(offset), 0.0, 1.0); };
  std::vector<double> shares(space.whole_steps().size());
  std::ranges::transform(space.whole_steps(), shares.begin(), [&](Steps step) {
    const auto [x, y] = space.difference(answer, step);
    return share(x) * share(y);
  });
  return shares;
}

/// A ceiling on the probability, for patterns that match themselves in several ways.
///
/// A Gaussian scene has fresh detail everywhere. When a straight edge slides along itself, it takes
/// every further matching row for evidence, and is sure of the motion with the largest overlap. So
/// any distant step whose pixels also match well, and nearly as well, counts as a rival.
double ceiling_from_rivals(size_t axes, std::span<const double> correlations,
                           std::span<const double> near) {
  constexpr double good_match = 0.8;
  // What a perfect rival loses in correlation: to interpolation, and among shifts because no whole
  // step lies exactly along a slanted edge.
  const double allowance = axes == 2 ? 0.01 : 0.003;
  constexpr int sharpness = 8;
  double best = -1;
  for (size_t h = 0; h < near.size(); ++h) {
    if (near[h] > 0) best = std::max(best, correlations[h]);
  }
  double rivals = 0;
  for (size_t h = 0; h < near.size(); ++h) {
    if (near[h] > 0 || correlations[h] < good_match) continue;
    const double misfit = 1 - best + allowance;
    const double fit = misfit / std::max(misfit, 1 - correlations[h]);
    rivals += std::pow(fit, sharpness);
  }
  return 1 / (1 + rivals);
}

}  // namespace

class LikelihoodDecoder::Search {
 public:
  Search(const Model& model, const LikelihoodOptions& options)
      : space_(model.family),
        likelihood_(model, options.frequencies),
        prior_(prior_of(model.family, space_)),
        temperature_(options.temperature) {}

  [[nodiscard]] std::vector<Estimate> decode(const PatchPairs& pairs,
                                             std::span<const Motion> answers) const;

 private:
  struct Peak {
    Steps motion;
    double cost;
  };
  /// How much likelier a hypothesis with this cost is than one with the other.
  [[nodiscard]] double odds(double cost, double against) const {
    return std::exp(likelihood_.log_likelihood(cost / against) / temperature_);
  }
  void refine(const PairLikelihood::Coefficients& pairs, std::vector<Peak>& peaks) const;

  MotionSpace space_;
  PairLikelihood likelihood_;
  std::vector<double> prior_;  // of each whole step
  double temperature_;
};

/// Moves each pair's best whole step to the nearby motion of least cost.
void LikelihoodDecoder::Search::refine(const PairLikelihood::Coefficients& pairs,
                                       std::vector<Peak>& peaks) const {
  // All pairs walk on one lattice, so they share its hypotheses. Over its finest stride, which is
  // taken twice, the cost is close to a quadratic.
  std::vector strides{0.5};
  while (strides.back() > space_.rules().fine_stride) strides.push_back(strides.back() / 2);
  strides.push_back(strides.back());

  const std::vector<Peak> whole = peaks;
  std::vector<std::vector<Peak>> visited;  // by each pair, since successive stencils overlap
  visited.reserve(peaks.size());
  for (const Peak& peak : peaks) visited.push_back({peak});
  const auto find = [&](size_t p, Steps point) {
    return std::ranges::find(visited[p], point, &Peak::motion);
  };
  std::vector<PairLikelihood::Query> queries;
  std::vector<double> costs;
  for (size_t round = 0; round < strides.size(); ++round) {
    const double stride = strides[round];
    queries.clear();
    for (size_t p = 0; p < peaks.size(); ++p) {
      for (const Steps point : space_.stencil(peaks[p].motion, stride)) {
        if (find(p, point) == visited[p].end()) queries.push_back({p, point});
      }
    }
    const auto fresh = likelihood_.costs(pairs, queries);
    for (size_t q = 0; q < queries.size(); ++q)
      visited[queries[q].pair].push_back({queries[q].motion, fresh[q]});
    for (size_t p = 0; p < peaks.size(); ++p) {
      const auto points = space_.stencil(peaks[p].motion, stride);
      costs.clear();
      for (const Steps point : points) costs.push_back(find(p, point)->cost);
      const size_t best = std::ranges::min_element(costs) - costs.begin();
      const bool is_last = round + 1 == strides.size();
      peaks[p] = {is_last ? space_.vertex(peaks[p].motion, stride, costs) : points[best],
                  costs[best]};
    }
  }
  if (!space_.rules().is_rigid) return;
  // Crops and quarter turns make whole steps common. The best one is averaged with the peak, each
  // weighted by its likelihood, which moves the answer only where the data cannot tell them apart.
  for (size_t p = 0; p < peaks.size(); ++p) {
    const double weight = 1 / (1 + odds(peaks[p].cost, whole[p].cost));
    for (const size_t axis : {0, 1}) {
      peaks[p].motion[axis] = std::lerp(peaks[p].motion[axis], whole[p].motion[axis], weight);
    }
  }
}

std::vector<Estimate> LikelihoodDecoder::Search::decode(const PatchPairs& pairs,
                                                        std::span<const Motion> answers) const {
  const auto& steps = space_.whole_steps();
  const auto coefficients = likelihood_.coefficients(pairs);
  std::vector<PairLikelihood::Query> queries;
  queries.reserve(pairs.count() * steps.size());
  for (const Steps step : steps) {
    for (size_t p = 0; p < pairs.count(); ++p) queries.push_back({p, step});
  }
  const Matrix costs = copy_of(
      transposed(reshaped(likelihood_.costs(coefficients, queries), steps.size(), pairs.count())));
  Matrix posteriors = costs;  // up to a factor, over the whole steps, if the patches are related
  std::vector<size_t> best(pairs.count());
  std::vector<Peak> peaks(pairs.count());
  for (size_t p = 0; p < pairs.count(); ++p) {
    const auto posterior = row(posteriors, p);
    const double least = std::ranges::min(posterior);
    for (size_t h = 0; h < steps.size(); ++h) posterior[h] = prior_[h] * odds(costs(p, h), least);
    best[p] = std::ranges::max_element(posterior) - posterior.begin();
    peaks[p] = {steps[best[p]], costs(p, best[p])};
  }
  refine(coefficients, peaks);

  std::vector<Motion> motions(steps.size());
  std::ranges::transform(steps, motions.begin(),
                         [&](Steps step) { return space_.motion_at(step); });
  const Matrix correlations = warped_correlations(pairs, motions);
  const auto unrelated = likelihood_.unrelated_costs(coefficients);

  std::vector<Estimate> estimates(pairs.count());
  for (size_t p = 0; p < pairs.count(); ++p) {
    Estimate& estimate = estimates[p];
    estimate.is_flat = norm(row(pairs.first, p)) == 0 || norm(row(pairs.second, p)) == 0;
    if (estimate.is_flat) continue;
    estimate.motion = answers.empty() ? space_.motion_at(peaks[p].motion) : answers[p];
    const auto near = shares_near(space_, space_.steps_of(estimate.motion));
    const auto posterior = row(posteriors, p);
    const double within = dot(near, posterior) / std::reduce(posterior.begin(), posterior.end());
    // Beforehand the patches are as likely to be related as not.
    estimate.related = 1 / (1 + odds(unrelated[p], peaks[p].cost) / prior_[best[p]]);
    estimate.probability =
        estimate.related *
        std::min(within, ceiling_from_rivals(space_.rules().axes, row(correlations, p), near));
  }
  return estimates;
}

LikelihoodDecoder::LikelihoodDecoder(const Model& model, const LikelihoodOptions& options)
    : search_(std::make_shared<Search>(model, options)) {}

std::vector<Estimate> LikelihoodDecoder::decode(const PatchPairs& pairs,
                                                std::span<const Motion> answers) const {
  std::vector<Estimate> estimates(pairs.count());
  parallel_blocks(pairs.count(), 512, [&](size_t begin, size_t end) {
    const auto given = answers.empty() ? answers : answers.subspan(begin, end - begin);
    std::ranges::copy(search_->decode(normalised(pairs, begin, end), given), &estimates[begin]);
  });
  return estimates;
}

}  // namespace rflab
