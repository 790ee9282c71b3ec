// # rflab apply
//
// The command works in strips. Whether it joins them without a seam shows when its file is compared
// with the same filters applied to the whole image at once.
#include "rflab/filters/apply.hpp"

#include "rflab/core/random.hpp"
#include "rflab/image/read.hpp"
#include "rflab/io/hdf5.hpp"
#include "support/numbers.hpp"
#include "support/program.hpp"
#include "support/refusal.hpp"

namespace rflab {
namespace {

Stack save_random_bank(const Path& path, size_t count, size_t size,
                       const char* kind = "filter bank") {
  Stack filters = reshaped(Random(1).normal_matrix(count, size * size), count, size, size);
  Hdf5Writer file(path, kind);
  file.write("filters", filters);
  file.commit();
  return filters;
}

std::string noise_pgm(size_t width, size_t height) {
  Random random(2);
  std::string bytes = std::format("P5 {} {} 255\n", width, height);
  for (size_t i = 0; i < width * height; ++i) bytes += static_cast<char>(random.index(256));
  return bytes;
}

}  // namespace

// With 18 filters and 10,000 columns a strip has 20 rows, so the last of three strips has one.
SCENARIO("apply gives in strips what the library gives for the whole image") {
  const Sandbox box;
  const Stack filters = save_random_bank(box / "bank.h5", 18, 6);
  write_file(box / "wide.pgm", noise_pgm(10'000, 41));
  CHECK(contains(box.succeeds({"apply", "bank.h5", "wide.pgm", "-o", "out.h5"}), "PSNR"));
  const Image image = read_image(box / "wide.pgm");
  const FilteredImage whole = apply_bank(image, filters);
  const Hdf5Reader file(box / "out.h5", "filtered image");
  CHECK(max_difference(file.read<Image>("input"), image) == 0);
  CHECK(file.shape("responses") == Shape{18, 41, 10'000});
  CHECK(max_difference(file.read<StackF>("responses"), whole.responses) == 0);
  CHECK(max_difference(file.read<Image>("restored"), whole.restored) < 1e-5);
  CHECK(file.attribute<double>("psnr") == near(psnr(image, whole.restored), 1e-6));
  CHECK(exists(box / "out.png"));
}

SCENARIO("Weights that could overflow the responses are refused") {
  const Sandbox box;
  write_file(box / "a.pgm", noise_pgm(9, 9));
  const Stack filters = save_random_bank(box / "bank.h5", 2, 5);
  Hdf5Writer file(box / "bank.h5", "filter bank");
  file.write("filters", Stack(1e38 * filters));
  file.commit();
  box.refuses({"apply", "bank.h5", "a.pgm", "-o", "out.h5"}, {"bank.h5", "weight"});
  const Image bright = read_image(box / "a.pgm") * 1e29F;
  check_refusal([&] { apply_bank(bright, 1e20 * filters); }, {"overflow"});
  CHECK(apply_bank(bright, filters).psnr ==
        near(apply_bank(Image(bright / 1e29F), filters).psnr, 1e-4));
}

SCENARIO("apply refuses bad input, and leaves the earlier output as it was") {
  const Sandbox box;
  save_random_bank(box / "bank.h5", 2, 5);
  save_random_bank(box / "other.h5", 2, 5, "decomposition");
  write_file(box / "exact.pgm", noise_pgm(5, 5));
  box.succeeds({"apply", "bank.h5", "exact.pgm", "-o", "out.h5"});
  const std::string earlier = read_file(box / "out.h5");

  write_file(box / "small.pgm", noise_pgm(4, 9));
  write_file(box / "flat.pgm", "P5 6 6 255\n" + std::string(36, 'x'));
  write_file(box / "cut.png", read_file(shipped_image("moon.png")).substr(0, 20'000));
  box.refuses({"apply", "bank.h5", "small.pgm", "-o", "out.h5"}, {"small.pgm", "smaller"});
  box.refuses({"apply", "bank.h5", "flat.pgm", "-o", "out.h5"}, {"flat.pgm", "constant"});
  box.refuses({"apply", "other.h5", "exact.pgm", "-o", "out.h5"}, {"other.h5", "filter bank"});
  box.refuses({"apply", "bank.h5", "exact.pgm", "-o", "bank.h5"}, {"bank.h5", "input"});
  const ProcessResult cut = box.run({"apply", "bank.h5", "cut.png", "-o", "out.h5"});
  CHECK(cut.status == 2);
  CHECK(cut.err.starts_with("rflab: cut.png: the image is truncated"));
  CHECK(std::ranges::count(cut.err, '\n') == 1);
  CHECK(read_file(box / "out.h5") == earlier);
}

}  // namespace rflab
