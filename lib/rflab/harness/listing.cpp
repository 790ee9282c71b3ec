#include "rflab/harness/listing.hpp"

#include <algorithm>

#include "rflab/core/error.hpp"

namespace rflab {

std::vector<Path> list_files(const Path& directory, std::string_view extension) {
  require(is_directory(directory), "{}: no such directory", directory.string());
  std::vector<Path> files{std::filesystem::recursive_directory_iterator(directory), {}};
  std::erase_if(files, [&](const Path& file) {
    return file.extension() != extension || file.filename().string().starts_with('.');
  });
  std::ranges::sort(files);
  return files;
}

}  // namespace rflab
