// # The runner
//
// A seed's numbers are a function of its parameters, input bytes and code. So they may be kept
// while those stay the same, must be recomputed when one changes, and may depend on nothing else.
#include <fstream>

#include "harness/toys.hpp"
#include "rflab/core/text.hpp"

namespace rflab::toys {

SCENARIO("A seed is computed exactly when the cache lacks it, and the runner says why") {
  const Bench bench;
  REQUIRE(format_counts(bench.run({"--json"})) == "20 + 0, failed []");
  const auto expect = [&](std::vector<std::string> options, const std::string& reason,
                          const std::string& counts) {
    options.insert(options.end(), {"--json", "--dry-run"});
    const ProcessResult planned = bench.run(options);
    CHECK(bench.read_log("coin").empty());
    options.pop_back();
    for (const ProcessResult& result : {planned, bench.run(options)}) {
      CHECK_MESSAGE(contains(result.err, reason), result.err);
      CHECK(format_counts(result) == counts + ", failed []");
    }
    CHECK(bench.read_log("coin").size() == std::stoul(counts));
  };
  expect({}, "up to date", "0 + 20");
  remove(bench.results() / "toy.coin/fig01.png");
  expect({}, "redrawn", "0 + 20");
  CHECK(exists(bench.results() / "toy.coin/fig01.png"));

  expect({"--seeds", "25"}, "seeds 20 -> 25", "5 + 20");
  expect({"--set", "tosses=11"}, "tosses 10 -> 11", "20 + 0");
  expect({"--seed", "10"}, "seed 1 -> 10", "4 + 16");
  expect({"--seeds", "29", "--set", "tosses=1e1"}, "seeds 20 -> 29", "0 + 29");
  expect({"--force"}, "forced", "20 + 0");
  write_file(bench / "inputs/note.txt", "FOUR");
  expect({}, "the input note.txt changed", "20 + 0");
  write_file(bench / "inputs/note.txt", "four");
  expect({}, "the input note.txt changed", "0 + 20");

  write_file(bench.results() / "toy.coin/data.h5", "rubbish");
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(bench.results() / "cache")) {
    if (entry.path().filename() == "7.record") resize_file(entry.path(), entry.file_size() - 1);
  }
  expect({}, "unreadable", "1 + 19");
}

SCENARIO("A dry run writes nothing") {
  const Bench bench;
  CHECK(contains(bench.run({"--dry-run"}).out, "would compute 20 seeds (no result yet)"));
  CHECK_FALSE(exists(bench.results()));
}

// The two toys share an artefact. If its stream came from whoever asked first, the die's result
// would depend on whether the coin ran. The die records an array only in the first seed of a run.
SCENARIO("data.h5 does not depend on its company, the threads, the shards or the cache") {
  const Bench expected, bench;
  REQUIRE(expected.run({"--threads", "2"}).status == 0);
  const auto check_bytes = [&](const Path& name) {
    CHECK(file_checksum(bench.results() / name / "data.h5") ==
          file_checksum(expected.results() / name / "data.h5"));
  };
  WHEN("it runs alone, on one thread") {
    REQUIRE(bench.call({"run", "toy.die", "--threads", "1"}).status == 0);
    check_bytes("toy.die");
  }
  WHEN("three shards fill the cache") {
    CHECK(format_counts(bench.run({"--json", "--shard", "3/3"})) == "6 + 0, failed []");
    CHECK(format_counts(bench.run({"--json", "--shard", "1/3"})) == "7 + 0, failed []");
    CHECK(format_counts(bench.run({"--json", "--shard", "2/3"})) == "7 + 0, failed []");
    CHECK_FALSE(exists(bench.results() / "toy.coin"));
    CHECK(format_counts(bench.run({"--json"})) == "0 + 20, failed []");
    check_bytes("toy.coin");
    check_bytes("toy.die");
  }
  WHEN("four runs of five seeds write into one directory at once") {
    std::vector<std::string> command{
        "sh", "-c", R"(for seed in 1 6 11 16; do "$@" --seed $seed & ids="$ids $!"; done
                                                    for id in $ids; do wait "$id" || exit 1; done)",
        "sh"};
    command.append_range(bench.make_command({"run", "toy", "--seeds", "5"}));
    const ProcessResult result = run_process(command, bench.path());
    CHECK_MESSAGE(result.status == 0, result.err);
    CHECK(format_counts(bench.run({"--json"})) == "0 + 20, failed []");
    check_bytes("toy.coin");
  }
  WHEN("its first seed was cached as a later one") {
    REQUIRE(bench.run({"--seed", "0"}).status == 0);
    REQUIRE(bench.run().status == 0);
    check_bytes("toy.coin");
    check_bytes("toy.die");
  }
  // None of which would be a feat if all seeds were alike.
  for (const char* name : {"noise", "shared"}) {
    const auto values = expected.evaluate().statuses[0].result.metric(name);
    CHECK(std::set(values.begin(), values.end()).size() == 20);
  }
}

