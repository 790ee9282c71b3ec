// register_images against OpenCV's log-polar phase correlation with ECC, and its SIFT with RANSAC.
// The peer's side makes the images, from photographs and with a resampler that are not ours.
#include <print>
#include <ranges>

#include "benchmarks/peer.hpp"
#include "beyond/motion_trials.hpp"
#include "rflab/core/error.hpp"
#include "rflab/core/statistics.hpp"
#include "rflab/registration/stack.hpp"

namespace rflab::bench::register_benchmark {
namespace {

using beyond::registering::conditions;
using beyond::registering::corner_error;
using beyond::registering::right_within;

constexpr Choice part{.name = "part",
                      .value = "all",
                      .choices = "all|accuracy|160|1024|4096|stack",
                      .help = "What to measure; a number is the side of the pairs to time"};
constexpr Count pairs{
    .name = "pairs", .value = 40, .most = 1000, .help = "Pairs in each condition"};
constexpr Count frames{.name = "frames", .value = 500, .least = 3, .help = "Frames in the stack"};

struct Peer {
  std::string key, name;
};
const std::array<Peer, 2> peers{{{"log_polar", "log-polar + ECC"}, {"sift", "SIFT + RANSAC"}}};

/// The square images of an array, in memory order.
std::vector<Image> images_in(const Array& array) {
  const size_t side = array.shape().back();
  std::vector<Image> images;
  for (size_t start = 0; start < array.size(); start += side * side) {
    images.push_back(reshaped<float>(elements(array).subspan(start, side * side), side, side));
  }
  return images;
}

std::vector<Similarity> motions_in(const Array& array) {
  std::vector<Similarity> motions;
  for (const auto m : elements(array) | std::views::chunk(4)) {
    motions.emplace_back(Complex(m[0], m[1]), Complex(m[2], m[3]));
  }
  return motions;
}

/// With more motions than truths, these repeat.
std::vector<double> errors_of(std::span<const Similarity> motions, const Array& truth,
                              size_t side) {
  const std::vector<Similarity> truths = motions_in(truth);
  std::vector<double> errors(motions.size());
  for (size_t i = 0; i < errors.size(); ++i) {
    errors[i] = std::min(corner_error(motions[i], truths[i % truths.size()], side), 1.0 * side);
  }
  return errors;
}

std::ptrdiff_t count_right(std::span<const double> errors) {
  return std::ranges::count_if(errors, [](double error) { return error < right_within; });
}

void measure_accuracy(Record& record, size_t count, const std::string& seed) {
  const Arrays made = run_peer("register", {}, 1, {"accuracy", std::to_string(count), seed});
  const auto note = [&](const std::string& name, double value, const std::string& meaning) {
    record.metric(name, value, meaning);
    std::println("{}: {:.4g}", meaning, value);
  };
  std::array<double, 2> sure{};  // wrong, right
  for (size_t number = 0; made.contains(std::format("images_{}", number)); ++number) {
    const auto array = [&](std::string_view name) -> const Array& {
      return made.at(std::format("{}_{}", name, number));
    };
    const std::vector<Image> images = images_in(array("images"));
    const size_t side = images[0].shape(0);
    const bool is_related = number < conditions.size();
    std::vector<Similarity> motions;
    std::vector<double> probabilities;
    for (size_t i = 0; i < count; ++i) {
      const Registration found = register_images(images[2 * i], images[2 * i + 1]);
      motions.push_back(found.motion());
      probabilities.push_back(found.probability);
    }
    const std::vector<double> errors = errors_of(motions, array("truth"), side);
    for (size_t i = 0; i < count; ++i) {
      if (probabilities[i] >= 0.9) ++sure.at(is_related && errors[i] < right_within ? 1 : 0);
    }
    record.array_per_seed(std::format("probabilities_{}", number), probabilities);
    record.array_per_seed(std::format("errors_{}", number), errors);
    if (!is_related) continue;

    const auto [key, label] = std::pair(conditions.at(number).key, conditions.at(number).label);
    note(std::format("right_{}", key), count_right(errors), std::format("Right, {}, rflab", label));
    for (const Peer& peer : peers) {
      const auto theirs = errors_of(motions_in(array(peer.key)), array("truth"), side);
      std::ptrdiff_t best = 0;
      for (const auto setting : theirs | std::views::chunk(count)) {
        best = std::max(best, count_right(setting));
      }
      note(std::format("{}_right_{}", peer.key, key), best,
           std::format("Right, {}, {}", label, peer.name));
    }
    if (number == 0) note("clean_error", median(errors), "Median error on clean pairs, in pixels");
  }
  note("sure_and_right", sure[1], "Right answers with a probability of 0.9 or more");
  note("sure_and_wrong", sure[0], "Wrong ones, with those to unrelated and mirrored pairs");
}

void time_pairs(Record& record, size_t side, const std::string& seed) {
  std::array<Race, peers.size()> races;
  for (size_t t = 0; t < thread_counts.size(); ++t) {
    const Arrays made =
        run_peer("register", {}, thread_counts[t], {"pairs", std::to_string(side), seed});
    const std::vector<Image> images = images_in(made.at("images"));
    std::vector<Similarity> motions(images.size() / 2);
    const double seconds = best_seconds(thread_counts[t], [&] {
      for (size_t i = 0; i < motions.size(); ++i) {
        motions[i] = register_images(images[2 * i], images[2 * i + 1]).motion();
      }
    });
    const auto note_error = [&](const std::string& who, std::span<const Similarity> found) {
      const double error = median(errors_of(found, made.at("truth"), side));
      if (t == 0)
        record.metric(std::format("{}_error_{}", who, side), error, "Median error, pixels");
      return error;
    };
    if (note_error("our", motions) >= right_within) throw Failure("our motions are wrong");
    for (auto&& [race, peer] : std::views::zip(races, peers)) {
      note_error(peer.key, motions_in(made.at(peer.key)));
      race.name = std::format("{}_{}", peer.key, side);
      race.job = std::format("A clean pair of {0} x {0}", side);
      race.peer = peer.name;
      race.target = peer.key != "sift" ? 3 : side < 1024 ? 1 : 2;
      race.ours[t] = seconds / motions.size();
      race.theirs[t] = made.at(peer.key + "_seconds")() / motions.size();
    }
  }
  for (const Race& race : races) record_race(record, race);
}

void time_stack(Record& record, size_t count, const std::string& seed) {
  Race race{"stack", std::format("{} frames of 512 x 512", count), "ECC", 2};
  for (size_t t = 0; t < thread_counts.size(); ++t) {
    const Arrays made =
        run_peer("register", {}, thread_counts[t], {"stack", std::to_string(count), seed});
    const std::vector<Image> images = images_in(made.at("frames"));
    std::vector<Similarity> motions(count);
    race.theirs[t] = made.at("seconds")();
    race.ours[t] = best_seconds(thread_counts[t], [&] {
      register_stack(
          count, 0, [&](size_t i) { return images[static_cast<size_t>(made.at("order")(i))]; },
          [&](size_t i, const Registration& found) { motions[i] = found.motion(); },
          {MotionModel::rigid});
    });
    if (t > 0) continue;
    for (const auto& [who, found] :
         {std::pair("our", motions), std::pair("ecc", motions_in(made.at("ecc")))}) {
      const double error = median(errors_of(found, made.at("truth"), images[0].shape(0)));
      record.metric(std::format("{}_stack_error", who), error, "Median error, pixels");
      std::println("Median error in the stack, {}: {:.3f} pixels", who, error);
    }
  }
  record_race(record, race);
}

Record compute(Context& context) {
  const auto wants = [&](const std::string& name) {
    return context[part] == "all" || context[part] == name;
  };
  const std::string seed = std::to_string(context.random.index(1'000'000));
  Record record;
  if (wants("accuracy")) measure_accuracy(record, context[pairs], seed);
  for (const size_t side : {160, 1024, 4096}) {
    if (wants(std::to_string(side))) time_pairs(record, side, seed);
  }
  if (wants("stack")) time_stack(record, context[frames], seed);
  return record;
}

std::vector<Figure> draw(const Result& result) {
  std::vector<Figure> figures;
  if (!result.texts.empty()) figures = draw_races(result);
  if (!result.metrics.contains("clean_error")) return figures;
  Chart chart{.y = {.label = "pairs"}};
  for (const auto& condition : conditions) chart.x.categories.emplace_back(condition.label);
  for (const Peer& side : {Peer{"", "rflab"}, peers[0], peers[1]}) {
    Series& bars = chart.series.emplace_back(
        Series{.label = side.name, .y = zeros(conditions.size()), .style = Style::bars});
    for (size_t i = 0; i < conditions.size(); ++i) {
      bars.y(i) = mean(result.metric(std::format(
          "{}{}right_{}", side.key, side.key.empty() ? "" : "_", conditions.at(i).key)));
    }
  }
  figures.push_back({.name = "accuracy",
                     .title = "Answers within 1.5 pixels",
                     .caption = "Each peer has its best setting in each condition.",
                     .panels = {chart}});
  return figures;
}

const Registered<Experiment> registered{{
    .id = "bench.register",
    .summary = "Registration against OpenCV's phase correlation, ECC and SIFT",
    .seeds = 5,
    .parameters = {part, pairs, frames},
    .compute = compute,
    .draw = draw,
}};

}  // namespace
}  // namespace rflab::bench::register_benchmark
