// The trained models, which every experiment on Yang et al. shares. An experiment that uses one
// lists "train/" among its inputs, and `samples`, `size` and `components` among its parameters.
#pragma once

#include "rflab/harness/experiment.hpp"
#include "rflab/perception/training.hpp"

namespace rflab::yang {

inline constexpr Count samples{
    .name = "samples", .value = 20'000, .least = 200, .help = "Sequences to train on"};
inline constexpr Count size{.name = "size",
                            .value = 10,
                            .least = 4,
                            .most = max_patch_size,
                            .help = "Width of a patch in pixels"};
inline constexpr Count components{.name = "components",
                                  .value = 100,
                                  .least = 4,
                                  .most = 1024,
                                  .help = "Principal components kept, and sources"};

/// All that a model depends on, besides the seed and the scenes.
struct Setup {
  Transform transform;
  size_t samples, size, components;
  bool prewhiten = false;  // whiten each image's spectrum first

  [[nodiscard]] Family family() const { return make_family(transform, size); }
};
Setup setup_of(const Context& context, Transform transform, bool prewhiten = false);

/// This seed's scenes from "train/" or "test/".
Scenes drawn_scenes(const Workspace& workspace, const std::string& input, bool prewhiten = false);
/// All the training scenes. Whatever is tuned is tuned on these, once for all seeds.
Scenes tuning_scenes(const Workspace& workspace, bool prewhiten = false);

/// Whether a Laplace density explains the values better than a Gaussian one, both of mean zero.
bool suits_laplace(std::span<const float> values);

/// ICA and its two controls on one sample of sequences, so that comparisons of them are paired.
struct Models {
  Model ica, pca, random_rotation;
  Summary summary;       // of ICA
  double laplace_share;  // of its sources

  [[nodiscard]] const Model& of(Sources sources) const {
    return sources == Sources::ica ? ica : sources == Sources::pca ? pca : random_rotation;
  }
};
const Models& models(const Workspace& workspace, const Setup& setup);

inline const Model& trained(const Context& context, Transform transform,
                            Sources sources = Sources::ica) {
  return models(context, setup_of(context, transform)).of(sources);
}

/// The paper's own rule, Eq. 2, on the same sample and from the same start.
struct NaturalGradient {
  Training training;
  double early_cost;  // after its first ten steps
};
const NaturalGradient& natural_gradient(const Workspace& workspace, const Setup& setup);

/// A model of the tuning scenes.
const Model& tuning_model(const Workspace& workspace, const Setup& setup,
                          Sources sources = Sources::ica);

}  // namespace rflab::yang
