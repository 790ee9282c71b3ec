#include "rflab/harness/code_graph.hpp"

#include <ranges>

#include "rflab/core/error.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/internal/code_node.hpp"
#include "rflab/harness/internal/cpp_tokens.hpp"
#include "rflab/harness/json.hpp"
#include "rflab/harness/resources.hpp"

namespace rflab {
namespace {

using NodeIndices = std::set<size_t>;

const std::vector<CodeNode>& get_nodes() {
  static const std::vector<CodeNode> nodes = Json::from_cbor(paper().code_graph);
  return nodes;
}

NodeIndices select_nodes(const auto& predicate) {
  NodeIndices indices;
  for (const auto& [index, node] : std::views::enumerate(get_nodes())) {
    if (predicate(node)) indices.insert(index);
  }
  return indices;
}

NodeIndices find_dependencies(const std::string& experiment_id) {
  NodeIndices roots = select_nodes([&](const CodeNode& node) {
    return std::ranges::contains(node.experiment_ids, experiment_id);
  });
  // An id that is not a literal may come from any file.
  const bool is_unlocated = roots.empty();
  roots.merge(select_nodes([&](const CodeNode& node) {
    return node.is_global || (is_unlocated && node.kind != CodeNode::Kind::build);
  }));
  NodeIndices reached;
  for (std::vector pending(std::from_range, roots); !pending.empty();) {
    const size_t index = pending.back();
    pending.pop_back();
    const CodeNode& node = get_nodes()[index];
    if (node.affects_results && reached.insert(index).second)
      pending.append_range(node.dependencies);
  }
  return reached;
}

CodeFingerprint make_fingerprint(const NodeIndices& indices) {
  constexpr size_t stored_digit_count = 16;
  std::set<std::pair<std::string, std::string>>
      sorted;  // files outside the project may share a name
  for (const size_t index : indices)
    sorted.emplace(get_nodes()[index].name, get_nodes()[index].checksum);
  CodeFingerprint fingerprint;
  for (const auto& [name, checksum] : sorted)
    fingerprint.source_checksums[as_utf8(name)] += checksum.substr(0, stored_digit_count);
  fingerprint.checksum = compute_checksum(format_json(fingerprint.source_checksums));
  return fingerprint;
}

bool is_modified(const CodeNode& node) try {
  if (node.path.empty()) return false;
  if (node.kind != CodeNode::Kind::source) return file_checksum(node.path) != node.checksum;
  return cpp::compute_token_checksum(cpp::tokenise(read_file(node.path))) != node.checksum;
} catch (const InputError&) {
  return true;
}

const NodeIndices& get_modified_nodes() {
  static const NodeIndices modified =
      is_in_build_directory() ? select_nodes(is_modified) : NodeIndices();
  return modified;
}

}  // namespace

CodeFingerprint get_code_fingerprint(const std::string& experiment_id) {
  return make_fingerprint(find_dependencies(experiment_id));
}

const std::string& get_program_checksum() {
  static const std::string checksum = make_fingerprint(select_nodes([](const CodeNode& node) {
                                        return node.kind != CodeNode::Kind::build;
                                      })).checksum;
  return checksum;
}

std::vector<std::string> find_modified_sources() {
  std::vector<std::string> names;
  for (const size_t index : get_modified_nodes()) names.push_back(get_nodes()[index].name);
  return names;
}

std::vector<std::string> find_modified_sources(const std::string& experiment_id) {
  const NodeIndices dependencies = find_dependencies(experiment_id);
  std::vector<std::string> names;
  for (const size_t index : get_modified_nodes()) {
    const CodeNode& node = get_nodes()[index];
    if (node.kind == CodeNode::Kind::build || dependencies.contains(index))
      names.push_back(node.name);
  }
  return names;
}

std::string describe_changed_files(std::vector<std::string> names) {
  constexpr size_t max_name_count = 3;
  const size_t omitted_count = names.size() - std::min(names.size(), max_name_count);
  names.resize(names.size() - omitted_count);
  return joined(names, ", ") +
         (omitted_count > 0 ? std::format(" and {} more changed", omitted_count) : " changed");
}

}  // namespace rflab
