#include "rflab/claims/check_formats.hpp"
#include "rflab/harness/json.hpp"
#include "rflab/harness/resources.hpp"

namespace rflab {
namespace {

struct TestCase {
  std::string group, name, output;
  bool is_skipped = false;
  std::vector<Drift> failures;
};

std::string xml_text(const std::string& text) {
  std::string xml;
  for (const char letter : as_utf8(text)) {
    if (std::string_view("<>&\"\n").contains(letter)) {
      xml += std::format("&#{};", static_cast<int>(letter));
    } else {
      xml += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;  // XML forbids most of those
    }
  }
  return xml;
}

std::string outcome_xml(const TestCase& test) {
  if (test.failures.empty()) {
    return test.is_skipped ? std::format(R"(<skipped message="{}"/>)", xml_text(test.output)) : "";
  }
  std::string all;
  for (const Drift& item : test.failures)
    all += std::format("{}\nNext: {}\n", item.message, item.next);
  return std::format(R"(<failure type="{}" message="{}">{}</failure>)", test.failures[0].kind,
                     xml_text(test.failures[0].message), xml_text(all));
}

}  // namespace

std::string format_check_junit(const RunEvaluation& found, const std::vector<Drift>& drift) {
  std::vector<TestCase> tests;
  tests.reserve(found.statuses.size() + found.claims.size());
  for (const ResultStatus& status : found.statuses) {
    tests.push_back({"experiments", status.experiment->id, status.get_state_name(),
                     status.state != ResultStatus::State::default_run});
  }
  for (const ClaimResult& entry : found.claims) {
    tests.push_back({"claims", entry.claim.id, entry.text(), entry.best.evidence.seeds == 0});
  }
  for (const Drift& item : drift) {
    const auto test_named = [&](std::string_view group, const std::string& name) {
      return std::ranges::find_if(
          tests, [&](const TestCase& test) { return test.group == group && test.name == name; });
    };
    auto test = test_named("claims", item.subject);
    if (test == tests.end()) test = test_named("experiments", item.experiment);
    if (test == tests.end())
      test = tests.insert(test, {"baseline", item.kind + " " + item.experiment + item.subject});
    test->failures.push_back(item);
  }

  std::string cases;
  size_t failed = 0, skipped = 0;
  for (const TestCase& test : tests) {
    failed += test.failures.empty() ? 0 : 1;
    skipped += test.failures.empty() && test.is_skipped ? 1 : 0;
    cases += std::format(
        "<testcase classname=\"{}\" name=\"{}\">{}<system-out>{}</system-out></testcase>\n",
        test.group, xml_text(test.name), outcome_xml(test), xml_text(test.output));
  }
  return std::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites {0}>
<testsuite {0} skipped="{1}">
{2}</testsuite>
</testsuites>
)",
                     std::format(R"(name="{} check" tests="{}" failures="{}" errors="0")",
                                 xml_text(paper().program), tests.size(), failed),
                     skipped, cases);
}

}  // namespace rflab
