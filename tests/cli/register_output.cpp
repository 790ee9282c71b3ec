// `rflab register -o` gives back what it was given, moved. The inputs are written, and the metadata
// of the outputs is read, by libtiff and libvips.
#include <nlohmann/json.hpp>

#include "image/tiff_fixture.hpp"
#include "registration/editor.hpp"
#include "rflab/core/text.hpp"
#include "rflab/image/write.hpp"
#include "support/numbers.hpp"

namespace rflab::register_output_test {
namespace {

using vips::VImage;

/// 96 x 96 pixels of a photograph whose content has moved `dx` pixels to the right.
Image render_view(double dx, double gain = 1) {
  static const Image scene = editor::photo();
  return editor::shot(scene, {.shift = dx}, 96) * static_cast<float>(gain);
}

std::vector<int> register_translations(const Sandbox& box, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"register", "--json", "--motion", "translation"});
  std::vector<int> translations;
  for (const std::string& line : split(box.succeeds(arguments), '\n')) {
    if (line.empty()) continue;
    translations.push_back(std::lround(nlohmann::json::parse(line).at("dx").get<double>()));
  }
  return translations;
}

/// In 8-bit levels, away from the borders.
double compute_mean_error(const Image& actual, const Image& expected) {
  REQUIRE(actual.shape() == expected.shape());
  double total = 0;
  for (size_t y = 16; y < 80; ++y) {
    for (size_t x = 16; x < 80; ++x) total += std::abs(actual(y, x) - expected(y, x));
  }
  return 255 * total / (64 * 64);
}

VImage load_with_vips(const Path& path) {
  return VImage::new_from_source(vips::VSource::new_from_file(path.c_str()), "");
}

std::string get_blob(const VImage& image, const char* name) {
  size_t size = 0;
  const void* bytes = image.get_blob(name, &size);
  return {static_cast<const char*>(bytes), size};
}

/// Four time points, 4 pixels apart, of two channels that are 3 pixels apart.
std::vector<std::vector<Image>> render_hyperstack() {
  std::vector<std::vector<Image>> pages;
  for (int time = 0; time < 4; ++time) {
    for (int channel = 0; channel < 2; ++channel)
      pages.push_back({render_view(3 * channel - 4 * time)});
  }
  return pages;
}

}  // namespace

TEST_CASE("register keeps every band and the colour model") {
  const Sandbox box;
  for (const auto& [photometric, band_count, extra_count] : std::vector<std::array<int, 3>>{
           {PHOTOMETRIC_MINISBLACK, 5, 4}, {PHOTOMETRIC_RGB, 5, 2}, {PHOTOMETRIC_YCBCR, 3, 0}}) {
    CAPTURE(photometric);
    for (const auto& [name, dx] : {std::pair("a.tif", 0), std::pair("b.tif", 5)}) {
      std::vector<Image> bands(band_count);
      for (int band = 0; band < band_count; ++band) bands[band] = render_view(dx, 1 - 0.15 * band);
      write_test_tiff(box / name, {bands}, "", [&](TIFF* file) {
        const std::array<uint16_t, 4> types{};
        set_test_tag(file, TIFFTAG_PHOTOMETRIC, photometric);
        set_test_tag(file, TIFFTAG_EXTRASAMPLES, extra_count, types.data());
        set_test_tag(file, TIFFTAG_YCBCRSUBSAMPLING, 1, 1);
      });
    }
    CHECK(register_translations(box, {"a.tif", "b.tif", "-o", "out.tif", "--force"}) ==
          std::vector{5});
    CHECK(get_test_tag<uint16_t>(box / "out.tif", TIFFTAG_PHOTOMETRIC) == photometric);
    for (int band = 0; band < band_count; ++band) {
      CHECK(compute_mean_error(read_image(one_page(box / "out.tif"), band),
                               render_view(0, 1 - 0.15 * band)) < 1);
    }
    box.refuses({"register", "a.tif", "b.tif", "-o", "new.png"}, {"bands", ".tif"});
  }
}

