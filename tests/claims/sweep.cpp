// # Sweeps
//
// A sweep is many runs at once, so each of its numbers must be the one that `run` gives for the
// same parameters and seed. The toy records its own `tosses`, so we know where a verdict must
// change.
#include "harness/toys.hpp"
#include "rflab/core/text.hpp"

namespace rflab::toys {
namespace {

const std::string sweep_claims =
    claim("toy.many", "tosses", "above = 5") + claim("toy.long", "length", "above = 0");

ProcessResult run_toy_sweep(const Bench& bench, const std::vector<std::string>& variations,
                            std::vector<std::string> arguments = {},
                            const std::string& claims = sweep_claims,
                            const std::string& fault = "") {
  write_file(bench / "claims/toy.toml", claims);
  arguments.insert(arguments.begin(), {"sweep", "toy.coin", "--seeds", "3"});
  for (const std::string& variation : variations) arguments.push_back("--vary=" + variation);
  return bench.call(arguments, fault);
}

Path get_sweep_file(const Bench& bench, const char* name) {
  return bench.results() / "sweep-toy.coin" / name;
}

}  // namespace

SCENARIO("A sweep keeps the user's files, and refuses to replace an edited table") {
  const Bench bench;
  const std::array names{"tosses.dat", "tosses.png", "tosses.bin"};
  create_directories(get_sweep_file(bench, "sweep.csv").parent_path());
  for (const char* name : names) write_file(get_sweep_file(bench, name), "mine");
  for (const char* grid : {"tosses=4,8", "tosses=5,9"})
    REQUIRE(run_toy_sweep(bench, {grid}).status == 0);
  for (const char* name : names) CHECK(read_file(get_sweep_file(bench, name)) == "mine");
  CHECK(exists(get_sweep_file(bench, "tosses.fresh.png")));

  write_file(get_sweep_file(bench, "verdicts.csv"), "edited");
  CHECK(run_toy_sweep(bench, {"tosses=4,8"}).status == 2);
  CHECK(read_file(get_sweep_file(bench, "verdicts.csv")) == "edited");
}

SCENARIO("A sweep gives each point's numbers, and says where a verdict changes") {
  const Bench bench, other;
  REQUIRE(run_toy_sweep(bench, {"tosses=2,4,1e1", "trouble=none,nan"}).status == 0);
  REQUIRE(other.run().status == 0);
  const auto noise = other.evaluate().statuses[0].result.metric("noise");

  const auto lines = split(read_file(get_sweep_file(bench, "sweep.csv")), '\n');
  REQUIRE(lines.size() == 1 + 3 * 2 * 3);
  CHECK(lines[0] == "tosses,trouble,seed,length,noise,shared,steps,metric.tosses");
  CHECK(lines[14].starts_with(std::format("10,none,2,4,{},", noise[1])));
  const auto stored =
      Hdf5Reader(get_sweep_file(bench, "sweep.h5"), "sweep").read<Stack>("metrics/noise", false);
  CHECK(stored(2, 0, 1) == noise[1]);
  CHECK(std::isnan(stored(2, 1, 1)));
  CHECK(read_file(get_sweep_file(bench, "changes.csv")) ==
        "claim,key,from,to,at,before,after\n"
        "toy.many,tosses,4,10,trouble=none,not-reproduced,reproduced\n"
        "toy.many,tosses,4,10,trouble=nan,not-reproduced,reproduced\n");
  CHECK(contains(read_file(get_sweep_file(bench, "verdicts.csv")),
                 "4,nan,toy.many,not-reproduced,as written,0,3,4,\n"));
  CHECK(exists(get_sweep_file(bench, "tosses.png")));
  CHECK_FALSE(exists(get_sweep_file(bench, "noise.png")));
}

SCENARIO("A NaN seed, and a reading that changes under one that holds, are both reported") {
  const Bench bench;
  const std::string claims = claim("toy.noisy", "noise", "above = 99") +
                             claim("toy.long", "length", "above = 0") +
                             claim("toy.either", "tosses", "") + R"(
[[claim.reading]]
name = "any"
words = "It may mean so."
above = 0
[[claim.reading]]
name = "many"
words = "It may mean so."
above = 5)";
  const std::string out = run_toy_sweep(bench, {"tosses=2,10"}, {}, claims, "nan 2").out;
  CHECK(contains(out, "toy.either/many  tosses  2     10  not-reproduced  reproduced\n"));
  CHECK(contains(out, "noise   tosses=10  seed 2\n"));
  CHECK(contains(out, "The same at every point:\ntoy.long  reproduced\n\n"));
}

SCENARIO("Sweeps and runs share one cache") {
  const Bench bench;
  const auto count = [&](const std::vector<std::string>& variations,
                         std::vector<std::string> arguments = {}) {
    arguments.emplace_back("--json");
    return format_counts(run_toy_sweep(bench, variations, arguments));
  };
  CHECK(count({"tosses=2,10"}, {"--shard", "2/2"}) == "3 + 0, failed []");
  CHECK(count({"tosses=2,10"}) == "3 + 3, failed []");
  const std::string hdf5 = read_file(get_sweep_file(bench, "sweep.h5"));
  CHECK(count({"tosses=2,10"}) == "0 + 6, failed []");
  CHECK(read_file(get_sweep_file(bench, "sweep.h5")) == hdf5);
  CHECK(count({"tosses=8,10,2"}, {"--out", "results/other"}) == "3 + 6, failed []");
  CHECK(format_counts(bench.run({"--json"})) == "17 + 3, failed []");
  write_file(bench / "inputs/note.txt", "other");
  CHECK(count({"tosses=2,10"}) == "6 + 0, failed []");
}

SCENARIO("A bad sweep starts nothing, and a point that fails costs no other") {
  const Bench bench;
  const auto expect_error = [&](const std::vector<std::string>& variations,
                                const std::string& message,
                                const std::vector<std::string>& arguments = {}) {
    const ProcessResult result = run_toy_sweep(bench, variations, arguments);
    CHECK(result.status == 2);
    CHECK_MESSAGE(contains(result.err, message), result.err);
  };
  expect_error({"toses=1,2"}, "nearest is 'tosses'");
  expect_error({"tosses=1,2,0"}, "out of range");
  expect_error({"tosses=1,"}, "empty");
  expect_error({"tosses=10,1e1"}, "10 comes twice");
  expect_error({"tosses=1", "toy.coin.tosses=2"}, "varied twice");
  expect_error({"tosses=1"}, "both set and varied", {"--set", "tosses=2"});
  CHECK_FALSE(exists(bench.results()));

  const Path csv = get_sweep_file(bench, "sweep.csv");
  create_directories(csv.parent_path());
  write_file(csv, "mine");
  expect_error({"tosses=1"}, "sweep.csv: no sweep wrote it");
  remove(csv);

  const ProcessResult result = run_toy_sweep(bench, {"trouble=compute,none"});
  CHECK(result.status == 1);
  CHECK(contains(result.err, "trouble=compute, seeds 1-3, failed"));
  CHECK(contains(result.out, "1 failed"));
  CHECK(split(read_file(csv), '\n').size() == 1 + 3);
}

}  // namespace rflab::toys
