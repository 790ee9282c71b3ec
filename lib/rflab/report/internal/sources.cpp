#include "rflab/report/internal/sources.hpp"

#include <chrono>
#include <ranges>

#include "rflab/core/text.hpp"
#include "rflab/core/version.hpp"
#include "rflab/harness/resources.hpp"
#include "rflab/harness/toml_file.hpp"
#include "rflab/report/internal/latex.hpp"
#include "rflab/report/internal/sections.hpp"

namespace rflab::report {
namespace {

std::string text_or(const toml::table& table, std::string_view key, const std::string& otherwise) {
  return table.contains(key) ? text_at(table, key) : otherwise;
}

const toml::array& get_list(const toml::node& node, std::string_view name) {
  require(node.is_array(), "{}: '{}' must be a list", format_location(node.source()), name);
  return *node.as_array();
}

std::string read_claim_id(const toml::node& node, const VerdictTable& table) {
  const std::vector known(std::from_range, std::views::transform(table.rows, &VerdictRow::id));
  std::string id = node.value_or("");
  if (!std::ranges::contains(known, id))
    with_context(format_location(node.source()), [&] { refuse_unknown("claim", id, known); });
  return id;
}

std::vector<std::string> read_headlines(const toml::node& list, const VerdictTable& table) {
  std::vector<std::string> ids;
  for (const toml::node& entry : get_list(list, "headlines"))
    ids.push_back(read_claim_id(entry, table));
  return ids;
}

std::vector<const toml::table*> list_key_results(const toml::table& source) {
  if (!source.contains("key_results")) return {};
  std::vector<const toml::table*> entries;
  for (const toml::node& node : get_list(*source.get("key_results"), "key_results"))
    require_known_keys(*entries.emplace_back(&table_in(node, "key_results")),
                       {"claim", "name", "published"});
  return entries;
}

}  // namespace

Sources read_sources(const Path& file, const std::vector<VerdictTable>& tables) {
  const toml::table document = exists(file) ? read_toml(file) : toml::table();
  const auto section = [&](const std::string& name,
                           const std::vector<std::string>& known) -> const toml::table& {
    static const toml::table absent;
    const toml::table* found = document[name].as_table();
    if (found != nullptr) require_known_keys(*found, known);
    return found != nullptr ? *found : absent;
  };
  const toml::table& own = section("report", {"title", "subtitle", "author"});
  const std::string titles = joined(std::views::transform(tables, &VerdictTable::title), "; ");
  Sources sources{text_or(own, "title", "A replication of " + titles), text_or(own, "subtitle", ""),
                  text_or(own, "author", "")};
  for (const VerdictTable& table : tables) {
    const toml::table& source =
        section(table.source, {"title", "bibtex", "headlines", "key_results"});
    if (source.contains("bibtex")) sources.bibtex.push_back(text_at(source, "bibtex"));
    if (const toml::node* list = source.get("headlines"))
      sources.headlines.append_range(read_headlines(*list, table));
    for (const toml::table* entry : list_key_results(source))
      read_claim_id(node_at(*entry, "claim"), table);
  }
  return sources;
}

std::vector<KeyResult> read_key_results(const Path& file, const std::vector<VerdictTable>& tables) {
  const toml::table document = exists(file) ? read_toml(file) : toml::table();
  std::vector<KeyResult> results;
  for (const VerdictTable& table : tables) {
    const toml::table* source = document[table.source].as_table();
    if (source == nullptr) continue;
    for (const toml::table* entry : list_key_results(*source))
      results.push_back(
          {text_at(*entry, "claim"), text_at(*entry, "name"), text_or(*entry, "published", "")});
  }
  return results;
}

std::string citations(const Sources& sources, const RunEvaluation& evaluation) {
  const auto facts = machine_facts(evaluation);
  const std::string day = facts.contains("date")
                              ? facts.at("date").substr(0, 10)
                              : std::format("{:%F}", std::chrono::system_clock::now());
  const std::string& program = paper().program;
  const std::string checksum = get_program_checksum().substr(0, 12);
  const size_t usual = std::ranges::count(evaluation.statuses, ResultStatus::State::default_run,
                                          &ResultStatus::state);
  std::string text;
  for (const std::string& entry : sources.bibtex)
    text += entry + (entry.ends_with('\n') ? "\n" : "\n\n");
  text += std::format("@misc{{{}-{},\n", program, checksum);
  text += sources.author.empty() ? std::format("  key = {{{}}},\n", latex_text(program))
                                 : std::format("  author = {{{}}},\n", sources.author);
  return text + std::format(R"(  title = {{{{{}}}}},
  year = {{{}}},
  howpublished = {{Run of {} on {}, with rflab {}}},
  note = {{Source checksum {}; {} of {} with the default settings}}
}}
)",
                            latex_text(sources.title), latex_text(day.substr(0, 4)),
                            latex_text(program), latex_text(day), version(), checksum, usual,
                            counted(evaluation.statuses.size(), "experiment"));
}

}  // namespace rflab::report
