#include "rflab/harness/internal/scanner/cmake_project.hpp"

#include <algorithm>

#include "rflab/core/error.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/internal/scanner/source_summary.hpp"
#include "rflab/harness/json.hpp"

namespace rflab::scanner {
namespace {

const Json& get_list(const Json& object, const char* key) {
  static const Json empty = Json::array();
  return object.contains(key) ? object[key] : empty;
}

std::string get_text(const Json& object, const char* key) { return object.value(key, ""); }

bool has_prefix(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return text.starts_with(prefix); });
}

/// The arguments in a list of command fragments, which are quoted for a shell.
std::vector<std::string> split_fragments(const Json& fragments) {
  std::vector<std::string> arguments;
  for (const Json& entry : fragments) {
    const std::string text = get_text(entry, "fragment");
    arguments.emplace_back();
    bool is_quoted = false;
    for (size_t i = 0; i < text.size(); ++i) {
      if (text[i] == '"') {
        is_quoted = !is_quoted;
      } else if (text[i] == ' ' && !is_quoted) {
        arguments.emplace_back();
      } else {
        arguments.back() += text[text[i] == '\\' ? ++i : i];
      }
    }
  }
  std::erase(arguments, "");
  return arguments;
}

class ProgramReader {
 public:
  ProgramReader(const Path& build_directory, const std::string& configuration)
      : reply_directory_(build_directory / ".cmake/api/v1/reply"),
        build_directory_(build_directory) {
    Path index_file;  // the latest has the greatest name
    for (const auto& entry : std::filesystem::directory_iterator(reply_directory_)) {
      if (entry.path().filename().string().starts_with("index-"))
        index_file = std::max(index_file, entry.path());
    }
    const Json index = Json::parse(read_file(index_file));
    for (const Json& object : index.at("objects")) {
      if (object["kind"] == "cmakeFiles") add_build_files(read_reply(object));
      if (object["kind"] == "codemodel") list_targets(read_reply(object), configuration);
    }
  }

  CmakeProgram read(const std::string& name) {
    const auto entry = std::ranges::find(
        targets_, name, [](const auto& pair) { return get_text(pair.second, "name"); });
    require(entry != targets_.end(), "CMake's file API does not list the target {}", name);
    const Json target = read_reply(entry->second);
    for (const std::string& argument : split_fragments(target.at("link").at("commandFragments"))) {
      if (argument.starts_with("-L"))
        library_directories_.push_back(build_directory_ / argument.substr(2));
    }
    skipped_names_.insert(name + "_paper");
    add_target(entry->first);
    return program_;
  }

 private:
  [[nodiscard]] Json read_reply(const Json& reference) const {
    return Json::parse(read_file(reply_directory_ / get_text(reference, "jsonFile")));
  }

  void list_targets(const Json& model, const std::string& configuration) {
    source_directory_ = get_text(model.at("paths"), "source");
    for (const Json& entry : model.at("configurations")) {
      if (entry["name"] != configuration) continue;
      for (const char* kind : {"targets", "abstractTargets"}) {
        for (const Json& target : get_list(entry, kind)) targets_[get_text(target, "id")] = target;
      }
    }
  }

  void add_build_files(const Json& reply) {
    program_.build_files.insert(build_directory_ / "CMakeCache.txt");
    for (const Json& input : reply.at("inputs")) {
      const Path file = Path(get_text(reply.at("paths"), "source")) / get_text(input, "path");
      const bool is_package = input.contains("isExternal") && file.filename() != "CMakeLists.txt";
      if (!is_package && !input.contains("isGenerated")) program_.build_files.insert(file);
    }
  }

  void add_target(const std::string& id) {
    if (!targets_.contains(id) || skipped_names_.contains(get_text(targets_[id], "name")) ||
        !visited_ids_.insert(id).second) {
      return;
    }
    const Json target = read_reply(targets_[id]);
    add_sources(target);
    if (target.contains("imported")) {
      for (const Json& artifact : get_list(target, "artifacts"))
        add_library(get_text(artifact, "path"));
    }
    for (const char* kind : {"linkLibraries", "interfaceLinkLibraries", "objectDependencies"}) {
      for (const Json& item : get_list(target, kind))
        item.contains("id") ? add_target(get_text(item, "id"))
                            : add_library(get_text(item, "fragment"));
    }
  }

