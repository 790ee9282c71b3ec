// What the computation and the figures of lenz.products share.
#pragma once

#include <string>
#include <vector>

#include "lenz1992/image_banks.hpp"
#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::products {

/// The paper's o and t, for the two systems that it prints.
inline std::string subscript(on_images::System system) {
  using namespace on_images;
  return system == pixel ? "o" : system == transformed ? "t" : keys[system];
}

std::vector<Figure> draw(const Result& result);

}  // namespace rflab::lenz::products
