// Does it still hold with other parameters? The verdicts, tables and figures of a sweep.
#pragma once

#include "rflab/claims/claims.hpp"
#include "rflab/harness/sweep.hpp"

namespace rflab {

struct SweepFindings {
  int exit_status = 0;  // 1 if the figures could not be drawn
  std::string text;     // where verdicts change, which never do, and which values are not finite
};

/// Refuses a directory that has a file named like a sweep's, which no sweep wrote or which has
/// changed.
void require_replaceable_sweep(const Path& directory);

/// results/README.md describes the files.
SweepFindings write_sweep_output(const Sweep& sweep, const std::vector<Claim>& claims,
                                 const Path& directory);

}  // namespace rflab
