// The outcome of a check, for other programs. results/README.md describes both formats.
#pragma once

#include "rflab/claims/drift.hpp"

namespace rflab {

std::string format_check_json(const RunEvaluation& found, const CheckResult& check);

/// A test case for each experiment and each claim. Only drift fails one; a verdict is its output.
std::string format_check_junit(const RunEvaluation& found, const std::vector<Drift>& drift);

}  // namespace rflab
