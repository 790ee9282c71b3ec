// The figures of lenz.block-sizes.
#include <array>
#include <cmath>
#include <format>
#include <string>
#include <utility>
#include <vector>

#include "lenz1992/block_sizes.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::block_size_table {

std::vector<Figure> draw(const Result& result) {
  const Matrix sizes = result.matrix("block_sizes");
  Table table{.header = {"Grid", "Pixels", "C₁", "C₂", "C₃", "C₄", "C₅", "C₆", "Published"}};
  for (size_t i = 0; i < published.size(); ++i) {
    const size_t side = first_size + i;
    std::vector<std::string> cells{std::format("{0} × {0}", side), std::to_string(side * side)};
    for (const double size : row(sizes, i)) cells.push_back(std::format("{:.0f}", size));
    cells.push_back(joined(published[i], ", "));
    table.rows.push_back(std::move(cells));
  }

  const Stack tiles = result.stack("basis");
  const std::array names{"C₁", "C₂", "C₃", "C₄", "C₅", "C₆"};
  const size_t widest = tiles.shape(0) / names.size();
  Drawing basis{.from = {-1, -0.6}, .to = {static_cast<double>(widest) * 2 + 0.8, 2.6}};
  for (size_t b = 0; b < names.size(); ++b) {
    const double left = b < 3 ? 0 : static_cast<double>(widest) + 1.2;
    const auto y = static_cast<double>(2 - b % 3);
    basis.labels.push_back({names[b], {left - 0.8, y}});
    for (size_t i = 0; i < widest && !std::isnan(tiles(b * widest + i, 0, 0)); ++i) {
      const Point centre{left + static_cast<double>(i), y};
      basis.insets.push_back(
          {reshaped(row(tiles, b * widest + i), 5, 5), centre, 0.85, Scale::diverging});
      auto frame = rectangle(centre, 0.85, 0.85);
      frame.push_back(frame.front());
      basis.lines.push_back({.points = std::move(frame), .colour = Colour::grey});
    }
  }
  return {{.name = "table",
           .title = "Section 3: block sizes on the square",
           .caption = "The sizes of the six blocks, counted on the basis that the projection "
                      "formulas build, beside the published ones.",
           .panels = {table}},
          {.name = "basis",
           .title = "The 25 columns of the real M on a 5 × 5 square, by block",
           .caption = "Red is positive, blue negative and white zero. Each vector lives on one "
                      "orbit of pixels, where its entries are equal up to sign. Blocks 5 and 6 "
                      "are quarter turns of each other.",
           .panels = {basis}}};
}

}  // namespace rflab::lenz::block_size_table
