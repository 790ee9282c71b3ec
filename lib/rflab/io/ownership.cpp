// The record of one write to DIR/NAME is the empty file DIR/.rflab/NAME.d/DIGEST-OWNER-WRITER,
// where WRITER is the stem of the temporary file. It is created before the rename and never
// changed. A write removes only the records of writes that had ended before its own rename, so
// however processes interleave, the contents at DIR/NAME have a record.
#include "rflab/io/ownership.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <print>

#include "rflab/core/error.hpp"
#include "rflab/io/file_descriptor.hpp"

namespace rflab {
namespace {

constexpr std::string_view record_directory_name = ".rflab";
constexpr size_t digest_length = 64, owner_id_length = 16;
/// Hashing a larger file would take a noticeable time, so its size and modification time stand for
/// its contents.
constexpr std::uintmax_t max_hashed_bytes = 64U << 20U;
/// The most time that passed between the writes of one command of an earlier release.
constexpr std::chrono::seconds max_companion_delay{60};

struct OwnershipRecord {
  Path path;
  std::string digest, owner_id, writer;
};

std::string compute_owner_id(std::string_view output_name) {
  return compute_checksum(output_name).substr(0, owner_id_length);
}

std::string compute_digest(const Path& file) {
  const std::uintmax_t size = file_size(file);
  if (size <= max_hashed_bytes) return file_checksum(file);
  return compute_checksum(std::format("{} {}", size, last_write_time(file).time_since_epoch()));
}

Path get_record_directory(const Path& file) {
  // The suffix keeps the directory out of a recursive search for *.png or data.h5.
  return file.parent_path() / record_directory_name / file.filename().concat(".d");
}

std::vector<OwnershipRecord> read_records(const Path& file) {
  constexpr size_t owner_offset = digest_length + 1,
                   writer_offset = owner_offset + owner_id_length + 1;
  std::vector<OwnershipRecord> records;
  std::error_code absent;
  for (const auto& entry :
       std::filesystem::directory_iterator(get_record_directory(file), absent)) {
    const std::string name = entry.path().filename();
    if (name.size() <= writer_offset) continue;
    records.push_back({entry.path(), name.substr(0, digest_length),
                       name.substr(owner_offset, owner_id_length), name.substr(writer_offset)});
  }
  return records;
}

/// Records the bytes of `contents` as those of `file`. Returns false if that fails, as where .rflab
/// is another user's; `file` then counts as the user's, which loses nothing.
bool create_record(const Path& file, const Path& contents, const std::string& owner_id) try {
  const Path directory = get_record_directory(file);
  const auto parent_permissions = status(absolute(file).parent_path()).permissions();
  for (const Path& level : {directory.parent_path(), directory}) {
    // Whoever may write the file may record it, whatever our umask. FAT has no permissions.
    if (std::error_code ignored; create_directory(level))
      permissions(level, parent_permissions, ignored);
  }
  const std::string writer = contents == file ? "adopted" : contents.stem();
  FileDescriptor(directory / std::format("{}-{}-{}", compute_digest(contents), owner_id, writer),
                 O_WRONLY | O_CREAT)
      .close();
  return true;
} catch (const std::system_error&) {
  return false;
}

/// Changes whenever the file is replaced or written. Empty if it is absent.
std::string get_file_version(const Path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return "";
  return std::format("{} {} {}", status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

/// The state of `file` by the records that satisfy is_relevant(record).
FileState find_state(const Path& file, const auto& is_relevant) {
  const auto compare_with_records = [&] {
    auto records = read_records(file);
    std::erase_if(records, std::not_fn(is_relevant));
    try {
      if (records.empty() || !is_regular_file(file)) return FileState::foreign;
      if (is_read_only(file)) return FileState::modified;
      return is_empty(file) ||
                     std::ranges::contains(records, compute_digest(file), &OwnershipRecord::digest)
                 ? FileState::generated
                 : FileState::modified;
    } catch (const std::runtime_error&) {
      return FileState::modified;  // it is unreadable, or has just been removed
    }
  };
  // Another process may replace the file, and remove its record, during the comparison.
  FileState state = FileState::absent;
  std::string version;
  std::error_code ignored;
  for (int attempt = 0; attempt < 100 && state != FileState::generated; ++attempt) {
    const std::string previous = std::exchange(version, get_file_version(file));
    if (version.empty())
      return is_symlink(symlink_status(file, ignored)) ? FileState::foreign : FileState::absent;
    if (version == previous) break;
    state = compare_with_records();
  }
  return state;
}

bool has_contents(const Path& file, std::string_view bytes) try {
  std::error_code absent;
  return file_size(file, absent) == bytes.size() && read_file(file) == bytes;
} catch (const InputError&) {
  return false;
}

}  // namespace

OutputFiles::OutputFiles(std::string_view output_name) : owner_id_(compute_owner_id(output_name)) {}

FileState OutputFiles::get_state(const Path& file) const {
  return find_state(file,
                    [&](const OwnershipRecord& record) { return record.owner_id == owner_id_; });
}

bool OutputFiles::is_replaceable(const Path& file) const {
  const FileState state = get_state(file);
  return state == FileState::absent || state == FileState::generated;
}

std::vector<Path> OutputFiles::list_paths(const Path& directory) const {
  std::vector<Path> paths;
  std::error_code absent;
  for (const auto& entry :
       std::filesystem::directory_iterator(directory / record_directory_name, absent)) {
    const Path file = directory / entry.path().stem();
    if (std::ranges::contains(read_records(file), owner_id_, &OwnershipRecord::owner_id))
      paths.push_back(file);
  }
  return paths;
}

void OutputFiles::commit(const AtomicFileWriter& file) const {
  auto superseded = read_records(file.destination());
  std::erase_if(superseded, [&](const OwnershipRecord& record) {
    return exists(file.temporary().parent_path() /
                  (record.writer + file.temporary().extension().string()));
  });
  if (!create_record(file.destination(), file.temporary(), owner_id_)) {
    std::println(stderr, "{}: cannot write {}, so the file will count as yours",
                 file.destination().string(), get_record_directory(file.destination()).string());
  }
  file.commit();
  std::error_code ignored;  // a leftover record matches only contents that rflab wrote
  for (const OwnershipRecord& record : superseded) std::filesystem::remove(record.path, ignored);
}

void OutputFiles::remove(const Path& file) const {
  if (get_state(file) == FileState::generated) std::filesystem::remove(file);
}

Path OutputFiles::choose_path(const Path& preferred) const {
  Path file = preferred;
  while (!is_replaceable(file)) file = get_fallback_path(file);
  return file;
}

std::optional<Path> OutputFiles::find(const Path& preferred) const {
  for (Path file = preferred;; file = get_fallback_path(file)) {
    const FileState state = get_state(file);
    if (state == FileState::absent) return std::nullopt;
    if (state == FileState::generated) return file;
  }
}

Path OutputFiles::write(const Path& preferred, std::string_view bytes) const {
  Path file = choose_path(preferred);
  if (!has_contents(file, bytes)) {
    const AtomicFileWriter writer(file);
    writer.write(bytes);
    commit(writer);
  }
  for (Path later = get_fallback_path(file); has_ownership_record(later);
       later = get_fallback_path(later)) {
    remove(later);
  }
  return file;
}

std::string OutputFiles::format_record_command(const std::string& file_name) const {
  return std::format(
      "(mkdir -p {0} && touch {0}/$(sha256sum < {1} | cut -c 1-{2})-{3}-script) 2>/dev/null",
      get_record_directory(file_name).string(), file_name, digest_length, owner_id_);
}

void OutputFiles::adopt(const Path& file) const {
  if (is_regular_file(file) && !has_ownership_record(file)) create_record(file, file, owner_id_);
}

void OutputFiles::adopt_if_equal(const Path& file, std::string_view expected_bytes) const {
  if (!has_ownership_record(file) && has_contents(file, expected_bytes)) adopt(file);
}

void OutputFiles::adopt_with_anchor(const Path& anchor, std::span<const Path> companions) const {
  std::error_code error;
  const auto anchor_time = last_write_time(anchor, error);
  if (error || has_ownership_record(anchor)) return;
  for (const Path& file : companions) {
    const auto time = last_write_time(file, error);
    if (error || time > anchor_time + max_companion_delay || has_ownership_record(file)) continue;
    if (back_up_unrecorded_file(file)) adopt(file);
  }
  adopt(anchor);  // last, so that an overlapping run does not skip the companions
}

bool back_up_unrecorded_file(const Path& file) {
  const Path directory = file.parent_path() / record_directory_name / ".before-2.2";
  std::error_code error;
  create_directories(directory, error);
  if (!error)
    copy_file(file, directory / file.filename().concat(".bak"),
              std::filesystem::copy_options::skip_existing, error);
  return !error;
}

bool has_ownership_record(const Path& file) { return !read_records(file).empty(); }

bool is_generated_file(const Path& file) {
  return find_state(file, [](const OwnershipRecord&) { return true; }) == FileState::generated;
}

bool is_side_file(const Path& file) {
  const std::string own_id = compute_owner_id(file.filename().native());
  return find_state(file, [&](const OwnershipRecord& record) {
           return record.owner_id != own_id;
         }) == FileState::generated;
}

Path get_fallback_path(const Path& file) {
  return Path(file).replace_extension(".fresh" + file.extension().string());
}

void warn_of_fallback_path(const Path& preferred, const Path& written) {
  if (preferred == written) return;
  std::println(stderr,
               "Kept {}, which rflab did not write for this output or which has changed since, and "
               "wrote {}",
               preferred.string(), written.filename().string());
}

bool is_read_only(const Path& path) {
  using enum std::filesystem::perms;
  return (status(path).permissions() & owner_write) == none || access(path.c_str(), W_OK) != 0;
}

bool is_among(const Path& path, std::span<const Path> files) {
  std::error_code absent;
  return std::ranges::any_of(files,
                             [&](const Path& file) { return equivalent(path, file, absent); });
}

}  // namespace rflab
