// The three-layer model of Yang et al., section 2.2. Each patch excites every subset of the basis;
// the correlations between the two patches' responses tell the motion.
#pragma once

#include "rflab/perception/model.hpp"
#include "rflab/perception/motion_space.hpp"
#include "rflab/perception/pairs.hpp"

namespace rflab {

/// How one patch u gives a response X through the subset A of the basis. The paper does not say.
enum class ResponseRule {
  ridge,           // (A^T A + ridge c I)^-1 A^T u, where c is the model's variance of a pixel
  transpose,       // A^T u
  unmixing_block,  // the columns of the whole sequence's unmixing matrix W that meet this patch
  pseudo_inverse   // A^+ u
};

/// Which entry of the M x M matrix of correlations gives the answer.
enum class ReadOut {
  global_maximum,  // section 2.2
  first_row,       // section 3.3: the maximum of any one row
  averaged         // ours: the best mean over all (i, j) that show the same motion
};

struct PaperDecoderOptions {
  ResponseRule rule = ResponseRule::ridge;
  double ridge = 0.1;
};

/// The filters that give each subset's responses, in the shape of the model's basis.
Tensor<double, 4> response_filters(const Model& model, const PaperDecoderOptions& options);

/// The last layer, P x M x M, from the responses to P first and P second patches: Pearson's
/// correlation of the first patch's response i with the second patch's response j.
StackF response_correlations(const StackF& first, const StackF& second);

/// P x K: the paper's complex cells, the root of each component's energy over all subsets.
MatrixF pooled_responses(const StackF& responses);

class PaperDecoder {
 public:
  explicit PaperDecoder(const Model& model, const PaperDecoderOptions& options = {});

  /// The middle layer, P x M x K: the responses X_alpha to patches that stand one to a row.
  [[nodiscard]] StackF responses(const Matrix& patches) const;
  [[nodiscard]] StackF correlations(const PatchPairs& pairs) const {
    return response_correlations(responses(pairs.first), responses(pairs.second));
  }
  /// The motion that one pair's M x M correlations show.
  [[nodiscard]] Motion read(std::span<const float> correlations, ReadOut read_out) const;

  /// All three layers.
  [[nodiscard]] std::vector<Motion> decode(const PatchPairs& pairs,
                                           ReadOut read_out = ReadOut::global_maximum) const;

 private:
  std::vector<Window> windows_;
  std::vector<Displacement> displacements_;
  MatrixF filters_;  // n^2 x M K
};

}  // namespace rflab
