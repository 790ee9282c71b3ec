// The figures of lenz.kernels.
#include <format>
#include <ranges>
#include <vector>

#include "lenz1992/image_bank_pictures.hpp"
#include "lenz1992/image_banks.hpp"
#include "lenz1992/kernels.hpp"
#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::kernels {
namespace {

using namespace on_images;

Figure kernel_figure(const Result& result, int number, System system) {
  Figure figure{.name = std::format("fig{}", number),
                .title = std::format("Fig. {}: the kernels that the {} system learns from fur",
                                     number, keys[system]),
                .caption =
                    "Red is positive and blue negative. Each title gives the kernel's cosine with "
                    "the straight edge that fits it best, and that edge's direction."};
  const Matrix bank = result.matrix(keys[system]);
  for (auto&& [picture, fit] : std::views::zip(kernel_pictures(bank), edge_fits(bank))) {
    picture.title += std::format("\nedge fit {:.2f} at {:.0f}°", fit.likeness, fit.degrees);
    figure.panels.emplace_back(picture);
  }
  return figure;
}

}  // namespace

std::vector<Figure> draw(const Result& result) {
  return {kernel_figure(result, 31, transformed), kernel_figure(result, 32, pixel)};
}

}  // namespace rflab::lenz::kernels
