// The figures of lenz.image-symmetry.
#include <utility>
#include <vector>

#include "lenz1992/block_pictures.hpp"
#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::image_symmetry {

std::vector<Figure> draw(const Result& result) {
  Figure figure{.name = "fig02",
                .title = "Fig. 2: correlation matrices of randomly chosen image patches",
                .caption =
                    "Before the transform (top) and after it (bottom), all on one scale. The "
                    "patches come from a portrait, the moon and a city: raw as in the paper, then "
                    "centred and normed. Normed patches of stripes are the control.",
                .columns = 3};
  for (const bool after : {false, true}) {
    for (const auto& [prefix, subject] :
         {std::pair("raw_", "Raw"), {"normed_", "Normed"}, {"stripes_", "Stripes"}}) {
      figure.panels.emplace_back(block_picture(result, prefix, subject, after));
    }
  }
  return {figure};
}

}  // namespace rflab::lenz::image_symmetry
