// The picture that Figs. 1 and 2 share: a correlation matrix before or after M.
#pragma once

#include <string>

#include "rflab/harness/experiment.hpp"

namespace rflab::lenz {

/// C or, if `after`, M' C M. The transform keeps the norm, so all these pictures share one scale.
Picture block_picture(const Result& result, const std::string& prefix, const std::string& subject,
                      bool after);

}  // namespace rflab::lenz
