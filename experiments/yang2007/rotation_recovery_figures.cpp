// The figures of yang.rotation-recovery.
#include <format>
#include <string>
#include <vector>

#include "rflab/harness/experiment.hpp"
#include "rflab/perception/transform.hpp"
#include "yang2007/example.hpp"
#include "yang2007/recovery_charts.hpp"

namespace rflab::yang::rotation_recovery {
namespace {

/// The patches under the paper's numbers, with a frame around the two that are shown.
Drawing numbered_sequence(const Stack& sequence) {
  constexpr size_t columns = 6;
  const size_t count = sequence.shape(0), n = sequence.shape(1);
  Drawing drawing{.title = "One sequence, in steps of 15°", .from = {0, 0}, .to = {66, 54}};
  for (size_t i = 1; i <= count; ++i) {
    const size_t line = (i - 1) / columns;
    const Point centre{5.5 + 11.0 * ((i - 1) % columns), 48.5 - 13.3 * line};
    const bool is_shown = i == first_patch || i == second_patch;
    const Colour colour = !is_shown          ? Colour::black
                          : i == first_patch ? Colour::blue
                                             : Colour::orange;
    if (is_shown)
      drawing.polygons.push_back(
          {.corners = rectangle(centre, 10.6, 10.6), .fill = colour, .border = colour});
    drawing.insets.push_back({reshaped(row(sequence, i % count), n, n), centre, 9.2});
    drawing.labels.push_back({is_shown ? std::format("{}: {}°", i, 15 * i) : std::to_string(i),
                              {centre.x, centre.y - 6.5},
                              colour});
  }
  return drawing;
}

}  // namespace

std::vector<Figure> draw(const Result& result) {
  const Vector first = result.vector("first_response");
  const Vector second = result.vector("second_response");
  const Vector neurons = xt::arange(1.0, first.size() + 1.0);
  const Matrix correlations = result.matrix("correlations");
  const Figure example{
      .name = "fig06",
      .title = "Fig. 6: rotation-invariant perception",
      .caption = std::format("Patches 6 and 11 of one sequence excite all 24 subsets of the basis, "
                             "which are numbered as the patches are. The first row of the "
                             "correlations peaks in column {:.0f}, which reads as {:.0f} degrees.",
                             result.first("example_column"), result.first("example_degrees")),
      .columns = 2,
      .panels =
          {numbered_sequence(result.stack("sequence")),
           Chart{.title = "Responses through subsets 6 and 11",
                 .x = {"neuron"},
                 .y = {"response"},
                 .series =
                     {{.label = "patch 6", .x = neurons, .y = first, .colour = Colour::blue},
                      {.label = "patch 11", .x = neurons, .y = second, .colour = Colour::orange},
                      {.label = "difference",
                       .x = neurons,
                       .y = second - first,
                       .colour = Colour::black}}},
           Picture{.title = "Correlations of all responses",
                   .values = correlations,
                   .scale = Scale::diverging,
                   .legend = "correlation",
                   .x = {"subset l, for patch 11"},
                   .y = {"subset k, for patch 6"}},
           Chart{
               .title = "The first row, k = 1",
               .x = {"subset l, for patch 11"},
               .y = {"correlation"},
               .series = {{.x = xt::arange(1.0, correlations.shape(1) + 1.0),
                           .y = to_vector(row(correlations, 0)),
                           .style = Style::line_points,
                           .colour = Colour::black}},
               .levels = {{.label = "the paper's maximum, (1, 6)", .value = 6, .vertical = true}}}},
      .row_height = 0.4};
  return {example, recovery_figure(result, Transform::rotation)};
}

}  // namespace rflab::yang::rotation_recovery
