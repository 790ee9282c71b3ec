// The figures of beyond.invariance-rivals.
#include <cmath>
#include <format>
#include <vector>

#include "beyond/invariance_rivals.hpp"
#include "rflab/harness/experiment.hpp"
#include "rflab/perception/family.hpp"
#include "rflab/perception/transform.hpp"
#include "yang2007/charts.hpp"
#include "yang2007/scores.hpp"

namespace rflab::beyond::invariance {
namespace {

Chart size_chart(const Result& result, Transform transform, const yang::NoiseLevel& noise,
                 bool has_legend) {
  using namespace yang;
  const double largest = largest_motion(make_family(transform));
  const auto curve = [&](const char* method, const Pen& pen, bool searches) {
    Series series = group_shares(
        result, std::format("{}_{}_{}_by_size", method, transform_name(transform), noise.key), pen);
    series.x = (xt::arange<double>(size_bins) + 0.5) * (largest / size_bins);
    if (!searches) series.style = Style::dashed;
    if (!has_legend) series.label.clear();
    return series;
  };
  return {.title = std::format("{}, {}", transform_name(transform), noise.label),
          .x = {.label = format_step_label(transform), .from = 0, .to = largest},
          .y = {.label = "found (%)", .from = 0, .to = 102},
          .series = {curve("yang", pens::model, true), curve("bilinear", pens::bilinear, true),
                     curve("warped", {"warped pixels", pens::pixels.colour}, true),
                     curve("yang_pooled", {"the paper's model, pooled", pens::model.colour}, false),
                     curve("topographic", pens::topographic, false),
                     curve("pixels", {"raw pixels", pens::pixels.colour}, false)}};
}

Figure size_figure(const Result& result) {
  Figure figure{
      .name = "by-size",
      .title = "Finding a transformed patch among 100, by the size of the transformation",
      .caption =
          "Solid codes search over the family's windows; dashed ones do not. Each is tuned for its "
          "family and noise level. All seeds' queries together; chance is 1%.",
      .columns = all_transforms.size()};
  for (const yang::NoiseLevel& noise : noises) {
    for (const Transform transform : all_transforms) {
      figure.panels.emplace_back(size_chart(result, transform, noise, noise.decibels.has_value()));
    }
  }
  return figure;
}

Figure learned_figure(const Result& result) {
  const Stack map = result.stack("topographic_basis"), features = result.stack("bilinear_features");
  const auto columns = static_cast<size_t>(std::ceil(std::sqrt(map.shape(0)))) + 1;
  return {
      .name = "learned",
      .title = "What the two rivals learn from the training scenes",
      .caption =
          "Left: each unit's basis function at its place on the torus, whose opposite edges meet. "
          "Right: a feature to a row, under every second style of rotation, 30 degrees apart.",
      .panels = {Picture{.title = "Topographic ICA",
                         .values = mosaic(map, columns, true),
                         .scale = Scale::diverging},
                 Picture{.title = "Bilinear sparse coding",
                         .values = mosaic(features, 12, true),
                         .scale = Scale::diverging}}};
}

}  // namespace

std::vector<Figure> draw(const Result& result) {
  return {size_figure(result), learned_figure(result)};
}

}  // namespace rflab::beyond::invariance
