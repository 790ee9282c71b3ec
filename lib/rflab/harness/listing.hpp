#pragma once

#include <vector>

#include "rflab/io/files.hpp"

namespace rflab {

/// The files with this extension in a directory and below it, in the order of their paths. Hidden
/// ones, such as an editor's, are passed over.
std::vector<Path> list_files(const Path& directory, std::string_view extension);

}  // namespace rflab
