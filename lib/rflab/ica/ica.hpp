// Independent component analysis by maximum likelihood.
#pragma once

#include "rflab/core/error.hpp"
#include "rflab/core/minimise.hpp"
#include "rflab/core/random.hpp"
#include "rflab/ica/density.hpp"
#include "rflab/ica/whitening.hpp"

namespace rflab {

/// Both minimise the same objective.
enum class IcaSolver {
  lbfgs,            // annealing, then preconditioned L-BFGS (Ablin, Cardoso and Gramfort 2018)
  natural_gradient  // Eq. 2 of Yang et al.
};

struct IcaOptions {
  IcaSolver solver = IcaSolver::lbfgs;
  /// Whether each source gets the density that suits it. If not, all are super-Gaussian.
  bool choose_densities = true;
  /// Converged when max |E[phi(y) y^T] - I| <= gradient_tolerance. If the gradient stalls above
  /// that, it is enough that no element of the Newton step exceeds it.
  double gradient_tolerance = 1e-4;
  size_t max_iterations = 10'000;
  Progress progress;
};

/// What kinds of source were found. A source may be both sub-Gaussian and skewed.
struct SourceKinds {
  /// How many are less peaked than a Gaussian, whatever density they were given.
  size_t sub_gaussian_count = 0;
  /// How many were given a skewed density, for more reason than chance.
  size_t skewed_count = 0;
  /// The rows of the unmixing, ascending, whose sources cannot be told from Gaussian ones. Any
  /// rotation of them fits as well. One alone is fixed by the others, and is not listed.
  std::vector<size_t> gaussian_sources;
};

struct IcaSolution {
  /// K x K: sources = white unmixing^T, each at the scale at which its density fits it best.
  Matrix unmixing;
  std::vector<Density> densities;
  SourceKinds kinds;
  Summary summary;
};

/// ICA of white samples, one to a row, from a random start. Look at the summary.
IcaSolution solve_ica(const MatrixF& white, const IcaOptions& options, Random random);

/// Sources of unit variance, by descending share of the samples' variance, each signed so that the
/// largest element of its column of `mixing` is positive.
struct Separation {
  Vector mean;      // D
  Matrix unmixing;  // K x D: sources = (x - mean) unmixing^T
  Matrix mixing;    // D x K: x = mean + sources mixing^T, but for the components left out
};

/// Carries an unmixing of the white coordinates back to those of the samples.
Separation separation_of(const Whitening& whitening, Matrix white_unmixing);

/// The sources of any samples with the same channels, N x K.
MatrixF sources_of(const Samples& samples, const Separation& separation);

struct IndependentComponents : Separation, SourceKinds {
  MatrixF sources;  // N x K, with NaN for each sample that is missing
  Summary summary;
  size_t missing_sample_count = 0;
  size_t rank = 0;
  std::vector<size_t> flat_channels;
};

/// There are no more samples than channels, as when a recording has a channel to a row.
struct TooFewSamples : InputError {
  using InputError::InputError;
};

/// Whitening, then ICA, of the samples that have no NaN. Throws Failure if the solver does not
/// converge.
IndependentComponents independent_components(const Samples& samples,
                                             const WhiteningOptions& whitening_options,
                                             const IcaOptions& options, const Random& random);

/// Why there are fewer sources than channels; empty if there are not.
std::string describe_source_count(const IndependentComponents& components,
                                  const std::function<std::string(size_t)>& describe_channel);

/// Throws a Failure that says how far the solver got, unless it converged.
void expect_ica_converged(const Summary& summary, const IcaOptions& options);

}  // namespace rflab
