#include "rflab/harness/cache_cleanup.hpp"

#include "rflab/core/error.hpp"
#include "rflab/harness/exit_status.hpp"
#include "rflab/harness/internal/executors.hpp"
#include "rflab/harness/result_status.hpp"
#include "rflab/harness/sweep_file.hpp"

namespace rflab {
namespace {

/// By fingerprint, the first seed and the number of seeds.
using UsedSeeds = std::multimap<std::string, std::pair<std::uint64_t, size_t>>;

void add_sweep(UsedSeeds& used, const Path& directory, InputResolver& resolver) {
  const std::optional<Sweep> sweep = read_sweep_header(directory);
  if (!sweep || !registry<Experiment>().contains(sweep->spec.experiment)) return;
  const RunSpec& spec = sweep->spec;
  capture_error([&] {  // a sweep whose inputs are gone is not current
    if (!describe_staleness(spec, registry<Experiment>().at(spec.experiment), resolver).empty())
      return;
    for (const SweepPoint& point : sweep->points)
      used.insert({point.fingerprint, {spec.first_seed, spec.seed_count}});
  });
}

UsedSeeds find_used_seeds(const Path& output_directory, InputResolver& resolver) {
  UsedSeeds used;
  for (const auto& [id, experiment] : registry<Experiment>()) {
    // Its results may be current again once the edit is undone.
    const std::string outdated = describe_outdated_build(experiment);
    require(outdated.empty(), "{}", outdated);
    if (const ResultStatus status = read_status(output_directory, experiment, resolver);
        status.is_current()) {
      const RunSpec& spec = status.spec;
      used.insert({compute_fingerprint(spec, spec.parameters), {spec.first_seed, spec.seed_count}});
    }
  }
  add_sweep(used, output_directory, resolver);
  for (const auto& entry : std::filesystem::directory_iterator(output_directory)) {
    if (entry.is_directory()) add_sweep(used, entry.path(), resolver);
  }
  return used;
}

}  // namespace

SeedCache::Removal clean_cache(const Path& output_directory, InputResolver& resolver,
                               bool removes_all) {
  const UsedSeeds used = removes_all ? UsedSeeds() : find_used_seeds(output_directory, resolver);
  const Path directory = get_cache_directory(output_directory);
  remove_ended_slurm_runs(directory);
  return SeedCache(directory).remove_unused([&](const RecordKey& key) {
    const auto [begin, end] = used.equal_range(key.fingerprint);
    return std::any_of(begin, end, [&](const auto& entry) {
      const auto [first_seed, seed_count] = entry.second;
      return key.seed >= first_seed && key.seed < first_seed + seed_count;
    });
  });
}

}  // namespace rflab
