// The decoder names that appear both in the meanings of metrics and in chart legends.
#pragma once

namespace rflab::yang::decoder_labels {

inline constexpr const char* model = "the paper's model";
inline constexpr const char* pca = "PCA in place of ICA";
inline constexpr const char* random = "a random rotation in its place";
inline constexpr const char* pixels = "pixel correlation, tuned";

}  // namespace rflab::yang::decoder_labels
