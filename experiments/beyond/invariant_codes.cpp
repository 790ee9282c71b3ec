#include "beyond/invariant_codes.hpp"

#include <cmath>
#include <numeric>
#include <ranges>

#include "rflab/core/limits.hpp"
#include "rflab/perception/paper_decoder.hpp"
#include "rflab/rivals/topographic.hpp"

namespace rflab::beyond::invariance {
namespace {

/// Whitening that lifts weak components less, since noise swamps them first. The mean square of
/// the result stays 1.
Whitening softened(Whitening whitening, double softening) {
  const Vector variances = xt::sum(xt::square(whitening.colourer), {1});
  const Vector kept = variances / (variances + softening * xt::mean(variances)());
  const Matrix gains = reshaped(Vector(xt::sqrt(kept / xt::mean(kept)())), kept.size(), 1);
  whitening.whitener *= gains;
  whitening.colourer /= gains;
  return whitening;
}

/// Centred footprints from the scenes in turn. Each has the contrast of a patch of unit length.
MatrixF normed_footprints(const Scenes& scenes, const Family& family, size_t count,
                          const Random& random) {
  const Footprint footprint = footprint_of(family);
  const size_t turns = scenes.names.size(), share = (count + turns - 1) / turns;
  require_memory(4.0 * sizeof(float) * count * footprint.pixels.size(), "the rivals' samples");
  MatrixF result = zeros<float>(share * turns, footprint.pixels.size());
  for (size_t scene = 0; scene < turns; ++scene) {
    const Image image = scenes.load(scene);
    const SceneSites sites =
        choose_sites(image, footprint, share, TrainingOptions{}.least_contrast, random.fork(scene));
    const MatrixF part = footprints_at(image, footprint, sites, 0, share);
    for (size_t i = 0; i < share; ++i) {
      const auto values = row(part, i);
      const float energy =
          std::transform_reduce(values.begin(), values.end(), values.begin(), 0.0F);
      const float gain = std::sqrt(values.size() / energy) / family.size;
      std::ranges::transform(values, &result(i * turns + scene, 0),
                             [&](float value) { return gain * value; });
    }
  }
  return result;
}

/// Divides each unit by its usual amplitude, or those that are always strong would make all codes
/// correlate.
Coder with_even_units(const std::function<MatrixF(const Matrix&)>& amplitudes,
                      const Matrix& typical) {
  return [amplitudes, usual = VectorF(xt::sum(amplitudes(typical), {0}))](const Matrix& patches) {
    return PatchCodes{MatrixF(amplitudes(patches) / usual)};
  };
}

Coder pixel_coder(const Learned&, const Setting&) {
  return [](const Matrix& patches) { return PatchCodes{converted<float>(patches)}; };
}

/// The middle of each patch, as each window would show it. The value is its width over the patch's.
Coder warped_coder(const Learned& learned, const Setting& setting) {
  const size_t size = learned.yang.family.size, crop = std::lround(setting.value * size);
  const Position middle{(size - 1.0) / 2, (size - 1.0) / 2};
  std::vector<MatrixF> warps;  // a row for each pixel of a patch
  for (Window window : learned.yang.family.windows) {
    window.scale = 1 / window.scale;  // a patch holds nothing of what a wider window would see
    MatrixF& warp = warps.emplace_back(zeros<float>(size * size, crop * crop));
    for (const auto& [sample, at] : std::views::enumerate(sample_positions(window, crop, middle))) {
      const Taps across = taps_at(at.x, Interpolation::bilinear),
                 down = taps_at(at.y, Interpolation::bilinear);
      for (const int r : {1, 2}) {
        for (const int c : {1, 2}) {
          warp(down.pixel(r, size) * size + across.pixel(c, size), sample) +=
              down.weights[r] * across.weights[c];
        }
      }
    }
  }
  return [warps](const Matrix& patches) {
    const MatrixF pixels = converted<float>(patches);
    PatchCodes codes;
    for (const MatrixF& warp : warps) codes.push_back(product(pixels, warp));
    return codes;
  };
}

/// Amplitudes pooled within a radius on the map or, if that is negative, the signed responses.
Coder topographic_coder(const Learned& learned, const Setting& setting) {
  const double radius = setting.value;
  const PatchModels& models = learned.patches;
  const auto respond = [&models,
                        map = converted<float>(models.maps[radius > 1])](const Matrix& patches) {
    return product(whiten(patches, models.whitening), transposed(map));
  };
  if (radius < 0) return [respond](const Matrix& patches) { return PatchCodes{respond(patches)}; };
  const MatrixF pools =
      torus_neighbourhoods(models.rows, models.columns, static_cast<size_t>(radius));
  return with_even_units(
      [=](const Matrix& patches) { return pooled_amplitudes(respond(patches), pools); },
      models.typical);
}

/// The error is measured after the setting's whitening, which need not be that of training.
Coder bilinear_coder(const Learned& learned, const Setting& setting) {
  const BilinearRival& rival = learned.bilinear;
  const Whitening whitening = softened(learned.patches.whitening, setting.softening);
  const Matrix change = product(rival.whitening.colourer, transposed(whitening.whitener));
  return [&rival, whitening, change, sparseness = setting.value](const Matrix& patches) {
    const MatrixF white = whiten(patches, whitening);
    PatchCodes codes(rival.model.styles.shape(0));
    for (size_t style = 0; style < codes.size(); ++style) {
      codes[style] = sparse_codes(product(rival.model.features(style), change), white,
                                  {.sparseness = sparseness});
    }
    return codes;
  };
}

Coder yang_coder(const Learned& learned, const Setting& setting) {
  return [decoder = PaperDecoder(learned.yang, {.ridge = setting.value})](const Matrix& patches) {
    const StackF responses = decoder.responses(patches);
    const auto [count, windows, units] = responses.shape();
    PatchCodes codes(windows, zeros<float>(count, units));
    for (size_t i = 0; i < count; ++i) {
      for (size_t window = 0; window < windows; ++window) {
        std::copy_n(&responses(i, window, 0), units, row(codes[window], i).begin());
      }
    }
    return codes;
  };
}

Coder yang_pooled_coder(const Learned& learned, const Setting& setting) {
  const auto amplitudes =
      [decoder = PaperDecoder(learned.yang, {.ridge = setting.value})](const Matrix& patches) {
        return pooled_responses(decoder.responses(patches));
      };
  return with_even_units(amplitudes, learned.patches.typical);
}

/// The control: with only its middle subset, the model knows no transformation.
Coder one_subset_coder(const Learned& learned, const Setting& setting) {
  return [respond = yang_coder(learned, setting)](const Matrix& patches) {
    const PatchCodes codes = respond(patches);
    return PatchCodes{codes[codes.size() / 2]};
  };
}

}  // namespace

PatchModels learn_patch_models(const Scenes& scenes, const yang::Setup& setup, Random random) {
  const size_t side = std::min<size_t>(setup.size, std::sqrt(setup.components));
  const Matrix patches = converted<double>(normed_footprints(
      scenes, make_family(Transform::none, setup.size), setup.samples, random.fork("patches")));
  PatchModels models{side - 1, side + 1, fit_whitening(patches, {.components = side * side - 1})};
  const MatrixF white = whiten(patches, models.whitening);
  for (const size_t radius : {1, 2}) {
    models.maps[radius - 1] = learn_topographic_map(
        white, torus_neighbourhoods(models.rows, models.columns, radius), {}, random);
  }
  const IcaSolution ica = solve_ica(white, {.choose_densities = false, .gradient_tolerance = 1e-2},
                                    random.fork("start"));
  models.ica_basis = copy_of(transposed(separation_of(models.whitening, ica.unmixing).mixing));
  models.typical = copy_of(row_range(patches, 0, std::min<size_t>(500, patches.shape(0))));
  return models;
}

BilinearRival train_bilinear(const Scenes& scenes, const yang::Setup& setup,
                             const PatchModels& patches, double softening, const Random& random) {
  const Family family = setup.family();
  const Footprint footprint = footprint_of(family);
  const Whitening whitening = softened(patches.whitening, softening);
  const Matrix pixels = identity(footprint.pixels.size());
  std::vector<Matrix> views;
  views.reserve(family.windows.size());
  for (const Window& window : family.windows) {
    views.push_back(product(window_map(footprint, window, family.size).patches_of(pixels),
                            transposed(whitening.whitener)));
  }
  return {whitening,
          learn_bilinear_model(normed_footprints(scenes, family, setup.samples, random), views,
                               product(patches.ica_basis, transposed(whitening.whitener)),
                               {.style_dimensions = views.size(), .reference = views.size() / 2})};
}

const std::vector<Method>& methods() {
  static const std::vector<double> ridges{0.03, 0.3, 1, 3, 10};
  static const std::vector<Method> all{
      {"pixels", "raw pixels", pixel_coder, {0}},
      {"topographic",
       "topographic ICA at its best pooling",
       topographic_coder,
       {-1, 0, 1, 2},
       {0},
       false,
       true},
      {"topographic_pooled", "topographic ICA pooled over 25 units", topographic_coder, {2}},
      {"one_subset", "one subset of the Yang model", one_subset_coder, ridges},
      {"yang_pooled", "the Yang model, pooled", yang_pooled_coder, ridges},
      {"warped", "warped pixels", warped_coder, {0.7, 0.8, 1}, {0}, true},
      {"bilinear",
       "bilinear coding",
       bilinear_coder,
       {0.12, 0.3, 0.7, 1.5, 4},
       {0.1, 0.5, 4, 50},
       true},
      {"yang", "the Yang model", yang_coder, ridges, {0}, true}};
  return all;
}

}  // namespace rflab::beyond::invariance
