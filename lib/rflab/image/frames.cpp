#include "rflab/image/frames.hpp"

#include <ranges>

#include "rflab/core/error.hpp"
#include "rflab/core/text.hpp"
#include "rflab/image/internal/description.hpp"
#include "rflab/image/read.hpp"

namespace rflab {
namespace {

std::vector<ImageFrame> group_whole_file(std::span<const Page> pages) {
  const ImageHeader header = read_header(pages[0]);
  const PlanePositions positions = with_context(
      pages[0].file.string(), [&] { return read_plane_positions(header, pages.size()); });
  const PlanePosition sizes = get_axis_sizes(positions);
  std::vector<ImageFrame> frames(sizes.time > 1 ? sizes.time : sizes.slice);
  for (const auto& [page, position] : std::views::zip(pages, positions)) {
    frames[sizes.time > 1 ? position.time : position.slice].planes.emplace_back(page, position);
  }
  for (ImageFrame& frame : frames) {
    std::ranges::sort(frame.planes, {}, &ImagePlane::position);
    frame.name = frames.size() == 1 ? pages[0].file.string() : frame.planes[0].page.name;
  }
  return frames;
}

}  // namespace

std::vector<ImageFrame> group_into_frames(std::span<const Page> pages) {
  std::vector<ImageFrame> frames;
  while (!pages.empty()) {
    const Page& first = pages[0];
    const size_t count = first.is_named ? 1 : first.page_count;
    if (first.is_named) {
      frames.push_back({first.name, {{first}}});
    } else {
      frames.append_range(group_whole_file(pages.first(count)));
    }
    pages = pages.subspan(count);
  }
  return frames;
}

Image read_frame(const ImageFrame& frame, std::optional<size_t> channel) {
  size_t band_count = 1;
  if (channel) {
    band_count = get_direct_format(read_header(frame.planes[0].page).format).get_band_count();
    const size_t channel_count = band_count * frame.get_channel_page_count();
    require(*channel < channel_count, "{}: channel {} was requested, but the image has {}",
            frame.name, *channel + 1, counted(channel_count, "channel"));
  }
  Image mean;
  size_t plane_count = 0;
  for (const auto& [page, position] : frame.planes) {
    if (channel && position.channel != *channel / band_count) continue;
    Image plane = read_image(page, channel.transform([&](size_t c) { return c % band_count; }));
    if (++plane_count == 1) {
      mean = std::move(plane);
      continue;
    }
    require(plane.shape() == mean.shape(), "{}: the planes of one frame differ in size", page.name);
    for (auto&& [value, added] : std::views::zip(elements(mean), elements(plane))) {
      value += (added - value) / static_cast<float>(plane_count);
    }
  }
  return mean;
}

}  // namespace rflab
