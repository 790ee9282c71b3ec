// Whole files: reading, checksums, and writing that never leaves half a file behind.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace rflab {

using Path = std::filesystem::path;

std::string read_file(const Path& path);

/// Refuses, with its name, a file that is absent, empty, not ordinary or not ours to read.
void require_readable(const Path& path);

/// The end of a file's name, in lower case: ".png".
std::string get_extension(const Path& path);

/// A file's bytes, which take up memory only once they are looked at.
class MappedFile {
 public:
  explicit MappedFile(const Path& path);
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  [[nodiscard]] std::string_view bytes() const { return {data_, size_}; }
  /// Gives that memory back. The bytes can still be read.
  void release() const;

 private:
  char* data_ = nullptr;
  std::size_t size_ = 0;
};

/// SHA-256 in hexadecimal, as sha256sum prints it.
std::string compute_checksum(std::string_view bytes);
std::string file_checksum(const Path& path);

enum class Durability {
  flushed,   // on disk before the rename, so a power failure leaves the old contents or the new
  unflushed  // for a temporary file, or one whose reader detects damage and recomputes it
};

/// A file that is written under a temporary name beside its destination, and replaces it only on
/// commit(). Until then, and after any failure, an earlier file of that name stays as it was.
/// The new file takes the earlier one's permissions.
class AtomicFileWriter {
 public:
  /// Refuses at once a destination that cannot be written. Removes the temporary files that killed
  /// processes have left in its directory.
  explicit AtomicFileWriter(Path destination, Durability durability = Durability::flushed);
  ~AtomicFileWriter();
  AtomicFileWriter(const AtomicFileWriter&) = delete;
  AtomicFileWriter& operator=(const AtomicFileWriter&) = delete;

  [[nodiscard]] const Path& temporary() const { return temporary_; }
  [[nodiscard]] const Path& destination() const { return destination_; }
  void write(std::string_view bytes) const;
  void append(std::string_view bytes) const;
  /// Starts the transfer to disk of what has been written, so that commit() has less to wait for.
  void start_writeback() const;
  void commit() const;

 private:
  Path destination_, target_, temporary_;  // the target is the destination with links followed
  Durability durability_;
};

/// Writes through an AtomicFileWriter.
void write_file(const Path& path, std::string_view bytes,
                Durability durability = Durability::flushed);

/// A new empty folder, removed with all that it holds at the end of its scope.
class TemporaryDirectory {
 public:
  explicit TemporaryDirectory(const Path& parent = std::filesystem::temp_directory_path());
  ~TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;

  [[nodiscard]] const Path& path() const { return path_; }
  Path operator/(const Path& name) const { return path_ / name; }

  static constexpr std::string_view prefix = ".rflab-";

 private:
  Path path_;
};

/// From now on a signal that asks the process to end, such as SIGINT or SIGPIPE, first removes
/// every AtomicFileWriter and TemporaryDirectory. For a program's main(), not for a library.
void remove_temporaries_on_signals();

/// Never returns if one of those signals has arrived, so that the signal ends the process and the
/// errors that it causes, such as EPIPE, are not reported.
void block_if_signalled();

/// While it exists, those signals call `action` before they end the process. The action runs on an
/// ordinary thread, and must create no temporary file. At most one may exist at a time.
class SignalCleanup {
 public:
  explicit SignalCleanup(std::function<void()> action);
  ~SignalCleanup();
  SignalCleanup(const SignalCleanup&) = delete;
  SignalCleanup& operator=(const SignalCleanup&) = delete;
};

}  // namespace rflab
