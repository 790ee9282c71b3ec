// Which files rflab may replace or delete: those that it wrote for the same output, and that have
// not changed since. Each write leaves a record in the directory .rflab beside the file. No lock
// and no extended attribute is needed, and a copy of the whole directory keeps its records.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "rflab/io/files.hpp"

namespace rflab {

enum class FileState {
  absent,
  generated,  // written for this output, and unchanged
  modified,   // written for this output, and since changed or made read-only
  foreign     // the user's, or another output's
};

/// The files that belong to one output.
///
/// A file has a *preferred* path. If that is not replaceable, the file goes to the first
/// replaceable one of its fallback paths: NAME.fresh.EXT, NAME.fresh.fresh.EXT and so on.
class OutputFiles {
 public:
  /// `output_name` tells the outputs in a directory apart: "bank.h5", "figures".
  explicit OutputFiles(std::string_view output_name);

  [[nodiscard]] FileState get_state(const Path& file) const;
  /// Whether the file is absent or generated.
  [[nodiscard]] bool is_replaceable(const Path& file) const;
  /// Every path in `directory` that was written for this output, whatever its state now.
  [[nodiscard]] std::vector<Path> list_paths(const Path& directory) const;

  /// Commits `file` over whatever is at its destination, and records it as this output's.
  void commit(const AtomicFileWriter& file) const;
  /// Does nothing unless the file is generated.
  void remove(const Path& file) const;

  /// The path that write() would use.
  [[nodiscard]] Path choose_path(const Path& preferred) const;
  /// That path, if it holds a generated file.
  [[nodiscard]] std::optional<Path> find(const Path& preferred) const;
  /// Writes to choose_path(preferred), removes a copy at any later fallback path, and returns the
  /// path. A file that already holds `bytes` is not touched.
  Path write(const Path& preferred, std::string_view bytes) const;

  /// A shell command, to be run in the file's directory, that records `file_name` as this output's.
  /// It is for a script of ours that the user runs, and is silent if it fails.
  [[nodiscard]] std::string format_record_command(const std::string& file_name) const;

  // Releases before 2.2.0 left no records. These add one to a file that has none.

  /// Adopts `file` if it holds exactly `expected_bytes`.
  void adopt_if_equal(const Path& file, std::string_view expected_bytes) const;
  /// Adopts `anchor`, whose contents the caller has verified, and those of `companions` that have
  /// not been modified since it was written. A copied directory has lost those times, so each is
  /// backed up first. Does nothing if `anchor` has a record.
  void adopt_with_anchor(const Path& anchor, std::span<const Path> companions) const;

 private:
  void adopt(const Path& file) const;

  std::string owner_id_;
};

/// Copies the file to .rflab/.before-2.2, as nothing shows whether an earlier release's file has
/// been edited. Returns false if that fails.
bool back_up_unrecorded_file(const Path& file);

/// Whether this version or a later one has written to the path, for any output.
bool has_ownership_record(const Path& file);
/// Whether rflab wrote the file, for any output, and it has not changed since.
bool is_generated_file(const Path& file);
/// Whether it is such a file, and the user did not name it.
bool is_side_file(const Path& file);

Path get_fallback_path(const Path& file);
/// Says on standard error that `preferred` was kept, unless it is `written`.
void warn_of_fallback_path(const Path& preferred, const Path& written);

/// Whether the owner has taken away the permission to write, or we lack it.
bool is_read_only(const Path& path);

/// Whether `path` is one of the `files` under any name.
bool is_among(const Path& path, std::span<const Path> files);

}  // namespace rflab
