// Writing frames on the grid of a reference frame, with everything else that their files hold.
#pragma once

#include "rflab/image/frames.hpp"
#include "rflab/image/write.hpp"

namespace rflab {

/// All the pages of one file are written in their order and with their axes. Frames from several
/// files become a time series.
class WarpedFrameWriter {
 public:
  /// `file` and `name` are as for ImageWriter. Refuses at once frames that the format cannot store,
  /// that differ in their channels or slices, or that do not fit in memory.
  WarpedFrameWriter(const std::filesystem::path& file, const std::filesystem::path& name,
                    std::vector<ImageFrame> frames, const ImageFrame& reference);

  /// `to_frames` maps the reference's grid to each frame. `unregistered_frames`, counted from 1,
  /// are recorded in the description.
  void write_frames(std::span<const Similarity> to_frames,
                    const std::vector<size_t>& unregistered_frames = {});

 private:
  std::vector<ImageFrame> frames_;
  ImageHeader reference_;
  std::string reference_pixel_size_;
  ImageWriter writer_;
};

}  // namespace rflab
