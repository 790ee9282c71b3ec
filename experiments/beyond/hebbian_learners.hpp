// The learners and data sets of beyond.hebbian-rivals, and the tuning that the rivals get.
#pragma once

#include <string_view>

#include "lenz1992/signal_runs.hpp"
#include "rflab/rivals/subspace.hpp"

namespace rflab::beyond::hebbian {

using lenz::on_signals::filter_count;
using lenz::on_signals::Trial;

enum Learner : size_t { oja, sanger, leen, determinant, second, fourth, pca, learner_count };

inline constexpr std::array<std::string_view, learner_count> learner_keys{
    "oja", "sanger", "leen", "determinant", "second", "fourth", "pca"};

// The data sets are the four signal sets and then the patches. Sets 2g and 2g + 1 form group g:
// they share a covariance, and so they must share a schedule.
inline constexpr std::array set_keys{"cosines", "cosine_sum", "edges_and_lines", "edge_plus_line",
                                     "patches"};
inline constexpr std::array group_keys{"cosines", "square_waves", "patches"};
inline constexpr size_t set_count = set_keys.size(), patches = set_count - 1, pair_count = 2;

inline constexpr size_t signal_length = lenz::on_signals::length.value;

/// A Hebbian network learns sample t with step / (1 + t / halving). The paper's rules need none.
struct Schedule {
  double step = 1, halving = HUGE_VAL;
  double coupling = 2;  // only Leen's network has one
};

struct DataSet {
  Matrix signals;
  PrincipalSubspace principal;
};
const DataSet& signal_set(const Workspace& workspace, size_t set);
DataSet patch_set(const Workspace& workspace, const std::string& image, Random random);

Trial draw_trial(const DataSet& data, size_t samples, Random random);

/// The filters, and the time spent, when so many samples have been seen. Exact PCA starts afresh
/// on the samples up to each checkpoint.
struct Stage {
  Matrix filters;
  double seconds;
};
std::vector<Stage> learn(Learner learner, const Schedule& schedule, const Trial& trial,
                         std::span<const size_t> checkpoints);
Matrix final_filters(Learner learner, const Schedule& schedule, const Trial& trial);

/// What a rival is tuned for, on streams and patches of its own that no seed is scored on.
struct Tuning {
  enum Goal { variance, eigenvectors };

  Learner learner;
  size_t group;
  std::string image;  // for the group of patches
  size_t samples;
  Goal goal = variance;
};

/// The schedule on a fixed grid that does best in the worst of one learner's `tunings`.
Schedule tuned_schedule(const Workspace& workspace, const std::vector<Tuning>& tunings);

}  // namespace rflab::beyond::hebbian
