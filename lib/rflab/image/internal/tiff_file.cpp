#include "rflab/image/internal/tiff_file.hpp"

#include <unistd.h>

#include <cstring>

#include "rflab/image/internal/description.hpp"
#include "rflab/image/internal/encoders.hpp"

namespace rflab {
namespace {

/// Keeps libtiff's first message, which it would otherwise print.
int keep_tiff_error(TIFF* /*file*/, void* kept, const char* /*module*/, const char* format,
                    va_list values) {
  if (auto& message = *static_cast<std::string*>(kept); message.empty()) {
    std::array<char, 200> text{};
    std::vsnprintf(text.data(), text.size(), format, values);
    message = text.data();
  }
  return 1;
}

/// Most warnings are about tags. Those of the lenient decoders mean that pixels were made up.
int keep_tiff_warning(TIFF* file, void* kept, const char* module, const char* format,
                      va_list values) {
  const std::string_view source = module == nullptr ? "" : module;
  const bool is_about_pixels =
      source == "JPEGLib" || source == "PackBitsDecode" || source.starts_with("Fax");
  return is_about_pixels ? keep_tiff_error(file, kept, module, format, values) : 1;
}

size_t count_declared_planes(const TiffFile& file) {
  uint32_t count = 0;
  const void* entries = nullptr;
  const bool is_metamorph = TIFFFindField(file, metamorph_plane_tag, TIFF_ANY) != nullptr &&
                            TIFFGetField(file, metamorph_plane_tag, &count, &entries) == 1;
  return is_metamorph ? count : count_contiguous_planes(file.get_description());
}

/// ImageJ past 4 GB, and MetaMorph, write one directory and then all the planes back to back.
std::vector<Page> list_contiguous_planes(const std::filesystem::path& path, Page page,
                                         size_t plane_count) {
  const TiffFile file(path, page.offset);
  require(file.get_tag(TIFFTAG_COMPRESSION) == COMPRESSION_NONE && TIFFIsTiled(file) == 0,
          "it is a single-directory stack of {} compressed or tiled planes; export it as OME-TIFF",
          plane_count);
  const size_t start = TIFFGetStrileOffset(file, 0), size = file_size(path);
  const size_t plane_size = file.get_plane_byte_count();
  file.check(plane_size > 0 && start <= size);
  if (const size_t stored_count = (size - start) / plane_size; stored_count < plane_count) {
    refuse_damaged(std::format("it holds {} of the {} planes of its single-directory stack",
                               stored_count, plane_count));
  }
  std::vector<Page> pages;
  for (; page.plane < plane_count; ++page.plane) pages.push_back(page);
  return pages;
}

}  // namespace

TiffFile::TiffFile(const std::filesystem::path& path, const std::string& mode)
    : is_writing_(mode.starts_with('w')) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  if (!options) throw std::bad_alloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_tiff_error, &error_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_tiff_warning, &error_);
  file_.reset(TIFFOpenExt(path.c_str(), mode.c_str(), options.get()));
  check(file_ != nullptr);
}

// With "h" the first directory, whose tags may describe every page, is not read again for each.
TiffFile::TiffFile(const std::filesystem::path& path, size_t offset)
    : TiffFile(path, offset == 0 ? "rm" : "rmh") {
  check(offset == 0 || TIFFSetSubDirectory(*this, offset) != 0);
}

void TiffFile::check(bool success) const {
  if (success) return;
  if (is_writing_) throw_write_failure(error_);
  refuse_damaged(error_);
}

size_t TiffFile::get_plane_byte_count() const {
  const bool is_planar = get_tag(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  return TIFFScanlineSize64(*this) * get_tag<uint32_t>(TIFFTAG_IMAGELENGTH) *
         (is_planar ? get_tag(TIFFTAG_SAMPLESPERPIXEL) : 1);
}

void TiffFile::read_contiguous_plane(size_t plane, uint32_t strip, void* target,
                                     size_t byte_count) const {
  const size_t offset = TIFFGetStrileOffset(*this, strip) + plane * get_plane_byte_count();
  const ssize_t read_count = pread(TIFFFileno(*this), target, byte_count, offset);
  if (std::cmp_not_equal(read_count, byte_count)) {
    refuse_damaged(read_count < 0 ? std::strerror(errno) : "the plane is incomplete");
  }
  if (TIFFIsByteSwapped(*this) == 0) return;
  const int depth = get_tag(TIFFTAG_BITSPERSAMPLE);
  if (depth == 16) TIFFSwabArrayOfShort(static_cast<uint16_t*>(target), byte_count / 2);
  if (depth == 32) TIFFSwabArrayOfLong(static_cast<uint32_t*>(target), byte_count / 4);
  if (depth == 64) TIFFSwabArrayOfLong8(static_cast<uint64_t*>(target), byte_count / 8);
}

size_t TiffFile::decode(uint32_t part, void* target, size_t byte_count) {
  const bool is_tiled = TIFFIsTiled(*this) != 0;
  if (TIFFGetStrileOffset(*this, part) == 0 || TIFFGetStrileByteCount(*this, part) == 0) {
    refuse_damaged(std::format("{} {} is missing", is_tiled ? "tile" : "strip", part + 1));
  }
  error_.clear();
  const tmsize_t found =
      (is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(*this, part, target, byte_count);
  check(found > 0 && error_.empty());
  return found;
}

std::vector<Page> tiff_pages(const std::filesystem::path& file) {
  const TiffFile tiff(file);
  const size_t declared_count = count_declared_planes(tiff);
  std::vector<Page> pages;
  for (size_t index = 0;; ++index) {
    if ((tiff.get_tag<uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) ==
        0) {
      const auto depth = tiff.get_tag<uint32_t>(TIFFTAG_IMAGEDEPTH, 1);
      require(depth <= 1, "it is a volumetric TIFF of {} slices; export one slice per page", depth);
      pages.push_back({.index = index, .offset = TIFFCurrentDirOffset(tiff)});
    }
    if (TIFFLastDirectory(tiff) != 0) break;
    tiff.check(TIFFReadDirectory(tiff) != 0);
  }
  require(!pages.empty(), "it holds only a preview of its picture; export it as a plain TIFF");
  if (pages.size() == 1 && declared_count > 1) {
    return list_contiguous_planes(file, pages[0], declared_count);
  }
  require(declared_count <= pages.size(),
          "it declares {} planes but has {} pages; export it as OME-TIFF", declared_count,
          pages.size());
  return pages;
}

}  // namespace rflab
