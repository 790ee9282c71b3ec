#include "rflab/harness/checksum_cache.hpp"

#include <sys/stat.h>

#include <chrono>
#include <thread>

#include "rflab/harness/json.hpp"

namespace rflab {
namespace {

/// A second edit within one tick of the file system's clock would leave the signature as it is, so
/// this waits until the tick of the latest edit is over.
void wait_for_next_tick(const Path& file) {
  using namespace std::chrono;
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return;
  const nanoseconds tick = status.st_ctim.tv_nsec == 0 ? 2s : 20ms;
  const nanoseconds age = system_clock::now().time_since_epoch() - seconds(status.st_ctim.tv_sec) -
                          nanoseconds(status.st_ctim.tv_nsec);
  if (abs(age) < tick) std::this_thread::sleep_for(tick - age);
}

}  // namespace

std::string get_file_signature(const Path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return "";
  return std::format("{} {} {}.{} {}.{}", status.st_size, status.st_ino, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

HashedFile hash_file(const Path& file) {
  wait_for_next_tick(file);
  // The signature comes first, so that an edit during the hashing invalidates it.
  return {file, get_file_signature(file), file_checksum(file)};
}

ChecksumCache::ChecksumCache(const Path& cache_directory) : file_(cache_directory / file_name) {
  try {
    for (const Json& entry : Json::from_cbor(read_file(file_)))
      entries_[entry.at(0)] = {entry.at(0), entry.at(1), entry.at(2)};
  } catch (const std::exception&) {
    entries_.clear();  // it is missing or damaged, so the files are hashed again
  }
}

const HashedFile& ChecksumCache::get(const Path& file) {
  const Path path = absolute(file);
  HashedFile& entry = entries_[path];
  if (entry.checksum.empty() || entry.signature != get_file_signature(path)) {
    entry = hash_file(path);
    has_changed_ = true;
  }
  return entry;
}

void ChecksumCache::save() {
  if (!std::exchange(has_changed_, false)) return;
  Json list = Json::array();
  for (const auto& [path, entry] : entries_) {
    if (entry.signature == get_file_signature(path) && !entry.checksum.empty())
      list.push_back({path, entry.signature, entry.checksum});
  }
  write_file(file_, encode_cbor(list), Durability::unflushed);
}

}  // namespace rflab
