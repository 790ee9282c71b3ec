// How well any motion explains a pair of patches, under the scenes' covariance.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "rflab/perception/motion_space.hpp"
#include "rflab/perception/pairs.hpp"
#include "rflab/registration/internal/hypothesis.hpp"
#include "rflab/registration/internal/scene_covariance.hpp"

namespace rflab {

/// Each motion's hypothesis is factorised when it is first needed, and kept. Threads may share one.
class PairLikelihood {
 public:
  /// A patch is described by its cosine transform without the mean, up to `frequencies` along each
  /// axis. Leaving out the rest of a larger patch keeps the cost of a hypothesis bounded.
  PairLikelihood(const Model& model, size_t frequencies);

  struct Coefficients {
    /// P x K: as they are, upside down, transposed, and transposed and then upside down.
    std::array<MatrixF, 4> first, second;
  };
  [[nodiscard]] Coefficients coefficients(const PatchPairs& pairs) const;

  struct Query {
    size_t pair;
    Steps motion;
  };
  /// The cost (see hypothesis.hpp) of each query's motion for its pair.
  [[nodiscard]] std::vector<double> costs(const Coefficients& pairs,
                                          std::span<const Query> queries) const;
  /// The cost of each pair if its patches have nothing to do with one another.
  [[nodiscard]] std::vector<double> unrelated_costs(const Coefficients& pairs) const;

  [[nodiscard]] double log_likelihood(double cost) const;

 private:
  [[nodiscard]] const Hypothesis& hypothesis(Steps motion) const;

  MotionSpace space_;
  SceneCovariance scenes_;
  size_t frequencies_;
  Matrix basis_;                  // K x n^2
  std::vector<double> reversal_;  // the signs under which a rigid motion becomes its reverse
  Matrix still_;                  // the covariance of a patch in the middle of the family's range
  Hypothesis unrelated_;

  struct Known {
    std::once_flag once;
    std::optional<Hypothesis> hypothesis;
  };
  mutable std::mutex mutex_;
  mutable std::map<Steps, Known> known_;
};

}  // namespace rflab
