// Files whose pixels are not simply one grey image on each page.
#include <vips/vips8>

#include "image/tiff_fixture.hpp"
#include "rflab/image/frames.hpp"
#include "rflab/image/read.hpp"
#include "support/numbers.hpp"
#include "support/program.hpp"
#include "support/refusal.hpp"

namespace rflab::layout_test {
namespace {

Image make_constant_image(size_t level) { return zeros<float>(4, 6) + level / 255.0F; }

/// Page i has the level 10 i.
void write_numbered_pages(const Path& path, size_t count, const std::string& description) {
  std::vector<std::vector<Image>> pages(count);
  for (size_t i = 0; i < count; ++i) pages[i] = {make_constant_image(10 * i)};
  write_test_tiff(path, pages, description);
}

std::vector<int> read_frame_levels(const Path& path, std::optional<size_t> channel = {}) {
  std::vector<int> levels;
  for (const ImageFrame& frame : group_into_frames(pages_of(path))) {
    levels.push_back(std::lround(255 * read_frame(frame, channel)(3, 5)));
  }
  return levels;
}

std::string make_ome_xml(const std::string& attributes, const std::string& children = "") {
  return std::format("<OME><Image><Pixels {}>{}</Pixels></Image></OME>", attributes, children);
}

}  // namespace

TEST_CASE("A frame is a time point, or a slice if there is no time axis") {
  const TemporaryDirectory directory;
  const Path path = directory / "a.tif";
  const std::string sizes = R"(SizeC="2" SizeZ="1" SizeT="3")";
  for (const std::string& description : std::vector<std::string>{
           "ImageJ=1.54\nimages=6\nchannels=2\nframes=3\n", "ImageJ=1.54\nchannels=2\nslices=3",
           R"({"shape": [3, 2, 4, 6], "axes": "TCYX"})",
           make_ome_xml(sizes + R"( DimensionOrder="XYCZT")", "<TiffData/>")}) {
    CAPTURE(description);
    write_numbered_pages(path, 6, description);
    CHECK(read_frame_levels(path) == std::vector{5, 25, 45});
    CHECK(read_frame_levels(path, 1) == std::vector{10, 30, 50});
    check_refusal([&] { read_frame_levels(path, 2); }, {"channel 3", "2 channels"});
  }
  write_numbered_pages(path, 6, "ImageJ=1.54\nslices=3\nframes=2\n");
  CHECK(read_frame_levels(path) == std::vector{10, 40});
  write_numbered_pages(path, 6, make_ome_xml(sizes + R"( DimensionOrder="XYTZC")"));
  CHECK(read_frame_levels(path, 1) == std::vector{30, 40, 50});
  write_numbered_pages(
      path, 2,
      make_ome_xml(R"(SizeT="2")", R"(<TiffData IFD="1"/><TiffData IFD="0" FirstT="1"/>)"));
  CHECK(read_frame_levels(path) == std::vector{10, 0});
}

TEST_CASE("A hyperstack that one file does not hold whole is refused by name") {
  const TemporaryDirectory directory;
  const Path path = directory / "a.tif";
  write_numbered_pages(path, 3, make_ome_xml(R"(SizeC="2" SizeT="3")"));
  check_refusal([&] { read_frame_levels(path); }, {"a.tif", "several files", "6 planes"});
  CHECK(read_frame_levels(directory / "a.tif:2") == std::vector{10});
  write_numbered_pages(path, 2, "<OME><Image><Pixels/></Image><Image><Pixels/></Image></OME>");
  check_refusal([&] { read_frame_levels(path); }, {"2 series"});
}

TEST_CASE("ImageJ's single-directory layout is read whole") {
  const TemporaryDirectory directory;
  const Path path = directory / "a.tif";
  write_numbered_pages(path, 1, "ImageJ=1.54\nimages=3\nframes=3\n");
  std::string bytes = read_file(path);
  // The directory follows the first plane. A copy of that plane goes last, and two others follow.
  const std::string entry("\x11\x01\x04\0\x01\0\0\0", 8);  // StripOffsets
  const auto offset = static_cast<uint32_t>(bytes.size());
  bytes.replace(bytes.find(entry) + 8, 4, reinterpret_cast<const char*>(&offset), 4);
  bytes += std::string(24, 1) + std::string(24, 2) + std::string(24, 3);
  write_file(path, bytes);
  CHECK(read_frame_levels(path) == std::vector{1, 2, 3});
  write_file(path, bytes.substr(0, bytes.size() - 1));
  check_refusal([&] { pages_of(path); }, {"2 of the 3 planes"});
}

TEST_CASE("Volumetric TIFF, tifffile's truncated layout and animated PNG are refused by name") {
  const TemporaryDirectory directory;
  write_test_tiff(directory / "a.tif", {{make_constant_image(1)}}, "",
                  [](TIFF* file) { set_test_tag(file, TIFFTAG_IMAGEDEPTH, 3); });
  check_refusal([&] { read_image(directory / "a.tif"); }, {"volumetric", "3 slices"});
  write_numbered_pages(directory / "a.tif", 1, R"({"shape": [3, 4, 6], "truncated": true})");
  check_refusal([&] { read_image(directory / "a.tif"); }, {"truncated layout"});

  constexpr size_t header_size = 33;
  const std::string chunk(
      "\0\0\0\x08"
      "acTL\0\0\0\x02\0\0\0\0\xf3\x8d\x93\x70",
      20);
  write_file(directory / "a.png", read_file(shipped_image("moon.png")).insert(header_size, chunk));
  check_refusal([&] { read_image(directory / "a.png"); }, {"animated PNG", "2 frames"});
}

TEST_CASE("All bands but alpha count in the grey image") {
  const TemporaryDirectory directory;
  const std::vector bands{make_constant_image(10), make_constant_image(50),
                          make_constant_image(255)};
  write_test_tiff(directory / "a.tif", {bands}, "", [](TIFF* file) {
    const std::array<uint16_t, 2> types{EXTRASAMPLE_UNSPECIFIED, EXTRASAMPLE_UNASSALPHA};
    set_test_tag(file, TIFFTAG_EXTRASAMPLES, 2, types.data());
  });
  CHECK(read_frame_levels(directory / "a.tif") == std::vector{30});
  CHECK(read_frame_levels(directory / "a.tif", 1) == std::vector{50});
}

TEST_CASE("A directory is listed in natural order") {
  const TemporaryDirectory directory;
  const std::vector<std::string> names{"f1.png",    "f02.png",    "f3.png", "f10.png",
                                       "f10_2.png", "f10_11.png", "g.png"};
  for (const std::string& name : names) copy_file(shipped_image("moon.png"), directory / name);
  std::vector<std::string> listed;
  for (const Page& page : image_pages({directory.path()})) listed.push_back(page.file.filename());
  CHECK(listed == names);
}

TEST_CASE("Padding before a JPEG's end marker is skipped, but a blank last sector is damage") {
  const TemporaryDirectory directory;
  const Path path = directory / "a.jpg";
  REQUIRE(VIPS_INIT("tests") == 0);
  for (const std::string options : {"", "[interlace]"}) {
    vips::VImage::new_from_file(shipped_image("fur.png").c_str())
        .write_to_file((path.string() + options).c_str());
    const Image expected = read_image(path);
    const std::string bytes = read_file(path);
    for (const char value : {'\0', ' ', '\xff'}) {
      for (const size_t count : {1, 9, 500}) {
        write_file(path, std::string(bytes).insert(bytes.size() - 2, count, value));
        CHECK(max_difference(read_image(path), expected) == 0);
      }
    }
    write_file(path, std::string(bytes).replace(bytes.size() - 2050, 2048, 20'000, '\0'));
    check_refusal([&] { read_image(path); }, {"damaged"});
  }
}

}  // namespace rflab::layout_test
