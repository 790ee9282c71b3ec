#include "rflab/cli/output.hpp"

#include <print>
#include <ranges>

#include "rflab/core/parallel.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/json.hpp"
#include "rflab/plot/gnuplot.hpp"

namespace rflab::cli {
namespace {

/// Any other extension may name another format, which a reader would then expect.
constexpr std::array<std::string_view, 4> hdf5_extensions{".h5", ".hdf5", ".hdf", ".he5"};

const Arguments& require_hdf5_name(const Arguments& arguments) {
  const std::string extension = get_extension(arguments[output_option]);
  require(extension.empty() || std::ranges::contains(hdf5_extensions, extension),
          "{}: this command cannot write {} files; for HDF5, use one of the extensions {}",
          arguments[output_option], extension, joined(hdf5_extensions, ", "));
  return arguments;  // NOLINT(bugprone-return-const-ref-from-parameter): it is no temporary
}

/// Releases before 2.2.0 left no ownership records, but name themselves in an HDF5 output.
bool is_output_of_earlier_release(const Path& file) try {
  const auto version = Hdf5Reader(file).attribute<std::string>("program_version");
  return !has_ownership_record(file) &&
         std::ranges::contains(std::array{"1.0.0", "2.0.0", "2.1.0"}, version);
} catch (const InputError&) {
  return false;
}

}  // namespace

std::vector<Page> training_pages(const std::vector<std::string>& operands) {
  std::vector<Page> pages = image_pages(operands);
  std::erase_if(pages, [&](const Page& page) {
    return (is_rendered_png(page.file) || is_side_file(page.file)) &&
           !std::ranges::contains(operands, page.file.string());
  });
  require(!pages.empty(), "{}: the folder holds only pictures that rflab drew", operands.at(0));
  return pages;
}

Output::Output(const Arguments& arguments, const std::vector<Path>& inputs, With with)
    : path_(arguments[output_option]),
      inputs_(inputs),
      files_(path_.filename().native()),
      is_forced_(arguments[force_output_option]),
      has_picture_(with == With::picture),
      draws_picture_(has_picture_ && !arguments[no_picture_option]) {
  require(arguments.given(output_option), "name the file to write with -o FILE");
  pending_.emplace(path_);
  require_replaceable();
}

Output::Output(const Arguments& arguments, std::string_view kind, const std::vector<Path>& inputs,
               With with)
    : Output(require_hdf5_name(arguments), inputs, with) {
  pending_.reset();
  file_.emplace(path_, kind);

  // Where the file goes and how many threads made it do not change what is in it.
  auto parameters = arguments.texts();
  for (const char* name : {"output", "force", "no-picture", "threads", "json"})
    parameters.erase(name);
  file_->attribute("parameters", format_json(parameters));
  if (parameters.contains("seed")) {
    file_->attribute("seed", static_cast<std::int64_t>(arguments[seed_option]));
  }
  const auto sums = parallel_map(inputs.size(), [&](size_t i) { return file_checksum(inputs[i]); });
  const std::map<std::string, std::string> named(std::from_range, std::views::zip(inputs, sums));
  file_->attribute("input_checksums", format_json(named));
}

void Output::require_replaceable() const {
  if (is_forced_ || !is_regular_file(path_)) return;
  const auto require_not = [&](bool condition, std::string_view description) {
    require(!condition,
            "{}: the output would replace {}; choose another name with -o, or add --force",
            path_.string(), description);
  };
  require_not(is_among(path_, inputs_), "an input");
  require_not(is_read_only(path_), "a read-only file");
  require_not(!is_empty(path_) && !is_generated_file(path_) &&
                  !is_generated_file(canonical(path_)) && !is_output_of_earlier_release(path_),
              "a file that rflab did not write, or that has changed since");
}

std::vector<Path> Output::list_side_paths(const std::string& extension) const {
  std::vector<Path> paths{Path(path_).concat(extension)};
  std::error_code too_long;
  while (exists(paths.back(), too_long) || has_ownership_record(paths.back()))
    paths.push_back(get_fallback_path(paths.back()));
  if (path_.has_extension()) paths.insert(paths.begin(), Path(path_).replace_extension(extension));
  std::erase_if(paths, [&](const Path& path) {
    return path == path_ || is_among(path, inputs_) || is_among(path, {&path_, 1});
  });
  return paths;
}

Path Output::choose_side_path(const std::string& extension) const {
  const std::vector<Path> paths = list_side_paths(extension);
  return *std::ranges::find_if(paths.begin(), paths.end() - 1,
                               [&](const Path& path) { return files_.is_replaceable(path); });
}

const AtomicFileWriter& Output::beside(const std::string& extension) {
  return side_files_.try_emplace(extension, choose_side_path(extension)).first->second;
}

void Output::commit_side_file(const std::string& extension, const AtomicFileWriter& file) const {
  const Path path = choose_side_path(extension);
  if (!exists(path)) warn_of_fallback_path(list_side_paths(extension).front(), path);
  if (path == file.destination()) {
    files_.commit(file);
  } else {  // a file has appeared or gone during the work
    files_.write(path, read_file(file.temporary()));
  }
  remove_side_files(extension, path);
}

void Output::remove_side_files(const std::string& extension, const Path& kept_path) const {
  for (const Path& path : list_side_paths(extension)) {
    if (path != kept_path) files_.remove(path);
  }
}

void Output::draw(Figure picture) {
  if (!draws_picture_) return;
  png_ = std::async(thread_count() > 1 ? std::launch::async : std::launch::deferred,
                    render_marked_png, std::move(picture));
}

void Output::commit() {
  require_replaceable();  // again, since the work may have taken hours
  if (!is_forced_ && is_regular_file(path_) && is_output_of_earlier_release(path_))
    require(back_up_unrecorded_file(path_),
            "{}: cannot back up this earlier output; add --force to replace it", path_.string());
  files_.commit(file_ ? file_->close() : pending());
  for (const auto& [extension, file] : side_files_) commit_side_file(extension, file);
  if (has_picture_) commit_picture();
}

void Output::commit_picture() {
  const std::string extension = ".png";
  try {
    if (png_.valid()) {
      const AtomicFileWriter file(choose_side_path(extension));
      file.write(png_.get());
      return commit_side_file(extension, file);
    }
  } catch (const std::exception& error) {
    std::println(stderr, "rflab: {} is written, but has no picture: {}", path_.string(),
                 error.what());
  }
  remove_side_files(extension, {});  // an older picture shows another result
}

}  // namespace rflab::cli
