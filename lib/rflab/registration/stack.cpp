#include "rflab/registration/stack.hpp"

#include "rflab/core/error.hpp"
#include "rflab/registration/internal/search.hpp"

namespace rflab {
namespace alignment {

struct Frame {
  Frame(Image image, std::string_view name)
      : pixels(std::move(image)), pyramid(checked_pyramid(pixels, name)) {}

  Image pixels;
  Pyramid pyramid;
  Outcome from_anchor;
  Outcome from_reference{.motion = Similarity(), .belief = 1};
};

namespace {

bool is_believed(const Outcome& outcome) { return outcome.motion && outcome.belief >= 0.9; }

/// One motion after another.
Outcome chained(const Outcome& first, Outcome second) {
  if (!first.motion || !second.motion) return second;
  second.error = std::hypot(first.error * second.motion->ratio(), second.error);
  second.misfit = std::hypot(first.misfit, second.misfit);
  second.belief *= first.belief;
  second.motion = *second.motion * *first.motion;
  return second;
}

/// Climbs from the last frame's motion. No rival is sought, so they count as much as they did then.
Outcome followed(const Pair& pair, const Outcome& last) {
  if (!last.motion || pair.second.is_flat()) return search(pair);
  const std::vector guess{*last.motion};
  Contest contest(pair);
  contest.enter(guess);
  if (const double evidence = contest.standing().evidence; evidence > 0.7 * last.evidence) {
    contest.assume_rival(last.rival * evidence / last.evidence);
    if (Outcome outcome = contest.outcome(); is_believed(outcome)) return outcome;
  }
  return search(pair, {.guesses = guess});
}

}  // namespace
}  // namespace alignment

struct StackTracker::State {
  MotionModel model;
  std::shared_ptr<const alignment::Frame> reference;
  std::shared_ptr<const alignment::Frame> anchor;  // what frames are compared with
  std::shared_ptr<const alignment::Frame> last;    // that was believed
};

StackTracker::StackTracker(Image reference, const RegisterOptions& options) {
  const auto frame = std::make_shared<alignment::Frame>(std::move(reference), "the reference");
  state_ = std::make_unique<State>(options.motion, frame, frame, frame);
}

StackTracker::~StackTracker() = default;

Registration StackTracker::of_reference() const {
  const alignment::Frame& reference = *state_->reference;
  if (reference.pyramid.is_flat()) return {.reason = "the reference is flat"};
  return described(reference.from_reference, reference.pixels, reference.pixels);
}

Registration StackTracker::track(Image frame) {
  using namespace alignment;
  auto& [model, reference, anchor, last] = *state_;
  const auto next = std::make_shared<Frame>(std::move(frame), "the frame");
  next->from_anchor = followed({anchor->pyramid, next->pyramid, model}, last->from_anchor);
  if (!is_believed(next->from_anchor) && last != anchor) {
    Outcome step = search({last->pyramid, next->pyramid, model}, {.guesses = {Similarity()}});
    if (is_believed(step)) {
      anchor = last;
      next->from_anchor = std::move(step);
    }
  }
  next->from_reference = chained(anchor->from_reference, next->from_anchor);
  if (is_believed(next->from_anchor)) last = next;
  return described(next->from_reference, reference->pixels, next->pixels);
}

void StackTracker::restart_at_reference() { state_->anchor = state_->last = state_->reference; }

void register_stack(size_t count, size_t reference, const std::function<Image(size_t)>& frame,
                    const std::function<void(size_t, const Registration&)>& report,
                    const RegisterOptions& options, const Progress& progress) {
  require(reference < count, "the reference is frame {}, but there are only {}", reference + 1,
          count);
  StackTracker tracker(frame(reference), options);
  size_t tracked_count = 0;
  const auto track_frame = [&](size_t index) {
    progress("registering", static_cast<double>(++tracked_count) / count);
    return with_context(std::format("frame {}", index + 1),
                        [&] { return tracker.track(frame(index)); });
  };
  std::vector<Registration> earlier(reference);
  for (size_t index = reference; index-- > 0;) earlier[index] = track_frame(index);
  for (size_t index = 0; index < reference; ++index) report(index, earlier[index]);
  report(reference, tracker.of_reference());
  tracker.restart_at_reference();
  for (size_t index = reference + 1; index < count; ++index) report(index, track_frame(index));
}

std::vector<Similarity> select_transforms(std::span<const Registration> registrations,
                                          size_t reference, double min_probability) {
  std::vector<Similarity> transforms(registrations.size());
  const auto select = [&](size_t index, size_t neighbour) {
    transforms[index] = is_accepted(registrations[index], min_probability)
                            ? registrations[index].motion()
                            : transforms[neighbour];
  };
  for (size_t index = reference; index-- > 0;) select(index, index + 1);
  for (size_t index = reference + 1; index < transforms.size(); ++index) select(index, index - 1);
  return transforms;
}

}  // namespace rflab