  /// `item` is a path, or a name as in -lNAME. A name that only the linker's default directories
  /// have belongs to the system.
  void add_library(std::string item) {
    std::vector<Path> candidates{build_directory_ / item};
    if (item.starts_with("-l")) item.erase(0, 2);
    for (const Path& directory : library_directories_) {
      for (const char* extension : {".so", ".a"})
        candidates.push_back(directory / ("lib" + item + extension));
    }
    const auto file = std::ranges::find_if(candidates, [](const Path& path) {
      std::error_code ignored;
      return is_regular_file(path, ignored);
    });
    if (file != candidates.end()) program_.other_files.insert(*file);
  }

  void add_sources(const Json& target) {
    // In a unity build, only the generated files that include the sources have a compile group.
    std::map<Path, Json> unity_groups;  // by extension: .c or .cxx
    std::map<Path, Json> groups;
    for (const Json& source : get_list(target, "sources")) {
      const Path file = source_directory_ / get_text(source, "path");
      const Json group = source.contains("compileGroupIndex")
                             ? target["compileGroups"][source["compileGroupIndex"].get<size_t>()]
                             : Json();
      if (!file.string().contains("/CMakeFiles/")) groups[file] = group;
      if (file.parent_path().filename() == "Unity") unity_groups[file.extension()] = group;
    }
    for (auto& [file, group] : groups) {
      if (is_translation_unit(file)) {
        if (group.is_null()) group = unity_groups[file.extension() == ".c" ? ".c" : ".cxx"];
        if (!group.is_null()) program_.translation_units.emplace(file, read_settings(group));
      } else if (!group.is_null() || file.extension() == ".o") {
        program_.other_files.insert(file);
      }
    }
  }

  [[nodiscard]] CompileSettings read_settings(const Json& group) const {
    CompileSettings settings;
    std::vector<std::string> arguments;
    for (const Json& entry : get_list(group, "defines"))
      arguments.push_back("-D" + get_text(entry, "define"));
    for (const Json& entry : get_list(group, "includes"))
      arguments.push_back("-I" + get_text(entry, "path"));
    for (const Json& entry : get_list(group, "precompileHeaders")) {
      const std::string header = get_text(entry, "header");
      settings.forced_includes.push_back(has_prefix(header, {"<", "\""}) ? header
                                                                         : '"' + header + '"');
    }
    arguments.append_range(split_fragments(get_list(group, "compileCommandFragments")));
    for (size_t i = 0; i < arguments.size(); ++i) {
      std::string argument = arguments[i];
      for (const char* flag : {"-isystem", "-iquote", "-idirafter"}) {
        if (argument.starts_with(flag)) argument = replaced(argument, flag, "-I");
      }
      if (std::ranges::contains(std::array{"-I", "-D", "-U", "-include"}, argument) &&
          i + 1 < arguments.size()) {
        argument += arguments[++i];
      }
      add_argument(argument, settings);
    }
    return settings;
  }

  void add_argument(const std::string& argument, CompileSettings& settings) const {
    if (argument.starts_with("-I")) {
      settings.include_directories.push_back(build_directory_ / argument.substr(2));
    } else if (argument.starts_with("-include")) {
      if (!argument.contains("/cmake_pch."))
        settings.forced_includes.push_back('"' + argument.substr(8) + '"');
    } else if (has_prefix(argument, {"-D", "-U", "-Ofast", "-ffast-math", "-ffp-", "-ffinite-math",
                                     "-funsafe-math", "-fassociative-math", "-freciprocal-math",
                                     "-fsingle-precision", "-fsigned-char", "-funsigned-char"}) &&
               !has_prefix(argument,
                           {"-D_FORTIFY_SOURCE", "-D_GLIBCXX_", "-DXTENSOR_ENABLE_ASSERT"})) {
      if (is_quoted_header(argument))
        settings.forced_includes.push_back(argument.substr(argument.find('=') + 1));
      settings.options.push_back(replaced(replaced(argument, build_directory_.string(), "<build>"),
                                          source_directory_.string(), "<source>"));
    }
  }

  Path reply_directory_, build_directory_, source_directory_;
  std::map<std::string, Json> targets_;  // by id
  std::set<std::string> visited_ids_;
  /// The library's own graph stands for these.
  std::set<std::string> skipped_names_{"rflab::harness", "rflab::rflab", "rflab_for_papers",
                                       "rflab_library", "rflab_method_commands"};
  std::vector<Path> library_directories_;
  CmakeProgram program_;
};

}  // namespace

bool is_translation_unit(const Path& file) {
  return std::ranges::contains(std::array{".cpp", ".cc", ".cxx", ".c++", ".c"},
                               get_extension(file));
}

CmakeProgram read_cmake_program(const Path& build_directory, const std::string& configuration,
                                const std::string& target_name) {
  return ProgramReader(build_directory, configuration).read(target_name);
}

}  // namespace rflab::scanner
