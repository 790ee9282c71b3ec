// The panels that the figures of the image filter banks share.
#pragma once

#include <string>
#include <vector>

#include "rflab/harness/experiment.hpp"

namespace rflab::lenz::on_images {

/// The recorded summed responses `key`_<system>, as ink on one scale.
std::vector<Panel> summed_response_panels(const Result& result, const std::string& key);

/// A recorded bank, a kernel to a panel, on one scale.
std::vector<Picture> kernel_pictures(const Matrix& bank);

}  // namespace rflab::lenz::on_images
