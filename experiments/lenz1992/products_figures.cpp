// The figures of lenz.products.
#include <array>
#include <cmath>
#include <format>
#include <string>
#include <vector>

#include "lenz1992/image_banks.hpp"
#include "lenz1992/products.hpp"
#include "rflab/core/linalg.hpp"
#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::products {
namespace {

using namespace on_images;

std::array<Matrix, 2> published_m() {
  return {Matrix{{1.0000, -0.0155, -0.0034, 0.0116},
                 {-0.0155, 1.0000, 0.0214, -0.0052},
                 {-0.0034, 0.0214, 1.0000, 0.0237},
                 {0.0116, -0.0052, 0.0237, 1.0000}},
          Matrix{{1.0000, 0.0269, 0.0210, 0.0010},
                 {0.0269, 1.0000, 0.0358, -0.0110},
                 {0.0210, 0.0358, 1.0000, -0.0558},
                 {0.0010, -0.0110, -0.0558, 1.0000}}};
}

std::array<Matrix, 2> published_n() {
  return {Matrix{{0.6678, 0.1059, 0.0115, 0.0153},
                 {0.1059, 0.5888, -0.0208, -0.0226},
                 {0.0115, -0.0208, 0.4656, -0.0199},
                 {0.0153, -0.0226, -0.0199, 0.7249}},
          Matrix{{0.6817, -0.0672, 0.0199, 0.0154},
                 {-0.0672, 0.4841, 0.0120, -0.0123},
                 {0.0199, 0.0120, 0.7663, 0.0254},
                 {0.0154, -0.0123, 0.0254, 0.4446}}};
}

Picture numbered(const std::string& title, const Matrix& values, double reach) {
  return {.title = title,
          .values = values,
          .scale = Scale::diverging,
          .from = -reach,
          .to = reach,
          .numbers = "{:.3f}"};
}

Figure m_figure(const Result& result) {
  Figure figure{.name = "eq25-26",
                .title = "Eqs. 25 and 26: scalar products between the filters, M = F F′",
                .caption =
                    "Ours on the cameraman, and the published ones. The diagonal is 1 and is "
                    "left blank; the colours run from −0.1 to 0.1.",
                .columns = 3};
  const auto add = [&](const std::string& title, Matrix values) {
    for (size_t k = 0; k < values.shape(0); ++k) values(k, k) = NAN;
    figure.panels.emplace_back(numbered(title, values, 0.1));
  };
  const auto ours = [&](System system) {
    if (!result.arrays.contains("m_" + subscript(system))) return;  // a result of release 1.0.0
    add("Ours, " + labels[system], result.matrix("m_" + subscript(system)));
  };
  add("Published, pixels", published_m()[pixel]);
  ours(pixel);
  ours(transformed);
  add("Published, transformed", published_m()[transformed]);
  ours(unscaled);
  ours(inverted);
  return figure;
}

Figure n_figure(const Result& result) {
  Figure figure{.name = "eq27-28",
                .title = "Eqs. 27 and 28: mean products of the outputs, N = F C F′",
                .caption =
                    "Above for pixels (o), below for the transformed system (t). Ours are on the "
                    "cameraman, under two readings of C: the second moments "
                    "of normed patches, whose trace is 1, and the Pearson coefficients of raw "
                    "patches. Eigenvectors of C would give diagonal matrices.",
                .columns = 3};
  for (const System system : {pixel, transformed}) {
    const auto add = [&](const char* source, const Matrix& values) {
      figure.panels.emplace_back(
          numbered(std::format("N ({}), {}: trace {:.2f}", system == pixel ? 'o' : 't', source,
                               trace(values)),
                   values, 1));
    };
    add("published", published_n()[system]);
    add("normed", result.matrix("n_" + subscript(system)));
    add("Pearson", result.matrix("pearson_n_" + subscript(system)));
  }
  return figure;
}

}  // namespace

std::vector<Figure> draw(const Result& result) { return {m_figure(result), n_figure(result)}; }

}  // namespace rflab::lenz::products
