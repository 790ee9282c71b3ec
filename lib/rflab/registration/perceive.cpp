#include "rflab/registration/perceive.hpp"

#include <numbers>
#include <ranges>

#include "rflab/core/error.hpp"
#include "rflab/core/parallel.hpp"
#include "rflab/perception/paper_decoder.hpp"
#include "rflab/registration/internal/local_motion.hpp"
#include "rflab/registration/likelihood_decoder.hpp"

namespace rflab::alignment {
namespace {

/// Below this probability an answer is withheld.
constexpr double hopeless = 0.05;

/// A square in each image.
struct Look {
  Complex first, second;  // the centres
  size_t width;
};

/// Asks a model about patches and about windows of images.
class Observer {
 public:
  Observer(const Model& model, Decoder decoder)
      : size_(model.family.size), space_(model.family), likelihood_(model) {
    if (decoder == Decoder::paper) paper_.emplace(model);
  }

  [[nodiscard]] std::vector<Estimate> decode(const PatchPairs& pairs) const {
    return likelihood_.decode(pairs, paper_ ? paper_->decode(pairs) : std::vector<Motion>());
  }

  /// Shifts are in the images' pixels.
  [[nodiscard]] std::vector<Estimate> decode(const Image& first, const Image& second,
                                             std::span<const Look> looks) const {
    PatchPairs pairs{zeros(looks.size(), size_ * size_), zeros(looks.size(), size_ * size_)};
    parallel_for(looks.size(), [&](size_t i) {
      const auto reduce = [&](const Image& image, Complex centre, Matrix& patches) {
        const Matrix patch = reduce_window(image, {centre.real(), centre.imag()},
                                           static_cast<double>(looks[i].width), size_);
        std::ranges::copy(elements(patch), row(patches, i).begin());
      };
      reduce(first, looks[i].first, pairs.first);
      reduce(second, looks[i].second, pairs.second);
    });
    std::vector<Estimate> estimates = decode(pairs);
    for (auto&& [estimate, look] : std::views::zip(estimates, looks)) {
      estimate.motion = magnified(estimate.motion, static_cast<double>(look.width) / size_);
    }
    return estimates;
  }

  [[nodiscard]] bool sees_shifts() const { return space_.rules().axes == 2; }

  /// The widths at which to ask about whole images with this much `room`.
  [[nodiscard]] std::vector<size_t> widths_for(size_t room) const {
    std::vector<size_t> widths{room};
    // A shift may be of any size. An editor fills what a turn uncovers with a blank, which the
    // narrower windows leave out.
    const double narrowing = sees_shifts() ? 2 : std::numbers::sqrt2;
    while (widths.back() >= narrowing * size_ && (sees_shifts() || widths.size() < 3)) {
      widths.push_back(static_cast<size_t>(widths.back() / narrowing));
    }
    return widths;
  }

  /// The answers of the decoder as proposals for the search.
  [[nodiscard]] Hints hints_from(std::span<const Look> looks,
                                 std::span<const Estimate> estimates) const {
    Hints hints;
    if (sees_shifts()) hints.sought = MotionModel::translation;
    for (const auto& [look, estimate] : std::views::zip(looks, estimates)) {
      if (estimate.probability < hopeless) continue;
      const auto [degrees, dx, dy, ratio] = estimate.motion;
      hints.guesses.push_back(
          Similarity::taking(look.first, look.second + Complex(dx, dy),
                             std::polar(ratio, -degrees * std::numbers::pi / 180)));
    }
    return hints;
  }

  /// What the search found about the looks' place. The paper's decoder must have found it too.
  [[nodiscard]] Percept judge(const Outcome& outcome, std::span<const Look> looks,
                              std::span<const Estimate> estimates) const {
    Percept percept{.reason = outcome.reason, .window = looks[0].width};
    if (!outcome.motion) return percept;
    const Complex shift = (*outcome.motion)(looks[0].first) - looks[0].second;
    const Motion motion{outcome.motion->degrees(), shift.real(), shift.imag(),
                        outcome.motion->ratio()};
    const auto agrees = [&](size_t i) {
      const double shrink = static_cast<double>(size_) / looks[i].width;
      return space_.steps_apart(magnified(motion, shrink),
                                magnified(estimates[i].motion, shrink)) <= 1;
    };
    if (paper_ && std::ranges::none_of(std::views::iota(0UZ, looks.size()), agrees)) {
      percept.reason = "the paper's decoder answers with a motion that the images do not show";
    } else if (outcome.probability() < hopeless) {
      percept.reason = "no motion fits to about a pixel";
    } else {
      percept.motion = motion;
      percept.probability = outcome.probability();
    }
    return percept;
  }

 private:
  static Motion magnified(Motion motion, double factor) {
    motion.dx *= factor;
    motion.dy *= factor;
    return motion;
  }

