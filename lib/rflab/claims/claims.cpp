#include "rflab/claims/claims.hpp"

#include "rflab/core/text.hpp"
#include "rflab/harness/listing.hpp"
#include "rflab/harness/number_text.hpp"
#include "rflab/harness/toml_file.hpp"

namespace rflab {
namespace {

using Keys = std::vector<std::string>;

Keys both(Keys left, const Keys& right) {
  left.append_range(right);
  return left;
}

const Keys bound_keys{"at_least", "above", "at_most", "below"};
/// What a claim gives for all its readings, and a reading may give for itself.
const Keys test_keys = both(bound_keys, {"experiment", "metric", "reason", "control"});
const Keys claim_test_keys = both(test_keys, {"reading", "exact", "no_control"});

/// The tables that [[`header`]] starts.
std::vector<const toml::table*> tables_at(const toml::table& parent, std::string_view key,
                                          std::string_view header) {
  if (!parent.contains(key)) return {};
  const toml::node& node = *parent.get(key);
  require(node.is_array(), "{}: start each {} with [[{}]]", format_location(node.source()), key,
          header);
  std::vector<const toml::table*> tables;
  for (const toml::node& entry : *node.as_array()) tables.push_back(&table_in(entry, key));
  return tables;
}

Criterion criterion_in(const toml::table& table) {
  const auto bound = [&](std::string_view key) {
    return table.contains(key) ? std::optional(number_at(table, key)) : std::nullopt;
  };
  const Criterion criterion{bound("at_least"), bound("above"), bound("at_most"), bound("below")};
  const std::string location = format_location(table.source());
  require(!criterion.text().empty(), "{}: the claim needs at_least, above, at_most or below",
          location);
  const double low =
      std::max(criterion.at_least.value_or(-1e300), criterion.above.value_or(-1e300));
  const double high = std::min(criterion.at_most.value_or(1e300), criterion.below.value_or(1e300));
  require(criterion.holds((low + high) / 2), "{}: no value can be {}", location, criterion.text());
  return criterion;
}

Measure measure_in(const toml::table& with_experiment, const toml::table& with_metric) {
  return {text_at(with_experiment, "experiment"), text_at(with_metric, "metric"),
          format_location(with_experiment.get("experiment")->source()),
          format_location(with_metric.get("metric")->source())};
}

/// What the reading's `own` table lacks comes from its claim's.
Reading reading_in(const toml::table& own, const toml::table& claim) {
  const auto with = [&](const Keys& searched_keys) -> const toml::table& {
    const auto has = [&](const toml::table& table) {
      return std::ranges::any_of(searched_keys,
                                 [&](const auto& key) { return table.contains(key); });
    };
    return has(own) || !has(claim) ? own : claim;
  };
  Reading reading{.name = "as written",
                  .measure = measure_in(with({"experiment"}), with({"metric"})),
                  .criterion = criterion_in(with(bound_keys))};
  reading.reason = text_at(with({"reason"}), "reason");
  if (const toml::node* node = with({"control"}).get("control")) {
    const toml::table& control = table_in(*node, "control");
    require_known_keys(control, {"experiment", "metric", "is"});
    reading.control = {
        measure_in(control.contains("experiment") ? control : with({"experiment"}), control),
        text_at(control, "is")};
  }
  return reading;
}

std::vector<Reading> readings_in(const toml::table& claim) {
  std::vector<Reading> readings;
  for (const toml::table* table : tables_at(claim, "reading", "claim.reading")) {
    require_known_keys(*table, both(test_keys, {"name", "words"}));
    Reading reading = reading_in(*table, claim);
    reading.name = text_at(*table, "name");
    reading.words = text_at(*table, "words");
    for (const Reading& other : readings) {
      const bool tests_alike = other.measure.text() == reading.measure.text() &&
                               other.criterion.text() == reading.criterion.text();
      require(other.name != reading.name && !tests_alike, "{}: the reading has the same {} as '{}'",
              format_location(table->source()), tests_alike ? "metric and criterion" : "name",
              other.name);
    }
    readings.push_back(std::move(reading));
  }
  return readings.empty() ? std::vector{reading_in(claim, claim)} : readings;
}

Claim claim_in(const toml::table& table) {
  require_known_keys(table,
                     both(claim_test_keys, {"id", "where", "says", "published", "untestable"}));
  const auto forbid = [&](std::string_view kind, const Keys& forbidden) {
    for (const std::string& key : forbidden) {
      if (table.contains(key))
        refuse("{}: {} has no '{}'", format_location(table.get(key)->source()), kind, key);
    }
  };
  Claim claim{
      .id = text_at(table, "id"), .where = text_at(table, "where"), .says = text_at(table, "says")};
  if (const toml::node* published = table.get("published")) {
    claim.published = published->is_number() ? format_number(number_at(table, "published"))
                                             : text_at(table, "published");
  }
  if (table.contains("untestable")) {
    forbid("an untestable claim", claim_test_keys);
    claim.reason = text_at(table, "untestable");
    return claim;
  }
  claim.readings = readings_in(table);
  claim.reason = table.contains("reason") ? text_at(table, "reason") : claim.readings[0].reason;
  if (table.contains("exact")) {
    forbid("an exact claim", {"control", "no_control"});
    claim.no_control = "exact mathematics. " + text_at(table, "exact");
  } else if (table.contains("no_control")) {
    forbid("a claim with no_control", {"control"});
    claim.no_control = text_at(table, "no_control");
  }
  return claim;
}

}  // namespace

bool Criterion::holds(double value) const {
  return !std::isnan(value) && (!at_least || value >= *at_least) && (!above || value > *above) &&
         (!at_most || value <= *at_most) && (!below || value < *below);
}

std::string Criterion::text() const {
  if (at_least && at_least == at_most && !above && !below) return "= " + format_number(*at_least);
  std::vector<std::string> parts;
  for (const auto& [sign, bound] :
       {std::pair("≥", at_least), {">", above}, {"≤", at_most}, {"<", below}}) {
    if (bound) parts.push_back(std::format("{} {}", sign, format_number(*bound)));
  }
  return joined(parts, " and ");
}

std::vector<Measure> Claim::measures() const {
  std::vector<Measure> all;
  for (const Reading& reading : readings) all.append_range(reading.measures());
  return all;
}

std::vector<std::string> Claim::tests() const {
  std::vector<std::string> all;
  all.reserve(readings.size());
  for (const Reading& reading : readings) {
    all.push_back(
        std::format("{} {}{}", reading.measure.text(), reading.criterion.text(),
                    reading.control ? ", control " + reading.control->measure.text() : ""));
  }
  std::ranges::sort(all);
  return all;
}

std::vector<Claim> read_claims(const Path& directory) {
  std::vector<Claim> claims;
  std::map<std::string, std::string> locations;
  for (const Path& file : list_files(directory, ".toml")) {
    const toml::table document = read_toml(file);
    require_known_keys(document, {"claim"});
    for (const toml::table* table : tables_at(document, "claim", "claim")) {
      claims.push_back(claim_in(*table));
      const std::string location = format_location(table->source());
      const auto [first, is_new] = locations.emplace(claims.back().id, location);
      require(is_new, "{}: the id '{}' is already used at {}", location, first->first,
              first->second);
    }
  }
  return claims;
}

}  // namespace rflab
