// The exported tables on disk.
#include "rflab/io/ownership.hpp"
#include "rflab/report/tables.hpp"

namespace rflab {
namespace {

constexpr std::string_view table_owner = "tables";

std::vector<Path> list_table_files(const Path& directory, TableFormat format) {
  std::vector<Path> paths = OutputFiles(table_owner).list_paths(directory);
  std::erase_if(paths, [&](const Path& path) {
    return path.extension() != (format == TableFormat::csv ? ".csv" : ".tex") || !exists(path);
  });
  return paths;
}

}  // namespace

size_t write_tables(const RunEvaluation& evaluation, const Path& paper_directory,
                    TableFormat format, const Path& directory) {
  const auto tables = exported_tables(evaluation, paper_directory, format);
  const OutputFiles files(table_owner);
  create_directories(directory);
  std::vector<Path> obsolete = list_table_files(directory, format);
  for (const auto& [name, text] : tables) {
    files.adopt_if_equal(directory / name, text);
    const Path written = files.write(directory / name, text);
    warn_of_fallback_path(directory / name, written);
    std::erase(obsolete, written);
  }
  for (const Path& path : obsolete) files.remove(path);
  return tables.size();
}

bool has_exported_tables(const Path& directory, TableFormat format) {
  return !list_table_files(directory, format).empty();
}

}  // namespace rflab
