#include "lenz1992/block_pictures.hpp"

#include <format>

namespace rflab::lenz {

Picture block_picture(const Result& result, const std::string& prefix, const std::string& subject,
                      bool after) {
  const char* axis = after ? "Basis vector" : "Pixel";
  Picture picture{
      .title = std::format("{}: {}\n{:.2g} outside the blocks", subject, after ? "M′CM" : "C",
                           result.vector(prefix + "outside")(after ? 1 : 0)),
      .values = result.matrix(prefix + (after ? "after" : "before")),
      .scale = Scale::inverted,
      .from = 1e-3,
      .to = 1e-1,
      .legend = "|entry| / norm of C",
      .x = {.label = axis},
      .y = {.label = axis},
      .log = true};
  size_t end = 0;
  for (const double size : result.vector("block_sizes")) {
    if (after && end > 0 && size > 0) picture.dividers.push_back(end);
    end += static_cast<size_t>(size);
  }
  return picture;
}

}  // namespace rflab::lenz
