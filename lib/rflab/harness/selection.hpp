#pragma once

#include "rflab/harness/experiment.hpp"

namespace rflab {

using Selection = std::vector<const Experiment*>;

/// The experiments with these ids or prefixes; with no names, all but the benchmarks. Those of the
/// papers come first. Refuses a name that matches nothing.
Selection select_experiments(const std::vector<std::string>& names = {});

/// Benchmarks too.
Selection list_all_experiments();

/// "samples=500" as its two sides. `option` is the one that a refusal names.
std::pair<std::string, std::string> split_assignment(std::string_view option,
                                                     const std::string& assignment);

/// Each experiment's settings. A bare key goes to every selected experiment that has it, and ID.KEY
/// overrides it for one. Refuses an unknown key, a bad value, and a key that is given twice.
std::vector<Settings> make_settings(const Selection& selection,
                                    const std::vector<std::string>& assignments);

}  // namespace rflab
