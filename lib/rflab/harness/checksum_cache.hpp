// The checksums of input files, so that a file is hashed again only after it has changed.
#pragma once

#include <map>

#include "rflab/io/files.hpp"

namespace rflab {

/// The file's size, inode, and modification and status-change times; empty if it is missing. The
/// last of these changes even if an edit is undone.
std::string get_file_signature(const Path& file);

struct HashedFile {
  std::string path, signature, checksum;
};

HashedFile hash_file(const Path& file);

class ChecksumCache {
 public:
  /// Loads what save() has left in `cache_directory`, if anything.
  explicit ChecksumCache(const Path& cache_directory);

  const HashedFile& get(const Path& file);
  void save();

  static constexpr std::string_view file_name = "input-checksums.cbor";

 private:
  Path file_;
  std::map<std::string, HashedFile> entries_;  // by absolute path
  bool has_changed_ = false;
};

}  // namespace rflab
