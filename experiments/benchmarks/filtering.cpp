// A bank of filters over a large image, in single precision, against OpenCV's filter2D. Both sides
// mirror the edges. There are three races:
//
// - the responses alone, in the library, into arrays that each side has used before;
// - `rflab.apply_filters`, which also restores the image, into fresh arrays;
// - `rflab apply` as a whole process, from a 16-bit TIFF to HDF5 and a picture. The peer draws
//   nothing, and its clock starts once Python has loaded it.
#include "rflab/image/filtering.hpp"

#include "benchmarks/peer.hpp"
#include "rflab/core/error.hpp"
#include "rflab/filters/restoration.hpp"
#include "rflab/image/read.hpp"
#include "rflab/image/write.hpp"
#include "rflab/io/hdf5.hpp"

namespace rflab::bench::filtering {
namespace {

constexpr Count side{
    .name = "side", .value = 4000, .least = 256, .most = 10'000, .help = "Of the image, in pixels"};
constexpr Count size{.name = "size", .value = 5, .most = max_patch_size, .help = "Of the filters"};
constexpr Count filters{.name = "filters", .value = 4, .most = 64, .help = "In the bank"};

Image noise_in(const Path& file, size_t pixels, Random& random) {
  Raster page({pixels, pixels, {.sample = {.depth = 16, .full_scale = 65'535}}});
  std::vector<double> levels(pixels);
  for (size_t y = 0; y < pixels; ++y) {
    for (double& level : levels) level = static_cast<double>(random.index(65'536));
    page.set_samples(y, 0, levels);
  }
  ImageWriter(file, file).write_page(std::move(page));
  return read_image(file);
}

/// The largest difference from the peer's top rows, but for a margin around them.
double difference_from(const Array& theirs, const float* ours, size_t plane, size_t margin) {
  const size_t width = theirs.shape().back(), height = theirs.shape(theirs.dimension() - 2);
  double largest = 0;
  for (size_t at = 0; at < theirs.size(); ++at) {
    const size_t x = at % width, y = at / width % height;
    if (std::min({x, y, width - 1 - x}) < margin) continue;
    const double apart =
        std::abs(ours[at / (width * height) * plane + y * width + x] - theirs.flat(at));
    if (!(apart < 1e-4)) throw Failure(std::format("the two sides differ by {:.2g}", apart));
    largest = std::max(largest, apart);
  }
  return largest;
}

Record compute(Context& context) {
  const size_t n = context[size], count = context[filters], pixels = context[side] * context[side];
  require_memory(static_cast<double>(32 * (count + 1) * pixels), "this benchmark");
  const TemporaryDirectory folder;
  const Path input = folder / "image.tif", bank = folder / "bank.h5";
  const Image image = noise_in(input, context[side], context.random);
  const Stack kernels =
      reshaped(unit_rows(context.random.normal_matrix(count, n * n)), count, n, n);
  Hdf5Writer file(bank, "filter bank");
  file.write("filters", kernels);
  file.commit();

  const std::string job = std::format("{0} filters of {1} × {1} over {2:.0f} megapixels", count, n,
                                      static_cast<double>(pixels) / 1e6);
  Race library{"filtering", job, "OpenCV", 2.5},
      module{"module", job + ", in Python", "OpenCV", 2.5},
      program{"program", job + ", from file to file", "OpenCV", 2.5};
  StackF responses;
  const Image restored = restore_image(image, kernels);
  double difference = 0;
  for (size_t i = 0; i < thread_counts.size(); ++i) {
    const size_t threads = thread_counts[i];
    library.ours[i] =
        best_seconds(threads, [&] { filter_rows(image, kernels, 0, image.shape(0), responses); });
    program.ours[i] = best_seconds(threads, [&] {
      program_seconds(threads, {"apply", bank, input, "-o", folder / "filtered.h5"});
    });
    if (has_module()) {
      const Arrays given{{"image", Array(converted<double>(image))}, {"kernels", Array(kernels)}};
      module.ours[i] = run_module("filtering_module", given, threads).at("seconds")();
    }
    const Arrays answer = run_peer("filtering", {{"kernels", Array(kernels)}}, threads, {input});
    library.theirs[i] = answer.at("responses_seconds")();
    module.theirs[i] = answer.at("memory_seconds")();
    program.theirs[i] = answer.at("file_seconds")();
    difference =
        std::max({difference, difference_from(answer.at("responses"), responses.data(), pixels, 0),
                  difference_from(answer.at("restored"), restored.data(), pixels, n - 1)});
  }
  Record record;
  record.metric("difference", difference, "Largest difference between the two sides' results");
  record_race(record, library);
  if (has_module()) record_race(record, module);
  record_race(record, program);
  return record;
}

const Registered<Experiment> registered{
    {.id = "bench.filtering",
     .summary = "A filter bank over a large image against OpenCV",
     .seeds = 5,
     .parameters = {side, size, filters},
     .compute = compute,
     .draw = draw_races}};

}  // namespace
}  // namespace rflab::bench::filtering
