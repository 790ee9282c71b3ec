// The figures of lenz.eigenvector-match.
#include <format>
#include <string>
#include <vector>

#include "lenz1992/image_banks.hpp"
#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::eigenvector_match {
namespace {

using namespace on_images;

Figure match_figure(const Result& result, int number, const std::string& domain) {
  const Matrix products = result.matrix(domain);
  const Vector places = xt::arange<double>(1, static_cast<double>(products.shape(1) + 1));
  Chart chart{
      .x = {.label = "eigenvector, strongest first", .from = 0.5, .to = places.back() + 0.5},
      .y = {.label = "magnitude of the scalar product", .from = 0, .to = 1},
      .legend = Legend::top_right};
  for (size_t k = 0; k < products.shape(0); ++k) {
    chart.series.push_back({.label = std::format("filter {}", k + 1),
                            .x = places,
                            .y = to_vector(row(products, k)),
                            .style = Style::bars});
  }
  return {.name = std::format("fig{}", number),
          .title = std::format("Fig. {}: the {} system's filters against the eigenvectors", number,
                               domain),
          .caption = "A filter that is an eigenvector has one bar of height 1.",
          .panels = {chart},
          .row_height = 0.3};
}

}  // namespace

std::vector<Figure> draw(const Result& result) {
  return {match_figure(result, 23, keys[pixel]), match_figure(result, 24, keys[transformed])};
}

}  // namespace rflab::lenz::eigenvector_match
