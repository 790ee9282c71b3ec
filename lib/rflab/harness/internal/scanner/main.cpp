// The build runs this program to write a dependency graph, as CBOR:
//
//   rflab-scanner library OUTPUT LIB_DIRECTORY
//   rflab-scanner paper OUTPUT LIBRARY_GRAPH ROOT BUILD_DIRECTORY TARGET --config=NAME [FILE...]
//
// For a paper, it also writes the git commit to commit.txt beside OUTPUT.
#include <cstdio>

#include "rflab/core/error.hpp"
#include "rflab/harness/internal/scanner/graph_builder.hpp"
#include "rflab/harness/json.hpp"
#include "rflab/harness/listing.hpp"
#include "rflab/io/process.hpp"

namespace rflab::scanner {
namespace {

/// An unchanged file keeps its time stamp, so that nothing is rebuilt.
void write_if_changed(const Path& path, const std::string& bytes) {
  if (!exists(path) || read_file(path) != bytes) write_file(path, bytes);
}

bool is_inside(const Path& file, const Path& directory) {
  return *file.lexically_relative(directory).begin() != "..";
}

/// Its nodes have no paths, since it is also installed.
std::vector<CodeNode> scan_library(const Path& directory) {
  GraphBuilder builder({}, [&](const Path& file) { return file.lexically_relative(directory); });
  for (const Path& file : list_files(directory / "rflab", ".hpp"))
    builder.add_source(file, {directory});
  for (const Path& file : list_files(directory / "rflab", ".cpp")) {
    if (!is_inside(file, directory / "rflab/harness/internal/scanner"))
      builder.add_translation_unit(file, {.include_directories = {directory}});
  }
  std::vector<CodeNode> nodes = builder.link();
  for (CodeNode& node : nodes) {
    for (const char* module : {"rflab/cli/", "rflab/plot/", "rflab/claims/", "rflab/report/"}) {
      if (node.name.starts_with(module)) node.affects_results = false;
    }
    node.is_global = false;  // the linker takes from an archive only what something refers to
    node.path.clear();
  }
  return nodes;
}

std::vector<CodeNode> scan_paper(const Path& library_graph, const Path& root,
                                 const Path& build_directory, const CmakeProgram& program,
                                 std::span<const std::string> extra_files) {
  std::vector<CodeNode> library = Json::from_cbor(read_file(library_graph));
  // Only a build directory's kit links to the library's sources.
  if (const Path sources = library_graph.parent_path() / "sources"; exists(sources)) {
    for (CodeNode& node : library) node.path = canonical(sources) / node.name;
  }
  GraphBuilder builder(library, [&](const Path& file) {
    const bool is_generated = build_directory != root && is_inside(file, build_directory);
    return is_inside(file, root) && !is_generated ? file.lexically_relative(root) : file.filename();
  });
  for (const auto& [file, settings] : program.translation_units)
    builder.add_translation_unit(file, settings);
  for (const Path& file : program.other_files)
    builder.add_file(file, CodeNode::Kind::bytes).is_global = true;
  for (const Path file : extra_files) {
    if (is_translation_unit(file)) continue;
    const bool is_header = is_quoted_header(file.string() + '"');
    builder.add_file(file, is_header ? CodeNode::Kind::source : CodeNode::Kind::bytes).is_global =
        true;
  }
  for (const Path& file : program.build_files) builder.add_file(file, CodeNode::Kind::build);
  return builder.link();
}

std::string get_git_commit(const Path& root) try {
  const ProcessResult result = run_process({"git", "rev-parse", "--verify", "HEAD"}, root);
  return result.status == 0 ? result.out : "";
} catch (const Failure&) {
  return "";  // git is optional
}

/// Writes the graph that `scan` returns. A node without a path is a file in `directory`, if given.
///
/// The build compiles by time stamps, so it passes over a source that has been replaced by an older
/// file, as `mv` and `cp -p` do. The graph must not vouch for that, so this touches it and fails.
void write_graph(const Path& output, const Path& directory,
                 const std::function<std::vector<CodeNode>()>& scan) {
  const Path stamp = Path(output).replace_extension(".stamp");
  std::map<std::pair<std::string, std::string>, std::string>
      previous_checksums;  // by name and path
  std::filesystem::file_time_type previous_scan_time;
  if (exists(output) && exists(stamp)) {
    previous_scan_time = last_write_time(stamp);
    for (const Json& node : Json::from_cbor(read_file(output)))
      previous_checksums[{node.at("name"), node.at("path")}] = node.at("checksum");
  }
  write_file(stamp, "");
  const std::vector<CodeNode> nodes = scan();
  std::string skipped_files;
  for (const CodeNode& node : nodes) {
    const auto previous = previous_checksums.find({node.name, node.path});
    const Path file = node.path.empty() ? directory / node.name : Path(node.path);
    const bool has_changed =
        previous != previous_checksums.end() && previous->second != node.checksum;
    if (!has_changed || node.kind != CodeNode::Kind::source || !file.is_absolute() ||
        !exists(file) || last_write_time(file) >= previous_scan_time) {
      continue;
    }
    last_write_time(file, std::chrono::file_clock::now());
    skipped_files.append("\n  ").append(file.string());
  }
  require(skipped_files.empty(),
          "these sources have changed but kept an old time stamp, so they were not compiled. "
          "Their stamps are now updated; build again.{}",
          skipped_files);
  write_if_changed(output, encode_cbor(nodes));
}

void run_scanner(const std::vector<std::string>& arguments) {
  const Path output = arguments.at(1);
  if (arguments[0] == "library") {
    const Path directory = canonical(Path(arguments.at(2)));
    return write_graph(output, directory, [&] { return scan_library(directory); });
  }
  const Path root = canonical(Path(arguments.at(3))), build_directory = arguments.at(4);
  const std::string configuration = arguments.at(6).substr(arguments[6].find('=') + 1);
  write_graph(output, {}, [&] {
    return scan_paper(arguments[2], root, canonical(build_directory),
                      read_cmake_program(build_directory, configuration, arguments[5]),
                      std::span(arguments).subspan(7));
  });
  write_if_changed(output.parent_path() / "commit.txt", get_git_commit(root));
}

}  // namespace
}  // namespace rflab::scanner

int main(int count, char** arguments) try {
  rflab::scanner::run_scanner({arguments + 1, arguments + count});
} catch (const std::exception& error) {
  std::fprintf(stderr, "rflab-scanner: %s\n", error.what());
  return 1;
}
