#include "lenz1992/image_banks.hpp"

#include <ranges>

#include "rflab/core/error.hpp"
#include "rflab/filters/bank.hpp"
#include "rflab/filters/batch.hpp"
#include "rflab/filters/online.hpp"
#include "rflab/image/filtering.hpp"
#include "rflab/image/patches.hpp"
#include "rflab/symmetry/measures.hpp"

namespace rflab::lenz::on_images {
namespace {

std::string file_name(const Workspace& workspace, const std::string& image) {
  return workspace.files(image).front().string();
}

Matrix draw_patches(const Workspace& workspace, const std::string& image,
                    const PatchOptions& options, Random& random) {
  const Image& picture = photograph(workspace, image);
  return with_context(file_name(workspace, image),
                      [&] { return random_patches(picture, options, random); });
}

std::array<Trained, system_count> train_all_systems(const Workspace& workspace,
                                                    const Training& training) {
  const auto& [source, count, repeat] = training;
  Random random = workspace.random.fork(source.image).fork(repeat);
  const Matrix stream = patches(workspace, source, count, random);
  require_memory(3 * sizeof(double) * static_cast<double>(stream.size()),
                 "transforming the patches");
  const Matrix covariance = second_moments(stream);
  with_context(file_name(workspace, source.image),
               [&] { signal_space(covariance, source.filter_count); });
  const std::vector<size_t> points = repeat == 0 ? checkpoints(count) : std::vector{count};
  std::array<Trained, system_count> all;
  for (const System system : {pixel, transformed, unscaled, rerun}) {
    const Matrix map = input_map(source.side, system);
    auto& [bank, history] = all[system];
    history = online_history(mapped(stream, map),
                             random_filters(source.filter_count, map.shape(0), random), points);
    bank = finished_filters(product(history.back(), map), covariance);
    if (system != unscaled) continue;
    all[inverted].bank = finished_filters(product(history.back(), inverse_map(map)), covariance);
  }
  return all;
}

}  // namespace

Source named_source(const Context& context, const std::string& image) {
  return {image, context[size], context[filters]};
}

Source source_of_seed(const Context& context) {
  return named_source(context, photograph_of_seed(context));
}

Matrix patches(const Workspace& workspace, const Source& source, size_t count, Random& random) {
  return draw_patches(workspace, source.image, {.size = source.side, .count = count}, random);
}

const Reference& reference(const Workspace& workspace, const Source& source) {
  return workspace.artefact("reference patches", source, [](Workspace& own, const Source& chosen) {
    const Matrix raw = draw_patches(
        own, chosen.image, {.size = chosen.side, .count = 10'000, .normalise = false}, own.random);
    Reference both{raw, raw};
    normalise_rows(both.patches);
    return both;
  });
}

Matrix input_map(size_t side, System system) {
  const size_t count = side * side;
  if (system == pixel || system == rerun) return identity(count);
  const ComplexMatrix basis = dense_basis(symmetry_basis(square_grid(side), Scalars::complex));
  const Matrix lengths = copy_of(transposed(magnitudes(basis)));
  Matrix map = zeros(2 * count, count);
  for (size_t j = 0; j < count; ++j) {
    const double scale = system != transformed ? 1 / std::ranges::max(row(lengths, j)) : 1;
    for (size_t l = 0; l < count; ++l) {
      map(j, l) = scale * basis.real(l, j);
      map(count + j, l) = -scale * basis.imaginary(l, j);
    }
  }
  return map;
}

Matrix inverse_map(const Matrix& map) { return product(map, inverse(gram(map))); }

Matrix mapped(const Matrix& windows, const Matrix& map) {
  const bool is_identity = map.shape(0) == map.shape(1);
  return is_identity ? windows : unit_rows(product(windows, transposed(map)));
}

Matrix on_shuffled_pixels(const Matrix& rows, Random random) {
  std::vector order(std::from_range, std::views::iota(0UZ, rows.shape(1)));
  random.shuffle(std::span(order));
  Matrix shuffled = rows;
  for (size_t j = 0; j < rows.shape(0); ++j) {
    for (size_t l = 0; l < order.size(); ++l) shuffled(j, l) = rows(j, order[l]);
  }
  return shuffled;
}

double optimum(const Workspace& workspace, const Source& source, System system) {
  // A unitary M leaves the optimum as it is.
  const std::pair problem{source, system == unscaled ? unscaled : pixel};
  return workspace.artefact("optimum on patches", problem,
                            [](const Workspace& own, const std::pair<Source, System>& chosen) {
                              const auto& [from, input] = chosen;
                              const Matrix inputs =
                                  mapped(reference(own, from).patches, input_map(from.side, input));
                              return with_context(file_name(own, from.image), [&] {
                                return optimal_quality(Rule::fourth, inputs, from.filter_count);
                              });
                            });
}

const std::array<Trained, system_count>& trained(const Workspace& workspace,
                                                 const Training& training) {
  return workspace.artefact("image systems", training, train_all_systems);
}

Matrix random_bank(Context& context) {
  Matrix bank = context.random.normal_matrix(context[filters], context[size] * context[size]);
  normalise_rows(bank);
  return bank;
}

void record_gains(const Workspace& workspace, Record& record, const std::string& name,
                  Training training, size_t repeats,
                  const std::function<double(const Matrix& bank)>& measure,
                  const std::string& meaning, Hold hold) {
  Matrix values = zeros(repeats, system_count);
  for (training.repeat = 0; training.repeat < repeats; ++training.repeat) {
    std::ranges::transform(trained(workspace, training), row(values, training.repeat).begin(),
                           measure, &Trained::bank);
  }
  for (const System system : {transformed, unscaled, inverted, rerun}) {
    record_paired(
        record, keys[system] + "_" + name, repeats,
        [&](size_t repeat) { return values(repeat, size_t{system}) - values(repeat, 0); },
        std::format("{}, {} minus pixels", meaning, labels[system]), hold);
  }
}

Image subimage(const Workspace& workspace, const std::string& image) {
  const Image& whole = photograph(workspace, image);
  const size_t height = std::min<size_t>(192, whole.shape(0)),
               width = std::min<size_t>(192, whole.shape(1));
  // A little above the centre and to its left, where the faces are.
  const size_t top = (whole.shape(0) - height) / 7, left = (whole.shape(1) - width) * 3 / 7;
  Image part = xt::view(whole, xt::range(top, top + height), xt::range(left, left + width));
  require(local_contrast(part) > 0, "{}: the {}x{} part at {},{} that the figures show is constant",
          file_name(workspace, image), width, height, left, top);
  return part;
}

Matrix summed_response(const Image& image, const Matrix& bank) {
  const StackF responses = filter_image(image, as_kernels(bank));
  Matrix sum = zeros(image.shape(0), image.shape(1));
  for (size_t k = 0; k < responses.shape(0); ++k) {
    sum += xt::abs(reshaped(row(responses, k), image.shape(0), image.shape(1)));
  }
  return sum;
}

}  // namespace rflab::lenz::on_images
