#include "rflab/harness/experiment.hpp"

namespace rflab {

RecordData compute_seed(const Experiment& experiment, const Settings& settings,
                        const WorkspaceResources& resources, Dependencies& dependencies,
                        bool keeps_arrays) {
  Context context{{experiment.id, resources, dependencies}, settings, ObservedFlag(keeps_arrays)};
  RecordData record = experiment.compute(context).take_data();
  record.has_arrays = keeps_arrays || !context.keeps_arrays.was_read();
  return record;
}

}  // namespace rflab
