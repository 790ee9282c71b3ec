#include "rflab/claims/baseline.hpp"

#include <ranges>
#include <sstream>

#include "rflab/core/statistics.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/number_text.hpp"
#include "rflab/harness/resources.hpp"
#include "rflab/harness/toml_file.hpp"

namespace rflab {
namespace {

std::string toml_string(const std::string& text) {
  std::ostringstream stream;
  stream << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return stream.str();
}

std::string toml_key(const std::string& name) {
  const auto is_bare = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  return std::ranges::all_of(name, is_bare) ? name : toml_string(name);
}

/// Only as many digits as the tolerance gives a meaning, so that rounding does not fill the diffs.
std::string rounded(const BaselineEntry& accepted) {
  if (accepted.tolerance == 0) return format_number(accepted.value);
  const double unit = std::pow(10, std::floor(std::log10(accepted.tolerance)) - 2);
  return std::format("{:.12g}", std::round(accepted.value / unit) * unit + 0.0);
}

Evidence read_pass_count(const toml::table& entry, const std::string& prefix) {
  const double held = number_at(entry, prefix + "held"), seeds = number_at(entry, prefix + "seeds");
  require(held >= 0 && held <= seeds && seeds >= 1 && seeds <= 1e9,
          "{}: {}held = {} is not a pass count out of {} seeds", format_location(entry.source()),
          prefix, held, seeds);
  return {.held = static_cast<size_t>(held), .seeds = static_cast<size_t>(seeds)};
}

PassCounts read_pass_counts(const toml::table& entry) {
  require_known_keys(entry, {"held", "seeds", "control_held", "control_seeds"});
  PassCounts counts{read_pass_count(entry, "")};
  if (entry.contains("control_held")) counts.control = read_pass_count(entry, "control_");
  return counts;
}

std::string format_pass_counts(const PassCounts& counts) {
  std::string text =
      std::format("held = {}, seeds = {}", counts.reading.held, counts.reading.seeds);
  if (const auto& control = counts.control)
    text += std::format(", control_held = {}, control_seeds = {}", control->held, control->seeds);
  return "{ " + text + " }";
}

}  // namespace

std::optional<BaselineEntry> make_baseline_entry(const Metric& metric) {
  if (metric.hold.kind == Hold::Kind::never) return std::nullopt;
  const double value = mean(metric.values);
  const double error = standard_deviation(metric.values) / std::sqrt(metric.values.size());
  const double spread = metric.hold.kind == Hold::Kind::spread ? 3 * error : 0;
  return BaselineEntry{value, std::max({metric.hold.floor, 1e-6 * std::abs(value), spread})};
}

const BaselineEntry* Baseline::find(const std::string& experiment,
                                    const std::string& metric) const {
  if (!metrics.contains(experiment) || !metrics.at(experiment).contains(metric)) return nullptr;
  return &metrics.at(experiment).at(metric);
}

Baseline read_baseline(const Path& path) {
  const toml::table document = read_toml(path);
  require_known_keys(document, {"metrics", "verdicts", "criteria", "counts", "published"});
  Baseline baseline;
  for (const auto& [experiment, entries] : optional_table(document, "metrics")) {
    for (const auto& [name, node] : table_in(entries, experiment)) {
      const toml::table& entry = table_in(node, name);
      require_known_keys(entry, {"value", "tolerance"});
      baseline.metrics[std::string(experiment)][std::string(name)] = {
          number_at(entry, "value"), number_at(entry, "tolerance")};
    }
  }
  for (const auto& [claim, node] : optional_table(document, "verdicts")) {
    const auto* verdict = std::ranges::find(all_verdicts, node.value_or(std::string()),
                                            [](Verdict known) { return name_of(known); });
    require(verdict != all_verdicts.end(), "{}: that is no verdict",
            format_location(node.source()));
    baseline.verdicts[std::string(claim)] = *verdict;
  }
  for (const auto& [claim, node] : optional_table(document, "criteria")) {
    require(node.is_array(), "{}: a claim's criteria must be a list",
            format_location(node.source()));
    auto& tests = baseline.criteria[std::string(claim)];
    for (const toml::node& test : *node.as_array()) tests.emplace_back(test.value_or(""));
  }
  for (const auto& [claim, readings] : optional_table(document, "counts")) {
    for (const auto& [name, node] : table_in(readings, claim))
      baseline.counts[std::string(claim)][std::string(name)] =
          read_pass_counts(table_in(node, name));
  }
  if (document.contains("published")) {
    const toml::table& values = optional_table(document, "published");
    auto& published = baseline.published.emplace();
    for (const auto& [claim, node] : values) published[std::string(claim)] = text_at(values, claim);
  }
  return baseline;
}

std::string format_baseline(const Baseline& baseline) {
  std::string text = std::format(
      "# Written by `{} accept`: each metric's mean over the default seeds, and each claim's\n"
      "# verdict, criteria, published value and pass counts.\n",
      paper().program);
  for (const auto& [experiment, held] : baseline.metrics) {
    text += std::format("\n[metrics.{}]\n", toml_key(experiment));
    for (const auto& [name, accepted] : held) {
      text += std::format("{} = {{ value = {}, tolerance = {:.2g} }}\n", toml_key(name),
                          rounded(accepted), accepted.tolerance);
    }
  }
  text += "\n[verdicts]\n";
  for (const auto& [claim, verdict] : baseline.verdicts) {
    text += std::format("{} = {}\n", toml_key(claim), toml_string(name_of(verdict)));
  }
  text += "\n[criteria]\n";
  for (const auto& [claim, tests] : baseline.criteria) {
    text += std::format("{} = [{}]\n", toml_key(claim),
                        joined(std::views::transform(tests, toml_string), ",\n  "));
  }
  if (baseline.published) {
    text += "\n[published]\n";
    for (const auto& [claim, value] : *baseline.published)
      text += std::format("{} = {}\n", toml_key(claim), toml_string(value));
  }
  for (const auto& [claim, readings] : baseline.counts) {
    text += std::format("\n[counts.{}]\n", toml_key(claim));
    for (const auto& [name, counts] : readings)
      text += std::format("{} = {}\n", toml_key(name), format_pass_counts(counts));
  }
  return text;
}

}  // namespace rflab
