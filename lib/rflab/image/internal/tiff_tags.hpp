// Copying the metadata tags of a TIFF directory, whether or not libtiff knows them.
#pragma once

#include "rflab/image/internal/tiff_file.hpp"

namespace rflab {

/// False for a tag that holds file offsets, describes how the pixels are encoded, or has a member
/// of its own in ImageMetadata.
bool is_copyable_tag(uint32_t id, TIFFDataType type);

ImageMetadata read_tiff_metadata(const Page& page);

/// Writes the EXIF and GPS directories, then sets the tags of a new image directory. Call it before
/// any other tag of that directory is set.
void write_tiff_metadata(const TiffFile& file, const ImageMetadata& metadata);

}  // namespace rflab
