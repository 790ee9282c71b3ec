// The figure that the three experiments on recovering a motion share.
#pragma once

#include "rflab/harness/experiment.hpp"
#include "rflab/perception/transform.hpp"

namespace rflab::yang {

Figure recovery_figure(const Result& result, Transform transform);

}  // namespace rflab::yang
