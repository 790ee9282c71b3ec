#include <netpbm/pam.h>

#include <csetjmp>
#include <functional>
#include <mutex>

#include "rflab/image/internal/encoders.hpp"
#include "rflab/image/internal/stored_image.hpp"
#include "rflab/io/files.hpp"

namespace rflab {
namespace {

/// On an error libnetpbm ends the process, or jumps to the one place that it has been given.
void call_netpbm(const std::function<void()>& call,
                 void (*throw_error)(std::string_view) = refuse_damaged) {
  static std::mutex one_at_a_time;
  static std::string cause;
  static std::jmp_buf escape;
  const std::scoped_lock lock(one_at_a_time);
  pm_setusererrormsgfn([](const char* message) { cause = message; });
  pm_setjmpbuf(&escape);
  if (setjmp(escape) != 0) throw_error(cause);  // NOLINT(modernize-avoid-setjmp-longjmp)
  call();
}

class Netpbm : public StoredImage {
 public:
  explicit Netpbm(const Page& page) : file_(open_for_reading(page.file)) {
    seek_to(page.offset);
    call_netpbm([&] { pnm_readpaminit(file_.get(), &header_, PAM_STRUCT_SIZE(tuple_type)); });
    set_size(header_.height, header_.width);
    if (header_.format == PAM_FORMAT) refuse_damaged("a later page is in another format");
    if (header_.depth == 3) format.model = ColourModel::rgb;
    format.sample = {.depth = 8 * header_.bytes_per_sample,
                     .full_scale = static_cast<double>(header_.maxval)};
    const size_t start = get_offset(), size = file_size(page.file);
    const bool is_text = (header_.format & 0xff) <= '3';
    const size_t least_row_bytes =
        header_.format == RPBM_FORMAT
            ? (width + 7) / 8
            : width * header_.depth * (is_text ? 1 : header_.bytes_per_sample);
    end_ = start + height * least_row_bytes;
    if (end_ > size) refuse_damaged(std::format("at least {} bytes are missing", end_ - size));
    if (is_text) end_ = size;
    if (is_text) text_file_ = page.file;
  }

  void read_row(size_t y, std::span<double> values) override {
    if (y == 0) prepare();
    call_netpbm([&] { pnm_readpamrow(&header_, pixels_.data()); });
    std::ranges::copy(samples_, values.begin());
    if (y + 1 == height && !text_file_.empty() && next_letter() != EOF) {
      refuse_damaged("there is more in it than its header says");
    }
  }

  /// Where the next picture starts, if another follows. Anything else after the pixels means that
  /// they do not lie where the header says.
  std::optional<size_t> next_page() {
    seek_to(end_);
    const int letter = next_letter();
    if (letter == EOF) return {};
    if (letter != 'P') refuse_damaged("there is more in it than its header says");
    return get_offset() - 1;
  }

 private:
  void seek_to(size_t offset) {
    if (std::fseek(file_.get(), offset, SEEK_SET) != 0) refuse("{}", std::strerror(errno));
  }

  size_t get_offset() {
    const auto offset = std::ftell(file_.get());
    if (offset < 0) refuse("{}", std::strerror(errno));
    return offset;
  }

  int next_letter() {
    for (bool in_comment = false;;) {
      const int letter = std::fgetc(file_.get());
      in_comment = !text_file_.empty() && (letter == '#' || (in_comment && letter != '\n'));
      if (letter == EOF || (!in_comment && letter > ' ')) return letter;
    }
  }

  void prepare() {
    samples_.resize(width * header_.depth);
    for (size_t x = 0; x < width; ++x) pixels_.push_back(&samples_[x * header_.depth]);
    if (text_file_.empty()) return;
    // libnetpbm wants a space after the last number too, which files often lack.
    text_ = read_file(text_file_).substr(get_offset()) + '\n';
    file_.reset(header_.file = fmemopen(text_.data(), text_.size(), "r"));
    if (!file_) refuse("{}", std::strerror(errno));
  }

  Path text_file_;  // empty if the pixels are bytes
  std::string text_;
  FileStream file_;
  pam header_{};
  size_t end_;
  std::vector<::sample> samples_;
  std::vector<::tuple> pixels_;
};

}  // namespace

std::unique_ptr<StoredImage> open_netpbm(const Page& page) {
  return std::make_unique<Netpbm>(page);
}

void write_netpbm(const Path& path, const Raster& raster) {
  const ImageHeader& image = raster.get_header();
  const size_t band_count = image.format.get_band_count();
  std::vector<double> values(image.get_row_sample_count());
  std::vector<::sample> samples(values.size());
  std::vector<::tuple> pixels(image.width);
  for (size_t x = 0; x < image.width; ++x) pixels[x] = &samples[x * band_count];
  write_to_stream(path, [&](std::FILE* stream) {
    pam header{};
    header.size = sizeof(header);
    header.len = PAM_STRUCT_SIZE(tuple_type);
    header.file = stream;
    header.format = band_count == 1 ? RPGM_FORMAT : RPPM_FORMAT;
    header.height = image.height;
    header.width = image.width;
    header.depth = band_count;
    header.maxval = static_cast<::sample>(image.format.sample.full_scale);
    call_netpbm([&] { pnm_writepaminit(&header); }, throw_write_failure);
    for (size_t y = 0; y < image.height; ++y) {
      raster.get_samples(y, 0, values);
      std::ranges::copy(values, samples.begin());
      call_netpbm([&] { pnm_writepamrow(&header, pixels.data()); }, throw_write_failure);
    }
  });
}

std::vector<Page> netpbm_pages(const Path& file) {
  std::vector<Page> pages;
  for (std::optional<size_t> offset = 0; offset; offset = Netpbm(pages.back()).next_page()) {
    pages.push_back({.file = file, .index = pages.size(), .offset = *offset});
  }
  return pages;
}

}  // namespace rflab
