// The verdicts as HTML: at a glance on the first page, and in full at the end.
#pragma once

#include "rflab/claims/verdict_table.hpp"

namespace rflab::report {

/// A square for every claim, with a stripe for each of its readings.
std::string verdict_picture(const std::vector<VerdictTable>& tables);

/// What holds, what does not, what depends on the reading, and what is unsettled. Each group quotes
/// its `headlines`, and other claims if that leaves it short.
std::string findings(const std::vector<VerdictTable>& tables,
                     const std::vector<std::string>& headlines);

/// Every claim with its readings, controls and reasons.
std::string verdicts_html(const std::vector<VerdictTable>& tables);

}  // namespace rflab::report
