// The record of each finished seed, as CACHE/EXPERIMENT/FINGERPRINT/SEED.record. A record appears
// by rename and is never edited, so any number of processes may share a cache without a lock.
#pragma once

#include <functional>
#include <optional>

#include "rflab/harness/record.hpp"
#include "rflab/io/files.hpp"

namespace rflab {

struct RecordKey {
  std::string experiment, fingerprint;
  std::uint64_t seed;
};

Path get_cache_directory(const Path& output_directory);

class SeedCache {
 public:
  explicit SeedCache(Path directory) : directory_(std::move(directory)) {}

  /// Creates the directory. Refuses one that cannot be written.
  void create() const;
  /// Whether create() has made it, and it is not some other directory of that name.
  [[nodiscard]] bool exists() const;
  [[nodiscard]] Path get_directory(const RecordKey& key) const;

  /// A damaged record counts as missing.
  [[nodiscard]] bool contains(const RecordKey& key, bool needs_arrays) const;
  [[nodiscard]] std::optional<RecordData> load(const RecordKey& key, bool needs_arrays) const;
  void store(const RecordKey& key, const RecordData& record) const;
  /// A seed may have a record with its arrays and one without.
  void remove(const RecordKey& key, bool has_arrays) const;

  struct Removal {
    size_t record_count = 0, byte_count = 0;
  };
  /// Removes the records for which `is_used` is false, and no file that is not a record.
  [[nodiscard]] Removal remove_unused(const std::function<bool(const RecordKey&)>& is_used) const;

 private:
  [[nodiscard]] Path get_path(const RecordKey& key, bool has_arrays) const;
  [[nodiscard]] std::optional<std::string> read_payload(const RecordKey& key,
                                                        bool needs_arrays) const;

  Path directory_;
};

}  // namespace rflab
