#define BOOST_BIND_GLOBAL_PLACEHOLDERS  // Boost 1.74 otherwise prints a deprecation notice
#include <boost/property_tree/xml_parser.hpp>
#include <ranges>
#include <set>
#include <sstream>

#include "rflab/core/error.hpp"
#include "rflab/core/text.hpp"
#include "rflab/image/internal/description.hpp"

namespace rflab {
namespace {

using XmlElement = boost::property_tree::ptree;

bool has_local_name(const XmlElement::value_type& child, std::string_view name) {
  return std::string_view(child.first).substr(child.first.find(':') + 1) == name;
}

XmlElement::iterator find_child(XmlElement& parent, std::initializer_list<std::string_view> names) {
  return std::find_if(parent.begin(), parent.end(), [&](const auto& child) {
    return std::ranges::any_of(names, [&](auto name) { return has_local_name(child, name); });
  });
}

void erase_children(XmlElement& parent, const auto& predicate) {
  for (auto child = parent.begin(); child != parent.end();) {
    child = predicate(*child) ? parent.erase(child) : std::next(child);
  }
}

/// The parser collects the indentation between elements as their parent's text.
void remove_indentation(XmlElement& element) {
  if (element.data().find_first_not_of(" \t\r\n") == std::string::npos) element.data().clear();
  for (auto& [name, child] : element) {
    if (!name.starts_with('<')) remove_indentation(child);
  }
}

struct OmeDocument {
  explicit OmeDocument(const std::string& text) {
    try {
      std::istringstream stream(text);
      read_xml(stream, tree);
    } catch (const boost::property_tree::ptree_error& error) {
      refuse("its OME-XML is malformed: {}", error.what());
    }
    remove_indentation(tree);
    const auto ome = find_child(tree, {"OME"});
    require(ome != tree.end(), "its OME-XML has no OME element");
    root = &ome->second;
    prefix = ome->first.substr(0, ome->first.find(':') + 1);
    for (auto& child : *root) {
      if (!has_local_name(child, "Image")) continue;
      const auto element = find_child(child.second, {"Pixels"});
      if (element != child.second.end()) series.push_back(&element->second);
    }
  }
  OmeDocument(const OmeDocument&) = delete;

