// # The whole reproduction
//
// One real run of every experiment with its defaults, held to three things: the baseline, the
// floors in the `.toml` files beside this one, and the papers' lists of figures. The published
// numbers enter through the claims, whose verdicts the baseline holds.
#include "rflab/claims/baseline.hpp"
#include "rflab/claims/claims.hpp"
#include "rflab/harness/json.hpp"
#include "rflab/harness/listing.hpp"
#include "rflab/harness/result_file.hpp"
#include "support/program.hpp"

namespace rflab {
namespace {

/// Reverses each verdict of the baseline in turn, and expects `check` to report that claim alone.
void check_reversed_verdicts(const Sandbox& box) {
  const Baseline accepted = read_baseline(resource("results/baseline.toml"));
  size_t reversed_count = 0;
  for (const auto& [id, verdict] : accepted.verdicts) {
    if (verdict != Verdict::reproduced && verdict != Verdict::not_reproduced) continue;
    Baseline reversed = accepted;
    reversed.verdicts[id] =
        verdict == Verdict::reproduced ? Verdict::not_reproduced : Verdict::reproduced;
    if (++reversed_count % 2 == 0) reversed.counts.clear();  // as earlier releases wrote it
    write_file(box / "reversed.toml", format_baseline(reversed));
    const ProcessResult checked =
        box.run({"check", "--all", "--json", "--baseline", "reversed.toml"});
    const Json drift = Json::parse(checked.out)["drift"];
    CHECK_MESSAGE((checked.status == 1 && drift.size() == 1 && drift[0]["subject"] == id), id);
  }
  CHECK(reversed_count > 100);
}

/// The cache takes a seed's metrics to be the same whether or not it was the first of its run, and
/// so kept its arrays. These experiments do more work in a first seed.
void check_seeds_are_independent(const Sandbox& box) {
  for (const std::string id :
       {"beyond.grids", "lenz.eigenvector-match", "lenz.image-filters", "lenz.image-symmetry",
        "lenz.kernels", "lenz.products", "lenz.q-curves", "lenz.restoration", "yang.bases"}) {
    box.succeeds({"run", id, "--seed", "2", "--seeds", "1", "--out", "second"});
    const Result all = read_result(box / "results" / id, Parts::metrics).result;
    for (const auto& [name, metric] :
         read_result(box / "second" / id, Parts::metrics).result.metrics)
      CHECK_MESSAGE(metric.values.at(0) == all.metric(name).at(1), id, "/", name);
  }
}

}  // namespace

SCENARIO("Every test of a claim has a control, or says why not" *
         doctest::test_suite("regression")) {
  for (const Claim& claim : read_claims(resource("paper/claims"))) {
    for (const Reading& reading : claim.readings) {
      CHECK_MESSAGE((reading.control || !claim.no_control.empty()), claim.id, ": ", reading.name);
    }
  }
  for (const Json& experiment : Json::parse(Sandbox().succeeds({"list", "--json"}))) {
    const std::string id = experiment["id"];
    const size_t seeds = experiment["seeds"];
    CHECK_MESSAGE((seeds == 1 || seeds >= 20 || id.starts_with("bench.")), id);
  }
}

SCENARIO("A default run gives the accepted numbers" * doctest::test_suite("regression")) {
  const Sandbox box;
  const Path results = box / "results";
  box.succeeds({"run"});

  const ProcessResult checked = box.run({"check", "--all"});
  CHECK_MESSAGE(checked.status == 0, checked.out, checked.err);

  check_reversed_verdicts(box);

  // A floor is met by the median over the seeds. Unlike the baseline, no command rewrites it.
  for (const Claim& floor : read_claims(resource("tests/regression"))) {
    const Reading& test = floor.readings.at(0);
    const double median = read_result(results / test.measure.experiment, Parts::metrics)
                              .result.median(test.measure.metric);
    CHECK_MESSAGE(test.criterion.holds(median), floor.id, ": ", median, " is not ",
                  test.criterion.text());
  }

  std::set<std::string> drawn;
  const auto pictures = list_files(results, ".png");
  for (const Path& picture : pictures) {
    drawn.insert(picture.parent_path().filename().stem() / picture.stem());
  }
  for (const auto& [paper, figures] : {std::pair("lenz", 33), {"yang", 6}}) {
    for (int number = 1; number <= figures; ++number) {
      const std::string name = std::format("{}/fig{:02}", paper, number);
      CHECK_MESSAGE(drawn.contains(name), name);
    }
  }

  check_seeds_are_independent(box);

  // The report fills every placeholder, and holds every figure once.
  box.succeeds({"report"});
  const std::string report = read_file(results / "report.html");
  size_t shown = 0;
  for (size_t at = 0; (at = report.find("<figure id=", at + 1)) != std::string::npos;) ++shown;
  CHECK(shown == pictures.size());
  CHECK_FALSE(contains(report, "class=\"notice\""));
}

}  // namespace rflab
