// The figures of lenz.block-learning.
#include <format>
#include <string>
#include <vector>

#include "lenz1992/block_learning.hpp"
#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::block_learning {

std::vector<Figure> draw(const Result& result) {
  const auto chart = [&](const std::string& name, const char* parameter) {
    const auto curve = [&](const char* label, const char* key) {
      return median_band(label, result.vector("steps"), result.matrix(name + key));
    };
    return Chart{
        .title = std::format("{0} × {0} patches", result.parameters.at(parameter)),
        .x = {.label = "patches seen", .log = true},
        .y = {.label = "share of the best variance", .from = 0, .to = 1.02},
        .series = {curve("whole patch", "_whole_curve"), curve("block by block", "_blocks_curve"),
                   curve("blocks of a random basis", "_random_curve")},
        .levels = {{.label = "goal", .value = goal}}};
  };
  return {{.name = "race",
           .title = "Learning on the whole patch, and block by block",
           .caption = "The determinant system. Lines are medians over the seeds and photographs, "
                      "and bands run from the 10th to the 90th percentile.",
           .panels = {chart("small", "size"), chart("large", "large_size")},
           .row_height = 0.35}};
}

}  // namespace rflab::lenz::block_learning
