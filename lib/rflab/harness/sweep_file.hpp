// sweep.h5. results/README.md describes the layout.
#pragma once

#include "rflab/harness/sweep.hpp"

namespace rflab {

inline constexpr std::string_view sweep_file_name = "sweep.h5";

void write_sweep(const Path& directory, const Sweep& sweep);

/// Reads the spec and the points' fingerprints. Nothing if `directory` holds no sweep of ours.
std::optional<Sweep> read_sweep_header(const Path& directory);

}  // namespace rflab
