// What the charts on Yang et al. share. A method has one colour in all of them, and a colour means
// nothing else.
#pragma once

#include "yang2007/decoder_labels.hpp"
#include "yang2007/scores.hpp"

namespace rflab::yang {

struct Pen {
  const char* label;
  Colour colour;
};

namespace pens {
inline constexpr Pen model{decoder_labels::model, Colour::blue};
inline constexpr Pen pca{decoder_labels::pca, Colour::sky};
inline constexpr Pen random{decoder_labels::random, Colour::grey};
inline constexpr Pen pixels{decoder_labels::pixels, Colour::vermilion};
inline constexpr Pen polar{"polar correlation, tuned", Colour::vermilion};
inline constexpr Pen likelihood{"our likelihood", Colour::green};
inline constexpr Pen topographic{"topographic ICA", Colour::black};
inline constexpr Pen bilinear{"bilinear coding", Colour::purple};
}  // namespace pens

Axis noise_axis();
/// From 0 to 100% of right answers.
Axis accuracy_axis(Transform transform);
/// The label of an axis that measures a motion in steps of `transform`.
std::string format_step_label(Transform transform);

/// The median over the seeds of each metric times `factor`, from its 10th to its 90th percentile.
Series over_seeds(const Result& result, const std::vector<std::string>& metrics, const Pen& pen,
                  Style style = Style::bars, double factor = 100);
/// The names <prefix>_<noise level>.
std::vector<std::string> at_each_noise(const std::string& prefix);

/// Each group's share in per cent over all seeds together, from the counts of `record_groups`.
Series group_shares(const Result& result, const std::string& name, const Pen& pen);

}  // namespace rflab::yang
