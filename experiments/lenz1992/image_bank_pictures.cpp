// Draws recorded kernels and summed responses.
#include "lenz1992/image_bank_pictures.hpp"

#include <format>

#include "lenz1992/image_banks.hpp"
#include "rflab/core/linalg.hpp"
#include "rflab/core/statistics.hpp"
#include "rflab/filters/bank.hpp"

namespace rflab::lenz::on_images {

std::vector<Panel> summed_response_panels(const Result& result, const std::string& key) {
  const double strong = quantile(elements(result.array(key + "_pixel")), 0.995);
  std::vector<Panel> panels;
  panels.reserve(paper_systems.size());
  for (const System system : paper_systems) {
    panels.emplace_back(Picture{
        .title = labels[system],
        .values = result.matrix(key + "_" + keys[system]),
        .scale = Scale::inverted,
        .from = 0,
        .to = strong,
    });
  }
  return panels;
}

std::vector<Picture> kernel_pictures(const Matrix& bank) {
  const Stack kernels = as_kernels(bank);
  const double reach = largest_magnitude(elements(bank));
  std::vector<Picture> pictures;
  pictures.reserve(bank.shape(0));
  for (size_t k = 0; k < bank.shape(0); ++k) {
    pictures.push_back({.title = std::format("Filter {}", k + 1),
                        .values = reshaped(row(kernels, k), kernels.shape(1), kernels.shape(2)),
                        .scale = Scale::diverging,
                        .from = -reach,
                        .to = reach});
  }
  return pictures;
}

}  // namespace rflab::lenz::on_images
