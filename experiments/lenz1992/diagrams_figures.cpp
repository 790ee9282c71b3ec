// The figures of lenz.diagrams.
#include <array>
#include <numbers>
#include <utility>
#include <vector>

#include "lenz1992/diagrams.hpp"
#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::diagrams {
namespace {

Drawing filter_system() {
  Drawing drawing{.from = {-0.3, -1.3}, .to = {13.3, 5.6}};
  const auto box = [&](Point centre, double width, double height, Colour fill, const char* text) {
    drawing.polygons.push_back({.corners = rectangle(centre, width, height), .fill = fill});
    drawing.labels.push_back({text, centre});
  };
  const std::array units{"Unit 1\nweights a₁", "Unit 2\nweights a₂", "Unit K\nweights aₖ"};
  const std::array outputs{"o₁ = a₁ · s", "o₂ = a₂ · s", "oₖ = aₖ · s"};
  const std::array heights{4.6, 2.9, 0.6};
  box({1, 2.6}, 2, 1.4, Colour::pale, "Signal s\nN sensors");
  box({11.5, 2.6}, 3, 5, Colour::pale, "Quality Q\nfrom moments\nof the outputs");
  drawing.lines.push_back({.points = {{2, 2.6}, {2.7, 2.6}}});
  for (size_t k = 0; k < units.size(); ++k) {
    const double y = heights[k];
    box({5.8, y}, 2.6, 1.1, Colour::sky, units[k]);
    drawing.lines.push_back(
        {.points = {{2.7, 2.6}, {2.7, y + 0.2}, {4.5, y + 0.2}}, .arrow = true});
    drawing.lines.push_back({.points = {{7.1, y}, {10, y}}, .arrow = true});
    drawing.labels.push_back({outputs[k], {8.5, y + 0.3}});
    drawing.lines.push_back(
        {.points = {{3.6, y - 0.3}, {4.5, y - 0.3}}, .arrow = true, .colour = Colour::vermilion});
  }
  drawing.labels.push_back({"⋮", {5.8, 1.75}});
  drawing.lines.push_back({.points = {{11.5, 0.1}, {11.5, -0.6}, {3.6, -0.6}, {3.6, 4.3}},
                           .colour = Colour::vermilion});
  drawing.labels.push_back(
      {"Every unit changes its weights at once, to raise Q", {7.5, -0.95}, Colour::vermilion});
  return drawing;
}

Drawing generators() {
  Drawing drawing{.title = "Two flips make a turn: τσ = ρ", .from = {-2, -1.7}, .to = {2, 1.9}};
  drawing.polygons.push_back({.corners = rectangle({0, 0}, 2, 2), .border = Colour::black});
  drawing.lines.push_back(
      {.points = {{-1.5, 0}, {1.5, 0}}, .dashed = true, .colour = Colour::blue});
  drawing.labels.push_back({"σ", {1.7, 0}, Colour::blue});
  drawing.lines.push_back(
      {.points = {{-1.35, -1.35}, {1.35, 1.35}}, .dashed = true, .colour = Colour::vermilion});
  drawing.labels.push_back({"τ", {1.5, 1.5}, Colour::vermilion});
  auto arc = regular_polygon({0, 0}, 0.7, 64, std::numbers::pi * 3 / 8);
  arc.resize(17);
  drawing.lines.push_back({.points = std::move(arc), .arrow = true});
  drawing.labels.push_back({"ρ", {-0.58, 0.65}});
  return drawing;
}

Drawing group_elements(const Stack& letters) {
  Drawing drawing{.title = "The eight elements", .from = {-0.6, -0.9}, .to = {3.6, 2.5}};
  const std::array names{"e", "ρ", "ρ²", "ρ³", "σ", "σρ", "σρ²", "σρ³ = τ"};
  for (size_t g = 0; g < names.size(); ++g) {
    const Point centre{static_cast<double>(g % 4), g < 4 ? 1.7 : 0.2};
    drawing.insets.push_back({reshaped(row(letters, g), side, side), centre, 0.9});
    drawing.labels.push_back({names[g], {centre.x, centre.y - 0.65}});
  }
  return drawing;
}

}  // namespace

std::vector<Figure> draw(const Result& result) {
  return {{.name = "fig04",
           .title = "Fig. 4: the learning filter system",
           .caption = "K linear units see the same signal and have no connections among them. "
                      "One quality function of all their outputs steers every unit's weights.",
           .panels = {filter_system()}},
          {.name = "fig33",
           .title = "Fig. 33: generating elements of the group D₄",
           .caption = "The flips σ and τ about the dashed lines, and the quarter turn ρ. Right: "
                      "what each element of the group does to a letter.",
           .panels = {generators(), group_elements(result.stack("letters"))}}};
}

}  // namespace rflab::lenz::diagrams
