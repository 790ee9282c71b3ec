// The figures of beyond.decoder-ablation.
#include <format>
#include <ranges>
#include <string>
#include <vector>

#include "beyond/decoder_ablation.hpp"
#include "rflab/harness/experiment.hpp"
#include "rflab/perception/transform.hpp"
#include "yang2007/charts.hpp"
#include "yang2007/scores.hpp"

namespace rflab::beyond::decoder_ablation {

std::vector<Figure> draw(const Result& result) {
  using namespace yang;
  const auto in_each_family = [&](const std::string& key, const Pen& pen) {
    const auto name = [&](Transform transform) { return transform_name(transform) + "_" + key; };
    return over_seeds(
        result, std::ranges::to<std::vector>(all_transforms | std::views::transform(name)), pen);
  };
  Chart parts{
      .y = {.label = "right (%)", .from = 0, .to = 102},
      .series = {in_each_family("ica", pens::model), in_each_family("pca", pens::pca),
                 in_each_family("random", pens::random), in_each_family("pixels", pens::pixels)}};
  Figure readings{
      .name = "readings",
      .title = "Per cent right under each reading of the steps that the paper leaves open",
      .caption =
          "Noise-free pairs from training sequences, median over the seeds. A row is a response "
          "rule. A column is a read-out: the maximum of the whole matrix (section 2.2), that of "
          "its first row (section 3.3), or the best mean over equal motions, which is ours."};
  for (const Transform transform : all_transforms) {
    const std::string name = transform_name(transform);
    parts.x.categories.push_back(std::format("{}: {}", name, yardstick(transform).right));
    Table table{.title = name, .header = {""}};
    for (const auto& read_out : read_outs) table.header.emplace_back(read_out.label);
    for (const auto& rule : rules) {
      auto& cells = table.rows.emplace_back(1, rule.key);
      for (const auto& read_out : read_outs) {
        cells.push_back(std::format(
            "{:.1f}", 100 * result.median(std::format("{}_{}_{}", name, rule.key, read_out.key))));
      }
    }
    readings.panels.emplace_back(table);
  }
  return {{.name = "parts",
           .title = "The model with ICA, without it, and against matching pixels",
           .caption = "Noise-free pairs from unseen scenes: the median seed, with the 10th and "
                      "90th percentiles.",
           .panels = {parts},
           .row_height = 0.42},
          readings};
}

}  // namespace rflab::beyond::decoder_ablation
