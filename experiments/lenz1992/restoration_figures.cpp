// The figures of lenz.restoration.
#include <algorithm>
#include <format>
#include <functional>
#include <string>
#include <vector>

#include "lenz1992/image_bank_pictures.hpp"
#include "lenz1992/image_banks.hpp"
#include "rflab/filters/restoration.hpp"
#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::restoration {
namespace {

using namespace on_images;

/// The recorded picture `name`_`key` on the original's scale of grey, with its PSNR.
Picture restored(const Result& result, const std::string& name, const std::string& key,
                 const std::string& title) {
  const Matrix original = result.matrix(name + "_original"),
               values = result.matrix(name + "_" + key);
  const auto [darkest, brightest] = std::ranges::minmax(elements(original));
  const std::string score =
      std::format("{:.1f} dB", psnr(converted<float>(original), converted<float>(values)));
  return {.title = title + "\n" + (key == "original" ? name : score),
          .values = values,
          .from = darkest,
          .to = brightest};
}

Figure one_system(const Result& result, int number, System system) {
  const auto picture = std::bind_front(restored, std::cref(result), main_image);
  return {.name = std::format("fig{}", number),
          .title = std::format("Fig. {}: restoration by the {} system", number, keys[system]),
          .caption =
              "The local mean; the paper's sum with the responses as they are, and with each times "
              "its filter's centre tap; and the least-squares "
              "projection with overlaps averaged. Each has its PSNR on the part shown.",
          .panels = {picture("original", "Original"), picture("mean", "Mean alone"),
                     picture("unit_" + keys[system], "Sum, unit filters"),
                     picture("sum_" + keys[system], "Sum, centre taps"),
                     picture("projection_" + keys[system], "Projection")}};
}

Figure responses(const Result& result, int number, const std::string& name) {
  return {.name = std::format("fig{}", number),
          .title = std::format("Fig. {}: summed magnitudes of the responses on {}", number, name),
          .caption = std::format("Dark is strong, on one scale for all systems. Each learned from "
                                 "the same {} patches.",
                                 result.parameters.at(name + "_samples")),
          .panels = summed_response_panels(result, name + "_response")};
}

Figure all_systems(const Result& result, int number, const std::string& name) {
  const auto picture = std::bind_front(restored, std::cref(result), name);
  Figure figure{
      .name = std::format("fig{}", number),
      .title =
          std::format("Fig. {}: restoration of {} with and without the transform", number, name),
      .caption =
          "The sum with centre taps. The paper sees less blur after the transform than on pixels.",
      .panels = {picture("original", "Original")}};
  for (const System system : paper_systems)
    figure.panels.emplace_back(picture("sum_" + keys[system], labels[system]));
  return figure;
}

}  // namespace

std::vector<Figure> draw(const Result& result) {
  return {one_system(result, 25, pixel),     one_system(result, 26, transformed),
          responses(result, 27, "portrait"), all_systems(result, 28, "portrait"),
          responses(result, 29, "fur"),      all_systems(result, 30, "fur")};
}

}  // namespace rflab::lenz::restoration
