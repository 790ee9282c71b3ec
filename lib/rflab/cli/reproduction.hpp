// What the commands that work on a directory of results share.
#pragma once

#include <print>

#include "rflab/claims/evaluation.hpp"
#include "rflab/cli/command.hpp"
#include "rflab/harness/resources.hpp"
#include "rflab/harness/result_store.hpp"
#include "rflab/harness/seed_cache.hpp"

namespace rflab::cli {

inline constexpr Text out_option{
    .name = "out", .value = "results", .placeholder = "DIR", .help = "The directory of results"};
inline constexpr Text baseline_option{
    .name = "baseline",
    .placeholder = "FILE",
    .help = "The accepted numbers (default: the results/baseline.toml that came with the program)"};

/// Refuses to replace a file unless it is empty or holds the `marker` of the `kind` that we write.
/// This is for files that are kept in version control, where ownership records do not follow them.
inline void require_replaceable(const Path& file, std::string_view marker, std::string_view kind) {
  require(!is_regular_file(file) || is_empty(file) || read_file(file).contains(marker),
          "{}: it is not {}, so it will not be replaced", file.string(), kind);
}

inline Path baseline_path(const Arguments& arguments) {
  return arguments.given(baseline_option) ? Path(arguments[baseline_option])
                                          : resource("results/baseline.toml");
}

inline void warn_of_modified_sources() {
  if (const auto files = find_modified_sources(); !files.empty()) {
    std::println(stderr, "{} is older than its sources: {} since the build", paper().program,
                 describe_changed_files(files));
  }
}

/// The results in a directory, under the claims that came with the program.
inline RunEvaluation evaluate_results(const Path& directory, const Selection& selection) {
  warn_of_modified_sources();
  InputResolver resolver(get_cache_directory(directory));
  return evaluate_run(directory, selection, read_claims(resource("paper/claims")), resolver);
}

/// For commands that only read results: a missing directory is a mistake, not an empty run.
inline Path require_results_directory(const Path& directory) {
  require(is_directory(directory), "{}: no such directory of results; '{} run' makes one",
          directory.string(), paper().program);
  return directory;
}

}  // namespace rflab::cli
