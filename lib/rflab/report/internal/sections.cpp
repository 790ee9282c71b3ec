#include "rflab/report/internal/sections.hpp"

#include <ranges>

#include "rflab/core/text.hpp"
#include "rflab/harness/listing.hpp"
#include "rflab/harness/result_store.hpp"
#include "rflab/report/internal/html.hpp"

namespace rflab::report {
namespace {

bool is_boilerplate(const std::string& line) {
  return line.starts_with("#include") || line.starts_with("namespace ") ||
         line.starts_with("}  // namespace");
}

std::string literate_test(const std::vector<std::string>& lines, const std::string& name) {
  std::string html = std::format("<details class=\"box\"><summary>{} <code>{}</code></summary>\n",
                                 escaped(lines[0].substr(5)), escaped(name));
  const auto is_prose = [](const std::string& line) { return line.starts_with("//"); };
  const auto are_alike = [&](const auto& a, const auto& b) { return is_prose(a) == is_prose(b); };
  for (const auto passage : lines | std::views::drop(1) | std::views::chunk_by(are_alike)) {
    std::string text;
    for (const std::string& line : passage) {
      if (is_prose(line))
        text += line.substr(std::min(line.find(' '), line.size() - 1) + 1) + '\n';
      else if (!is_boilerplate(line) && !(text.empty() && line.empty()))
        text += line + '\n';
    }
    text.erase(text.find_last_not_of('\n') + 1);
    if (text.empty()) continue;
    html +=
        is_prose(passage[0]) ? html_of(text) : "<pre><code>" + escaped(text) + "</code></pre>\n";
  }
  return html + "</details>\n";
}

std::string table_of(const std::vector<std::string>& header, const Rows& rows) {
  std::string html = std::format(
      "<div class=\"wide\"><table class=\"facts\"><thead><tr><th>{}</th></tr></thead><tbody>\n",
      joined(header, "</th><th>"));
  for (const auto& cells : rows)
    html += "<tr>" + joined(std::views::transform(cells, escaped), "", "<td>{}</td>") + "</tr>\n";
  return html + "</tbody></table></div>\n";
}

}  // namespace

std::string notices(const RunEvaluation& evaluation) {
  std::map<std::string, std::vector<std::string>> groups;
  for (const ResultStatus& status : evaluation.statuses) {
    using State = ResultStatus::State;
    if (status.state == State::default_run) continue;
    const std::string what =
        status.state == State::not_run ? "Not run"
        : status.state == State::stale
            ? std::format("Stale, and so left out ({})", status.reason)
            : std::format("Not the default run, which the prose describes ({})", status.reason);
    groups[what].push_back(status.experiment->id);
  }
  std::string html;
  for (const auto& [what, ids] : groups) {
    html += std::format("<p class=\"notice\">{}</p>\n",
                        escaped(std::format("{}: {}.", what, joined(ids, ", "))));
  }
  return html;
}

std::string literate_tests(const Path& folder) {
  if (!exists(folder)) return "";
  std::string html;
  for (const Path& file : list_files(folder, ".cpp")) {
    const auto lines = split(read_file(file), '\n');
    if (lines.empty() || !lines[0].starts_with("// # ")) continue;
    html += literate_test(lines, file.lexically_relative(folder.parent_path()));
  }
  return html;
}

std::map<std::string, std::string> machine_facts(const RunEvaluation& evaluation) {
  return ResultStore(evaluation.directory).read_provenance();
}

std::string provenance(const RunEvaluation& evaluation) {
  std::vector<std::string> facts;
  for (const auto& [name, value] : machine_facts(evaluation))
    facts.push_back(std::format("{}: {}", name, value));
  Rows runs;
  std::set<std::vector<std::string>> inputs;
  for (const ResultStatus& status : evaluation.statuses) {
    if (!status.is_current()) continue;
    const RunSpec& spec = status.spec;
    std::string parameters;
    for (const auto& [name, value] : spec.parameters)
      parameters += std::format("{}={} ", name, value);
    const auto seconds = status.result.timings.find("compute_seconds");
    runs.push_back(
        {spec.experiment, std::format("{} from {}", spec.seed_count, spec.first_seed), parameters,
         seconds == status.result.timings.end() ? ""
                                                : std::format("{:.1f}", seconds->second.flat(0))});
    for (const auto& [name, checksum] : spec.input_checksums) inputs.insert({name, checksum});
    inputs.insert({"(the code of " + spec.experiment + ")", spec.code.checksum});
  }
  return "<p class=\"origin\">" + escaped(joined(facts, " · ")) + "</p>\n" +
         table_of({"Experiment", "Seeds", "Parameters", "Seconds"}, runs) +
         "<details class=\"box\"><summary>The checksum of each input</summary>" +
         table_of({"Input", "SHA-256"}, {inputs.begin(), inputs.end()}) + "</details>\n";
}

}  // namespace rflab::report