TEST_CASE("register keeps the resolution, the ICC profile and EXIF, and resets the orientation") {
  const Sandbox box;
  const auto render_rgb = [](double dx) {
    return (editor::as_vips(render_view(dx)) * std::vector{255.0, 200.0, 150.0})
        .cast(VIPS_FORMAT_UCHAR)
        .copy(VImage::option()
                  ->set("interpretation", VIPS_INTERPRETATION_sRGB)
                  ->set("xres", 600 / 25.4)
                  ->set("yres", 600 / 25.4));
  };
  render_rgb(0).pngsave((box / "a.png").c_str());
  VImage moving = render_rgb(5).rot180().copy();
  moving.set("orientation", 3);
  moving.set("exif-ifd0-Make", "Acme");
  moving.set("exif-ifd0-ImageDescription", "A caption");
  moving.set("exif-ifd2-ExposureTime", "1/250");
  moving.write_to_file((box / "b.jpg[Q=98,profile=srgb]").c_str());
  const std::string profile = get_blob(load_with_vips(box / "b.jpg"), "icc-profile-data");

  for (const auto& [input, output] : {std::pair("b.jpg", "1.jpg"),
                                      {"b.jpg", "2.png"},
                                      {"2.png", "3.png"},
                                      {"3.png", "4.jpg"},
                                      {"b.jpg", "5.tif"},
                                      {"5.tif", "6.tif"},
                                      {"6.tif", "7.jpg"}}) {
    INFO(std::string(output));
    box.succeeds({"register", "a.png", input, "-o", output, "--no-picture"});
    const VImage written = load_with_vips(box / output);
    CHECK(written.xres() * 25.4 == near(600, 1e-4));
    CHECK(get_blob(written, "icc-profile-data") == profile);
    CHECK(compute_mean_error(read_image(box / output), read_image(box / "a.png")) < 2);
  }
  for (const char* name : {"4.jpg", "7.jpg"}) {
    CHECK(contains(load_with_vips(box / name).get_string("exif-ifd0-Make"), "Acme"));
    CHECK(contains(load_with_vips(box / name).get_string("exif-ifd2-ExposureTime"), "1/250 "));
    CHECK(
        contains(load_with_vips(box / name).get_string("exif-ifd0-ImageDescription"), "A caption"));
  }
  CHECK(get_test_tag<std::string>(box / "6.tif", TIFFTAG_MAKE) == "Acme");
  const TiffHandle file = open_test_tiff(box / "6.tif");
  REQUIRE(
      TIFFReadEXIFDirectory(file.get(), get_test_tag<uint64_t>(box / "6.tif", TIFFTAG_EXIFIFD)));
  float exposure = 0;
  REQUIRE(TIFFGetField(file.get(), EXIFTAG_EXPOSURETIME, &exposure) == 1);
  CHECK(exposure == near(0.004, 1e-6));
}

TEST_CASE("register never takes a tifffile hyperstack's channels for time points") {
  const Sandbox box;
  const std::string shape = R"({"shape": [4, 2, 96, 96], "axes": "TCYX"})";
  // libtiff cannot repeat a tag, so the entry of Make becomes the second description.
  write_test_tiff(box / "two.tif", render_hyperstack(), "A caption",
                  [&](TIFF* file) { set_test_tag(file, TIFFTAG_MAKE, shape.c_str()); });
  std::string bytes = read_file(box / "two.tif");
  const size_t directory_offset = TIFFCurrentDirOffset(open_test_tiff(box / "two.tif").get());
  bytes.at(bytes.find(std::string("\x0f\x01\x02\0", 4), directory_offset)) = '\x0e';
  write_file(box / "two.tif", bytes);
  CHECK(register_translations(box, {"two.tif", "-o", "out.tif"}) == std::vector{0, -4, -8, -12});
  const auto description = get_test_tag<std::string>(box / "out.tif", TIFFTAG_IMAGEDESCRIPTION);
  CHECK(contains(description, "TCYX"));
  CHECK(contains(description, "A caption"));

  write_test_tiff(box / "series.tif", render_hyperstack(),
                  R"({"shape": [2, 96, 96], "axes": "CYX"})");
  box.refuses({"register", "series.tif"}, {"several files or series"});
}

