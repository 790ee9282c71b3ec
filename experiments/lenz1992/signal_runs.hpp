// The online runs on one-dimensional signals behind Figs. 7-17.
#pragma once

#include "lenz1992/learning_curve.hpp"
#include "rflab/filters/signals.hpp"

namespace rflab::lenz::on_signals {

/// The cosine sets have four dimensions, so the number of filters is no parameter.
inline constexpr size_t filter_count = 4;

inline constexpr Count samples{.name = "samples",
                               .value = 2000,
                               .least = 20,
                               .most = 1'000'000,
                               .help = "Signals to learn from"};
/// The same, for an experiment that also learns from patches.
inline constexpr Count signal_samples = variant_of(samples, "signal_samples", samples.value);
inline constexpr Count length{
    .name = "length", .value = 256, .least = 8, .most = 2048, .help = "Points in a signal"};
inline constexpr Count pairs{
    .name = "pairs", .value = 6, .least = 2, .most = 1000, .help = "Paired runs in a comparison"};

struct SignalData {
  Matrix signals, covariance;
};
const SignalData& signal_data(const Workspace& workspace, SignalSet set, size_t points);
double optimum(const Workspace& workspace, SignalSet set, size_t points, Rule rule);

/// The runs of one `repeat` all start from the same filters, and those on one set see the same
/// signals.
struct Training {
  SignalSet set;
  size_t points, count, repeat = 0;
};

/// Where a learner starts, and what it is shown.
struct Trial {
  Matrix start, stream;
};
Trial draw_trial(const Workspace& workspace, const Training& training);

struct Run {
  Matrix filters;  // in canonical sign and order
  Vector shares;   // of the optimum at each of checkpoints(count); only in repeat 0
};
const Run& run(const Workspace& workspace, const Training& training, Rule rule);

/// The filters of a run with the experiment's `length` and `samples`.
const Matrix& learned(const Context& context, SignalSet set, Rule rule, size_t repeat = 0);

/// Two sets with one covariance: two patterns shown in turn, and their sum.
struct Twins {
  SignalSet apart, summed;
  std::array<size_t, 2> frequencies;  // the patterns' fundamentals

  /// "second_apart" or "fourth_summed", for the names of metrics.
  [[nodiscard]] std::string key(Rule rule, SignalSet set) const {
    return std::format("{}_{}", rule_name(rule), set == apart ? "apart" : "summed");
  }
  /// The share of a bank's energy at the two fundamentals.
  [[nodiscard]] double in_span(const Matrix& filters) const;
};
inline constexpr Twins cosines{SignalSet::cosines, SignalSet::cosine_sum, {1, 3}};
inline constexpr Twins square_waves{SignalSet::edges_and_lines, SignalSet::edge_plus_line, {1, 2}};

/// Records each system's bank on each twin with its purity, and by how much its two banks differ
/// more than the second-order system's.
void record_banks(const Context& context, const Twins& twins, Record& record);

/// The places of a signal's points, in degrees.
Vector degrees(size_t count);

}  // namespace rflab::lenz::on_signals
