// The options, progress display and JSON output that `run` and `sweep` share.
#pragma once

#include "rflab/cli/reproduction.hpp"
#include "rflab/harness/runner.hpp"

namespace rflab::cli {

/// Adds the options that say what to compute, and where, to the command's own.
Command add_run_options(Command command);

RunOptions make_run_options(const Arguments& arguments);

std::string format_run_json(const std::vector<ExperimentSummary>& summaries);

}  // namespace rflab::cli
