// The figures of yang.translation-recovery.
#include <vector>

#include "rflab/harness/experiment.hpp"
#include "rflab/perception/transform.hpp"
#include "yang2007/recovery_charts.hpp"

namespace rflab::yang::translation_recovery {

std::vector<Figure> draw(const Result& result) {
  return {recovery_figure(result, Transform::translation)};
}

}  // namespace rflab::yang::translation_recovery
