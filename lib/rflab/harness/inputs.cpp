#include "rflab/harness/inputs.hpp"

#include <print>

#include "rflab/core/error.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/resources.hpp"

namespace rflab {
namespace {

bool is_hidden(const Path& file) { return file.filename().string().starts_with('.'); }

bool is_of_a_known_kind(const Path& file) {
  const auto& kinds = registry<InputKind>();
  return kinds.empty() ? !is_hidden(file) : std::ranges::any_of(kinds, [&](const auto& kind) {
    return kind.second.has_name(file);
  });
}

}  // namespace

std::string_view get_input_option_name() {
  return paper().inputs == "images" ? "images" : "inputs";
}

InputResolver::InputResolver(const Path& cache_directory)
    : InputResolver(resource(Path("paper") / paper().inputs), is_of_a_known_kind, cache_directory) {
}

std::vector<Path> InputResolver::find_files(const Path& directory, const std::string& input) const {
  const Path name = Path(input).filename();
  const bool is_collection = name.empty();
  const Path parent = directory / Path(input).parent_path();
  if (directory.empty() || !is_directory(parent)) return {};
  std::vector<Path> files;
  for (const auto& entry : std::filesystem::directory_iterator(parent)) {
    if (!entry.is_directory() && is_input_(entry.path()) &&
        (is_collection || entry.path().stem() == name || entry.path().filename() == name)) {
      files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  require(!is_collection || !files.empty(), "{}: the directory holds no input files",
          parent.string());
  if (!is_collection && files.size() > 1) {
    refuse("{} and {} both stand for '{}'; keep one", files[0].string(), files[1].string(), input);
  }
  return files;
}

Inputs InputResolver::resolve(const std::vector<std::string>& inputs,
                              const Path& input_directory) const {
  require(input_directory.empty() || is_directory(input_directory), "{}: no such directory",
          input_directory.string());
  Inputs resolved;
  for (const std::string& input : inputs) {
    auto& files = resolved[input] = find_files(input_directory, input);
    if (files.empty()) files = find_files(shipped_, input);
    require(!files.empty(), "{}: the input '{}' is missing", shipped_.string(), input);
  }
  return resolved;
}

void InputResolver::announce(const Path& directory) const {
  require(is_directory(directory), "{}: no such directory", directory.string());
  std::set<std::string> inputs, replaced;
  for (const auto& [id, experiment] : registry<Experiment>())
    inputs.insert_range(experiment.inputs);
  std::set<Path> used, parents;  // within the directory
  for (const std::string& input : inputs) {
    for (const Path& file : find_files(directory, input)) {
      replaced.insert(input);
      used.insert(Path(input).replace_filename(file.filename()));
      parents.insert(Path(input).parent_path());
    }
  }
  require(!replaced.empty(), "{}: nothing there is named like an input: {}", directory.string(),
          joined(inputs, ", "));
  std::println(stderr, "From {}: {}", directory.string(), joined(replaced, ", "));

  parents.insert("");
  std::set<std::string> unused;
  for (const Path& parent : parents) {
    for (const auto& entry : std::filesystem::directory_iterator(directory / parent)) {
      const Path& file = entry.path();
      const Path name = parent / file.filename();
      const bool is_note =
          !is_input_(file) && is_regular_file(shipped_ / name);  // such as the credits
      if (!used.contains(name) && !parents.contains(name) && !is_hidden(name) && !is_note)
        unused.insert(name);
    }
  }
  if (unused.empty()) return;
  std::println(stderr, "Not used, as they stand for no input: {}\nThe inputs are: {}",
               joined(unused, ", "), joined(inputs, ", "));
}

}  // namespace rflab
