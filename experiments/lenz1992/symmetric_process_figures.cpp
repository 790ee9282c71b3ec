// The figures of lenz.symmetric-process.
#include <vector>

#include "lenz1992/block_pictures.hpp"
#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::symmetric_process {

std::vector<Figure> draw(const Result& result) {
  return {{.name = "fig01",
           .title = "Fig. 1: correlation matrices of a symmetric pattern process",
           .caption = "One random pattern in its eight turns and flips, before and after the "
                      "transform. The lines mark the six blocks.",
           .panels = {block_picture(result, "", "Process", false),
                      block_picture(result, "", "Process", true)}}};
}

}  // namespace rflab::lenz::symmetric_process
