#include "rflab/registration/internal/search.hpp"

#include <ranges>

#include "rflab/core/error.hpp"
#include "rflab/registration/internal/keypoints.hpp"
#include "rflab/registration/internal/sweep.hpp"

namespace rflab::alignment {
namespace {

/// Whether the middle of a large overlap holds a lattice or stripes. Those may be too fine for the
/// octaves by which rivals are judged, where they leave only an alias that fits at few shifts.
bool repeats_finely(const Pair& pair, const Similarity& motion) {
  const Box box = overlap(pair, motion);
  const double ratio = motion.ratio();
  for (auto width = static_cast<size_t>(64 / std::min(ratio, 1.0)); 3.0 * width < box.side();
       width *= 4) {
    const Cutting here(pair.first.image(), box.centre, width);
    const Cutting there(pair.second.image(), motion(box.centre),
                        static_cast<size_t>(2 * ratio * width));
    const Pair part{here.pyramid, there.pyramid, pair.model};
    Contest contest(part);
    contest.enter(peaks_of(part, {64, 1, {ratio}, 4, motion.factor / ratio}, false));
    // One edge, which could slide too, does not fill enough cells for this much evidence.
    const Outcome standing = contest.standing();
    if (standing.evidence > 400 && standing.belief < 0.5) return true;
  }
  return false;
}

/// Whether another shift, at the same angle and ratio, fits the fine detail as well. A contest can
/// lose such a rival in the coarse octaves, where a fine pattern shows nothing to hold on to.
bool has_twin(const Pair& pair, const Similarity& motion) {
  const Box box = overlap(pair, motion);
  const double ratio = motion.ratio(), spacing = std::max({1.0, 1 / ratio, box.side() / 100});
  const auto compared = [&](const Similarity& tried) {
    return compare(Band(pair, tried, overlap(pair, tried), spacing), tried, pair.model);
  };
  const double agreement = compared(motion).agreement;
  return std::ranges::any_of(peaks_of(pair, {128, 1, {ratio}, 4, motion.factor / ratio}, false),
                             [&](const Similarity& peak) {
                               if (box.distance(motion, peak) <= 4 * spacing) return false;
                               const Comparison twin = compared(peak);
                               return twin.evidence > 50 && twin.agreement > 0.9 * agreement;
                             });
}

/// The tries return whether they have settled the question.
class Search {
 public:
  Search(const Pair& pair, const Hints& hints)
      : pair_(pair), sought_(hints.sought.value_or(pair.model)), contest_(pair) {
    contest_.enter(hints.guesses);
  }

  /// A glance refines nothing unless the votes are clear.
  bool try_keypoints(double side, bool is_glance = false) {
    const Keypoints first(pair_.first, side), second(pair_.second, side);
    size_t most = 0;
    // Key points do not meet every rival, so they must show that the pattern does not repeat.
    const auto leads_alone = [&](bool mirrored) {
      const auto votes = vote(first, second, sought_, mirrored, most);
      if (votes.empty()) return false;
      most = votes[0].matches;
      const bool is_clear = votes[0].unique >= 5;
      if (is_glance && !is_clear) return false;
      contest_.enter(votes | std::views::transform(&Vote::motion) | std::ranges::to<std::vector>());
      const Fit* leader = contest_.leader(mirrored);
      if (!is_clear || leader == nullptr) return false;
      const Box box = overlap(pair_, leader->motion());
      return leader->evidence() > 150 && leader->is_firm(pair_.model) &&
             box.distance(leader->motion(), votes[0].motion) < 0.1 * box.side();
    };
    const bool is_alone = leads_alone(false);
    is_unique_ = is_alone;
    if (is_alone && is_sure() && is_beyond_mirrors()) return true;
    if (leads_alone(true) && contest_.is_mirrored()) return true;
    return is_alone && is_sure();
  }

  bool try_sweeps(const std::vector<Sweep>& sweeps) {
    for (const Sweep& sweep : sweeps) contest_.enter(peaks_of(pair_, sweep, false));
    unchallenged_.append_range(sweeps);
    if (is_sure()) challenge();
    return is_sure() || contest_.is_mirrored();
  }