  XmlElement tree;
  XmlElement* root;
  std::string prefix;               // of the OME namespace, with its colon
  std::vector<XmlElement*> series;  // the Pixels element of each Image
};

/// SizeC counts each band of a page as a channel.
std::vector<StackAxis> read_ome_axes(const XmlElement& pixels, size_t band_count) {
  const std::string order = pixels.get("<xmlattr>.DimensionOrder", "XYCZT");
  require(order.starts_with("XY") && std::ranges::is_permutation(order, std::string_view("XYCZT")),
          "its OME DimensionOrder '{}' is invalid", order);
  std::vector<StackAxis> axes;
  for (const char name : order.substr(2)) {
    const size_t size = pixels.get(std::string("<xmlattr>.Size") + name, 1UZ);
    axes.emplace_back(name, name == 'C' && size % band_count == 0 ? size / band_count : size);
  }
  return axes;
}

void write_plane_map(const OmeDocument& document, XmlElement& pixels, const StackLayout& layout) {
  // The old map may name the source file, from which a reader would then take the pixels.
  erase_children(pixels, [&](const auto& child) {
    return has_local_name(child, "TiffData") ||
           (!layout.keeps_axes && has_local_name(child, "Plane"));
  });
  const auto end = find_child(pixels, {"Plane"});
  for (const auto& [page, position] : std::views::enumerate(layout.positions)) {
    XmlElement entry;
    entry.put("<xmlattr>.IFD", page);
    entry.put("<xmlattr>.FirstC", position.channel);
    entry.put("<xmlattr>.FirstZ", position.slice);
    entry.put("<xmlattr>.FirstT", position.time);
    entry.put("<xmlattr>.PlaneCount", 1);
    pixels.insert(end, {document.prefix + "TiffData", entry});
  }
}

void write_unregistered_frames(OmeDocument& document, const std::vector<size_t>& frames) {
  const std::string id = std::format("Annotation:{}", unregistered_frames_key);
  XmlElement& root = *document.root;
  auto annotations = find_child(root, {"StructuredAnnotations"});
  if (annotations == root.end()) {
    if (frames.empty()) return;
    annotations = root.insert(find_child(root, {"ROI", "Rights"}),
                              {document.prefix + "StructuredAnnotations", {}});
  }
  erase_children(annotations->second,
                 [&](const auto& child) { return child.second.get("<xmlattr>.ID", "") == id; });
  if (frames.empty()) return;
  XmlElement& comment = annotations->second.add(document.prefix + "CommentAnnotation", "");
  comment.put("<xmlattr>.ID", id);
  comment.put(document.prefix + "Value",
              std::format("{}={}", unregistered_frames_key, joined(frames, ",")));
}

}  // namespace

bool is_ome_description(std::string_view text) {
  return text.starts_with('<') && (text.contains("</OME>") || text.contains(":OME>"));
}

PlanePositions read_ome_positions(const ImageHeader& first_page, size_t page_count) {
  const OmeDocument document(first_page.metadata.description);
  require(document.series.size() == 1,
          "it is an OME-TIFF with {}; export one series as a file, or name pages as FILE:N",
          document.series.empty() ? "its metadata in a companion file"
                                  : std::format("{} series", document.series.size()));
  const XmlElement& pixels = *document.series[0];
  const auto axes = read_ome_axes(pixels, first_page.format.get_band_count());
  PlanePositions in_order = enumerate_positions(axes, page_count);
  if (axes[0].size * axes[1].size * axes[2].size != page_count) return in_order;

  std::map<PlanePosition, size_t> ranks;
  for (const auto& [rank, position] : std::views::enumerate(in_order)) ranks[position] = rank;
  PlanePositions positions = in_order;
  for (const auto& child : pixels) {
    if (!has_local_name(child, "TiffData")) continue;
    const auto get = [&](const std::string& name, size_t fallback = 0) {
      return child.second.get("<xmlattr>." + name, fallback);
    };
    const auto first = ranks.find({get("FirstT"), get("FirstZ"), get("FirstC")});
    const bool names_page = child.second.get_child_optional("<xmlattr>.IFD").has_value();
    const size_t page = get("IFD"), count = get("PlaneCount", names_page ? 1 : page_count);
    require(first != ranks.end() && page < page_count &&
                count <= page_count - std::max(page, first->second),
            "its OME TiffData refers to a plane or page that the file lacks");
    std::copy_n(in_order.begin() + first->second, count, positions.begin() + page);
  }
  require(std::set(positions.begin(), positions.end()).size() == page_count,
          "its OME TiffData maps two pages to one plane");
  return positions;
}

std::string rewrite_ome_description(const ImageHeader& first_page, const StackLayout& layout) {
  OmeDocument document(first_page.metadata.description);
  if (document.series.size() != 1) return {};  // named pages, of an unknown series
  XmlElement& pixels = *document.series[0];
  const PlanePosition sizes = get_axis_sizes(layout.positions);
  const size_t band_count = first_page.format.get_band_count();
  if (!layout.keeps_axes) {
    pixels.put("<xmlattr>.DimensionOrder", "XYCZT");
    if (pixels.get("<xmlattr>.SizeC", 0UZ) != sizes.channel * band_count) {
      erase_children(pixels, [](const auto& child) { return has_local_name(child, "Channel"); });
      for (size_t channel = sizes.channel; channel-- > 0;) {
        XmlElement& entry = pixels.push_front({document.prefix + "Channel", {}})->second;
        entry.put("<xmlattr>.ID", std::format("Channel:0:{}", channel));
        entry.put("<xmlattr>.SamplesPerPixel", band_count);
      }
    }
  }
  pixels.put("<xmlattr>.SizeX", first_page.width);
  pixels.put("<xmlattr>.SizeY", first_page.height);
  pixels.put("<xmlattr>.SizeC", sizes.channel * band_count);
  pixels.put("<xmlattr>.SizeZ", sizes.slice);
  pixels.put("<xmlattr>.SizeT", sizes.time);
  if (pixels.get("<xmlattr>.Type", "") == "bit") pixels.put("<xmlattr>.Type", "uint8");
  for (const char* path : {"<xmlattr>.PhysicalSizeX", "<xmlattr>.PhysicalSizeY"}) {
    const auto size = pixels.get_optional<double>(path);
    if (size && layout.pixel_scale != 1) {
      pixels.put(path, std::format("{:.7g}", *size * layout.pixel_scale));
    }
  }
  write_plane_map(document, pixels, layout);
  write_unregistered_frames(document, layout.unregistered_frames);
  if (auto attributes = document.root->get_child_optional("<xmlattr>")) {
    attributes->erase("UUID");  // it identifies the source file
  }
  std::ostringstream stream;
  write_xml(stream, document.tree);
  return stream.str();
}

std::string get_ome_pixel_size(const std::string& description) {
  if (!is_ome_description(description)) return {};
  const OmeDocument document(description);
  if (document.series.empty()) return {};
  return document.series[0]->get("<xmlattr>.PhysicalSizeX", "") +
         document.series[0]->get("<xmlattr>.PhysicalSizeXUnit", "");
}

}  // namespace rflab
