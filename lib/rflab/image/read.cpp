#include "rflab/image/read.hpp"

#include "rflab/core/limits.hpp"
#include "rflab/image/decoder.hpp"

namespace rflab {

Image read_image(const Page& page, std::optional<size_t> band) {
  ImageDecoder decoder(page, band);
  require_memory(4.0 * decoder.height() * decoder.width(), page.name + ": the image");
  auto image = Image::from_shape({decoder.height(), decoder.width()});
  decoder.read_rows(elements(image));
  return image;
}

Image read_image(const std::filesystem::path& operand) { return read_image(one_page(operand)); }

}  // namespace rflab