  Outcome finish(bool is_settled) {
    if (!is_settled && !unchallenged_.empty() && contest_.standing().belief > 0.3) challenge();
    Outcome outcome = contest_.outcome();
    constexpr double doubtful = 0.1;
    if (outcome.motion && !is_unique_ && outcome.belief > doubtful &&
        (has_twin(pair_, *outcome.motion) || repeats_finely(pair_, *outcome.motion))) {
      outcome.belief = doubtful;
    }
    return outcome;
  }

 private:
  [[nodiscard]] bool is_sure() const { return contest_.standing().belief >= 0.995; }

  [[nodiscard]] bool is_beyond_mirrors() const {
    return contest_.leader()->agreement() > close_agreement;
  }

  /// Seeks the rivals that a sweep can miss. A pattern may repeat in detail too fine for it, and a
  /// scene that is roughly symmetric half fits its own reflection.
  void challenge() {
    const Similarity best = contest_.leader()->motion();
    contest_.enter(peaks_of(pair_, {128, 1, {best.ratio()}, 3, best.factor / best.ratio()}, false));
    if (is_beyond_mirrors()) return;
    for (Sweep& sweep : unchallenged_) {
      sweep.count = (sweep.count + 1) / 2;
      contest_.enter(peaks_of(pair_, sweep, true));
    }
    unchallenged_.clear();
  }

  Pair pair_;
  MotionModel sought_;
  Contest contest_;
  bool is_unique_ = false;           // by the key points
  std::vector<Sweep> unchallenged_;  // done, but not yet on the reflection
};

/// The sweeps in rounds. The fewer the motions, the finer the detail that can be afforded. Each
/// step of angle or ratio moves the small copy's rim by about two samples.
std::vector<std::vector<Sweep>> sweeps_for(const Pair& pair, MotionModel sought) {
  if (sought == MotionModel::translation) return {{{96, 1, {1}, 5}}, {{384, 1, {1}, 5}}};
  const Sweep shifts{96, 1, {1}, 3}, turns{26, 36, {1}, 12};
  const std::vector<Sweep> finer{{384, 1, {1}, 3}, {56, 80, {1}, 6}};
  if (sought == MotionModel::rigid) return {{shifts, turns}, finer};

  Sweep near = turns, far = turns;
  far.ratios.clear();
  for (int step = 1; step <= 5; ++step) {
    (step <= 2 ? near : far)
        .ratios.append_range(std::array{std::exp2(step / 5.0), std::exp2(-step / 5.0)});
  }
  // One may be a resized copy of the other.
  const double resized = pair.second.side() / pair.first.side();
  if (resized > 2 || resized < 0.5) near.ratios.push_back(resized);
  if (std::min(pair.first.side(), pair.second.side()) <= 200) return {{shifts, near}, {far}};
  return {{shifts, near}, {far}, finer};
}

}  // namespace

Outcome search(const Pair& pair, const Hints& hints, const Progress& progress) {
  if (pair.first.is_flat() || pair.second.is_flat()) return {.reason = "one of the two is flat"};
  constexpr double glance_side = 120, usual_side = 170, finest_side = 1100;
  const double larger = std::max(pair.first.side(), pair.second.side());
  const auto rounds = sweeps_for(pair, hints.sought.value_or(pair.model));
  Search state(pair, hints);
  const auto settle = [&] {
    progress("matching", 0);
    if (larger > glance_side && state.try_keypoints(glance_side, true)) return true;
    if (state.try_keypoints(usual_side)) return true;
    for (size_t round = 0; round < rounds.size(); ++round) {
      progress("searching", (round + 1.0) / (rounds.size() + 2));
      if (state.try_sweeps(rounds[round])) return true;
    }
    // Images that share little, or only fine detail.
    return larger > usual_side && state.try_keypoints(finest_side);
  };
  const bool is_settled = settle();
  progress("refining", 0.9);
  return state.finish(is_settled);
}

Pyramid checked_pyramid(Pixels image, std::string_view name) {
  return with_context(name, [&] {
    require_registrable(image);
    return Pyramid(image);
  });
}

Registration described(const Outcome& outcome, Pixels first, Pixels second) {
  if (!outcome.motion) return {.reason = outcome.reason};
  const Similarity& motion = *outcome.motion;
  const Complex shift = motion(last_pixel(first) / 2.0) - last_pixel(second) / 2.0;
  return {.matrix = motion.matrix(),
          .degrees = motion.degrees(),
          .ratio = motion.ratio(),
          .dx = shift.real(),
          .dy = shift.imag(),
          .probability = outcome.probability()};
}

}  // namespace rflab::alignment
