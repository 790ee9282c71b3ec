#include "rflab/image/internal/description.hpp"

#include <charconv>
#include <nlohmann/json.hpp>
#include <ranges>

#include "rflab/core/error.hpp"
#include "rflab/core/text.hpp"

namespace rflab {
namespace {

using ShapeJson = nlohmann::ordered_json;

/// The positive number of the line "key=N", or else 1.
size_t get_imagej_count(std::string_view description, std::string_view key) {
  const size_t at = description.find(std::format("\n{}=", key));
  if (at == std::string_view::npos) return 1;
  const std::string_view text = description.substr(at + key.size() + 2);
  size_t count = 1;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), count);
  return result.ec == std::errc() ? std::max(count, 1UZ) : 1;
}

std::array<StackAxis, 3> read_imagej_axes(std::string_view description) {
  return {{{'C', get_imagej_count(description, "channels")},
           {'Z', get_imagej_count(description, "slices")},
           {'T', get_imagej_count(description, "frames")}}};
}

/// In floating point, because the sizes in a damaged file could overflow.
double count_planes(std::span<const StackAxis> axes) {
  return std::ranges::fold_left(axes | std::views::transform(&StackAxis::size), 1.0,
                                std::multiplies());
}

/// Replaces the line "key=...". An empty `value` removes it.
void set_line(std::string& text, std::string_view key, const std::string& value) {
  if (const size_t at = ('\n' + text).find(std::format("\n{}=", key)); at != std::string::npos) {
    const size_t end = text.find('\n', at);
    text.erase(at, end == std::string::npos ? end : end + 1 - at);
  }
  if (value.empty()) return;
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  text += std::format("{}={}\n", key, value);
}

/// tifffile's description: {"shape": [...], "axes": "TCYX", ...}. Null for any other text.
ShapeJson parse_shape_description(const std::string& description) {
  ShapeJson json = ShapeJson::parse(description, nullptr, false);
  const bool is_valid = json.contains("shape") && json["shape"].is_array() &&
                        std::ranges::all_of(json["shape"], [](const auto& size) {
                          return size.is_number_unsigned();
                        });
  return is_valid ? json : ShapeJson();
}

/// The leading dimensions that multiply to `page_count`, fastest first.
/// The slowest unnamed one is time, unless time is named, and other unnamed ones are slices.
std::vector<StackAxis> read_shape_axes(const ShapeJson& json, size_t page_count) {
  const std::string names = json.contains("axes") && json["axes"].is_string()
                                ? json["axes"].get<std::string>()
                                : std::string();
  std::vector<StackAxis> axes;
  bool has_time = names.contains('T');
  for (size_t i = 0; i < json["shape"].size() && count_planes(axes) < page_count; ++i) {
    StackAxis axis{i < names.size() ? names[i] : 'Q', json["shape"][i].get<size_t>()};
    if (axis.name == 'S') axis.name = 'C';
    if (axis.size > 1 && !std::string_view("CZT").contains(axis.name)) {
      axis.name = std::exchange(has_time, true) ? 'Z' : 'T';
    }
    axes.insert(axes.begin(), axis);
  }
  if (count_planes(axes) == page_count) return axes;
  // As in a file of several series. If it has channels, its pages are no time points.
  const size_t leading_count = std::min(names.find('Y'), axes.size());
  if (!names.substr(0, leading_count).contains('C')) return {};
  return {axes.end() - leading_count, axes.end()};
}

std::string rewrite_shape_description(ShapeJson json, const ImageHeader& page,
                                      const StackLayout& layout) {
  std::vector page_shape{page.height, page.width};
  std::string page_axes = "YX";
  if (const size_t band_count = page.format.get_band_count(); band_count > 1) {
    page_shape.insert(page.metadata.is_planar ? page_shape.begin() : page_shape.end(), band_count);
    page_axes = page.metadata.is_planar ? "SYX" : "YXS";
  }
  auto shape = json["shape"].get<std::vector<size_t>>();
  shape.resize(shape.size() - std::min(shape.size(), page_shape.size()));
  if (!layout.keeps_axes ||
      std::ranges::fold_left(shape, 1.0, std::multiplies()) != layout.positions.size()) {
    const PlanePosition sizes = get_axis_sizes(layout.positions);
    std::string names;
    shape.clear();
    for (const auto& [name, size] :
         {StackAxis{'T', sizes.time}, {'Z', sizes.slice}, {'C', sizes.channel}}) {
      if (size == 1) continue;
      names += name;
      shape.push_back(size);
    }
    json["axes"] = names + page_axes;
  }
  shape.append_range(page_shape);
  json["shape"] = shape;
  json.erase("truncated");
  json.erase(unregistered_frames_key);
  if (!layout.unregistered_frames.empty()) {
    json[unregistered_frames_key] = layout.unregistered_frames;
  }
  return json.dump(-1, ' ', true, ShapeJson::error_handler_t::replace);
}

}  // namespace

