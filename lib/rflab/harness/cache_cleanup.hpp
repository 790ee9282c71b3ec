#pragma once

#include "rflab/harness/inputs.hpp"
#include "rflab/harness/seed_cache.hpp"

namespace rflab {

/// Removes the records that no current result or sweep in `output_directory` uses, or with
/// `removes_all` every record. The files of ended Slurm runs go too.
SeedCache::Removal clean_cache(const Path& output_directory, InputResolver& resolver,
                               bool removes_all);

}  // namespace rflab
