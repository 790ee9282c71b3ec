#include "rflab/harness/internal/task_batch.hpp"

#include <cstring>

#include "rflab/core/error.hpp"
#include "rflab/harness/json.hpp"

namespace rflab {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HashedFile, path, signature, checksum)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TaskSource, experiment, code_checksum, inputs, ignores_cache,
                                   max_optional_array_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TaskJob, source, assignments, fingerprint)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Task, job, seed, is_first_seed, unit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TaskBatch, cache_directory, needs_first_arrays, timeout_seconds,
                                   sources, jobs, tasks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TaskEvent, kind, task, cost_seconds, exit_status, message)

namespace {

/// Writes in place, unlike write_file, because `file` may be a MemoryFile.
void append_bytes(const Path& file, const std::string& bytes) {
  std::ofstream stream(file, std::ios::binary | std::ios::app);
  stream << bytes;
  stream.close();
  if (!stream) refuse("{}: cannot write it: {}", file.string(), std::strerror(errno));
}

}  // namespace

std::vector<TaskIndices> TaskBatch::partition(const TaskIndices& indices, size_t count) const {
  std::map<size_t, size_t> unit_ranks;
  for (const size_t index : indices) unit_ranks.try_emplace(tasks[index].unit, unit_ranks.size());
  std::vector<TaskIndices> parts(std::min(count, unit_ranks.size()));
  for (const size_t index : indices) parts[unit_ranks[tasks[index].unit] % count].push_back(index);
  return parts;
}

void write_batch(const Path& file, const TaskBatch& batch) {
  append_bytes(file, encode_cbor(batch));
}

TaskBatch read_batch(const Path& file) { return Json::from_cbor(read_file(file)); }

void write_task_indices(const Path& file, const TaskIndices& indices) {
  append_bytes(file, encode_cbor(indices));
}

TaskIndices read_task_indices(const Path& file) { return Json::from_cbor(read_file(file)); }

void append_event(const Path& file, const TaskEvent& event) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  append_bytes(file, format_json(event) + '\n');
}

std::vector<TaskEvent> EventReader::read_new_events() {
  std::ifstream stream(file_);  // opened anew, since a network file system refreshes it only then
  stream.seekg(offset_);
  std::vector<TaskEvent> events;
  for (std::string line; std::getline(stream, line) && !stream.eof(); offset_ += line.size() + 1) {
    if (const Json json = Json::parse(line, nullptr, false); json.is_object())
      events.push_back(json);
  }
  return events;
}

}  // namespace rflab
