// The figures of yang.diagrams.
#include <algorithm>
#include <array>
#include <format>
#include <numbers>
#include <utility>
#include <vector>

#include "rflab/core/linalg.hpp"
#include "rflab/harness/experiment.hpp"
#include "yang2007/diagrams.hpp"
#include "yang2007/example.hpp"

namespace rflab::yang::diagrams {
namespace {

/// The windows and the subsets that there is room for.
constexpr std::array<size_t, 7> shown_windows{0, 1, 2, 3, 4, 5, 23};
constexpr std::array<size_t, 5> shown_subsets{1, 2, first_patch, second_patch, 24};

Matrix tile_of(const Stack& tiles, size_t index) {
  return reshaped(row(tiles, index), tiles.shape(1), tiles.shape(2));
}

void arrow(Drawing& drawing, Point from, Point to) {
  drawing.lines.push_back({.points = {from, to}, .arrow = true});
}

void outline(Drawing& drawing, std::vector<Point> corners, Colour colour) {
  corners.push_back(corners.front());
  drawing.lines.push_back({.points = std::move(corners), .colour = colour});
}

Drawing learning_diagram(const Result& result) {
  const Matrix scene = result.matrix("scene");
  const Stack sequence = result.stack("sequence");
  const Stack basis = result.stack("basis");
  const size_t windows = sequence.shape(0);
  Drawing drawing{.from = {0, 0}, .to = {100, 44}};
  drawing.insets.push_back({scene, {12, 21}, 22});
  drawing.labels.push_back({"1. A window turns clockwise\nat one place in a scene", {12, 41}});
  drawing.labels.push_back({std::format("2. Its {} patches\nare one sample", windows), {33, 41}});
  drawing.labels.push_back({"3. Learning from\nmany samples", {52, 41}});
  drawing.labels.push_back(
      {"4. Each column is one basis function,\nwith a part for every window", {82, 41}});

  constexpr std::array colours{Colour::vermilion, Colour::orange, Colour::sky};
  const double radius = 22.0 * sequence.shape(1) / scene.shape(0) / std::numbers::sqrt2;
  for (size_t i = 0; i < shown_windows.size(); ++i) {
    const size_t m = shown_windows[i];
    const bool is_last = i + 1 == shown_windows.size();
    const double y = 35.5 - 5.0 * i - (is_last ? 2.5 : 0);
    drawing.insets.push_back({tile_of(sequence, m), {33, y}, 4.4});
    drawing.labels.push_back({std::format("{}°", 15 * m), {38, y}});
    drawing.labels.push_back({std::format("α = {}°", 15 * m), {96, y}});
    for (size_t k = 0; k < std::min<size_t>(basis.shape(0) / windows, 5); ++k) {
      const size_t component = basis.shape(0) / windows - 1 - k;
      drawing.insets.push_back(
          {tile_of(basis, component * windows + m), {69 + 5.2 * k, y}, 4.4, Scale::diverging});
    }
    if (i < colours.size()) {
      const double corner = (45.0 - 15 * m) * std::numbers::pi / 180;
      outline(drawing, regular_polygon({12, 21}, radius, 4, corner), colours[i]);
      outline(drawing, rectangle({33, y}, 4.6, 4.6), colours[i]);
    }
  }
  drawing.labels.push_back({"⋮", {33, 6.8}});
  drawing.labels.push_back({"⋮", {79.4, 6.8}});
  drawing.polygons.push_back({.corners = rectangle({52, 21}, 13, 14)});
  drawing.labels.push_back(
      {std::format("PCA to {},\nwhitening,\nICA (Eqs. 1-2)", result.parameters.at("components")),
       {52, 21}});
  arrow(drawing, {24, 21}, {29.5, 21});
  arrow(drawing, {41, 21}, {45, 21});
  arrow(drawing, {59.5, 21}, {65.5, 21});
  return drawing;
}

/// One stimulus and the middle layer's answer to it, centred at the height `y`.
void draw_pathway(Drawing& drawing, const Result& result, size_t which, double y) {
  const Stack basis = result.stack("basis");
  const Stack unseen = result.stack("unseen");
  const Matrix responses = result.matrix(which == 0 ? "first_responses" : "second_responses");
  const size_t windows = unseen.shape(0);
  const size_t own = stimulus_windows[which];
  drawing.insets.push_back({tile_of(unseen, own), {6, y}, 9});
  drawing.labels.push_back({std::format("patch {}\nturned {}°", own, 15 * own), {6, y - 7.5}});
  for (size_t i = 0; i < shown_subsets.size(); ++i) {
    const size_t m = shown_subsets[i] % windows;
    const double level = y + 4.4 * (2.0 - i);
    const Colour colour = m == own ? Colour::vermilion : Colour::grey;
    arrow(drawing, {11, y}, {16, level});
    drawing.labels.push_back({std::format("{}°", 15 * shown_subsets[i]),
                              {18.7, level},
                              m == own ? colour : Colour::black});
    for (size_t k = 0; k < shown_components; ++k) {
      const size_t component = basis.shape(0) / windows - 1 - k;
      drawing.insets.push_back({tile_of(basis, component * windows + m),
                                {23.5 + 4.2 * k, level},
                                3.8,
                                Scale::diverging});
    }
    const auto response = row(responses, m);
    const double peak = largest_magnitude(response);
    Drawing::Line trace{.colour = colour};
    trace.points.reserve(response.size());
    for (size_t k = 0; k < response.size(); ++k) {
      trace.points.push_back({41 + 26.0 * k / response.size(), level + 2 * response[k] / peak});
    }
    drawing.lines.push_back(std::move(trace));
  }
}

Drawing perception_diagram(const Result& result) {
  Drawing drawing{.from = {0, 0}, .to = {100, 55}};
  drawing.labels = {{"Layer 1:\nstimuli", {6, 52}},
                    {"Layer 2: 5 of the 24\nsubsets of the basis", {29, 52}},
                    {"and the responses X\nof each subset's neurons", {55, 52}},
                    {"Layer 3: correlations\nbetween the responses", {87, 52}}};
  draw_pathway(drawing, result, 0, 37);
  draw_pathway(drawing, result, 1, 12);

  const Matrix correlations = result.matrix("correlations");
  const size_t column =
      std::ranges::max_element(row(correlations, 0)) - row(correlations, 0).begin();
  const double peak = 76 + (column + 0.5) * 22 / correlations.shape(0);
  drawing.insets.push_back({correlations, {87, 24.5}, 22, Scale::diverging});
  arrow(drawing, {68, 37}, {75, 29});
  arrow(drawing, {68, 12}, {75, 20});
  arrow(drawing, {peak, 39.5}, {peak, 35.7});
  drawing.labels.push_back({std::format("Row 1 peaks in column {}:\n{}° counter-clockwise",
                                        column + 1, result.first("degrees")),
                            {87, 42.3}});
  drawing.labels.push_back(
      {"A row for each subset of patch 6,\na column for each of patch 11", {87, 10}});
  return drawing;
}

}  // namespace

std::vector<Figure> draw(const Result& result) {
  return {
      {.name = "fig01",
       .title = "Fig. 1: learning transformation-invariant basis functions",
       .caption = "A sequence from a training scene, and five of the learned functions. The "
                  "first three windows and their patches share a colour. As the window turns "
                  "clockwise, its content and the basis functions turn counter-clockwise.",
       .panels = {learning_diagram(result)}},
      {.name = "fig02",
       .title = "Fig. 2: the three-layer model of perception",
       .caption = "Two patches from an unseen scene, 75° apart, excite every subset of the basis. "
                  "The coloured traces are those of the subsets at the patches' own angles. Red "
                  "marks a high correlation, and its offset from the diagonal gives the turn.",
       .panels = {perception_diagram(result)}}};
}

}  // namespace rflab::yang::diagrams
