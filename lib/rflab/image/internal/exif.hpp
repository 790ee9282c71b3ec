// The EXIF block of a PNG or JPEG file, through libexif, which skips damaged entries.
#pragma once

#include "rflab/image/metadata.hpp"

namespace rflab {

/// From 1 to 8; 1 if the block has no valid orientation.
unsigned get_exif_orientation(const std::string& exif);

/// Fills the tag lists from `metadata.exif`, and the resolution unless it is already known.
void decode_exif(ImageMetadata& metadata);

/// Makes EXIF and XMP describe an upright image of this size and `metadata.resolution`, and drops
/// the EXIF thumbnail. Without a block, one is made from the tag lists.
void update_exif(ImageMetadata& metadata, std::size_t height, std::size_t width);

}  // namespace rflab
