// Joins files into a dependency graph: by their includes, and by who defines what others declare.
#pragma once

#include <functional>

#include "rflab/harness/internal/code_node.hpp"
#include "rflab/harness/internal/scanner/cmake_project.hpp"
#include "rflab/harness/internal/scanner/source_summary.hpp"

namespace rflab::scanner {

class GraphBuilder {
 public:
  /// The graph starts as `library`, whose headers are found by their names.
  GraphBuilder(std::vector<CodeNode> library, std::function<std::string(const Path&)> get_name);

  /// Adds a file with the headers that it includes, and returns its index.
  size_t add_source(const Path& file, const std::vector<Path>& search_path);
  void add_translation_unit(const Path& file, const CompileSettings& settings);
  CodeNode& add_file(const Path& file, CodeNode::Kind kind);

  /// Makes each file depend on the translation units that define what it declares.
  std::vector<CodeNode> link();

 private:
  size_t get_index(const Path& file, CodeNode::Kind kind);
  /// Returns the node that the include in `directory` names, or nothing for a system header.
  std::optional<size_t> add_include(const std::string& include, const Path& directory,
                                    const std::vector<Path>& search_path);
  /// Directly or not, with the file itself.
  [[nodiscard]] std::set<size_t> find_included_files(size_t unit) const;
  /// Where no definition of a declared name has been found, any unit that mentions it may hold one.
  void link_unresolved_names(const std::map<size_t, std::set<size_t>>& included_files);
  void add_options(size_t unit, std::vector<std::string> options);

  std::vector<CodeNode> nodes_;
  std::function<std::string(const Path&)> get_name_;
  std::map<std::string, size_t> library_indices_;
  std::map<std::pair<Path, CodeNode::Kind>, size_t> indices_;
  std::map<size_t, SourceSummary> summaries_;
  std::multimap<size_t, std::vector<std::string>> unit_options_;
  std::set<std::pair<size_t, std::vector<Path>>> visited_;  // a file's includes depend on the path
  bool is_ndebug_used_ = false;
};

}  // namespace rflab::scanner
