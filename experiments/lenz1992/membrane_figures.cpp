// The figures of lenz.membrane.
#include <format>
#include <utility>
#include <vector>

#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::membrane {

std::vector<Figure> draw(const Result& result) {
  const Stack modes = result.stack("modes");
  const Vector energies = result.vector("energies");
  std::vector<Panel> panels;
  panels.reserve(modes.shape(0));
  for (size_t i = 0; i < modes.shape(0); ++i) {
    panels.emplace_back(
        Picture{.title = std::format("Mode {}: eigenvalue {:.3f}", i + 1, energies(i)),
                .values = reshaped(row(modes, i), modes.shape(1), modes.shape(2)),
                .scale = Scale::diverging,
                .legend = "Weight",
                .x = {.label = "Column"},
                .y = {.label = "Row"}});
  }
  return {{.name = "fig03",
           .title = "Fig. 3: the three filters with the least energy",
           .caption = "The lowest modes of a pinned membrane: a blob and two edge detectors. The "
                      "last two share an eigenvalue, so any mixture of them is a mode too; the "
                      "symmetry-adapted basis picks the two along the axes.",
           .panels = std::move(panels)}};
}

}  // namespace rflab::lenz::membrane
