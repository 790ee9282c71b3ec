// Image files as arrays.
#pragma once

#include <optional>

#include "rflab/core/tensor.hpp"
#include "rflab/image/page.hpp"

namespace rflab {

/// The whole image, upright and in grey, or one `band` of it. ImageDecoder says how, and what is
/// refused.
Image read_image(const Page& page, std::optional<size_t> band = {});
/// Of one_page(operand).
Image read_image(const std::filesystem::path& operand);

}  // namespace rflab
