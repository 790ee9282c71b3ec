// Where the declared inputs of experiments come from. To the harness an input is a file with a
// checksum; what is in it is the experiment's business.
#pragma once

#include "rflab/harness/checksum_cache.hpp"
#include "rflab/harness/experiment.hpp"

namespace rflab {

class InputResolver {
 public:
  /// For the inputs that came with the program. `cache_directory` need not exist.
  explicit InputResolver(const Path& cache_directory);
  /// `is_input` tells by its name an input from the other files that a directory may hold.
  InputResolver(Path shipped, bool (*is_input)(const Path&), const Path& cache_directory)
      : checksums(cache_directory), shipped_(std::move(shipped)), is_input_(is_input) {}

  /// The files that `directory` has for an input: for "data" the one with that name or stem, for
  /// "train/" those in that subdirectory. Empty if it has none. Refuses two with one stem.
  [[nodiscard]] std::vector<Path> find_files(const Path& directory, const std::string& input) const;

  /// Each input from `input_directory` if that has it, and otherwise as shipped.
  [[nodiscard]] Inputs resolve(const std::vector<std::string>& inputs,
                               const Path& input_directory) const;

  /// Says on standard error which inputs the user's `directory` replaces, and which of its files
  /// replace nothing. Refuses a directory that replaces nothing at all.
  void announce(const Path& directory) const;

  ChecksumCache checksums;

 private:
  Path shipped_;
  bool (*is_input_)(const Path&);
};

/// What the program calls its inputs: "images" if it keeps them in paper/images, else "inputs".
std::string_view get_input_option_name();

}  // namespace rflab
