// How finely each channel has been stored. It is read from the values, and not from a file's format
// or an array's type, so the same numbers have the same rank wherever they come from.
#pragma once

#include <optional>

#include "rflab/core/linalg.hpp"
#include "rflab/ica/samples.hpp"

namespace rflab {

class Quantisation {
 public:
  explicit Quantisation(const Samples& samples);

  /// The relative error of floating-point arithmetic that the channel may have been through.
  [[nodiscard]] double get_precision(size_t channel) const { return channels_[channel].precision; }

  /// Whether the channel is negligible beside the others, and has died away without noise by the
  /// middle of the samples: what a filter leaves of a railed sensor. One in a small unit has noise.
  [[nodiscard]] bool is_residue(size_t channel, double deviation, double largest_deviation) const;

  /// Orthonormal rows that span those of the white coordinates (x - mean) whitener^T that are not
  /// made of rounding; nothing if none is.
  [[nodiscard]] std::optional<Matrix> find_signal_basis(View<const double> whitener,
                                                        const Vector& mean) const;

 private:
  struct Channel {
    double precision = 0x1p-52;
    bool is_transient = false;
  };

  /// For each row of weights, whose component has unit variance.
  [[nodiscard]] std::vector<bool> find_rounding_noise(const Matrix& weights,
                                                      const Vector& mean) const;

  std::vector<Channel> channels_;
  Matrix rows_;   // evenly spaced among the samples
  Matrix steps_;  // to which each of those values has been rounded
  Vector mean_square_steps_, largest_steps_;
  size_t sample_count_;
};

}  // namespace rflab
