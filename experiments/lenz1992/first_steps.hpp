// The lower plot of Fig. 22. The paper sees the transformed system react faster in its first 50
// steps. One run cannot show that, so we make many short ones in pairs.
#pragma once

#include "lenz1992/image_banks.hpp"

namespace rflab::lenz::first_steps {

inline constexpr Count pairs{
    .name = "pairs", .value = 100, .least = 2, .most = 10'000, .help = "Paired runs of 50 steps"};

void record_leads(Context& context, Record& record);

}  // namespace rflab::lenz::first_steps
