// # The README's findings
//
// No run rewrites the README, so each of its findings names what it rests on, in a comment that
// readers do not see. This test holds those comments to the accepted baseline.
#include <cmath>
#include <ranges>

#include "rflab/claims/baseline.hpp"
#include "rflab/core/text.hpp"
#include "support/program.hpp"

namespace rflab {
namespace {

/// Whether the text ends with a number such as 0.25 or 98% to which the accepted mean rounds.
bool ends_with_value(std::string_view text, const BaselineEntry& accepted) {
  const double unit = text.ends_with('%') ? 0.01 : 1;
  if (unit < 1) text.remove_suffix(1);
  const std::string digits(text.substr(text.find_last_not_of("0123456789.") + 1));
  if (digits.empty()) return false;
  const size_t decimals = digits.contains('.') ? digits.size() - digits.find('.') - 1 : 0;
  const double rounding = 0.5 * std::pow(0.1, decimals) * unit;
  return std::abs(std::stod(digits) * unit - std::abs(accepted.value)) <= rounding + 1e-12;
}

/// The markers that the baseline contradicts, and the findings that have none.
std::vector<std::string> disagreements(const std::string& findings, const Baseline& baseline) {
  std::vector<std::string> wrong;
  for (const auto bullet :
       std::views::split(findings, std::string_view("\n- ")) | std::views::drop(1)) {
    const std::string_view text(bullet);
    if (!text.contains("<!-- ")) wrong.emplace_back(text);
    for (size_t at = 0; (at = text.find("<!-- ", at + 1)) != std::string::npos;) {
      const std::string marker(text.substr(at + 5, text.find(" -->", at) - at - 5));
      const auto claim = split(marker, ':'), metric = split(marker, '/');
      bool agrees = false;
      if (claim.size() == 2) {
        agrees = baseline.verdicts.contains(claim[0]) &&
                 " " + name_of(baseline.verdicts.at(claim[0])) == claim[1];
      } else if (const BaselineEntry* accepted = baseline.find(metric.front(), metric.back())) {
        agrees = ends_with_value(text.substr(0, at), *accepted);
      }
      if (!agrees) wrong.push_back(marker);
    }
  }
  return wrong;
}

}  // namespace

SCENARIO("A finding that the baseline contradicts is caught") {
  Baseline baseline;
  baseline.metrics["a.b"]["share"] = {0.976, 0.01};
  baseline.verdicts["a.c"] = Verdict::fragile;
  const auto count = [&](const std::string& text) {
    return disagreements("\n- " + text, baseline).size();
  };
  CHECK(count("Often<!-- a.c: fragile -->, 98%<!-- a.b/share --> or 0.976<!-- a.b/share -->.") ==
        0);
  for (const char* text :
       {"Yes<!-- a.c: reproduced -->", "Often<!-- a.d: fragile -->", "97%<!-- a.b/share -->",
        "97.7%<!-- a.b/share -->", "98%<!-- a.b/gone -->", "No marker."})
    CHECK_MESSAGE(count(text) == 1, text);
}

SCENARIO("The README's findings agree with the baseline") {
  const Path baseline = resource("results/baseline.toml");
  std::string findings = read_file(baseline.parent_path().parent_path() / "README.md");
  findings.erase(0, findings.find("## What we found"));
  findings = findings.substr(0, findings.find("\n## "));
  REQUIRE(contains(findings, "\n- "));
  CHECK(joined(disagreements(findings, read_baseline(baseline)), "; ") == "");
}

}  // namespace rflab
