#include "yang2007/trained.hpp"

#include <numbers>

#include "photographs.hpp"
#include "rflab/core/parallel.hpp"
#include "rflab/image/whiten_spectrum.hpp"

namespace rflab::yang {
namespace {

/// The solvers stop when no entry of the relative gradient exceeds this. At the paper's sample size
/// another sample would move an entry by more than twice as much.
constexpr double gradient_tolerance = 3e-3;

TrainingOptions training_options(const Setup& setup) {
  TrainingOptions options{.samples = setup.samples, .components = setup.components};
  options.ica.gradient_tolerance = gradient_tolerance;
  return options;
}

Random training_stream(const Workspace& workspace, const Setup& setup) {
  return workspace.stream("sequences").fork(transform_name(setup.transform));
}

WhiteSequences drawn_sequences(const Workspace& workspace, const Setup& setup) {
  return white_sequences(drawn_scenes(workspace, "train/", setup.prewhiten), setup.family(),
                         training_options(setup), training_stream(workspace, setup));
}

/// Some of a folder's files as scenes.
Scenes scenes_among(const Workspace& workspace, const std::string& input,
                    const std::vector<Path>& chosen, bool prewhiten) {
  const auto whiten_all = [](const Workspace& own, const std::string& folder) {
    const auto& images = scene_pool(own, folder);
    return parallel_map(images.size(), [&](size_t i) { return whiten_spectrum(images[i]); });
  };
  const auto& pool = prewhiten ? workspace.shared("pre-whitened scenes", input, whiten_all)
                               : scene_pool(workspace, input);
  const auto& files = workspace.files(input);
  return {{chosen.begin(), chosen.end()}, [&pool, &files, chosen](size_t index) {
            return pool[std::ranges::find(files, chosen[index]) - files.begin()];
          }};
}

}  // namespace

Setup setup_of(const Context& context, Transform transform, bool prewhiten) {
  return {transform, context[samples], context[size], context[components], prewhiten};
}

Scenes drawn_scenes(const Workspace& workspace, const std::string& input, bool prewhiten) {
  return scenes_among(workspace, input, scene_files(workspace, input), prewhiten);
}

Scenes tuning_scenes(const Workspace& workspace, bool prewhiten) {
  return scenes_among(workspace, "train/", workspace.files("train/"), prewhiten);
}

// At their best scales the two have the entropies log(2 e E|x|) and log(2 pi e E x^2) / 2.
bool suits_laplace(std::span<const float> values) {
  double magnitudes = 0, squares = 0;
  for (const double value : values) {
    magnitudes += std::abs(value);
    squares += value * value;
  }
  return 2 * std::numbers::e * magnitudes * magnitudes < std::numbers::pi * squares * values.size();
}

const Models& models(const Workspace& workspace, const Setup& setup) {
  return workspace.artefact("models", setup, [](const Workspace& own, const Setup& chosen) {
    const WhiteSequences data = drawn_sequences(own, chosen);
    const auto train = [&](Sources sources) {
      TrainingOptions options = training_options(chosen);
      options.sources = sources;
      return train_model(data, chosen.family(), options, training_stream(own, chosen));
    };
    Training ica = train(Sources::ica);
    const MatrixF sources = product(converted<float>(ica.unmixing), transposed(data.white));
    double sparse = 0;
    for (size_t k = 0; k < sources.shape(0); ++k) sparse += suits_laplace(row(sources, k));
    return Models{std::move(ica.model), train(Sources::pca).model,
                  train(Sources::random_rotation).model, ica.summary, sparse / sources.shape(0)};
  });
}

const NaturalGradient& natural_gradient(const Workspace& workspace, const Setup& setup) {
  return workspace.artefact("Eq. 2", setup, [](const Workspace& own, const Setup& chosen) {
    const WhiteSequences data = drawn_sequences(own, chosen);
    const Random random = training_stream(own, chosen);
    TrainingOptions options = training_options(chosen);
    options.ica.solver = IcaSolver::natural_gradient;
    IcaOptions cut_short = options.ica;
    cut_short.max_iterations = 10;
    return NaturalGradient{train_model(data, chosen.family(), options, random),
                           solve_ica(data.white, cut_short, random.fork("start")).summary.value};
  });
}

const Model& tuning_model(const Workspace& workspace, const Setup& setup, Sources sources) {
  const auto train = [](const Workspace& own, const std::pair<Setup, Sources>& chosen) {
    TrainingOptions options = training_options(chosen.first);
    options.sources = chosen.second;
    return train_model(tuning_scenes(own, chosen.first.prewhiten), chosen.first.family(), options,
                       own.random)
        .model;
  };
  return workspace.shared("tuning model", std::pair(setup, sources), train);
}

}  // namespace rflab::yang
