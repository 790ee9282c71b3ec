// What a user may ask of a run or a sweep.
#pragma once

#include "rflab/core/progress.hpp"
#include "rflab/harness/run_spec.hpp"

namespace rflab {

/// Part `index` of `count`, from 0.
struct Shard {
  size_t index, count;
};

struct SlurmOptions {
  static constexpr size_t default_max_job_count = 20;
  size_t max_job_count = default_max_job_count;
  std::optional<size_t> threads_per_job;
  std::vector<std::string> sbatch_arguments;
};

struct RunOptions {
  Path output_directory;
  Path cache_directory;
  std::uint64_t first_seed = default_seed;
  std::optional<size_t> seed_count;      // by default, each experiment's own number
  std::vector<std::string> assignments;  // "samples=500", or "ID.samples=500" for one experiment
  Path input_directory;                  // of the user's own inputs
  bool is_forced = false;
  bool is_dry_run = false;
  std::optional<double> timeout_seconds;  // for one seed
  std::optional<Shard> shard;
  std::optional<SlurmOptions> slurm;  // by default, seeds run on this machine
  bool reserves_stdout = false;       // what experiments print then goes to standard error
  Progress progress;

  /// Whether the run goes on from the cache to results and figures.
  [[nodiscard]] bool merges() const { return !is_dry_run && !shard; }
};

}  // namespace rflab
