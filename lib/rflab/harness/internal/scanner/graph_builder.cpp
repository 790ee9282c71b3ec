#include "rflab/harness/internal/scanner/graph_builder.hpp"

#include <algorithm>
#include <ranges>

#include "rflab/core/text.hpp"

namespace rflab::scanner {
namespace {

using Kind = CodeNode::Kind;

/// Whether the header is of a library that rflab's headers use. Its version is provenance, whether
/// or not it is installed in the compiler's default directories.
bool is_dependency_header(const Path& name) {
  return !name.empty() &&
         std::ranges::contains(std::array{"xtensor", "xtensor-blas", "xtl", "boost", "nlohmann"},
                               name.begin()->string());
}

bool is_header(const Path& file) {
  return std::ranges::contains(std::array{".h", ".hh", ".hpp", ".hxx", ""}, get_extension(file));
}

struct Symbol {
  std::set<size_t> declaring_files, defining_units;
};

/// The files whose declaration of the symbol `unit` may define. One that it does not include
/// declares a namesake if that is a class, or if both have a counterpart that goes with an include.
std::set<size_t> find_users(size_t unit, const std::string& key, const Symbol& symbol,
                            const std::map<size_t, std::set<size_t>>& included_files) {
  const auto includes = [&](size_t source, size_t file) {
    return source != file && included_files.at(source).contains(file);
  };
  const bool is_declared =
      std::ranges::any_of(symbol.declaring_files, std::bind_front(includes, unit));
  std::set<size_t> users = symbol.declaring_files;
  std::erase_if(users, [&](size_t file) {
    const bool is_defined =
        std::ranges::any_of(symbol.defining_units, std::bind_back(includes, file));
    return !includes(unit, file) &&
           (key.starts_with(class_key_prefix) || (is_declared && is_defined));
  });
  return users;
}

}  // namespace

GraphBuilder::GraphBuilder(std::vector<CodeNode> library,
                           std::function<std::string(const Path&)> get_name)
    : nodes_(std::move(library)), get_name_(std::move(get_name)) {
  for (const auto& [index, node] : std::views::enumerate(nodes_))
    library_indices_[node.name] = index;
}

size_t GraphBuilder::get_index(const Path& file, Kind kind) {
  const Path path = weakly_canonical(file.parent_path()) / file.filename();
  const auto [entry, is_new] = indices_.try_emplace({path, kind}, nodes_.size());
  if (!is_new) return entry->second;
  CodeNode& node = nodes_.emplace_back(kind, get_name_(path), path);
  if (!is_regular_file(file)) return entry->second;  // the build has yet to generate it
  if (kind != Kind::source) {
    node.checksum = file_checksum(file);
    return entry->second;
  }
  const auto tokens = cpp::tokenise(read_file(file));
  node.checksum = cpp::compute_token_checksum(tokens);
  node.experiment_ids = (summaries_[entry->second] = summarise_source(tokens)).experiment_ids;
  is_ndebug_used_ = is_ndebug_used_ || std::ranges::contains(tokens, "NDEBUG", &cpp::Token::text);
  return entry->second;
}

std::optional<size_t> GraphBuilder::add_include(const std::string& include, const Path& directory,
                                                const std::vector<Path>& search_path) {
  if (!include.starts_with('"') && !include.starts_with('<')) return std::nullopt;
  const std::string name = include.substr(1, include.size() - 2);
  if (library_indices_.contains(name)) return library_indices_[name];
  if (is_dependency_header(name)) return std::nullopt;
  std::vector<Path> directories = search_path;
  if (include.starts_with('"')) directories.insert(directories.begin(), directory);
  for (const Path& parent : directories) {
    if (std::error_code ignored; is_regular_file(parent / name, ignored))
      return add_source(parent / name, search_path);
  }
  return std::nullopt;
}

size_t GraphBuilder::add_source(const Path& file, const std::vector<Path>& search_path) {
  const size_t index = get_index(file, Kind::source);
  if (!visited_.emplace(index, search_path).second) return index;
  for (const std::string& include : summaries_[index].includes) {
    if (const auto header = add_include(include, file.parent_path(), search_path))
      nodes_[index].dependencies.insert(*header);
  }
  return index;
}

void GraphBuilder::add_translation_unit(const Path& file, const CompileSettings& settings) {
  const size_t index = add_source(file, settings.include_directories);
  for (const std::string& include : settings.forced_includes) {
    const auto header = add_include(include, file.parent_path(), settings.include_directories);
    // Precompiling one of rflab's headers changes no result.
    if (header && *header >= library_indices_.size()) nodes_[index].dependencies.insert(*header);
  }
  unit_options_.emplace(index, settings.options);
}

CodeNode& GraphBuilder::add_file(const Path& file, Kind kind) {
  return nodes_[get_index(file, kind)];
}

void GraphBuilder::add_options(size_t unit, std::vector<std::string> options) {
  if (!is_ndebug_used_) std::erase(options, "-DNDEBUG");  // it only tells the build type
  if (options.empty()) return;
  nodes_[unit].dependencies.insert(nodes_.size());
  nodes_.push_back({.kind = Kind::options,
                    .name = "the compile options of " + nodes_[unit].name,
                    .checksum = compute_checksum(joined(options, "\n"))});
}

std::set<size_t> GraphBuilder::find_included_files(size_t unit) const {
  std::set<size_t> files;
  for (std::vector pending{unit}; !pending.empty();) {
    const size_t index = pending.back();
    pending.pop_back();
    if (files.insert(index).second) pending.append_range(nodes_[index].dependencies);
  }
  return files;
}

void GraphBuilder::link_unresolved_names(const std::map<size_t, std::set<size_t>>& included_files) {
  std::set<std::string> defined_keys;
  for (const SourceSummary& summary : std::views::values(summaries_)) {
    defined_keys.insert_range(summary.defined_keys);
    defined_keys.insert_range(summary.figure_keys);
  }
  for (const auto& [file, summary] : summaries_) {
    for (const auto& [name, name_keys] : summary.keys_by_declared_name) {
      if (std::ranges::any_of(name_keys,
                              [&](const std::string& key) { return defined_keys.contains(key); }))
        continue;
      for (const size_t unit : std::views::keys(included_files)) {
        if (unit != file && summaries_.at(unit).identifiers.contains(name))
          nodes_[file].dependencies.insert(unit);
      }
    }
  }
}

std::vector<CodeNode> GraphBuilder::link() {
  std::map<size_t, std::set<size_t>> included_files;
  std::map<std::string, Symbol> symbols;
  for (const auto& [index, summary] : summaries_) {
    for (const std::string& key : summary.declared_keys) symbols[key].declaring_files.insert(index);
  }
  for (const size_t unit : std::views::keys(unit_options_)) {
    included_files[unit] = find_included_files(unit);
    // A fragment such as an .ipp file is part of whichever unit includes it.
    for (const size_t file : included_files[unit]) {
      if (file != unit && !is_header(nodes_[file].name))
        summaries_[unit].defined_keys.insert_range(summaries_[file].defined_keys);
    }
    for (const std::string& key : summaries_[unit].defined_keys)
      symbols[key].defining_units.insert(unit);
  }
  for (const auto& [unit, included] : included_files) {
    const SourceSummary& summary = summaries_[unit];
    std::set<size_t> users;
    for (const std::string& key : summary.defined_keys)
      users.merge(find_users(unit, key, symbols[key], included_files));
    const bool has_figure_function = std::ranges::any_of(
        summary.figure_keys,
        [&](const std::string& key) { return !symbols[key].declaring_files.empty(); });
    const bool is_plain_source = !has_figure_function && summary.experiment_ids.empty();
    // It also implements the header of its own name, if only through macros.
    for (const size_t header : included) {
      if (is_plain_source && header >= library_indices_.size() &&
          Path(nodes_[header].name).stem() == Path(nodes_[unit].name).stem()) {
        users.insert(header);
      }
    }
    users.erase(unit);
    for (const size_t user : users) nodes_[user].dependencies.insert(unit);
    // A static initialiser, or a definition that cannot be read, may act on any experiment.
    const bool has_side_effects = std::ranges::any_of(
        summary.unused_variable_keys,
        [&](const std::string& key) { return symbols[key].declaring_files.empty(); });
    if (is_plain_source && (users.empty() || has_side_effects || summary.is_opaque))
      nodes_[unit].is_global = true;
  }
  link_unresolved_names(included_files);
  for (const auto& [unit, options] : unit_options_) add_options(unit, options);
  return nodes_;
}

}  // namespace rflab::scanner
