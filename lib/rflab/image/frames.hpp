// Pages grouped into frames. In a hyperstack a frame is a time point, or a slice if there is no
// time axis, with all its channels and slices. Any other page is a frame by itself.
#pragma once

#include <optional>

#include "rflab/core/tensor.hpp"
#include "rflab/image/page.hpp"

namespace rflab {

/// Where a page lies in its file's hyperstack, counted from 0.
struct PlanePosition {
  size_t time = 0, slice = 0, channel = 0;

  auto operator<=>(const PlanePosition&) const = default;
};

struct ImagePlane {
  Page page;
  PlanePosition position;
};

struct ImageFrame {
  std::string name;                // of its file, or of its first page in a file of several frames
  std::vector<ImagePlane> planes;  // by slice, then by channel

  [[nodiscard]] size_t get_channel_page_count() const { return planes.back().position.channel + 1; }
};

/// `pages` are those of one operand. Refuses a hyperstack that its file does not hold whole.
std::vector<ImageFrame> group_into_frames(std::span<const Page> pages);

/// The mean over the frame's slices and channels, each as read_image gives it. With `channel`, the
/// mean over the slices of that channel. It is counted from 0, and each band of a page is one.
Image read_frame(const ImageFrame& frame, std::optional<size_t> channel = {});

}  // namespace rflab
