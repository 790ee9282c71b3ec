// # Verdicts and drift
//
// Two questions are kept apart. A verdict says whether a result matches the paper, and any verdict
// is a finding. Drift says whether it matches our last accepted run, and any drift is a failure.
#include "harness/toys.hpp"
#include "rflab/claims/drift.hpp"

namespace rflab::toys {
namespace {

std::string kinds_of(const std::vector<Drift>& drift) {
  std::string kinds;
  for (const Drift& item : drift) kinds += item.kind + " ";
  return kinds;
}

}  // namespace

// With the values $1, \dots, 20$, the criterion "at least $k$" holds $21 - k$ times.
SCENARIO("A verdict turns at 90% and at 10% of the seeds") {
  std::vector<double> values(20);
  std::iota(values.begin(), values.end(), 1);
  CHECK(count_passes({.at_least = 3}, values).verdict() == Verdict::reproduced);
  CHECK(count_passes({.above = 3}, values).verdict() == Verdict::fragile);
  CHECK(count_passes({.at_most = 3}, values).verdict() == Verdict::fragile);
  CHECK(count_passes({.below = 3}, values).verdict() == Verdict::not_reproduced);
  CHECK(count_passes({.at_least = 2}, values).count() == "19 of 20 seeds");
  CHECK(count_passes({.at_least = 2}, std::span(values).first(9)).count() ==
        "8 of 9 seeds, provisional");
  CHECK_FALSE(Criterion{.below = 3}.holds(std::nan("")));
}

SCENARIO("Numbers are written as people write them") {
  CHECK(Criterion{.at_least = 0.0001, .below = 100000}.text() == "≥ 0.0001 and < 100000");
  CHECK(Criterion{.below = 1e-10}.text() == "< 1e-10");
  const Real rate{.name = "rate", .value = 1e-4, .most = 1e6};
  CHECK(Settings({rate}).texts().at("rate") == "0.0001");
  CHECK(range_of(rate) == "0 to 1000000");
}

SCENARIO("A mistake in a claims file is reported with its line") {
  const Bench bench;
  REQUIRE(bench.run().status == 0);
  const auto with = [&](const std::string& text) {
    return [&bench, text] { require_claimed_metrics(bench.evaluate(text)); };
  };
  const std::string good = claim("toy.a", "length", "at_least = 4");
  check_refusal(with(claim("toy.a", "length", "at_leest = 4")), {"toy.toml:8", "'at_least'"});
  check_refusal(with(claim("toy.a", "length", "at_least = 0,5")), {"toy.toml:8"});
  check_refusal(with(claim("toy.a", "length", "at_least = \"4\"")), {"toy.toml:8", "number"});
  check_refusal(with(claim("toy.a", "length", "")), {"toy.toml:1", "needs at_least"});
  check_refusal(with(claim("toy.a", "length", "above = 2\nbelow = 1")), {"no value can be"});
  check_refusal(with(claim("toy.a", "lenght", "above = 2")), {"toy.toml:6", "'length'"});
  check_refusal(with(good + good), {"toy.toml:9", "already used"});
  THEN("but a file saved by Notepad is no mistake") {
    std::string saved = "\xEF\xBB\xBF";
    for (const char letter : good) saved += letter == '\n' ? "\r\n" : std::string(1, letter);
    CHECK(bench.evaluate(saved).claims.at(0).verdict == Verdict::reproduced);
  }
}

SCENARIO("A check fails on each kind of departure from the baseline") {
  const Bench bench;
  REQUIRE(bench.run().status == 0);
  const std::string claims =
      claim("toy.a", "length", "at_least = 4") + claim("toy.b", "steps", "above = 9");
  RunEvaluation found = bench.evaluate(claims);
  write_file(bench / "baseline.toml", format_baseline(make_baseline(found)));
  Baseline baseline = read_baseline(bench / "baseline.toml");
  REQUIRE(find_drift(found, baseline, {.all = true}).failures.empty());
  auto& metrics = found.statuses[0].result.metrics;

  WHEN("a number moves, the message says which and by how much") {
    for (double& value : metrics["length"].values) value += 0.25;
    const auto drift = find_drift(found, baseline).failures;
    REQUIRE(kinds_of(drift) == "drift ");
    CHECK(contains(drift[0].message, "length = 4.25 is +0.25"));
    CHECK(contains(drift[0].next, "rflab run toy.coin"));
  }
  WHEN("one is NaN, one is gone and one is new") {
    metrics["noise"].values[7] = std::nan("");
    metrics["extra"] = metrics["shared"];
    metrics.erase("shared");
    CHECK(kinds_of(find_drift(found, baseline).failures) == "new nan missing ");
  }
  WHEN("a verdict changes although no pass count does") {
    baseline.verdicts["toy.a"] = Verdict::fragile;
    CHECK(kinds_of(find_drift(found, baseline).failures) == "verdict ");
  }
  WHEN("a published value is added, changed or removed") {
    found.claims[0].claim.published = "4";
    CHECK(kinds_of(find_drift(found, baseline).failures) == "published ");
    write_file(bench / "baseline.toml", format_baseline(make_baseline(found)));
    baseline = read_baseline(bench / "baseline.toml");
    CHECK(find_drift(found, baseline).failures.empty());
    for (const char* value : {"5", ""}) {
      found.claims[0].claim.published = value;
      CHECK(kinds_of(find_drift(found, baseline).failures) == "published ");
    }
  }
  WHEN("a criterion is loosened, whether or not the verdict changes") {
    found = bench.evaluate(claim("toy.a", "length", "at_least = 3"));
    const auto drift = find_drift(found, baseline).failures;
    REQUIRE(kinds_of(drift) == "criterion ");
    CHECK(contains(drift[0].message, "[toy.coin/length ≥ 4] and is now by [toy.coin/length ≥ 3]"));
    THEN("a baseline that holds no criteria still sees the verdict change") {
      baseline.criteria.clear();
      CHECK(find_drift(found, baseline).failures.empty());
      baseline.verdicts["toy.a"] = Verdict::not_reproduced;
      CHECK(kinds_of(find_drift(found, baseline).failures) == "verdict ");
    }
  }
  WHEN("there is nothing to check, or a named experiment has not run") {
    remove_all(bench.results() / "toy.die");
    CHECK(find_drift(bench.evaluate(claims), baseline).failures.empty());
    CHECK(kinds_of(find_drift(bench.evaluate(claims), baseline, {.named = {"toy.die"}}).failures) ==
          "not-run ");
    remove_all(bench.results());
    CHECK(kinds_of(find_drift(bench.evaluate(claims), baseline).failures) == "empty ");
  }
  WHEN("an awkward claim is quietly deleted") {
    found.claims.pop_back();
    CHECK(kinds_of(find_drift(found, baseline, {.all = true}).failures) == "missing ");
  }
  WHEN("a run is not the default one, it is judged, but neither held nor accepted") {
    REQUIRE(bench.call({"run", "toy.coin", "--seed", "99"}).status == 0);
    remove_all(bench.results() / "toy.die");
    found = bench.evaluate(claims);
    CHECK(found.claims[0].verdict == Verdict::reproduced);
    CHECK(find_drift(found, baseline).failures.empty());
    CHECK(kinds_of(find_drift(found, baseline, {.all = true}).failures) == "custom not-run ");
    check_refusal([&] { make_baseline(found); }, {"toy.coin", "seed 1 -> 99"});
  }
  WHEN("an input has changed since the run, the result gets no verdict") {
    write_file(bench / "inputs/note.txt", "no");
    found = bench.evaluate(claims);
    CHECK(found.claims[0].verdict == Verdict::stale);
    CHECK(kinds_of(find_drift(found, baseline).failures) == "stale ");
  }
}

}  // namespace rflab::toys
