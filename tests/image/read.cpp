// # Reading images
//
// One small picture is stored in many ways, and must come back the same from each. It is lopsided
// and of odd width, so a transpose or a wrongly padded row would show.
#include "rflab/image/read.hpp"

#include <tiffio.h>

#include <vips/vips8>

#include "rflab/core/error.hpp"
#include "rflab/core/random.hpp"
#include "rflab/image/decoder.hpp"
#include "support/numbers.hpp"
#include "support/program.hpp"

namespace rflab {
namespace {

using vips::VImage;

constexpr size_t stored_height = 37, stored_width = 21;

/// Random whole numbers from 0 to `full`.
Matrix stored_levels(size_t full) {
  Random random(1);
  Matrix levels = zeros(stored_height, stored_width);
  for (double& level : elements(levels)) level = static_cast<double>(random.index(full + 1));
  return levels;
}

VImage vips_picture(const Matrix& levels, VipsBandFormat format) {
  REQUIRE(VIPS_INIT("tests") == 0);
  return VImage::new_matrix(static_cast<int>(levels.shape(1)), static_cast<int>(levels.shape(0)),
                            Matrix(levels).data(), static_cast<int>(levels.size()))
      .cast(format)
      .copy(VImage::option()->set("interpretation", format == VIPS_FORMAT_USHORT
                                                        ? VIPS_INTERPRETATION_GREY16
                                                        : VIPS_INTERPRETATION_B_W));
}

/// Each row's samples with the highest bit first, padded to whole bytes.
std::string packed_rows(const Matrix& levels, size_t depth) {
  const size_t row_bytes = (stored_width * depth + 7) / 8;
  std::string bytes(stored_height * row_bytes, '\0');
  for (size_t y = 0; y < stored_height; ++y) {
    for (size_t bit = 0; bit < stored_width * depth; ++bit) {
      const size_t value =
          static_cast<size_t>(levels(y, bit / depth)) >> (depth - 1 - bit % depth) & 1;
      char& byte = bytes[y * row_bytes + bit / 8];
      byte = static_cast<char>(byte | value << (7 - bit % 8));
    }
  }
  return bytes;
}

struct TiffKind {
  int depth;
  int format = SAMPLEFORMAT_UINT;
  int photometric = PHOTOMETRIC_MINISBLACK;
  int orientation = 1;
};

/// In strips of five rows, each plane holding the same `samples`.
void save_tiff(const Path& path, const TiffKind& kind, void* samples) {
  const int planes = kind.photometric == PHOTOMETRIC_RGB ? 3 : 1;
  TIFF* file = TIFFOpen(path.c_str(), "w");
  const std::map<uint32_t, int> tags{{TIFFTAG_IMAGEWIDTH, stored_width},
                                     {TIFFTAG_IMAGELENGTH, stored_height},
                                     {TIFFTAG_BITSPERSAMPLE, kind.depth},
                                     {TIFFTAG_SAMPLEFORMAT, kind.format},
                                     {TIFFTAG_PHOTOMETRIC, kind.photometric},
                                     {TIFFTAG_ORIENTATION, kind.orientation},
                                     {TIFFTAG_SAMPLESPERPIXEL, planes},
                                     {TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE},
                                     {TIFFTAG_ROWSPERSTRIP, 5}};
  for (const auto& [tag, value] : tags) TIFFSetField(file, tag, value);
  for (int plane = 0; plane < planes; ++plane) {
    for (uint32_t y = 0; y < stored_height; ++y) {
      TIFFWriteScanline(file, static_cast<char*>(samples) + y * TIFFScanlineSize(file), y, plane);
    }
  }
  TIFFClose(file);
}

double reading_error(const Path& path, const Matrix& expected) {
  const Image image = read_image(path);
  return image.shape() == expected.shape() ? max_difference(image, expected) : HUGE_VAL;
}

void check_unreadable(const Path& path, const std::string& cause) {
  std::string message;
  try {
    read_image(path);
  } catch (const InputError& error) {
    message = error.what();
  }
  CHECK_MESSAGE((contains(message, path.string()) && contains(message, cause)), path, ": ",
                message);
}

}  // namespace

SCENARIO("Integers of every depth are scaled to 0..1") {
  const TemporaryDirectory folder;
  for (size_t depth = 1; depth <= 16; ++depth) {
    const size_t full = (1U << depth) - 1;
    const Matrix levels = stored_levels(full);
    const Matrix expected = levels / static_cast<double>(full);
    std::string text = std::format("P2\n# 7 remarks\n21 37\n{}\n", full);
    for (const double level : elements(levels)) text += std::format("{} ", level);
    write_file(folder / "text.pgm", text);
    CHECK(reading_error(folder / "text.pgm", expected) < 1e-7);
    write_file(folder / "a.pgm",
               std::format("P5 21 37 {}\n", full) + packed_rows(levels, depth > 8 ? 16 : 8));
    CHECK(reading_error(folder / "a.pgm", expected) < 1e-7);
    if (depth < 16) {
      save_tiff(folder / "a.tif", {static_cast<int>(depth)}, packed_rows(levels, depth).data());
      CHECK(reading_error(folder / "a.tif", expected) < 1e-7);
    }
    if (depth % 8 == 0) {
      const VImage picture =
          vips_picture(levels, depth == 8 ? VIPS_FORMAT_UCHAR : VIPS_FORMAT_USHORT);
      picture.pngsave((folder / "a.png").c_str());
      CHECK(reading_error(folder / "a.png", expected) < 1e-7);
      picture.write_to_file(
          (folder / "a.tif[tile,tile-width=16,tile-height=16,compression=lzw]").c_str());
      CHECK(reading_error(folder / "a.tif", expected) < 1e-7);
    }
  }
}

// A bitmap and a min-is-white TIFF count ink, not light. Signed integers keep their zero, so that
// small values in a wide type lose no precision.
SCENARIO("White is the high end, and floats keep their values") {
  const TemporaryDirectory folder;
  const Path path = folder / "a";
  const Matrix bits = stored_levels(1);
  write_file(path, "P4\n21 37\n" + packed_rows(bits, 1));
  CHECK(reading_error(path, 1 - bits) == 0);
  write_file(path, "P1 3 1 0 10");
  CHECK(reading_error(path, {{1, 0, 1}}) == 0);
  save_tiff(path, {.depth = 1, .photometric = PHOTOMETRIC_MINISWHITE}, packed_rows(bits, 1).data());
  CHECK(reading_error(path, 1 - bits) == 0);

  Matrix levels = stored_levels(4000) - 2000;
  save_tiff(path, {16, SAMPLEFORMAT_INT}, converted<int16_t>(levels).data());
  CHECK(reading_error(path, levels / 32767) < 1e-8);
  save_tiff(path, {32, SAMPLEFORMAT_IEEEFP}, converted<float>(levels).data());
  CHECK(reading_error(path, levels) == 0);
  save_tiff(path, {64, SAMPLEFORMAT_IEEEFP, PHOTOMETRIC_RGB}, levels.data());
  CHECK(reading_error(path, levels) == 0);
  // In half precision 0x3c00 is 1, and 0xc100 is -2.5.
  save_tiff(path, {16, SAMPLEFORMAT_IEEEFP},
            converted<uint16_t>(Matrix(0x3c00 + bits * 0x8500)).data());
  CHECK(reading_error(path, 1 - 3.5 * bits) == 0);
}

SCENARIO("Colour becomes its luma, and alpha is ignored") {
  const TemporaryDirectory folder;
  const Matrix levels = stored_levels(255);
  const VImage varied = vips_picture(levels, VIPS_FORMAT_UCHAR);
  const VImage four = varied.bandjoin(std::vector<double>{51, 255, 102});
  const auto as = [&](VipsInterpretation kind) {
    return four.copy(VImage::option()->set("interpretation", kind));
  };
  const Matrix luma = 0.299 * levels / 255 + 0.587 * 0.2 + 0.114;
  for (const char* name : {"a.png", "a.tif"}) {
    as(VIPS_INTERPRETATION_sRGB).write_to_file((folder / name).c_str());
    CHECK(reading_error(folder / name, luma) < 1e-7);
  }
  as(VIPS_INTERPRETATION_CMYK).write_to_file((folder / "ink.tif").c_str());
  CHECK(reading_error(folder / "ink.tif", (1 - luma) * 0.6) < 1e-7);
  as(VIPS_INTERPRETATION_CMYK).write_to_file((folder / "ink.jpg[Q=100]").c_str());
  CHECK(reading_error(folder / "ink.jpg", (1 - luma) * 0.6) < 0.02);
}

// The eight orientations are the eight symmetries of the square again. libvips's own way of undoing
// them is the witness.
SCENARIO("A picture is turned as its orientation tag says") {
  const TemporaryDirectory folder;
  for (int orientation = 1; orientation <= 8; ++orientation) {
    VImage picture = vips_picture(stored_levels(255), VIPS_FORMAT_UCHAR).copy();
    picture.set("orientation", orientation);
    picture.autorot().pngsave((folder / "upright.png").c_str());
    const Matrix upright = converted<double>(read_image(folder / "upright.png"));
    picture.write_to_file((folder / "a.jpg[Q=100]").c_str());
    CHECK(reading_error(folder / "a.jpg", upright) < 0.02);
    save_tiff(folder / "a.tif", {.depth = 8, .orientation = orientation},
              packed_rows(stored_levels(255), 8).data());
    CHECK(reading_error(folder / "a.tif", upright) == 0);
  }
}

SCENARIO("Strips and their margins are the image's own rows") {
  const TemporaryDirectory folder;
  for (const int orientation : {1, 6}) {
    save_tiff(folder / "a.tif", {.depth = 8, .orientation = orientation},
              packed_rows(stored_levels(255), 8).data());
    const Image whole = read_image(folder / "a.tif");
    for (const size_t rows : {1, 4, 50}) {
      ImageDecoder decoder(one_page(folder / "a.tif"));
      size_t done = 0;
      for_each_strip(decoder, rows, 3, [&](const Strip& strip) {
        CHECK(strip.top + strip.begin == done);
        CHECK(strip.begin == std::min<size_t>(3, done));
        done = strip.top + strip.end;
        CHECK(strip.pixels.shape(0) - strip.end == std::min<size_t>(3, whole.shape(0) - done));
        CHECK(max_difference(strip.pixels, elements(whole).subspan(strip.top * whole.shape(1),
                                                                   strip.pixels.size())) == 0);
      });
      CHECK(done == whole.shape(0));
    }
  }
}

SCENARIO("A file that cannot be read is refused by name and cause") {
  const TemporaryDirectory folder;
  Matrix levels = stored_levels(255);
  for (const char* name : {"a.png", "a.jpg", "a.tif", "a.pgm"}) {
    vips_picture(levels, VIPS_FORMAT_UCHAR).write_to_file((folder / name).c_str());
    const std::string bytes = read_file(folder / name);
    for (const size_t kept : {size_t{4}, bytes.size() / 2}) {
      write_file(folder / name, bytes.substr(0, kept));
      check_unreadable(folder / name, "truncated");
    }
  }
  const std::map<std::string, std::string> causes{{"", "empty"},
                                                  {"some notes", "not a PNG"},
                                                  {"P2 2 2 9 1 2 3", "truncated"},
                                                  {"P2 0 2 9 ", "image"},
                                                  {"P5 40000 40000 255\n", "megapixels"}};
  for (const auto& [bytes, cause] : causes) {
    write_file(folder / "a.png", bytes);
    check_unreadable(folder / "a.png", cause);
  }
  for (const double wild : {std::nan(""), HUGE_VAL}) {
    levels(30, 4) = wild;
    save_tiff(folder / "a.tif", {64, SAMPLEFORMAT_IEEEFP}, levels.data());
    check_unreadable(folder / "a.tif", "x = 4, y = 30 is NaN");
  }
  check_unreadable(folder / "absent.png", "No such file");
  check_unreadable(folder.path(), "not a file");
}

SCENARIO("A folder stands for the images in it, whatever their names") {
  const TemporaryDirectory folder;
  CHECK_THROWS_AS(image_pages({folder.path()}), InputError);
  CHECK_THROWS_AS(image_pages({folder / "absent"}), InputError);
  const std::vector<Path> images{folder / "A 'b' é[1].PNG", folder / "b.Tiff"};
  for (const Path& path :
       {images[1], images[0], folder / "notes.txt", folder / "._b.png", folder / "c.png[x]"}) {
    copy_file(shipped_image("moon.png"), path);
  }
  create_directory(folder / "more.png");
  CHECK(files_of(image_pages({folder.path()})) == images);
  CHECK(max_difference(read_image(folder / "c.png[x]"), read_image(images[0])) == 0);
}

}  // namespace rflab
