// One encoder for each file format. ImageWriter passes only pixel formats that the encoder stores.
#pragma once

#include <cstdio>
#include <cstring>

#include "rflab/core/error.hpp"
#include "rflab/image/internal/tiff_file.hpp"
#include "rflab/image/raster.hpp"

namespace rflab {

void write_png(const std::filesystem::path& path, const Raster& raster);
void write_jpeg(const std::filesystem::path& path, const Raster& raster);
void write_netpbm(const std::filesystem::path& path, const Raster& raster);

class TiffWriter {
 public:
  /// The first page decides the byte order and the compression, and whether BigTIFF is needed.
  TiffWriter(const std::filesystem::path& path, const ImageHeader& first_page, size_t page_count);

  /// The file is complete after each call.
  void write_page(const Raster& raster);

 private:
  void write_pixel_format(const PixelFormat& format);
  void write_strips(const Raster& raster, size_t rows_per_strip);

  TiffFile file_;
  bool is_compressed_;
};

[[noreturn]] inline void throw_write_failure(std::string_view cause) {
  throw Failure(std::format("the image could not be written: {}", cause));
}

/// Calls `write` with a stream on `path`, and checks that all its bytes were written.
void write_to_stream(const std::filesystem::path& path, const auto& write) {
  FileStream stream(std::fopen(path.c_str(), "wbe"));
  if (!stream) throw_write_failure(std::strerror(errno));
  write(stream.get());
  if (std::ferror(stream.get()) != 0 || std::fclose(stream.release()) != 0) {
    throw_write_failure(std::strerror(errno));
  }
}

}  // namespace rflab
