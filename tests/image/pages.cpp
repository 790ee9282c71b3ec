// # Pages, and damaged pictures
//
// A file may hold several pictures, and smaller copies of them. And most decoders would rather make
// up pixels than fail. Neither may pass unnoticed.
#include <vips/vips8>

#include "rflab/core/random.hpp"
#include "rflab/image/raster.hpp"
#include "rflab/image/read.hpp"
#include "rflab/image/resample.hpp"
#include "support/data_files.hpp"
#include "support/numbers.hpp"
#include "support/program.hpp"
#include "support/refusal.hpp"

namespace rflab::page_test {
namespace {

Tensor<uint8_t, 2> noise(size_t side, unsigned seed) {
  Random random(seed);
  auto pixels = zeros<uint8_t>(side, side);
  for (uint8_t& level : elements(pixels)) level = random.index(256);
  return pixels;
}

bool shows(const std::string& operand, const Tensor<uint8_t, 2>& pixels) {
  return max_difference(read_image(Path(operand)), Matrix(converted<double>(pixels) / 255)) < 1e-7;
}

void refuses(const std::string& operand, const std::vector<std::string>& mentions) {
  check_refusal([&] { read_image(Path(operand)); }, mentions);
}

}  // namespace

SCENARIO("A preview is never a page, and one of several pages must be named") {
  const TemporaryDirectory folder;
  const std::string path = folder / "a.tif";
  const TiffPage preview{noise(16, 9), FILETYPE_REDUCEDIMAGE};
  save_pages(path, {preview, {noise(32, 1)}, preview});
  CHECK(shows(path, noise(32, 1)));

  save_pages(
      path,
      {{noise(32, 1)}, preview, {noise(48, 2)}, {.pixels = noise(32, 3), .has_palette = true}});
  CHECK(image_pages({folder.path()}).size() == 3);
  CHECK(pages_of(path).at(1).name == path + ":2");
  for (const unsigned page : {1, 2, 3})
    CHECK(shows(std::format("{}:{}", path, page), noise(page == 2 ? 48 : 32, page)));
  refuses(path, {"3 pages", "a.tif:1"});
  refuses(path + ":0", {"from 1"});
  refuses(path + ":4", {"3 pages"});

  write_file(path, "P5 1 1 255\n\x33P5 2 1 255\n\xff\x66");
  refuses(path, {"2 pages"});
  CHECK(shows(path + ":2", {{255, 102}}));
}

SCENARIO("learn takes every page, and apply the one that is named") {
  const Sandbox box;
  save_pages(box / "stack.tif", {{noise(32, 1)}, {noise(32, 2)}, {zeros<uint8_t>(32, 32)}});
  box.refuses({"learn", "stack.tif", "-o", "bank.h5"}, {"stack.tif:3", "constant"});
  box.succeeds({"learn", "stack.tif:1", "stack.tif:2", "--samples", "500", "-o", "bank.h5"});
  box.refuses({"apply", "bank.h5", "stack.tif", "-o", "out.h5"}, {"3 pages", "stack.tif:1"});
  box.succeeds({"apply", "bank.h5", "stack.tif:2", "-o", "out.h5"});
  box.refuses({"register", "stack.tif:1", "stack.tif:2", "-o", "stack.tif"}, {"input"});
}

SCENARIO("A picture keeps its own channels and units when asked") {
  const TemporaryDirectory folder;
  REQUIRE(VIPS_INIT("tests") == 0);
  const vips::VImage x = vips::VImage::xyz(3, 2)[0];
  vips::VImage picture =
      (x * 1000)
          .bandjoin(std::vector<double>{7, 8, 9})
          .cast(VIPS_FORMAT_USHORT)
          .copy(vips::VImage::option()->set("interpretation", VIPS_INTERPRETATION_RGB16));
  picture.set("orientation", 8);  // the top is on the left
  picture.write_to_file((folder / "a.tif").c_str());
  picture.autorot().write_to_file((folder / "a.png").c_str());
  for (const char* name : {"a.tif", "a.png"}) {
    const Raster raster = read_raster(one_page(folder / name));
    const ImageHeader& header = raster.get_header();
    REQUIRE(Shape{header.height, header.width} == Shape{3, 2});
    CHECK(header.format ==
          PixelFormat{{.depth = 16, .full_scale = 65'535}, ColourModel::rgb, {ExtraBand::alpha}});
    std::vector<double> pixel(4);
    for (size_t y = 0; y < 3; ++y) {
      raster.get_samples(y, 1, pixel);
      CHECK(pixel == std::vector<double>{2000 - 1000.0 * y, 7, 8, 9});
    }
  }
}

// A raster is warped in tiles, each from its own part of the source.
SCENARIO("Warping a raster leaves no seams") {
  const Image image = read_image(Path(shipped_image("portrait.png")));
  Raster raster({image.shape(0), image.shape(1), {{32, true, false, 1}}});
  for (size_t y = 0; y < image.shape(0); ++y) {
    raster.set_samples(y, 0, std::vector<double>(std::from_range, row(image, y)));
  }
  for (const double scale : {0.7, 1.6}) {
    const Similarity to_source{std::polar(scale, 0.3), {20.3, -70.6}};
    const Image expected = warped_finely(image, to_source, 600, 530);
    const Raster result = warp_raster(raster, to_source, 600, 530);
    Matrix actual = zeros(600, 530);
    for (size_t y = 0; y < 600; ++y) result.get_samples(y, 0, row(actual, y));
    CHECK(max_difference(actual, expected) < 0.02);  // OpenCV rounds positions to 1/32 pixel
  }
}

SCENARIO("Colour indices are interpolated only if the palette is a ramp") {
  for (const int step : {257, 30'000}) {
    PixelFormat format{.model = ColourModel::indexed};
    for (int i = 0; i < 3; ++i)
      format.palette.push_back({static_cast<uint16_t>(step * i), 0, 0, 65'535});
    Raster raster({1, 2, format});
    raster.set_samples(0, 0, std::array{0.0, 2.0});
    std::array<double, 1> index{};
    warp_raster(raster, {.shift = 0.5}, 1, 1).get_samples(0, 0, index);
    CHECK(index[0] == (step == 257 ? 1 : 2));
  }
}

SCENARIO("What a decoder would have to make up is refused") {
  const TemporaryDirectory folder;
  for (const bool has_palette : {false, true}) {
    save_pages(folder / "a.tif", {{noise(32, 1), 0, true, has_palette}});
    refuses(folder / "a.tif", {"a.tif", "tile 1 is missing"});
  }

  REQUIRE(VIPS_INIT("tests") == 0);
  const auto grey = vips::VImage::new_from_file(shipped_image("fur.png").c_str());
  const auto colour = grey.colourspace(VIPS_INTERPRETATION_sRGB);
  for (const std::string name : {"a.jpg[Q=90]", "a.jpg[interlace]", "a.png[filter=none]",
                                 "a.tif[compression=jpeg,tile]", "a.tif[compression=deflate]"}) {
    INFO(name);
    colour.write_to_file((folder / name).c_str());
    const Path path = folder / name.substr(0, 5);
    CHECK(read_image(path).shape(0) == grey.height());
    std::string bytes = read_file(path);
    // A sector of the disk is lost: blank, or missing.
    write_file(path, std::string(bytes).replace(bytes.size() / 2, 2048, 2048, '\0'));
    refuses(path, {"damaged"});
    write_file(path, bytes.erase(bytes.size() / 2, 2048));
    refuses(path, {"damaged"});
  }

  const Path path = folder / "a.pgm";
  for (const char* bytes : {"P5 2 1 100\n\x10\xff", "P2 2 1 100 16 255\n",
                            "P5 2 1 255\r\n\x10\x20x", "P2 1 1 9 1 2\n"}) {
    write_file(path, bytes);
    refuses(path, {"a.pgm", "damaged"});
  }
  for (const char* bytes : {"P5 2 1 255# a remark\n\x33\x66", "P2 2 1 255 # a remark\n51 102"}) {
    write_file(path, bytes);
    CHECK(shows(path, {{51, 102}}));
  }
}

}  // namespace rflab::page_test
