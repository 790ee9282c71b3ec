#include "rflab/image/page.hpp"

#include <charconv>
#include <climits>
#include <cstring>
#include <fstream>
#include <map>
#include <ranges>
#include <set>

#include "rflab/core/error.hpp"
#include "rflab/core/text.hpp"
#include "rflab/image/internal/stored_image.hpp"
#include "rflab/io/files.hpp"

namespace rflab {
namespace {

/// The name with each run of digits padded to one length, so that numbers compare by value. The
/// name itself breaks ties.
std::pair<std::string, std::string> make_natural_sort_key(const Path& file) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  const std::string name = file.filename();
  std::string key;
  for (const auto run :
       name | std::views::chunk_by([&](char a, char b) { return is_digit(a) && is_digit(b); })) {
    key += std::format("{:0>{}}", std::string_view(run), is_digit(run[0]) ? NAME_MAX : 1);
  }
  return {key, name};
}

std::vector<Path> list_image_files(const std::string& directory) {
  std::map<std::pair<std::string, std::string>, Path> files;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(directory, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code dangling_link;  // is refused by name when it is read
    if (is_image_name(entry->path()) && !entry->is_directory(dangling_link)) {
      files.emplace(make_natural_sort_key(entry->path()), entry->path());
    }
  }
  require(!error, "{}: {}", directory, error.message());
  require(!files.empty(), "{}: the directory holds no PNG, JPEG, TIFF or PGM file", directory);
  return {std::from_range, files | std::views::values};
}

}  // namespace

const ImageFormat& format_of(const Path& file) {
  static constexpr auto single = [](const Path&) { return std::vector<Page>(1); };
  static constexpr ImageFormat png{single, open_png}, jpeg{single, open_jpeg};
  static constexpr ImageFormat tiff{tiff_pages, open_tiff}, netpbm{netpbm_pages, open_netpbm};
  std::error_code error;
  if (!is_regular_file(file, error)) refuse("{}", error ? error.message() : "it is not a file");
  std::ifstream bytes(file, std::ios::binary);
  if (!bytes.is_open()) refuse("{}", std::strerror(errno));
  std::string start(2, '\0');
  require(bytes.read(start.data(), 2).gcount() > 0, "the file is empty");
  if (start == "\x89P") return png;
  if (start == "\xff\xd8") return jpeg;
  if (start[0] == 'P' && start[1] >= '1' && start[1] <= '6') return netpbm;
  require(start == "II" || start == "MM", "it is not a PNG, JPEG, TIFF or PGM image");
  return tiff;
}

bool is_image_name(const Path& path) {
  static const std::set<std::string> endings{".png", ".jpg", ".jpeg", ".tif", ".tiff",
                                             ".pgm", ".ppm", ".pbm",  ".pnm"};
  return endings.contains(get_extension(path)) && !path.filename().string().starts_with('.');
}

std::vector<Page> pages_of(const Path& operand) {
  const std::string& text = operand.native();
  const size_t colon = text.find_last_not_of("0123456789");
  std::error_code absent;
  const bool names_a_page =
      colon < text.size() - 1 && text[colon] == ':' && !exists(operand, absent);
  const std::string file = names_a_page ? text.substr(0, colon) : text;
  std::vector<Page> pages = with_context(file, [&] { return format_of(file).pages(file); });
  for (size_t number = 0; Page& page : pages) {
    page.file = file;
    page.number = ++number;
    page.page_count = pages.size();
    page.is_named = names_a_page;
    page.name = pages.size() == 1 ? file : std::format("{}:{}", file, number);
  }
  if (!names_a_page) return pages;
  size_t wanted = 0;
  std::from_chars(&text[colon + 1], text.data() + text.size(), wanted);
  require(wanted >= 1 && wanted <= pages.size(), "{}: the file has {}, counted from 1", text,
          counted(pages.size(), "page"));
  return {pages[wanted - 1]};
}

Page one_page(const Path& operand) {
  const std::vector<Page> pages = pages_of(operand);
  require(pages.size() == 1, "{0}: the file has {1} pages; name one, from {0}:1 to {0}:{1}",
          operand.string(), pages.size());
  return pages[0];
}

std::vector<Page> image_pages(const std::vector<std::string>& operands) {
  std::vector<Page> pages;
  for (const std::string& operand : operands) {
    std::error_code error;
    const std::vector<Path> files = std::filesystem::is_directory(operand, error)
                                        ? list_image_files(operand)
                                        : std::vector<Path>{operand};
    for (const Path& file : files) pages.append_range(pages_of(file));
  }
  return pages;
}

std::vector<Path> files_of(std::span<const Page> pages) {
  const std::set<Path> files(std::from_range, pages | std::views::transform(&Page::file));
  return {files.begin(), files.end()};
}

}  // namespace rflab