SCENARIO("An input is hashed again exactly when it may have changed") {
  const Bench bench;
  const Path file = bench / "inputs/note.txt";
  const std::string checksum = file_checksum(file);
  ChecksumCache first(bench.path());
  first.get(file);
  first.save();
  // A planted checksum comes back only if the file is not read.
  const Path stored = bench / ChecksumCache::file_name;
  write_file(stored, replaced(read_file(stored), checksum, std::string(64, '0')));
  CHECK(ChecksumCache(bench.path()).get(file).checksum == std::string(64, '0'));

  const auto time = last_write_time(file);
  std::ofstream(file) << "FOUR";
  last_write_time(file, time);
  CHECK(ChecksumCache(bench.path()).get(file).checksum == file_checksum(file));
}

SCENARIO("Clean removes the records that no current result or sweep uses, and nothing else") {
  const Bench bench;
  REQUIRE(bench.run({"--seeds", "30"}).status == 0);
  REQUIRE(bench.run().status == 0);
  const std::vector<std::string> sweep{"sweep",   "toy.coin", "--vary", "tosses=2,3",
                                       "--seeds", "3",        "--json"};
  REQUIRE(bench.call(sweep).status == 0);
  write_file(bench.results() / "cache/toy.coin/notes.txt", "mine");
  CHECK(contains(bench.call({"clean"}).out, "Removed 20 records"));
  CHECK(format_counts(bench.call(sweep)) == "0 + 6, failed []");
  CHECK(format_counts(bench.run({"--seeds", "30", "--json", "--dry-run"})) == "10 + 20, failed []");
  write_file(bench / "inputs/note.txt", "other");
  CHECK(contains(bench.call({"clean"}).out, "Removed 26 records"));
  CHECK(contains(bench.call({"clean", "--all"}).out, "Removed 20 records"));
  CHECK(exists(bench.results() / "cache/toy.coin/notes.txt"));
  CHECK(bench.evaluate().statuses[1].is_current());
}

SCENARIO("A mistaken request names the nearest valid one, and starts nothing") {
  const Bench bench;
  const auto expect_error = [&](const std::vector<std::string>& options,
                                const std::string& message) {
    const ProcessResult result = bench.run(options);
    CHECK(result.status == 2);
    CHECK_MESSAGE(contains(result.err, message), result.err);
  };
  expect_error({"toy.con"}, "nearest is 'toy.coin'");
  expect_error({"--set", "toses=3"}, "nearest is 'tosses'");
  expect_error({"--set", "tosses=1", "--set", "tosses=2"}, "tosses is set twice");
  expect_error({"--set", "tosses=-1"}, "nearest valid value is 1");
  expect_error({"--set", "tosses=1e9"}, "nearest valid value is 1000");
  expect_error({"--set", "tosses=2.5"}, "whole number");
  expect_error({"--set", "tosses=1,5"}, "without commas");
  expect_error({"--set", "trouble=drw"}, "nearest is 'draw'");
  expect_error({"--inputs", "claims"}, "nothing there");
  CHECK_FALSE(exists(bench.results()));
}

SCENARIO("A user's inputs may have any names, and those that replace nothing are named") {
  const Bench bench;
  const Path mine = bench / "caf\xE9";  // Latin-1
  create_directories(mine / "extras");
  write_file(mine / "note.txt", "mine");
  write_file(mine / "ntoe.txt", "a slip");
  write_file(mine / ".hidden", "");
  CHECK(contains(bench.run({"--inputs", mine}).err, "no input: extras, ntoe.txt\n"));
  CHECK(bench.evaluate().statuses[0].is_current());

  create_directory(mine / "notes");
  write_file(mine / "notes/\xE9.txt", "one");
  write_file(mine / "notes/\xE8.txt", "another");
  InputResolver resolver = bench.make_resolver();
  RunSpec spec{.experiment = "toy.notes"};
  spec.update_code_and_inputs({.id = "toy.notes", .inputs = {"notes/"}}, resolver, mine);
  CHECK(spec.input_checksums.size() == 2);
  write_result(mine, spec, {});
  CHECK(describe_changes(read_result(mine, Parts::metrics).spec, spec) == "");
}

SCENARIO("A key for one experiment overrides a bare one, in either order") {
  const auto settings =
      make_settings(select_experiments({"toy.coin"}), {"toy.coin.tosses=2", "tosses=1"});
  CHECK(settings.at(0).texts().at("tosses") == "2");
}

SCENARIO("A benchmark runs only when it is named, and then always") {
  CHECK(select_experiments().size() == 2);
  const Bench bench;
  for (int repeat = 0; repeat < 2; ++repeat)
    CHECK(format_counts(bench.call({"run", "bench", "--json"})) == "1 + 0, failed []");
}

}  // namespace rflab::toys