  size_t size_;
  MotionSpace space_;
  LikelihoodDecoder likelihood_;
  std::optional<PaperDecoder> paper_;
};

Percept percept_of(const Estimate& estimate, size_t window) {
  Percept percept{.probability = estimate.probability, .window = window};
  if (estimate.is_flat) {
    percept.reason = "one of the two is flat";
  } else if (estimate.probability >= hopeless) {
    percept.motion = estimate.motion;
  } else if (estimate.related < 0.5) {
    percept.reason = "the two look unrelated, or the motion is beyond the model's range";
  } else {
    percept.reason = "other motions fit at least as well";
  }
  return percept;
}

/// The width of the widest window that both images have room for at `at`, or at their centres.
/// Refuses if that is less than the options or the model need.
size_t room_in(const Model& model, const Image& first, const Image& second,
               const PerceiveOptions& options) {
  const size_t size = model.family.size, needed = options.window.value_or(size);
  require(needed >= size, "a window of {} pixels is smaller than the model's patches of {}", needed,
          size);
  const auto room_of = [&](const Image& image, const std::string& name) {
    const size_t height = image.shape(0), width = image.shape(1);
    const auto [x, y] = options.at.value_or(Position{width / 2.0, height / 2.0});
    require(x >= 0 && y >= 0 && x <= width && y <= height,
            "{}: the point {},{} lies outside its {} x {} pixels", name, x, y, width, height);
    const auto room = static_cast<size_t>(2 * std::min({x, y, width - x, height - y}));
    require(room >= needed,
            "{}: a window of {} pixels does not fit: at that place its {} x {} pixels have room "
            "for {}",
            name, needed, width, height, room);
    return room;
  };
  const size_t room = room_of(first, options.names[0]);
  return std::min(room, room_of(second, options.names[1]));
}

std::vector<Percept> perceive_places(const Observer& observer, const Image& first,
                                     const Image& second, std::span<const Look> looks,
                                     bool must_hold_at_centre, const Progress& progress) {
  std::optional<LocalMotion> local;
  if (looks[0].width >= least_registered_side) local.emplace(first, second);
  constexpr size_t batch = 512;
  std::vector<Percept> percepts;
  for (const std::span<const Look> some : looks | std::views::chunk(batch)) {
    progress("perceiving", static_cast<double>(percepts.size()) / looks.size());
    const std::vector<Estimate> estimates = observer.decode(first, second, some);
    percepts.append_range(parallel_map(some.size(), [&](size_t i) {
      const auto [from, to, width] = some[i];
      if (!local) return percept_of(estimates[i], width);
      const auto look = some.subspan(i, 1);
      const auto estimate = std::span(estimates).subspan(i, 1);
      const Hints hints = observer.hints_from(look, estimate);
      return observer.judge(local->about(from, to, width, hints, must_hold_at_centre), look,
                            estimate);
    }));
  }
  return percepts;
}

Percept perceive_whole(const Observer& observer, const Image& first, const Image& second,
                       const Look& widest) {
  std::vector<Look> looks;
  for (const size_t width : observer.widths_for(widest.width)) {
    looks.emplace_back(widest.first, widest.second, width);
  }
  const std::vector<Estimate> estimates = observer.decode(first, second, looks);
  const Pyramid before(first), after(second);
  Outcome outcome =
      search({before, after, MotionModel::similarity}, observer.hints_from(looks, estimates));
  // A turn or a zoom is the same everywhere, but under either the shift differs from place to
  // place.
  if (outcome.motion && observer.sees_shifts()) {
    const double bend = std::abs((outcome.motion->factor - 1.0) * widest.first);
    if (bend > std::max(1.5, 3 * outcome.error)) {
      outcome = {.reason =
                     "the content also turned or grew, which a translation model does not "
                     "cover; rflab register does"};
    }
  }
  return observer.judge(outcome, looks, estimates);
}

}  // namespace
}  // namespace rflab::alignment

namespace rflab {

std::vector<Percept> perceive_patches(const Model& model, const PatchPairs& pairs,
                                      Decoder decoder) {
  const size_t size = model.family.size;
  require(pairs.first.shape() == pairs.second.shape() && pairs.first.shape(1) == size * size,
          "the model needs as many first patches as second ones, all {} x {}", size, size);
  std::vector<Percept> percepts;
  for (const Estimate& estimate : alignment::Observer(model, decoder).decode(pairs)) {
    percepts.push_back(alignment::percept_of(estimate, size));
  }
  return percepts;
}

Percept perceive_images(const Model& model, const Image& first, const Image& second,
                        const PerceiveOptions& options) {
  using namespace alignment;
  const size_t room = room_in(model, first, second, options);
  const Observer observer(model, options.decoder);
  Look look{last_pixel(first) / 2.0, last_pixel(second) / 2.0, options.window.value_or(room)};
  if (options.at) {
    look.first = look.second = Complex(options.at->x - 0.5, options.at->y - 0.5);
    look.width = options.window.value_or(std::min(room, std::max(local_window, model.family.size)));
  } else if (!options.window && room >= least_registered_side) {
    return perceive_whole(observer, first, second, look);
  }
  return perceive_places(observer, first, second, {&look, 1}, options.at && !options.window, {})[0];
}

MotionField perceive_field(const Model& model, const Image& first, const Image& second,
                           size_t spacing, const PerceiveOptions& options,
                           const Progress& progress) {
  using namespace alignment;
  require(!options.at, "a field covers the whole image, so it takes no place");
  require(spacing > 0, "a field's places must be at least a pixel apart");
  const size_t room = room_in(model, first, second, options);
  const size_t width =
      options.window.value_or(std::min(room, std::max(local_window, model.family.size)));
  MotionField field{std::max(first.shape(0) / spacing, 1UZ),
                    std::max(first.shape(1) / spacing, 1UZ)};
  require(field.rows * field.columns <= 1'000'000,
          "a place every {} pixels makes {} x {} of them, and a million is the limit", spacing,
          field.columns, field.rows);
  std::vector<Look> looks;
  const auto middle = [&](size_t index, size_t axis) {
    return std::min((index + 0.5) * spacing,
                    first.shape(axis) - std::min(spacing, first.shape(axis)) / 2.0);
  };
  for (size_t down = 0; down < field.rows; ++down) {
    for (size_t across = 0; across < field.columns; ++across) {
      const auto [x, y] = field.places.emplace_back(middle(across, 1), middle(down, 0));
      looks.emplace_back(Complex(x - 0.5, y - 0.5), Complex(x - 0.5, y - 0.5), width);
    }
  }
  field.percepts = perceive_places(Observer(model, options.decoder), first, second, looks,
                                   !options.window, progress);
  return field;
}

}  // namespace rflab