PlanePositions enumerate_positions(std::span<const StackAxis> axes, size_t page_count) {
  PlanePositions positions(page_count);
  if (count_planes(axes) != page_count) {
    const auto is_long = [](const StackAxis& axis) { return axis.size > 1; };
    const auto first_long = std::ranges::find_if(axes, is_long);
    require(first_long == axes.end() ||
                (first_long->name != 'C' && std::ranges::count_if(axes, is_long) == 1),
            "it declares a hyperstack of {} planes but has {}, as in a data set that is incomplete "
            "or has several files or series; export it as one hyperstack, or name pages as FILE:N",
            count_planes(axes), counted(page_count, "page"));
    for (size_t page = 0; page < page_count; ++page) positions[page].time = page;
    return positions;
  }
  for (size_t page = 0; page < page_count; ++page) {
    PlanePosition strides{1, 1, 1};  // several axes may share a name
    for (size_t rest = page; const auto& [name, size] : axes) {
      const auto member = name == 'C'   ? &PlanePosition::channel
                          : name == 'T' ? &PlanePosition::time
                                        : &PlanePosition::slice;
      positions[page].*member += rest % size * strides.*member;
      strides.*member *= size;
      rest /= size;
    }
  }
  return positions;
}

PlanePosition get_axis_sizes(const PlanePositions& positions) {
  PlanePosition sizes;
  for (const auto& [time, slice, channel] : positions) {
    sizes = {std::max(sizes.time, time + 1), std::max(sizes.slice, slice + 1),
             std::max(sizes.channel, channel + 1)};
  }
  return sizes;
}

std::string merge_descriptions(const std::string& first, const std::string& second) {
  ShapeJson json = parse_shape_description(second);
  if (json.is_null() || is_ome_description(first) || is_imagej_description(first)) return first;
  json["description"] = first;
  return json.dump(-1, ' ', true, ShapeJson::error_handler_t::replace);
}

size_t count_contiguous_planes(const std::string& description) {
  if (is_imagej_description(description)) {
    const auto axes = read_imagej_axes(description);
    return std::max(get_imagej_count(description, "images"), axes[1].size * axes[2].size);
  }
  const ShapeJson json = parse_shape_description(description);
  require(!json.contains("truncated") || json["truncated"] != true,
          "it is a stack in tifffile's truncated layout; write it without truncate=True");
  return 1;
}

PlanePositions read_plane_positions(const ImageHeader& first_page, size_t page_count) {
  const std::string& description = first_page.metadata.description;
  if (is_ome_description(description)) return read_ome_positions(first_page, page_count);
  if (is_imagej_description(description)) {
    auto axes = read_imagej_axes(description);
    // Some writers count the bands of a page as channels.
    if (count_planes(axes) != page_count && axes[0].size == first_page.format.get_band_count()) {
      axes[0].size = 1;
    }
    return enumerate_positions(axes, page_count);
  }
  const ShapeJson json = parse_shape_description(description);
  if (json.is_null()) return enumerate_positions({}, page_count);
  return enumerate_positions(read_shape_axes(json, page_count), page_count);
}

std::string rewrite_description(const ImageHeader& first_page, const StackLayout& layout) {
  std::string text = first_page.metadata.description;
  if (is_ome_description(text)) return rewrite_ome_description(first_page, layout);
  if (ShapeJson json = parse_shape_description(text); !json.is_null()) {
    return rewrite_shape_description(std::move(json), first_page, layout);
  }
  if (is_imagej_description(text) && !layout.keeps_axes) {
    const PlanePosition sizes = get_axis_sizes(layout.positions);
    const auto set_count = [&](std::string_view key, size_t count) {
      set_line(text, key, count > 1 ? std::to_string(count) : "");
    };
    set_count("images", layout.positions.size());
    set_count("channels", sizes.channel);
    set_count("slices", sizes.slice);
    set_count("frames", sizes.time);
    set_line(text, "hyperstack", sizes.channel * sizes.slice > 1 ? "true" : "");
  }
  set_line(text, unregistered_frames_key, joined(layout.unregistered_frames, ","));
  return text;
}

}  // namespace rflab