TEST_CASE("register refuses to stack frames of different types") {
  const Sandbox box;
  write_test_tiff(box / "grey.tif", {{render_view(0)}});
  editor::as_vips(render_view(2)).tiffsave((box / "float.tif").c_str());
  box.refuses({"register", "grey.tif", "grey.tif", "float.tif", "-o", "out.tif"}, {"sample type"});
}

TEST_CASE("register rescales a calibration that the reference does not share") {
  const Sandbox box;
  const Image scene = editor::photo();
  write_test_tiff(box / "a.tif", {{editor::shot(scene)}});
  write_test_tiff(box / "b.tif", {{editor::shot(scene, editor::motion_of(0, 1.5, 0))}}, "",
                  [](TIFF* file) { set_test_tag(file, TIFFTAG_XRESOLUTION, 600.0); });
  box.succeeds({"register", "a.tif", "b.tif", "-o", "out.tif"});
  CHECK(get_test_tag<float>(box / "out.tif", TIFFTAG_XRESOLUTION) == near(400, 2e-3));
}

TEST_CASE("register keeps a colour table and a PGM's maximum") {
  const Sandbox box;
  std::array<uint16_t, 256> ramp{}, black{};
  for (size_t i = 0; i < ramp.size(); ++i) ramp[i] = 257 * i;
  editor::save(render_view(0), box / "a.png");
  write_test_tiff(box / "b.tif", {{render_view(5)}}, "", [&](TIFF* file) {
    set_test_tag(file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE);
    set_test_tag(file, TIFFTAG_COLORMAP, black.data(), ramp.data(), black.data());
  });
  for (const auto& [input, output] : {std::pair("b.tif", "1.png"), {"1.png", "2.tif"}}) {
    box.succeeds({"register", "a.png", input, "-o", output, "--no-picture"});
    CHECK(read_header(one_page(box / output)).format ==
          read_header(one_page(box / "b.tif")).format);
    CHECK(load_with_vips(box / output)[0].max() == 0);
    CHECK(compute_mean_error(read_image(one_page(box / output), 1), render_view(0)) < 1);
  }

  std::string text = "P2 96 96 1000\n";
  for (const float value : render_view(5)) text += std::format("{:.0f} ", 1000 * value);
  write_file(box / "b.pgm", text);
  box.succeeds({"register", "a.png", "b.pgm", "-o", "out.pgm"});
  CHECK(read_file(box / "out.pgm").starts_with("P5\n96 96\n1000\n"));
  CHECK(compute_mean_error(read_image(box / "out.pgm"), render_view(0)) < 1);
}

TEST_CASE("register moves the channels of a hyperstack together, and keeps its description") {
  const Sandbox box;
  const std::string imagej =
      "ImageJ=1.54\nimages=8\nchannels=2\nframes=4\nunit=um\nfinterval=2.5\n";
  const std::string ome =
      R"(<OME><Image><Pixels DimensionOrder="XYCZT" SizeX="96" SizeY="96" SizeC="2" SizeZ="1" )"
      R"(SizeT="4" PhysicalSizeX="0.16"><TiffData><UUID FileName="stack.tif">x</UUID></TiffData>)"
      R"(</Pixels></Image></OME>)";
  for (const std::string& description : {imagej, ome}) {
    write_test_tiff(box / "stack.tif", render_hyperstack(), description,
                    [](TIFF* file) { set_test_tag(file, TIFFTAG_XRESOLUTION, 6.25); });
    CHECK(register_translations(box, {"stack.tif", "-o", "out.tif", "--force"}) ==
          std::vector{0, -4, -8, -12});
    const std::vector<Page> pages = pages_of(box / "out.tif");
    REQUIRE(pages.size() == 8);
    for (size_t i = 0; i < 8; ++i) {
      CHECK(compute_mean_error(read_image(pages[i]), render_view(3.0 * (i % 2))) < 1);
    }
    CHECK(get_test_tag<float>(box / "out.tif", TIFFTAG_XRESOLUTION) == 6.25);
    const auto written = get_test_tag<std::string>(box / "out.tif", TIFFTAG_IMAGEDESCRIPTION);
    if (description == imagej) {
      CHECK(written == imagej);
      // ImageJ would take uncompressed planes to be contiguous.
      CHECK(get_test_tag<uint16_t>(box / "out.tif", TIFFTAG_COMPRESSION) != COMPRESSION_NONE);
    } else {
      CHECK(contains(written, R"(SizeC="2" SizeZ="1" SizeT="4" PhysicalSizeX="0.16")"));
      CHECK_FALSE(contains(written, "stack.tif"));
    }
  }
}

