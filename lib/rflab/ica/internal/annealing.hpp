// A start for the batch solver, from many cheap steps on small batches of the samples.
#pragma once

#include "rflab/ica/ica.hpp"
#include "rflab/ica/internal/objective.hpp"

namespace rflab {

/// Into how many batches to split the samples: one if they are too few.
size_t annealing_batches(View<const float> white);

/// Brings the unmixing near a minimum of the objective, and revises its densities if the options
/// say so. Each pass over the samples counts as an iteration. It does nothing with a single
/// batch, and its steps are thrown away if they end higher than they began.
void anneal(IcaObjective& objective, const SampleBlocks& blocks, IcaSolution& solution,
            const IcaOptions& options);

}  // namespace rflab
