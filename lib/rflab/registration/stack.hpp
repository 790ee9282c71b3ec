// The motion of each frame of a stack from one reference frame.
#pragma once

#include <memory>

#include "rflab/registration/register.hpp"

namespace rflab {

/// Follows a stack frame by frame, and holds at most three frames.
///
/// A frame starts from the last motion that was believed, and is searched afresh only if that fits
/// it much worse. Each is compared with the reference itself, so errors do not add up and a bad
/// frame spoils no other. When the scene has drifted or changed beyond recognition, the last good
/// frame takes the reference's place, and its own doubt is carried into every later answer.
class StackTracker {
 public:
  explicit StackTracker(Image reference, const RegisterOptions& options = {});
  ~StackTracker();

  /// No motion, or the reason why nothing can be registered to it.
  [[nodiscard]] Registration of_reference() const;
  Registration track(Image frame);
  /// The next frame is tracked as a neighbour of the reference.
  void restart_at_reference();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Tracks outward from the reference: back to the first frame, then on to the last. Calls `frame`
/// once for each index in that order, and `report` for each in ascending order.
void register_stack(size_t count, size_t reference, const std::function<Image(size_t)>& frame,
                    const std::function<void(size_t, const Registration&)>& report,
                    const RegisterOptions& options = {}, const Progress& progress = {});

/// The default for the probability that a transform needs before it is applied.
inline constexpr double default_min_probability = 0.5;

inline bool is_accepted(const Registration& registration, double min_probability) {
  return registration.found() && registration.probability >= min_probability;
}

/// The transform to apply to each frame: its own if that is accepted, or else the one that is
/// applied to its neighbour towards the reference.
std::vector<Similarity> select_transforms(std::span<const Registration> registrations,
                                          size_t reference, double min_probability);

}  // namespace rflab
