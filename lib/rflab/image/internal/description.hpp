// The ImageDescription of a TIFF file's first page, in which ImageJ, OME and tifffile declare the
// axes along which the pages lie.
#pragma once

#include "rflab/image/frames.hpp"
#include "rflab/image/raster.hpp"

namespace rflab {

/// In the order of the pages.
using PlanePositions = std::vector<PlanePosition>;

struct StackAxis {
  char name;  // C, Z or T
  size_t size;
};

/// The positions of pages that lie along `axes`, which are listed fastest first. If the axes do not
/// hold `page_count` planes, the pages are a time series, or refused if frames would be incomplete.
PlanePositions enumerate_positions(std::span<const StackAxis> axes, size_t page_count);

/// The size of each axis.
PlanePosition get_axis_sizes(const PlanePositions& positions);

inline bool is_imagej_description(std::string_view text) { return text.starts_with("ImageJ="); }

/// How many planes are stored back to back, if the file has only one directory.
size_t count_contiguous_planes(const std::string& description);

/// Without declared axes, the pages are a time series.
PlanePositions read_plane_positions(const ImageHeader& first_page, size_t page_count);

/// A file that is about to be written.
struct StackLayout {
  PlanePositions positions;
  bool keeps_axes;     // whether it has all the pages of the file that the description came from
  double pixel_scale;  // the new pixel size over the old one
  std::vector<size_t> unregistered_frames;  // counted from 1
};

inline constexpr std::string_view unregistered_frames_key = "rflab_unregistered_frames";

/// The description of `first_page`, changed to describe that page's size and `layout`.
std::string rewrite_description(const ImageHeader& first_page, const StackLayout& layout);

// The same for OME-XML.
bool is_ome_description(std::string_view text);
PlanePositions read_ome_positions(const ImageHeader& first_page, size_t page_count);
std::string rewrite_ome_description(const ImageHeader& first_page, const StackLayout& layout);
/// PhysicalSizeX and its unit as text. Empty for any other description.
std::string get_ome_pixel_size(const std::string& description);

/// tifffile writes a second description with the axes after the user's. This makes them one.
std::string merge_descriptions(const std::string& first, const std::string& second);

}  // namespace rflab
