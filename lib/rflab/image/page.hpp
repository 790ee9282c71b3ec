// The pictures that files and folders hold. A preview or a level of a pyramid is never a page.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace rflab {

struct Page {
  std::filesystem::path file;
  std::string name;        // as a user writes it: "a.png", or "stack.tif:3" in a file of several
  std::size_t number = 1;  // from 1
  std::size_t page_count = 1;         // in its file
  bool is_named = false;              // whether the operand selected it, as FILE:N
  std::size_t index = 0, offset = 0;  // of its header: among all the file's images, and in bytes
  std::size_t plane = 0;              // among the planes that share one TIFF directory
};

/// Whether the name ends as an image's does, in either case, and is not hidden.
bool is_image_name(const std::filesystem::path& path);

/// Every page of a file, or just the one that "stack.tif:3" names. Only headers are read.
std::vector<Page> pages_of(const std::filesystem::path& operand);

/// The page that `operand` names. Refuses a file of several, and says how to choose.
Page one_page(const std::filesystem::path& operand);

/// The pages of `operands`, in the order given. A folder stands for the images directly inside it,
/// in natural order (frame2 before frame10), and is refused if it has none.
std::vector<Page> image_pages(const std::vector<std::string>& operands);

/// Each of their files once.
std::vector<std::filesystem::path> files_of(std::span<const Page> pages);

}  // namespace rflab
