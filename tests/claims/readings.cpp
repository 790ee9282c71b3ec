// # Readings and controls
//
// A claim gets the verdict of its best reading, so that the authors have the benefit of the doubt.
// It loses that verdict if the test would pass on anything. The toy's `length` is 4 and its `steps`
// are 3 in every seed, and its `noise` is a normal deviate, positive about half of the time.
#include "harness/toys.hpp"
#include "rflab/claims/verdict_table.hpp"

namespace rflab::toys {
namespace {

std::string reading_of(const std::string& name, const std::string& lines) {
  return std::format("[[claim.reading]]\nname = \"{}\"\nwords = \"It may mean so.\"\n{}\n", name,
                     lines);
}

const std::string steps_control = R"(control = { metric = "steps", is = "steps" })";

}  // namespace

SCENARIO("A claim has the verdict of its best reading") {
  const Bench bench;
  REQUIRE(bench.run().status == 0);
  const std::string failing = claim("toy.a", "length", "above = 9") + reading_of("long", "");
  const std::string mixed = reading_of("noisy", "metric = \"noise\"\nabove = 0");
  CHECK(bench.evaluate(failing).claims.at(0).text() == "not-reproduced (0 of 20 seeds)");
  CHECK(bench.evaluate(failing + mixed).claims.at(0).verdict == Verdict::fragile);

  const ClaimResult judged =
      bench.evaluate(failing + reading_of("short", "below = 5") + mixed).claims.at(0);
  CHECK(judged.text() == "reproduced in 1 of 3 readings, 20 of 20 seeds");
  CHECK(judged.best.reading.name == "short");
  CHECK(judged.best.reading.criterion.text() == "< 5");

  WHEN("a reading's experiment has not run, only a pass is final") {
    const std::string other =
        reading_of("die", "experiment = \"toy.die\"\nmetric = \"shared\"\nbelow = 2");
    CHECK(bench.evaluate(failing + other).claims.at(0).verdict == Verdict::reproduced);
    remove_all(bench.results() / "toy.die");
    CHECK(bench.evaluate(failing + other).claims.at(0).verdict == Verdict::not_run);
    CHECK(bench.evaluate(failing + other + reading_of("short", "below = 5")).claims.at(0).verdict ==
          Verdict::reproduced);
  }
}

SCENARIO("A control that passes in more than half of the seeds makes a claim inconclusive") {
  const Evidence always{.held = 20, .seeds = 20};
  CHECK(get_reading_verdict(always, Evidence{.held = 10, .seeds = 20}) == Verdict::reproduced);
  CHECK(get_reading_verdict(always, Evidence{.held = 11, .seeds = 20}) == Verdict::inconclusive);

  const Bench bench;
  REQUIRE(bench.run().status == 0);
  const auto shown = [&](const std::string& text) {
    return make_verdict_tables(bench.evaluate(text)).at(0).rows.at(0);
  };
  const std::string loose = claim("toy.a", "length", "above = 0\n" + steps_control);
  CHECK(shown(loose).verdict == Verdict::inconclusive);
  CHECK(shown(loose).best.control == "steps: 20 of 20 seeds");

  const VerdictRow both =
      shown(loose + reading_of("loose", "") + reading_of("tight", "above = 3.5"));
  CHECK(both.verdict == Verdict::reproduced);
  CHECK(both.best.control == "steps: 0 of 20 seeds");
  CHECK(both.readings.at(0).verdict == Verdict::inconclusive);
  CHECK(shown(claim("toy.a", "length", "above = 0\nexact = \"By counting.\"")).best.control ==
        "none: exact mathematics. By counting.");
}

SCENARIO("A mistake in a reading or a control is reported with its line") {
  const Bench bench;
  REQUIRE(bench.run().status == 0);
  const auto with = [&](const std::string& text) {
    return [&bench, text] {
      require_claimed_metrics(bench.evaluate(claim("toy.a", "length", "above = 0") + text));
    };
  };
  check_refusal(with(reading_of("a", "metric = \"lenght\"")), {"toy.toml:12", "'length'"});
  check_refusal(with(reading_of("a", "") + reading_of("b", "")), {"toy.toml:13", "same metric"});
  check_refusal(with(reading_of("a", "") + reading_of("a", "above = 1")), {"same name"});
  check_refusal(with("[claim.reading]"), {"toy.toml:9", "[[claim.reading]]"});
  check_refusal(with("[[claim.reading]]\nname = \"a\""), {"'words' is missing"});
  check_refusal(with(R"(control = { metric = "stops", is = "x" })"), {"toy.toml:9", "'steps'"});
  check_refusal(with(R"(control = { experiment = "toy.dye", metric = "m", is = "x" })"),
                {"'toy.die'"});
  check_refusal(with(steps_control + "\nexact = \"So.\""), {"exact claim has no 'control'"});
}

}  // namespace rflab::toys
