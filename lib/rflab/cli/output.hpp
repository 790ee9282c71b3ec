// The file that a command writes with -o, and those beside it.
#pragma once

#include <future>
#include <map>

#include "rflab/cli/command.hpp"
#include "rflab/image/page.hpp"
#include "rflab/io/hdf5.hpp"
#include "rflab/io/ownership.hpp"
#include "rflab/plot/figure.hpp"

namespace rflab::cli {

/// Every command with an Output lists this.
inline constexpr Flag force_output_option{
    .name = "force", .help = "Let -o replace a file that is yours, an input or read-only"};

/// And every one with a picture, this.
inline constexpr Flag no_picture_option{
    .name = "no-picture", .help = "Draw no picture beside the output, which is quicker"};

/// The pages that IMAGE operands stand for. In a folder, the pictures that earlier commands drew
/// beside their outputs are passed over, or a rerun would learn from them.
std::vector<Page> training_pages(const std::vector<std::string>& operands);

/// Make it before the work starts. It refuses at once a missing -o, a place that cannot be written,
/// and, without --force, a file that is an input, read-only, not rflab's or changed. Nothing
/// appears on disk before commit().
class Output {
 public:
  enum class With { nothing, picture };

  /// An HDF5 file, with the options and the inputs' checksums as attributes. Refuses a name
  /// whose extension is not one of HDF5's.
  Output(const Arguments& arguments, std::string_view kind, const std::vector<Path>& inputs,
         With with = With::nothing);
  /// A file of any other format.
  Output(const Arguments& arguments, const std::vector<Path>& inputs, With with = With::nothing);

  Hdf5Writer& file() { return file_.value(); }
  const AtomicFileWriter& pending() { return pending_.value(); }
  /// Another file, such as ".csv". The user did not name it, so it replaces only this output's
  /// own: bank.h5 gets bank.csv, or bank.h5.csv if that name is taken.
  const AtomicFileWriter& beside(const std::string& extension);

  /// Starts on the PNG that goes beside the file. With a thread to spare, it is drawn while the
  /// file is written.
  void draw(Figure picture);
  /// If a picture could not be drawn, the result stands, with a warning.
  void commit();

 private:
  void require_replaceable() const;
  void commit_picture();
  /// The paths that a side file may have, in order of preference. No file has the last.
  [[nodiscard]] std::vector<Path> list_side_paths(const std::string& extension) const;
  [[nodiscard]] Path choose_side_path(const std::string& extension) const;
  void commit_side_file(const std::string& extension, const AtomicFileWriter& file) const;
  void remove_side_files(const std::string& extension, const Path& kept_path) const;

  Path path_;
  std::vector<Path> inputs_;
  OutputFiles files_;
  bool is_forced_, has_picture_, draws_picture_;
  std::optional<Hdf5Writer> file_;
  std::optional<AtomicFileWriter> pending_;
  std::map<std::string, AtomicFileWriter> side_files_;  // by extension
  std::future<std::string> png_;
};

}  // namespace rflab::cli
