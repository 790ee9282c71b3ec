// Fig. 2. Patches from three photographs have a correlation matrix that is nearly block diagonal
// after the transform. On raw patches that says little, because the mean grey level holds almost
// all of the matrix, and stripes do as well. So we repeat it on centred, normed patches, less what
// sampling leaves outside the blocks for a process that is truly symmetric.
#include <numeric>

#include "lenz1992/block_correlations.hpp"
#include "photographs.hpp"
#include "rflab/core/linalg.hpp"
#include "rflab/image/patches.hpp"

namespace rflab::lenz::image_symmetry {

std::vector<Figure> draw(const Result& result);

namespace {

constexpr Count samples{.name = "samples",
                        .value = 1500,
                        .least = 3,
                        .most = 100'000,
                        .help = "Patches, from the three images in turn"};

/// Each patch turned or flipped at random, which makes their distribution exactly symmetric.
Matrix randomly_moved(Matrix patches, const Grid& grid, Random& random) {
  const auto moves = permutations(grid);
  for (size_t i = 0; i < patches.shape(0); ++i) {
    const Vector patch = to_vector(row(patches, i));
    const Permutation& moved = moves[random.index(moves.size())];
    for (size_t s = 0; s < moved.size(); ++s) patches(i, moved[s]) = patch(s);
  }
  return patches;
}

/// The share of the squared norm that lies along the constant patch.
double mean_level_share(const Matrix& correlation) {
  const double along = std::reduce(correlation.data(), correlation.data() + correlation.size()) /
                       static_cast<double>(correlation.shape(0));
  return along * along / dot(elements(correlation), elements(correlation));
}

/// The mean squared response of the leading eigenvector (Eq. 6) over that of the best unit patch.
double eigenvector_lead(const Matrix& correlation, const Matrix& unit_patches) {
  const size_t pixels = correlation.shape(0);
  const Matrix best = symmetric_eigensystem(correlation, pixels - 1, pixels).vectors;
  const Matrix mapped = product(unit_patches, correlation);
  double rival = 0;
  for (size_t i = 0; i < mapped.shape(0); ++i) {
    rival = std::max(rival, dot(row(mapped, i), row(unit_patches, i)));
  }
  const Matrix best_mapped = product(best, correlation);
  return dot(elements(best_mapped), elements(best)) / rival;
}

/// Upright stripes with a photograph's brightness and contrast, which no quarter turn preserves.
Image stripes() {
  Image image = zeros<float>(64, 256);
  for (size_t i = 0; i < image.size(); ++i) image.flat(i) = 128 + 50 * std::sin(0.4 * (i % 256));
  return image;
}

struct Sample {
  Matrix raw, normed;  // patches
};

Sample draw_sample(Context& context, const std::vector<Image>& images) {
  const size_t side = context[grid_size], count = context[samples];
  return {random_patches(images, {.size = side, .count = count, .normalise = false, .flat = 0},
                         context.random),
          random_patches(images, {.size = side, .count = count}, context.random)};
}

Sample draw_from_three(Context& context, const std::vector<std::string>& names) {
  return draw_sample(context, {photograph(context, names[0]), photograph(context, names[1]),
                               photograph(context, names[2])});
}

Record compute(Context& context) {
  const SymmetryBasis basis = symmetry_basis(square_grid(context[grid_size]), Scalars::complex);
  std::vector<std::string> names = photograph_names;
  context.random.shuffle(std::span(names));  // the paper takes three of its images at random
  const Sample real = draw_from_three(context, names), striped = draw_sample(context, {stripes()});

  Record record;
  const auto measure = [&](const std::string& prefix, const std::string& subject,
                           const Sample& sample) {
    const auto outside = [&](const Matrix& patches) {
      return share_after_transform(basis, second_moments(patches));
    };
    const std::string meaning = "Share of the squared norm outside the blocks, for " + subject;
    const double normed = outside(sample.normed);
    record.metric(prefix + "raw_outside_after", outside(sample.raw), meaning + ", raw patches");
    record.metric(prefix + "normed_outside_after", normed, meaning + ", normed patches");
    record.metric(prefix + "normed_excess",
                  normed - outside(randomly_moved(sample.normed, basis.grid, context.random)),
                  meaning + ", normed patches, less that once each is turned or flipped at random");
  };
  measure("", "photographs", real);
  measure("stripes_", "stripes", striped);
  record.metric("raw_mean_level", mean_level_share(second_moments(real.raw)),
                "Share of the raw matrix's squared norm that the mean grey level holds");
  record.metric("eigenvector_lead", eigenvector_lead(second_moments(real.normed), real.normed),
                "Mean squared response of the leading eigenvector over that of the best patch");
  if (context.keeps_arrays) {
    const Sample shown = draw_from_three(context, {"portrait", "moon", "city"});
    record_blocks(record, "raw_", basis, second_moments(shown.raw));
    record_blocks(record, "normed_", basis, second_moments(shown.normed));
    record_blocks(record, "stripes_", basis, second_moments(striped.normed));
  }
  return record;
}

const Registered<Experiment> registered{
    {.id = "lenz.image-symmetry",
     .reproduces = "Fig. 2",
     .summary = "How nearly the patches of real images have the square's symmetry",
     .inputs = photograph_names,
     .parameters = {grid_size, samples},
     .compute = compute,
     .draw = draw}};

}  // namespace
}  // namespace rflab::lenz::image_symmetry
