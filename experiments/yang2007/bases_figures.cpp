// The figures of yang.bases.
#include <algorithm>
#include <cmath>
#include <format>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "rflab/harness/experiment.hpp"
#include "rflab/perception/family.hpp"
#include "rflab/perception/transform.hpp"
#include "yang2007/charts.hpp"

namespace rflab::yang::bases {
namespace {

/// Each component's 25 functions as a 5 x 5 block.
Matrix blocks_of(const Stack& tiles, size_t windows) {
  const size_t n = tiles.shape(1);
  const size_t side = 5 * (n + 1) - 1;
  Stack blocks = zeros(tiles.shape(0) / windows, side, side);
  for (size_t k = 0; k < blocks.shape(0); ++k) {
    const auto own = elements(tiles).subspan(k * windows * n * n, windows * n * n);
    const Matrix block = mosaic(reshaped(own, windows, n, n), 5);
    std::ranges::copy(elements(block), row(blocks, k).begin());
  }
  return mosaic(blocks, 3, false, n / 2);
}

Matrix rows_of(const Stack& tiles, size_t windows) { return mosaic(tiles, windows); }

/// Every second component's functions around a circle, counter-clockwise from the right.
Matrix rings_of(const Stack& tiles, size_t windows) {
  const size_t n = tiles.shape(1);
  const size_t rings = (tiles.shape(0) / windows + 1) / 2;
  const double pitch = std::numbers::sqrt2 * (n + 1);  // squares this far apart never touch
  const double innermost = pitch * windows / (2 * std::numbers::pi);
  const double outermost = std::ceil(innermost + (rings - 1.0) * pitch);
  const auto side = static_cast<size_t>(2 * outermost) + n;
  Matrix canvas = zeros(side, side + 2 * n) + NAN;  // with a margin, to keep two panels apart
  for (size_t ring = 0; ring < rings; ++ring) {
    const auto places = regular_polygon({0, 0}, innermost + ring * pitch, windows);
    for (size_t m = 0; m < windows; ++m) {
      const size_t top = std::lround(outermost - places[m].y);
      const size_t left = n + std::lround(outermost + places[m].x);
      for (size_t r = 0; r < n; ++r) {
        std::copy_n(&tiles(2 * ring * windows + m, r, 0), n, &canvas(top + r, left));
      }
    }
  }
  return canvas;
}

Panel basis_panel(const Result& result, Transform transform, bool prewhitened,
                  Matrix (*arrange)(const Stack&, size_t)) {
  const Stack tiles =
      result.stack(transform_name(transform) + (prewhitened ? "_prewhitened" : "_ica"));
  return Picture{.title = prewhitened ? "Images pre-whitened" : "Images as they are",
                 .values = arrange(tiles, make_family(transform).windows.size()),
                 .scale = Scale::diverging};
}

Figure gabor_figure(const Result& result) {
  Figure figure{.name = "gabor-fits",
                .title = "How much of each basis function a Gabor function explains",
                .caption =
                    "The $R^2$ of all the functions of one seed, in ascending order. The paper's "
                    "“Gabor-like” holds where a curve is above the dotted line at its middle."};
  for (const Transform transform :
       {Transform::translation, Transform::scale, Transform::rotation}) {
    Chart chart{.title = transform_name(transform),
                .x = {.label = "percentile of the functions", .from = 0, .to = 100},
                .y = {.label = "R²", .from = 0, .to = 1},
                .levels = {{.label = "criterion for the median", .value = 0.8}}};
    const auto curve = [&](const char* kind, const Pen& pen, Style style = Style::line) {
      Vector fits = result.vector(std::format("{}_{}_fits", transform_name(transform), kind));
      std::ranges::sort(elements(fits));
      return Series{.label = pen.label,
                    .x = xt::linspace<double>(0, 100, fits.size()),
                    .y = fits,
                    .style = style,
                    .colour = pen.colour};
    };
    chart.series = {
        curve("ica", {"ICA", pens::model.colour}),
        curve("prewhitened", {"ICA, images pre-whitened", pens::model.colour}, Style::dashed),
        curve("pca", pens::pca), curve("random", pens::random)};
    figure.panels.emplace_back(std::move(chart));
  }
  return figure;
}

}  // namespace

std::vector<Figure> draw(const Result& result) {
  const auto both_ways = [&](Transform transform, Matrix (*arrange)(const Stack&, size_t)) {
    return std::vector{basis_panel(result, transform, false, arrange),
                       basis_panel(result, transform, true, arrange)};
  };
  const std::string choice =
      " The components are taken at even steps through the model, from strongest to weakest, and "
      "each is scaled to its own peak: red is positive and blue negative.";
  return {
      {.name = "fig03",
       .title = "Fig. 3: translation bases, a component to each 5 × 5 block",
       .caption = "Each block is one component seen through the 25 shifted windows: the same "
                  "feature, at the same orientation, one pixel further each time." +
                  choice,
       .panels = both_ways(Transform::translation, blocks_of)},
      {.name = "fig04",
       .title = "Fig. 4: scale bases, a component to a row, windows of scale 1.0 to 2.0",
       .caption = "From left to right the window grows in steps of a tenth of its first size, so "
                  "the feature shrinks. One that lies far from the centre appears only in the "
                  "larger windows." +
                  choice,
       .panels = both_ways(Transform::scale, rows_of)},
      {.name = "fig05",
       .title = "Fig. 5: rotation bases, in steps of 15° counter-clockwise",
       .caption = "Each row is one component seen through the 24 windows." + choice,
       .columns = 1,
       .panels = both_ways(Transform::rotation, rows_of)},
      {.name = "fig05-rings",
       .title = "Fig. 5, right: the same functions around a circle",
       .caption = "Every second row of Fig. 5, from the inside out, laid counter-clockwise from "
                  "the right, so that each feature keeps its angle to the radius.",
       .panels = both_ways(Transform::rotation, rings_of)},
      gabor_figure(result)};
}

}  // namespace rflab::yang::bases
