// Runs experiments: the seeds that the cache lacks, and then each result's files.
#pragma once

#include "rflab/harness/run_options.hpp"
#include "rflab/harness/selection.hpp"

namespace rflab {

/// In a dry run, the counts are what would happen. In a shard, they are of that shard's seeds.
struct ExperimentSummary {
  std::string id;
  size_t computed_seed_count = 0, cached_seed_count = 0;
  std::vector<std::uint64_t> failed_seeds;
  int exit_status = 0;  // 2 if it refused its input, 1 if it failed otherwise
};

/// Refuses bad options before it starts anything. After that, one seed's failure stops no other.
/// Says on standard error what it computes and why, and what fails.
std::vector<ExperimentSummary> run_experiments(const Selection& selection,
                                               const RunOptions& options, InputResolver& resolver);

}  // namespace rflab
