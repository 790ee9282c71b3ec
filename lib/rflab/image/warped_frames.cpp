#include "rflab/image/warped_frames.hpp"

#include <ranges>

#include "rflab/core/error.hpp"
#include "rflab/core/limits.hpp"
#include "rflab/image/internal/description.hpp"

namespace rflab {
namespace {

bool is_georeferencing_tag(const TiffTag& tag) {
  constexpr std::array ids{33'550U, 33'922U, 34'264U, 34'735U, 34'736U, 34'737U, 50'844U};
  return std::ranges::contains(ids, tag.id);
}

/// Only a file's first page has the description that holds its axes and units.
std::string read_file_description(const Page& page) {
  return read_header(page.number == 1 ? page : pages_of(page.file).front()).metadata.description;
}

size_t count_pages(const std::vector<ImageFrame>& frames) {
  return frames.size() * frames.at(0).planes.size();
}

bool is_one_whole_file(const std::vector<ImageFrame>& frames) {
  const Page& first = frames[0].planes[0].page;
  return count_pages(frames) == first.page_count &&
         std::ranges::all_of(frames, [&](const ImageFrame& frame) {
           return !frame.planes[0].page.is_named && frame.planes[0].page.file == first.file;
         });
}

struct OutputPage {
  const Page* source;
  size_t frame_index;
  PlanePosition position;
};

std::vector<OutputPage> list_output_pages(const std::vector<ImageFrame>& frames, bool keeps_axes) {
  std::vector<OutputPage> pages;
  for (size_t time = 0; time < frames.size(); ++time) {
    const size_t channel_count = frames[time].get_channel_page_count();
    for (size_t i = 0; const auto& [page, position] : frames[time].planes) {
      const PlanePosition in_series{time, i++ / channel_count, position.channel};
      pages.emplace_back(&page, time, keeps_axes ? position : in_series);
    }
  }
  if (keeps_axes) {
    std::ranges::sort(pages, {}, [](const OutputPage& page) { return page.source->number; });
  }
  return pages;
}

}  // namespace

WarpedFrameWriter::WarpedFrameWriter(const std::filesystem::path& file,
                                     const std::filesystem::path& name,
                                     std::vector<ImageFrame> frames, const ImageFrame& reference)
    : frames_(std::move(frames)),
      reference_(read_header(reference.planes[0].page)),
      reference_pixel_size_(get_ome_pixel_size(read_file_description(reference.planes[0].page))),
      writer_(file, name, count_pages(frames_)) {
  ImageHeader header = read_header(frames_[0].planes[0].page);
  for (const ImageFrame& frame : frames_) {
    const PixelFormat format = read_header(frame.planes[0].page).format;
    require(format.sample.get_storage_depth() == header.format.sample.get_storage_depth() &&
                format.sample.is_float == header.format.sample.is_float &&
                format.sample.is_signed == header.format.sample.is_signed &&
                format.get_band_count() == header.format.get_band_count(),
            "{} and {} differ in their sample type or bands, so one stack cannot hold both",
            frames_[0].name, frame.name);
    require(frame.planes.size() == frames_[0].planes.size() &&
                frame.get_channel_page_count() == frames_[0].get_channel_page_count(),
            "{} and {} differ in their channels or slices, so one file cannot hold both",
            frames_[0].name, frame.name);
  }
  const double source_bytes = 1.0 * header.height * header.get_row_byte_count();
  header.format = writer_.select_format(header.format);
  header.width = reference_.width;
  require_memory(source_bytes + 1.0 * reference_.height * header.get_row_byte_count(),
                 "writing the aligned image");
}

void WarpedFrameWriter::write_frames(std::span<const Similarity> to_frames,
                                     const std::vector<size_t>& unregistered_frames) {
  const bool keeps_axes = is_one_whole_file(frames_);
  const std::vector<OutputPage> pages = list_output_pages(frames_, keeps_axes);
  const std::string description = read_file_description(*pages[0].source);
  const bool has_same_pixel_size = get_ome_pixel_size(description) == reference_pixel_size_;
  for (const OutputPage& page : pages) {
    const Similarity& to_frame = to_frames[page.frame_index];
    Raster raster = read_raster(*page.source);
    if (to_frame.matrix() != Similarity().matrix() ||
        raster.get_header().height != reference_.height ||
        raster.get_header().width != reference_.width) {
      raster = warp_raster(raster, to_frame, reference_.height, reference_.width);
    }

    // A calibration that the reference shares is that of the grid. Any other follows the scale.
    constexpr double scale_tolerance = 0.01;
    ImageMetadata& metadata = raster.get_metadata();
    const bool keeps_calibration =
        (keeps_axes && frames_.size() > 1) || std::abs(to_frame.ratio() - 1) < scale_tolerance ||
        (has_same_pixel_size && metadata.resolution == reference_.metadata.resolution);
    const double pixel_scale = keeps_calibration ? 1 : to_frame.ratio();
    if (metadata.resolution) {
      metadata.resolution->x /= pixel_scale;
      metadata.resolution->y /= pixel_scale;
    }
    std::erase_if(metadata.tiff_tags, is_georeferencing_tag);
    // ImageJ's labels and overlays go by the index of the page in its file.
    constexpr std::array imagej_tag_ids{50'838U, 50'839U};
    std::erase_if(metadata.tiff_tags, [&](const TiffTag& tag) {
      return !keeps_axes && std::ranges::contains(imagej_tag_ids, tag.id);
    });
    metadata.tiff_tags.append_range(reference_.metadata.tiff_tags |
                                    std::views::filter(is_georeferencing_tag));

    if (&page == pages.data()) {
      if (metadata.description.empty()) metadata.description = description;
      const PlanePositions positions(std::from_range,
                                     pages | std::views::transform(&OutputPage::position));
      metadata.description = rewrite_description(
          raster.get_header(), {positions, keeps_axes, pixel_scale, unregistered_frames});
    }
    writer_.write_page(std::move(raster));
  }
}

}  // namespace rflab
