// A result on disk: data.h5, and timings.h5 beside it. results/README.md describes the layout.
#pragma once

#include "rflab/harness/run_spec.hpp"
#include "rflab/io/hdf5.hpp"

namespace rflab {

struct StoredResult {
  RunSpec spec;
  Result result;
};

/// As root attributes.
void write_spec(Hdf5Writer& file, const RunSpec& spec);
RunSpec read_spec(const Hdf5Reader& file);

/// Calls `before_commit` when the new files are written, and the old ones not yet replaced.
void write_result(const Path& directory, const RunSpec& spec, const Result& result,
                  const std::function<void()>& before_commit = {});

enum class Parts { metrics, everything };
/// Timings are always read, if their file is there.
StoredResult read_result(const Path& directory, Parts parts);

}  // namespace rflab
