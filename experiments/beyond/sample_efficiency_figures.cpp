// The figures of beyond.sample-efficiency.
#include <format>
#include <string>
#include <vector>

#include "rflab/harness/experiment.hpp"

namespace rflab::beyond::sample_efficiency {

std::vector<Figure> draw(const Result& result) {
  const Vector counts = result.vector("counts");
  const auto chart = [&](const std::string& name, const char* title) {
    return Chart{
        .title = title,
        .x = {.label = "Training patches", .log = true},
        .y = {.label = std::format("Share of variance in {} components",
                                   result.parameters.at("components"))},
        .series = {median_band("Estimated in blocks", counts, result.matrix(name + "_blocks")),
                   median_band("Plain covariance", counts, result.matrix(name + "_plain"))},
        .levels = {{"Fitted to the test patches", result.median(name + "_ceiling")},
                   {.label = "DCT",
                    .value = result.median(name + "_dct"),
                    .colour = Colour::green}},
        .legend = Legend::bottom_right};
  };
  return {{.name = "variance",
           .title = "Unseen variance captured, with and without the symmetry",
           .caption = "The share of the variance of new centred, normed patches that the leading "
                      "eigenvectors capture. Lines are medians over the seeds, and bands run from "
                      "the 10th to the 90th percentile.",
           .panels = {chart("familiar", "New patches of the training scenes"),
                      chart("unseen", "Patches of unseen scenes")},
           .row_height = 0.35}};
}

}  // namespace rflab::beyond::sample_efficiency
