// # `rflab register`
#include <nlohmann/json.hpp>

#include "registration/editor.hpp"
#include "rflab/core/text.hpp"
#include "rflab/image/write.hpp"
#include "support/numbers.hpp"

namespace rflab::editor {
namespace {

/// Band c holds the image at a contrast of its own.
Raster make_raster(const Image& image, size_t band_count, SampleFormat sample) {
  PixelFormat format{sample, band_count < 3 ? ColourModel::grey : ColourModel::rgb};
  if (band_count == 4) format.extra_bands = {ExtraBand::alpha};
  Raster raster({image.shape(0), image.shape(1), format});
  std::vector<double> samples(image.shape(1) * band_count);
  for (size_t y = 0; y < image.shape(0); ++y) {
    for (size_t i = 0; i < samples.size(); ++i) {
      const size_t x = i / band_count;
      samples[i] = sample.full_scale * image(y, x) / (1 + i % band_count);
    }
    raster.set_samples(y, 0, samples);
  }
  return raster;
}

void write_pages(const Path& file, const std::vector<Raster>& pages) {
  ImageWriter writer(file, file, pages.size());
  for (const Raster& page : pages) writer.write_page(page);
}

/// Over the central 80 x 80 pixels and all bands, as a fraction of the full scale.
double compute_mean_difference(const Raster& actual, const Raster& expected) {
  const PixelFormat& format = expected.get_header().format;
  REQUIRE(actual.get_header().format == format);
  std::vector<double> one(80 * format.get_band_count()), other = one;
  double total = 0;
  for (size_t y = 40; y < 120; ++y) {
    actual.get_samples(y, 40, one);
    expected.get_samples(y, 40, other);
    for (size_t i = 0; i < one.size(); ++i) total += std::abs(one[i] - other[i]);
  }
  return total / (80 * one.size() * format.sample.full_scale);
}

}  // namespace

SCENARIO("A pair gets a line, and -o keeps B's depth and channels") {
  const Sandbox box;
  const Image scene = photo(), first = shot(scene),
              second = shot(scene, motion_of(50, 1.2, {6, -9}));
  save(first, box / "a.png");
  const std::vector<std::tuple<std::string, size_t, SampleFormat>> kinds{
      {"png", 4, {16, false, false, 65535}},
      {"tif", 1, {32, true, false, 1}},
      {"tif", 3, {16, false, true, 32767}},
      {"pgm", 1, {16, false, false, 65535}},
      {"jpg", 3, {8, false, false, 255}}};
  for (const auto& [ending, count, format] : kinds) {
    CAPTURE(ending);
    write_pages(box / ("b." + ending), {make_raster(second, count, format)});
    const auto answer = nlohmann::json::parse(
        box.succeeds({"register", "a.png", "b." + ending, "--json", "-o", "out." + ending}));
    CHECK(answer["degrees"].get<double>() == near(50, 1e-3));
    CHECK(answer["ratio"].get<double>() == near(1.2, 1e-3));
    CHECK(std::hypot(answer["dx"].get<double>() - 6, answer["dy"].get<double>() + 9) < 0.05);
    CHECK(answer["matrix"][1][0].get<double>() ==
          near(-1.2 * std::sin(50 * std::numbers::pi / 180), 1e-3));
    CHECK_FALSE(answer.contains("reason"));
    const Raster written = read_raster(one_page(box / ("out." + ending)));
    CHECK(compute_mean_difference(written, make_raster(first, count, format)) < 0.01);
  }
  CHECK(exists(box / "out.png.png"));
  CHECK(contains(box.succeeds({"register", "a.png", "b.jpg"}), "counter-clockwise"));

  THEN("nothing is lost to a narrower format, and no input is replaced") {
    box.refuses({"register", "a.png", "b.png", "-o", "new.jpg"}, {"16 bits", ".tif"});
    box.refuses({"register", "a.png", "b.png", "-o", "new.h5"}, {"new.h5", ".tif"});
    box.refuses({"register", "a.png", "b.png", "-o", "b.png"}, {"input"});
    CHECK_FALSE(exists(box / "new.jpg"));
  }
}

SCENARIO("A pair with no answer has nulls and a reason, and bad usage is refused") {
  const Sandbox box;
  save(shot(photo()), box / "a.png");
  save(zeros<float>(50, 50), box / "blank.png");
  save(shot(photo(), {}, 20), box / "tiny.png");
  const auto answer =
      nlohmann::json::parse(box.succeeds({"register", "a.png", "blank.png", "--json"}));
  CHECK(box.run({"register", "a.png", "blank.png", "-o", "out.png"}).status == 1);
  for (const char* key : {"matrix", "degrees", "ratio", "dx", "dy"})
    CHECK(answer.at(key).is_null());
  CHECK(contains(answer["reason"].get<std::string>(), "flat"));
  CHECK_FALSE(exists(box / "out.png"));
  box.refuses({"register", "a.png"}, {"one image"});
  box.refuses({"register", "a.png", "tiny.png"}, {"tiny.png", "24"});
  box.refuses({"register", "a.png", "a.png", "--reference", "2"}, {"stack"});
  box.refuses({"register", "a.png", "a.png", "a.png", "--reference", "4"}, {"only 3"});
  box.refuses({"register", "a.png", "a.png", "a.png", "-o", "out.png"}, {".tif"});
}

SCENARIO("A stack gets a line and a page for each frame") {
  const Sandbox box;
  const Image scene = photo();
  std::vector<Raster> pages;
  pages.reserve(5);
  for (int i = 0; i < 5; ++i) {
    pages.push_back(make_raster(shot(scene, {.shift = 2.3 * i}), 1, {16, false, false, 65535}));
  }
  write_pages(box / "stack.tif", pages);
  const auto lines = split(
      box.succeeds({"register", "stack.tif", "--reference", "3", "-o", "out.tif", "--json"}), '\n');
  const std::vector<Page> written = pages_of(box / "out.tif");
  REQUIRE(written.size() == 5);
  for (int i = 0; i < 5; ++i) {
    CHECK(std::abs(nlohmann::json::parse(lines.at(i))["dx"].get<double>() - 2.3 * (i - 2)) < 0.05);
    CHECK(compute_mean_difference(read_raster(written[i]), pages[2]) < 0.01);
  }
  CHECK(exists(box / "out.png"));
  box.refuses({"register", "stack.tif", "out.tif"}, {"stack.tif:"});
  CHECK(contains(box.succeeds({"register", "stack.tif:1", "stack.tif:2"}), "pixels right"));
}

}  // namespace rflab::editor
