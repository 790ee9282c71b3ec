// Everything that decides a result. It is stored with the result, so that we can tell whether the
// result is still current, and say why not.
#pragma once

#include "rflab/harness/code_graph.hpp"
#include "rflab/harness/inputs.hpp"

namespace rflab {

inline constexpr std::uint64_t default_seed = 1;

using TextMap = std::map<std::string, std::string>;

struct RunSpec {
  std::string experiment;
  std::uint64_t first_seed = default_seed;  // the others follow it
  size_t seed_count = 1;
  TextMap parameters;
  TextMap input_checksums;  // by file name
  Path input_directory;     // the user's, if an input came from there
  CodeFingerprint code;

  /// Takes the code of this program and the inputs as they are now, from `directory` where it has
  /// them. Returns the input files.
  std::map<std::string, std::vector<HashedFile>> update_code_and_inputs(const Experiment& declared,
                                                                        InputResolver& resolver,
                                                                        const Path& directory);

  /// The command that makes this result.
  [[nodiscard]] std::string format_command(const Experiment& declared) const;
};

/// "seed 7", "seeds 1-3, 9".
std::string format_seeds(const std::vector<std::uint64_t>& seeds);

/// The values as a RunSpec holds them.
TextMap format_parameters(const Settings& settings);

/// The experiment's own defaults, on the shipped inputs and this program.
RunSpec make_default_spec(const Experiment& declared, InputResolver& resolver);

/// The key of the seed cache for the spec's experiment, code and inputs, with these `parameters`.
std::string compute_fingerprint(const RunSpec& spec, const TextMap& parameters);

/// How `now` differs from `before`, in words; empty if it does not.
std::string describe_changes(const RunSpec& before, const RunSpec& now);

/// Empty unless a source of the experiment has changed since the build.
std::string describe_outdated_build(const Experiment& experiment);

}  // namespace rflab