TEST_CASE("register measures the channel that --channel names, and joins files as a time series") {
  const Sandbox box;
  const std::string description = "ImageJ=1.54\nimages=2\nchannels=2\n";
  write_test_tiff(box / "a.tif", {{render_view(0)}, {render_view(0)}}, description);
  write_test_tiff(box / "b.tif", {{render_view(4)}, {render_view(-7)}}, description);
  CHECK(register_translations(box, {"a.tif", "b.tif", "--channel", "1"}) == std::vector{4});
  CHECK(register_translations(box, {"a.tif", "b.tif", "a.tif", "--channel", "2", "-o",
                                    "out.tif"}) == std::vector{0, -7, 0});
  CHECK(register_translations(box, {"out.tif", "--channel", "1"}) == std::vector{0, 11, 0});
  box.refuses({"register", "a.tif"}, {"channels of one frame", "a.tif:2"});
  box.refuses({"register", "a.tif", "b.tif", "--channel", "3"}, {"channel 3", "2 channels"});
  box.refuses({"register", "a.tif", "b.tif", "a.tif:1", "-o", "new.tif"}, {"channels or slices"});
}

TEST_CASE("register reads a directory in natural order, without an earlier output") {
  const Sandbox box;
  create_directory(box / "frames");
  std::vector<int> expected(12);
  for (int i = 0; i < 12; ++i) {
    expected[i] = -i;
    editor::save(render_view(-i), box / std::format("frames/frame{}.png", i + 1));
  }
  for (const char* output : {"frames/aligned.tif", "frames/aligned.tif", "other.tif"}) {
    CHECK(register_translations(box, {"frames", "-o", output, "--force"}) == expected);
  }
}

#ifndef __SANITIZE_ADDRESS__  // which cannot start under a limit on the address space
TEST_CASE("register refuses a pair that does not fit in memory before it decodes any pixels") {
  const Sandbox box;
  const std::string header = "P6 20000 20000 255\n";
  write_file(box / "a.ppm", header);
  resize_file(box / "a.ppm", header.size() + 3UZ * 20'000 * 20'000);  // a sparse file
  const ProcessResult result =
      run_process({"sh", "-c", R"(ulimit -v 3000000 && exec "$0" register a.ppm a.ppm -o out.tif)",
                   rflab_program()},
                  box.path());
  CHECK(result.status == 2);
  CHECK(contains(result.err, "registering these images needs"));
}
#endif

TEST_CASE("register applies no transform below --min-probability") {
  const Sandbox box;
  // Shear is in no model, so the best similarity is reported with a low probability.
  const Image scene = editor::photo();
  editor::save(editor::shot(scene), box / "a.png");
  editor::save(editor::shot(scene, {.shift = 6}), box / "moved.png");
  load_with_vips(box / "a.png")
      .affine({1, 0.1, 0, 1})
      .crop(0, 0, 160, 160)
      .pngsave((box / "sheared.png").c_str());

  const ProcessResult pair = box.run({"register", "a.png", "sheared.png", "-o", "out.png"});
  CHECK(pair.status == 1);
  CHECK(contains(pair.err, "--min-probability"));
  CHECK_FALSE(exists(box / "out.png"));
  box.succeeds({"register", "a.png", "sheared.png", "-o", "out.png", "--min-probability", "0"});
  CHECK(exists(box / "out.png"));

  const ProcessResult stack = box.run(
      {"register", "sheared.png", "a.png", "moved.png", "--reference", "2", "-o", "out.tif"});
  CHECK(stack.status == 0);
  CHECK(stack.err.ends_with("reference: 1\n"));
  CHECK(get_test_tag<std::string>(box / "out.tif", TIFFTAG_IMAGEDESCRIPTION) ==
        "rflab_unregistered_frames=1\n");
  CHECK(max_difference(read_image(box / "out.tif:1"), read_image(box / "sheared.png")) == 0);
}

}  // namespace rflab::register_output_test
