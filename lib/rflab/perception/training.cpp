#include "rflab/perception/training.hpp"

#include "rflab/core/error.hpp"
#include "rflab/core/limits.hpp"
#include "rflab/perception/internal/sequence_pca.hpp"

namespace rflab {
namespace {

/// How many components to look for. Refuses at once a job that cannot be done.
size_t planned_components(const Family& family, size_t pixels, const TrainingOptions& options) {
  const size_t area = family.size * family.size;
  const size_t count = options.components > 0 ? options.components : std::min<size_t>(100, area);
  require(options.samples <= max_samples, "{} samples are more than the limit of {}",
          options.samples, max_samples);
  require(options.components < pixels,
          "{} components are more than the rank of the sequences, which is at most {} for patches "
          "of size {}",
          count, pixels - 1, family.size);
  require(options.samples > count, "{} components are more than the rank of {} samples", count,
          options.samples);
  const double white = (7.0 * count + sizeof(Pixel)) * options.samples;
  const double analysis = 8.0 * pixels * (pixels + 16 * count);
  const double basis = 8.0 * family.windows.size() * count * area;
  require_memory(white + analysis + basis, "training");
  return count;
}

}  // namespace

WhiteSequences white_sequences(const Scenes& scenes, const Family& family,
                               const TrainingOptions& options, const Random& random) {
  const Footprint footprint = footprint_of(family);
  const size_t components = planned_components(family, footprint.pixels.size(), options);
  const Progress& progress = options.ica.progress;
  SequenceSample sample = sample_sequences(scenes, footprint, options.samples,
                                           options.least_contrast, random.fork("sites"), progress);
  progress("principal components", 0);
  Whitening whitening = whiten_sequences(family, sample, components);
  require_rank(options.components, whitening.whitener.shape(0));
  MatrixF white = options.sources == Sources::ica
                      ? project_sequences(scenes, footprint, sample, whitening.whitener, progress)
                      : MatrixF();
  return {std::move(white), std::move(whitening), std::move(sample.covariance)};
}

Training train_model(const Scenes& scenes, const Family& family, const TrainingOptions& options,
                     const Random& random) {
  return train_model(white_sequences(scenes, family, options, random), family, options, random);
}

Training train_model(const WhiteSequences& data, const Family& family,
                     const TrainingOptions& options, const Random& random) {
  const size_t count = data.whitening.whitener.shape(0);
  IcaSolution solution{.summary = {.converged = true, .reason = "a control has nothing to solve"}};
  if (options.sources == Sources::ica) {
    solution = solve_ica(data.white, options.ica, random.fork("start"));
    expect_ica_converged(solution.summary, options.ica);
  } else if (options.sources == Sources::random_rotation) {
    solution.unmixing = orthonormal_rows(random.fork("start").normal_matrix(count, count));
  }
  const Matrix patterns =
      options.sources == Sources::pca
          ? data.whitening.colourer
          : copy_of(transposed(separation_of(data.whitening, solution.unmixing).mixing));
  return {{family, sequences_of(family, patterns), data.footprint_covariance},
          solution.summary,
          solution.unmixing};
}

}  // namespace rflab
