// The figures of yang.scale-recovery.
#include <vector>

#include "rflab/harness/experiment.hpp"
#include "rflab/perception/transform.hpp"
#include "yang2007/recovery_charts.hpp"

namespace rflab::yang::scale_recovery {

std::vector<Figure> draw(const Result& result) {
  return {recovery_figure(result, Transform::scale)};
}

}  // namespace rflab::yang::scale_recovery
