// What the three experiments on recovering a motion have in common: the paper's decoder under each
// reading, on a control, and beside pixel correlation at every noise level.
#pragma once

#include "yang2007/decoders.hpp"

namespace rflab::yang {

/// A share of the pairs that only one family has.
struct OwnMeasure {
  const char *name, *meaning;
  double (*share)(const Family& family, const TestPairs& tested, const Perception& perceived);
};

/// Each measure is recorded for each reading, under the reading's prefix.
Record measure_recovery(const Context& context, Transform transform,
                        const std::vector<OwnMeasure>& own_measures);

}  // namespace rflab::yang
