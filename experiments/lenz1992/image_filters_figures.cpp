// The figures of lenz.image-filters.
#include <algorithm>
#include <format>
#include <string>
#include <vector>

#include "lenz1992/image_bank_pictures.hpp"
#include "lenz1992/image_banks.hpp"
#include "rflab/core/statistics.hpp"
#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::image_filters {
namespace {

using namespace on_images;

Figure responses(const Result& result, int number, const std::string& domain) {
  const Stack all = result.stack("responses_" + domain);
  const double strong = std::max(quantile(elements(all), 0.998), -quantile(elements(all), 0.002));
  Figure figure{
      .name = std::format("fig{}", number),
      .title = std::format("Fig. {}: the {} system's filters and their responses", number, domain),
      .caption = std::format(
          "Each kernel, learned from {} patches, stands above its response "
          "to the subimage. Red is positive and blue negative, on one scale for each row.",
          result.parameters.at("samples")),
      .columns = all.shape(0)};
  for (const Picture& kernel : kernel_pictures(result.matrix("filters_" + domain)))
    figure.panels.emplace_back(kernel);
  for (size_t k = 0; k < all.shape(0); ++k) {
    figure.panels.emplace_back(Picture{.title = std::format("Response {}", k + 1),
                                       .values = reshaped(row(all, k), all.shape(1), all.shape(2)),
                                       .scale = Scale::diverging,
                                       .from = -strong,
                                       .to = strong});
  }
  return figure;
}

}  // namespace

std::vector<Figure> draw(const Result& result) {
  return {
      {.name = "fig18",
       .title = "Fig. 18: the image that the systems learn from",
       .caption = "The paper does not identify its image, so this one stands in for it. Patches "
                  "come from all of it, and the following figures show the subimage.",
       .panels = {Picture{.title = "The whole image", .values = result.matrix("image")},
                  Picture{.title = "The subimage", .values = result.matrix("subimage")}}},
      responses(result, 19, keys[pixel]),
      responses(result, 20, keys[transformed]),
      {.name = "fig21",
       .title = "Fig. 21: summed magnitudes of the responses",
       .caption = "Dark is strong, on one scale for all systems.",
       .panels = summed_response_panels(result, "sum")}};
}

}  // namespace rflab::lenz::image_filters
