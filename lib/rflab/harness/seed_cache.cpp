#include "rflab/harness/seed_cache.hpp"

#include <unistd.h>

#include <charconv>
#include <cstring>

#include "rflab/core/error.hpp"
#include "rflab/harness/json.hpp"

namespace rflab {
namespace {

/// A record is the SHA-256 of its payload in hexadecimal, and then that payload, which is CBOR.
constexpr size_t checksum_length = 64;
constexpr std::string_view full_extension = ".record", partial_extension = ".partial-record";
constexpr std::string_view marker_name = ".seed-cache";

Json encode_arrays(const std::map<std::string, Array>& arrays) {
  Json json = Json::object();
  for (const auto& [name, array] : arrays) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(array.data());
    json[name] = {shape_of(array), Json::binary({bytes, bytes + array.size() * sizeof(double)})};
  }
  return json;
}

std::map<std::string, Array> decode_arrays(const Json& json) {
  std::map<std::string, Array> arrays;
  for (const auto& item : json.items()) {
    Array& array = arrays[item.key()] = Array::from_shape(item.value().at(0).get<Shape>());
    std::ranges::copy(item.value().at(1).get_binary(),
                      reinterpret_cast<std::uint8_t*>(array.data()));
  }
  return arrays;
}

std::string encode_record(const RecordData& record) {
  Json metrics = Json::array();
  for (const auto& [name, metric] : record.metrics)
    metrics.push_back(
        {name, metric.values.at(0), metric.meaning, metric.hold.kind, metric.hold.floor});
  return encode_cbor({{"metrics", metrics},
                      {"arrays", encode_arrays(record.arrays)},
                      {"per_seed_arrays", encode_arrays(record.per_seed_arrays)},
                      {"timings", encode_arrays(record.timings)},
                      {"texts", record.texts},
                      {"has_arrays", record.has_arrays},
                      {"seconds", record.seconds},
                      {"provenance", record.provenance}});
}

RecordData decode_record(const std::string& payload) {
  const Json json = Json::from_cbor(payload);
  RecordData record{.arrays = decode_arrays(json.at("arrays")),
                    .per_seed_arrays = decode_arrays(json.at("per_seed_arrays")),
                    .timings = decode_arrays(json.at("timings")),
                    .texts = json.at("texts"),
                    .has_arrays = json.at("has_arrays"),
                    .seconds = json.at("seconds"),
                    .provenance = json.at("provenance")};
  for (const Json& entry : json.at("metrics"))
    record.metrics[entry.at(0)] = {
        {entry.at(1).get<double>()}, entry.at(2), {entry.at(3), entry.at(4)}};
  return record;
}

std::vector<Path> list_entries(const Path& directory) {
  std::error_code ignored;
  if (is_symlink(directory, ignored)) return {};
  return {std::filesystem::directory_iterator(directory, ignored), {}};
}

void remove_if_empty(const Path& directory) {
  if (rmdir(directory.c_str()) != 0 &&
      !std::ranges::contains(std::array{ENOTEMPTY, EEXIST, ENOTDIR, ENOENT}, errno)) {
    refuse("{}: cannot remove the directory: {}", directory.string(), std::strerror(errno));
  }
}

}  // namespace

Path get_cache_directory(const Path& output_directory) { return output_directory / "cache"; }

bool SeedCache::exists() const { return is_regular_file(directory_ / marker_name); }

void SeedCache::create() const {
  std::error_code error;
  create_directories(directory_, error);
  require(!error, "{}: cannot create the directory: {}", directory_.string(), error.message());
  if (access(directory_.c_str(), W_OK) != 0)
    refuse("{}: cannot write there: {}", directory_.string(), std::strerror(errno));
  if (!exists()) write_file(directory_ / marker_name, "");
}

Path SeedCache::get_directory(const RecordKey& key) const {
  return directory_ / key.experiment / key.fingerprint;
}

Path SeedCache::get_path(const RecordKey& key, bool has_arrays) const {
  return get_directory(key) /
         std::format("{}{}", key.seed, has_arrays ? full_extension : partial_extension);
}

std::optional<std::string> SeedCache::read_payload(const RecordKey& key, bool needs_arrays) const {
  for (const bool has_arrays : {false, true}) {
    const Path file = get_path(key, has_arrays);
    if ((needs_arrays && !has_arrays) || !is_regular_file(file)) continue;
    const std::string bytes = read_file(file);
    std::string payload = bytes.substr(std::min(bytes.size(), checksum_length));
    if (bytes.starts_with(compute_checksum(payload))) return payload;
  }
  return std::nullopt;
}

bool SeedCache::contains(const RecordKey& key, bool needs_arrays) const {
  return read_payload(key, needs_arrays).has_value();
}

std::optional<RecordData> SeedCache::load(const RecordKey& key, bool needs_arrays) const {
  return read_payload(key, needs_arrays).transform(decode_record);
}

void SeedCache::store(const RecordKey& key, const RecordData& record) const {
  create_directories(get_directory(key));
  const std::string payload = encode_record(record);
  write_file(get_path(key, record.has_arrays), compute_checksum(payload) + payload,
             Durability::unflushed);
}

void SeedCache::remove(const RecordKey& key, bool has_arrays) const {
  std::filesystem::remove(get_path(key, has_arrays));
}

SeedCache::Removal SeedCache::remove_unused(
    const std::function<bool(const RecordKey&)>& is_used) const {
  Removal removal;
  std::error_code ignored;
  for (const Path& experiment : list_entries(directory_ / "")) {
    for (const Path& fingerprint : list_entries(experiment)) {
      for (const Path& file : list_entries(fingerprint)) {
        RecordKey key{experiment.filename(), fingerprint.filename(), 0};
        const std::string name = file.filename();
        std::from_chars(name.data(), name.data() + name.size(), key.seed);
        const bool is_record = file == get_path(key, true) || file == get_path(key, false);
        // A killed worker may leave a temporary file. A recent one may belong to a running worker.
        const bool is_abandoned =
            name.starts_with(TemporaryDirectory::prefix) &&
            last_write_time(file, ignored) < std::chrono::file_clock::now() - std::chrono::hours(1);
        if (is_abandoned) std::filesystem::remove(file, ignored);
        if (!is_record || is_used(key)) continue;
        removal = {removal.record_count + 1, removal.byte_count + file_size(file)};
        std::filesystem::remove(file);
      }
      remove_if_empty(fingerprint);
    }
    remove_if_empty(experiment);
  }
  return removal;
}

}  // namespace rflab
