// rflab apply: a filter bank's responses to an image, and the image restored from them. The image
// goes through in strips, so memory does not grow with its height.

#include <print>

#include "rflab/cli/output.hpp"
#include "rflab/cli/terminal.hpp"
#include "rflab/core/text.hpp"
#include "rflab/filters/apply.hpp"
#include "rflab/image/decoder.hpp"
#include "rflab/image/filtering.hpp"
#include "rflab/io/data.hpp"

namespace rflab::cli::apply {
namespace {

constexpr size_t strip_values = 4'000'000;  // in all of a strip's planes together

void require_disk_space(const Path& output, double bytes) {
  std::error_code unknown;  // then the space counts as endless, and the writing will tell
  const auto free = static_cast<double>(space(absolute(output).parent_path(), unknown).available);
  require(bytes <= free, "{}: the result takes {:.3g} GB, and the disk has space for {:.3g} GB",
          output.string(), bytes / 1e9, free / 1e9);
}

/// The middle of the image, for the picture. Shrinking the whole would hide what small filters do.
class Preview {
 public:
  Preview(size_t height, size_t width, size_t filters)
      : planes_(zeros(2 + std::min(filters, most_filters), std::min(height, side),
                      std::min(width, side))),
        top_((height - planes_.shape(1)) / 2),
        left_((width - planes_.shape(2)) / 2),
        width_(width) {}

  /// Takes whole rows from `first` on. Plane 0 is the input, 1 the restoration, 2 + k a response.
  void keep(size_t plane, size_t first, std::span<const float> pixels) {
    if (plane >= planes_.shape(0)) return;
    const size_t end = std::min(first + pixels.size() / width_, top_ + planes_.shape(1));
    for (size_t y = std::max(first, top_); y < end; ++y) {
      std::copy_n(&pixels[(y - first) * width_ + left_], planes_.shape(2),
                  &planes_(plane, y - top_, 0));
    }
  }

  [[nodiscard]] Figure figure(size_t filters, double psnr) const {
    const size_t height = planes_.shape(1), width = planes_.shape(2), shown = planes_.shape(0) - 2;
    const auto [darkest, brightest] = std::ranges::minmax(row(planes_, 0));
    Figure figure{.name = "responses", .title = "Restoration and responses", .columns = 3};
    if (shown < filters)
      figure.title += std::format(" of the first {} of {} filters", shown, filters);
    if (top_ + left_ > 0)
      figure.title += std::format(", in the middle {} × {} pixels", width, height);
    for (size_t plane = 0; plane < planes_.shape(0); ++plane) {
      Picture picture{.values = reshaped(row(planes_, plane), height, width)};
      if (plane < 2) {
        picture.title = plane == 0 ? "Input" : std::format("Restored, {:.1f} dB", psnr);
        picture.from = darkest;
        picture.to = brightest;
        picture.legend = "Grey level";
      } else {
        Matrix strengths = picture.values;
        const auto sorted = elements(strengths);
        const auto rare = sorted.begin() + sorted.size() * 199 / 200;
        std::ranges::nth_element(sorted, rare, {}, [](double value) { return std::abs(value); });
        picture.title = std::format("Filter {}", plane - 1);
        picture.scale = Scale::diverging;
        picture.legend = "Response";
        if (const double strong = std::abs(*rare); strong > 0) {
          picture.from = -strong;
          picture.to = strong;
        }
      }
      figure.panels.emplace_back(std::move(picture));
    }
    return figure;
  }

 private:
  static constexpr size_t side = 256, most_filters = 10;  // a panel is about 300 pixels wide
  Stack planes_;
  size_t top_, left_, width_;
};

int run(const Arguments& arguments) {
  const std::string &bank = arguments.operands[0], &picture = arguments.operands[1];
  const auto filters = Hdf5Reader(bank, "filter bank").read<Stack>("filters");
  BankApplier applier = with_context(bank, [&] { return BankApplier(filters); });
  const Page page = one_page(picture);
  ImageDecoder image(page);
  const size_t height = image.height(), width = image.width();
  const size_t count = filters.shape(0), size = filters.shape(1), planes = count + 2;
  with_context(picture, [&] { require_room_for_filters(height, width, size); });
  const size_t rows = std::min(height, std::max(2 * size, strip_values / (planes * width)));
  require_memory(4.0 * width * ((planes + 8) * rows + size * size), picture + ": one strip of it");
  std::vector<Path> inputs = files_behind({bank, "/filters"});
  inputs.push_back(page.file);
  Output output(arguments, "filtered image", inputs, Output::With::picture);
  require_disk_space(arguments[output_option], 4.0 * planes * height * width);

  Hdf5Writer& file = output.file();
  file.create("input", {height, width}, Element::float32);
  file.create("responses", {count, height, width}, Element::float32);
  file.create("restored", {height, width}, Element::float32);
  Preview preview(height, width, count);
  ProgressLine line;
  FilteredImage result;
  for_each_strip(image, rows, size - 1, [&, progress = line.progress()](const Strip& strip) {
    const size_t first = strip.top + strip.begin, own = strip.end - strip.begin;
    const auto input = elements(strip.pixels).subspan(strip.begin * width, own * width);
    with_context(picture, [&] { applier.apply(strip.pixels, strip.begin, strip.end, result); });
    file.write_block("input", {first, 0}, {own, width}, input.data());
    file.write_block("responses", {0, first, 0}, {count, own, width}, result.responses.data());
    file.write_block("restored", {first, 0}, {own, width}, result.restored.data());
    preview.keep(0, first, input);
    preview.keep(1, first, elements(result.restored));
    for (size_t k = 0; k < count; ++k) preview.keep(2 + k, first, row(result.responses, k));
    progress("filtering", 1.0 * (first + own) / height);
  });
  line.clear();
  with_context(picture, [&] { applier.finish(); });

  file.attribute("psnr", result.psnr);
  output.draw(preview.figure(count, result.psnr));
  output.commit();
  std::println("{0} of {1}x{1} over {2}x{3} pixels; restored to a PSNR of {4:.2f} dB",
               counted(count, "filter"), size, width, height, result.psnr);
  return 0;
}

const Registered<Command> registered{
    {.id = "apply",
     .operands = "BANK IMAGE",
     .summary = "Filter an image with a learned bank, and restore it from the responses",
     .details = "The file holds /input (the grey image as read), /responses (K x H x W, with the "
                "image mirrored at its edges) and /restored (each window's mean and its projection "
                "on the filters, averaged where windows overlap). A picture goes beside it.",
     .example = "rflab apply bank.h5 cells.tif -o filtered.h5",
     .options = {output_option, force_output_option, no_picture_option},
     .run = run}};

}  // namespace
}  // namespace rflab::cli::apply
