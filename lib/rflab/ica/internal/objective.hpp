// The cost that ICA minimises (Yang et al., Eq. 1), for sources y = W x of white samples x:
//
//   R(W) = -log |det W| - sum_i E log q_i(y_i)
//
// Steps are relative, W <- (I + E) W, and the gradient with respect to E is E[phi(y) y^T] - I, the
// bracket of Eq. 2 with its sign reversed.
#pragma once

#include <optional>

#include "rflab/core/linalg.hpp"
#include "rflab/core/minimise.hpp"
#include "rflab/ica/internal/moments.hpp"

namespace rflab {

/// (I + step) unmixing.
Matrix moved(const Matrix& unmixing, const Matrix& step);

class IcaObjective {
 public:
  /// The samples, one to a row, must outlive the objective.
  IcaObjective(View<const float> white, std::vector<Density> source_densities);

  /// R, without the densities' normalising constants, and its relative gradient.
  double evaluate(const Matrix& unmixing, Matrix& gradient);
  /// The gradient alone. Returns W^T as the pass rounded it.
  Matrix differentiate(const Matrix& unmixing, Matrix& gradient);

  /// Multiplies by the inverse of an approximate Hessian, in which E_ij is coupled only to E_ji
  /// (H2 of Ablin, Cardoso and Gramfort 2018). It is exact for independent sources.
  void precondition(Matrix& direction);

  /// All that `minimise` needs. It refers to this object.
  [[nodiscard]] Objective functions();

  /// Of each source, at the point evaluated last.
  [[nodiscard]] const std::vector<SourceShape>& shapes() const { return shapes_; }
  /// Whether E[phi'(y_i) y_j^2] / (E[phi'(y_i)] E[y_j^2]), when it was last measured, was about one
  /// on average, as for independent sources. For those of natural images it is about a half.
  [[nodiscard]] bool looks_independent() const;

  View<const float> samples;
  std::vector<Density> densities;
  SampleBlocks exact;                        // all the samples, in single precision
  Batch batch;                               // what a pass reads: at first, those
  Curvature curvature = Curvature::tangent;  // until steps fail
  /// The preconditioner takes no direction as flatter than this. With less, pairs of sources that
  /// depend on each other take steps that overshoot.
  double least_curvature = 0.12;

 private:
  Curvature curvature_to_measure();

  /// The last evaluation. Each round of the solver starts where the one before ended.
  struct Evaluation {
    Matrix unmixing, gradient;
    std::vector<Density> densities;
    Batch batch;
    double cost;
  };
  std::optional<Evaluation> last_;
  std::vector<SourceShape> shapes_;
  Matrix hessian_;     // h_ij = E[phi'(y_i) y_j^2]
  Matrix dependence_;  // h_ij / (E[phi'(y_i)] E[y_j^2]), and h_ii
  size_t steps_ = 0;   // calls of precondition
  std::optional<size_t> steps_when_evaluated_;
  size_t retries_ = 0;  // of the present step
};

}  // namespace rflab
