// The parts of the report that no one writes: they come from the results and from the tests'
// source.
#pragma once

#include "rflab/claims/evaluation.hpp"

namespace rflab::report {

/// A warning for each experiment that is absent, stale or not run with the defaults.
std::string notices(const RunEvaluation& evaluation);

/// Every test file under `folder` that opens with a "// # Title". Comments that start a line
/// become prose, and the rest is shown as code.
std::string literate_tests(const Path& folder);

/// The date, the machine and the libraries of the latest computation.
std::map<std::string, std::string> machine_facts(const RunEvaluation& evaluation);

/// Those, and each experiment's seeds, parameters and inputs.
std::string provenance(const RunEvaluation& evaluation);

}  // namespace rflab::report
