// What the symmetry buys in data. A covariance estimated in blocks has seen every patch in all
// eight turns and flips, so its leading eigenvectors should fit new patches as well as the plain
// estimate's do from up to eight times as many. On other scenes it can gain more, because it also
// forgets which way the training scenes happened to lean.
#include <ranges>

#include "lenz1992/image_banks.hpp"
#include "rflab/core/error.hpp"
#include "rflab/image/patches.hpp"
#include "rflab/symmetry/blocks.hpp"

namespace rflab::beyond::sample_efficiency {

std::vector<Figure> draw(const Result& result);

namespace {

constexpr size_t fewest = 25;      // patches in the smallest estimate; each next has twice as many
constexpr size_t reference = 200;  // the estimate whose worth is reported
constexpr size_t test_patches = 5000;

constexpr Count size{
    .name = "size", .value = 11, .least = 3, .most = 32, .help = "Pixels along a patch's side"};
constexpr Count samples{.name = "samples",
                        .value = 6400,
                        .least = reference,
                        .most = 102'400,
                        .help = "Patches in the largest estimate, at most"};
constexpr Count components{
    .name = "components", .value = 16, .most = fewest, .help = "Leading eigenvectors kept"};

/// The share of the unseen variance that lies in the span of orthonormal filters.
double captured(const Matrix& filters, const Matrix& unseen) {
  const Matrix mapped = product(filters, unseen);
  return dot(elements(mapped), elements(filters)) / trace(unseen);
}

Matrix leading_eigenvectors(const Matrix& covariance, size_t count) {
  const size_t pixels = covariance.shape(0);
  return symmetric_eigensystem(covariance, pixels - count, pixels).vectors;
}

/// The leading eigenvectors of both estimates, from each number of patches.
struct Estimates {
  std::vector<size_t> counts;
  std::vector<Matrix> plain, symmetric;
  Matrix shuffled;  // the control: from `reference` patches, in the blocks of shuffled pixels
};

/// The slowest cosines of the DCT but the constant: a basis that needs no samples at all.
Matrix cosine_basis(size_t side, size_t count) {
  std::vector order(std::from_range, std::views::iota(1UZ, side * side));
  std::ranges::stable_sort(
      order, {}, [&](size_t i) { return (i / side) * (i / side) + (i % side) * (i % side); });
  const auto wave = [&](size_t frequency, size_t x) {
    return std::cos(std::numbers::pi * frequency * (x + 0.5) / side);
  };
  Matrix basis = zeros(count, side * side);
  for (size_t k = 0; k < count; ++k) {
    for (size_t l = 0; l < side * side; ++l)
      basis(k, l) = wave(order[k] / side, l / side) * wave(order[k] % side, l % side);
  }
  return unit_rows(basis);
}

void record_scores(Record& record, const std::string& name, const Estimates& estimates,
                   const Matrix& dct, const Matrix& unseen) {
  const auto& counts = estimates.counts;
  Vector plain = zeros(counts.size()), symmetric = plain;
  for (size_t i = 0; i < counts.size(); ++i) {
    plain[i] = captured(estimates.plain[i], unseen);
    symmetric[i] = captured(estimates.symmetric[i], unseen);
  }
  const size_t at = std::ranges::find(counts, reference) - counts.begin();
  const std::string share = "Share of the variance captured in " + name + " scenes, ";
  const Hold hold = Hold::spread();  // a tie at the last component is broken either way
  record.metric(name + "_plain_200", plain[at], share + "from 200 patches", hold);
  record.metric(name + "_blocks_200", symmetric[at], share + "from 200 patches in blocks", hold);
  record.metric(name + "_plain_all", plain.back(), share + "from all patches", hold);
  record.metric(name + "_blocks_all", symmetric.back(), share + "from all patches in blocks", hold);
  record.metric(name + "_ceiling",
                captured(leading_eigenvectors(unseen, estimates.plain[0].shape(0)), unseen),
                share + "by the test patches' own eigenvectors");
  record.metric(name + "_worth_of_200", lenz::samples_to_reach(counts, plain, symmetric[at]),
                "Plain patches that match 200 in blocks, in " + name + " scenes; at most all",
                Hold::spread());
  record.metric(name + "_dct", captured(dct, unseen), share + "by the slowest cosines of the DCT");
  record.metric(
      name + "_lead_over_best", symmetric[at] - std::max(plain[at], captured(dct, unseen)),
      share + "from 200 patches in blocks, less the better of 200 plain ones and the DCT", hold);
  record.metric(name + "_lead", symmetric[at] - plain[at],
                share + "from 200 patches in blocks, less that from 200 plain ones", hold);
  record.metric(name + "_shuffled_lead", captured(estimates.shuffled, unseen) - plain[at],
                share + "from 200 in blocks of shuffled pixels, less that from 200 plain ones",
                hold);
  record.array_per_seed(name + "_plain", plain);
  record.array_per_seed(name + "_blocks", symmetric);
}

Record compute(Context& context) {
  const SymmetryBasis basis = symmetry_basis(square_grid(context[size]));
  const size_t kept = context[components];
  require(kept < basis.size(), "components must be below the {} pixels of a patch", basis.size());
  const auto patches_from = [&](const char* scenes, size_t count) {
    return random_patches(photographs(context, scenes), {.size = context[size], .count = count},
                          context.random);
  };
  const Matrix patches = patches_from("train/", context[samples]);
  Estimates estimates;
  for (size_t count = fewest; count <= context[samples]; count *= 2) {
    const auto seen = row_range(patches, 0, count);
    const Blocks blocks = covariance_in_blocks(basis, seen);
    estimates.counts.push_back(count);
    estimates.plain.push_back(leading_eigenvectors(gram(seen), kept));
    estimates.symmetric.push_back(
        block_eigensystem(basis, blocks, {.count = kept, .largest = true}).vectors);
  }
  const Matrix shuffle =
      lenz::on_images::on_shuffled_pixels(identity(basis.size()), context.random.fork("pixels"));
  const Matrix shuffled = product(row_range(patches, 0, reference), transposed(shuffle));
  estimates.shuffled = product(block_eigensystem(basis, covariance_in_blocks(basis, shuffled),
                                                 {.count = kept, .largest = true})
                                   .vectors,
                               shuffle);

  Record record;
  const Matrix dct = cosine_basis(context[size], kept);
  record.array("counts", estimates.counts);
  record_scores(record, "familiar", estimates, dct, gram(patches_from("train/", test_patches)));
  record_scores(record, "unseen", estimates, dct, gram(patches_from("test/", test_patches)));
  return record;
}

const Registered<Experiment> registered{
    {.id = "beyond.sample-efficiency",
     .summary = "Unseen variance against the number of patches, with and without the symmetry",
     .inputs = {"train/", "test/"},
     .parameters = {size, samples, components},
     .compute = compute,
     .draw = draw}};

}  // namespace
}  // namespace rflab::beyond::sample_efficiency
