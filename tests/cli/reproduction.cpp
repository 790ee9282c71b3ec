// # The reproduction from the command line
//
// The built program, run as a user runs it, on real experiments that are quick.
#include <csignal>

#include "rflab/core/text.hpp"
#include "rflab/harness/json.hpp"
#include "rflab/harness/result_file.hpp"
#include "support/program.hpp"

namespace rflab {

SCENARIO("Every command has help with an example, and a slip gets the nearest valid choice") {
  const Sandbox box;
  for (const std::string command :
       {"list", "run", "sweep", "plot", "check", "accept", "diff", "report", "clean", "decompose",
        "learn", "apply", "ica", "train", "perceive"}) {
    CHECK(contains(box.succeeds({command, "--help"}), "Example:\n  rflab "));
  }
  CHECK(box.succeeds({"--version"}).starts_with("rflab "));
  box.refuses({"rnu"}, {"rnu", "'run'"});
  box.refuses({"run", "lenz.prodcuts"}, {"lenz.prodcuts", "'lenz.products'"});
  box.refuses({"run", "--seedz", "3"}, {"--seedz", "'--seed"});
  box.refuses({"run", "--seeds", "-1"}, {"seeds", "nearest valid value is 1"});
  box.refuses({"run", "lenz.products", "--set", "sampels=9"}, {"sampels", "'samples'"});
  box.refuses({"plot", "--format", "pgn"}, {"pgn", "'png'"});
  box.refuses({"diff", "one"}, {"DIR DIR"});
  box.refuses({"run", "--seeds", "2", "--seeds=3"}, {"--seeds is given twice"});
  box.refuses({"run", "--images", "a", "--inputs", "b"}, {"give one"});
  for (const char* shard : {"0/3", "4/3", "3", "1/2/3", "a/b", "1/0"})
    box.refuses({"run", "--shard", shard}, {"--shard"});
  box.refuses({"run", "bench.ica", "--shard", "1/2"}, {"benchmark"});
  box.refuses({"run", "--timeout", "0"}, {"timeout"});
  box.refuses({"run", "--sbatch-arg", "--time=5"}, {"--executor slurm"});
  box.refuses({"run", "--executor", "slurm", "--sbatch-arg", "--array=1-3"}, {"--jobs"});
  box.refuses({"run", "--out", "--forse"}, {"--out needs a value"});
  box.refuses({"learn", shipped_image("moon.png"), "-o", "--json"}, {"--output"});
  CHECK(is_empty(box.path()));
}

SCENARIO("The same seed gives the same bytes at any thread count, in any company") {
  const Sandbox box;
  box.succeeds({"run", "lenz.products", "--seeds", "3", "--threads", "1", "--out", "a"});
  box.succeeds({"run", "lenz.image-filters", "lenz.products", "--seeds", "3", "--threads", "4",
                "--out", "b"});
  CHECK(file_checksum(box / "a/lenz.products/data.h5") ==
        file_checksum(box / "b/lenz.products/data.h5"));
  CHECK(contains(box.run({"diff", "a", "b"}).out, "lenz.products: identical"));

  box.succeeds({"run", "lenz.products", "--seeds", "3", "--seed", "50", "--out", "c"});
  const ProcessResult different = box.run({"diff", "a", "c"});
  CHECK(contains(different.out, "seed 1 -> 50"));
  CHECK(contains(different.out, "metric "));
  CHECK_FALSE(contains(different.out, "lenz.products: identical"));
  CHECK(contains(box.succeeds({"check", "--out", "c"}), "not held to the baseline"));
  box.refuses({"accept", "--out", "c", "--baseline", "baseline.toml"}, {"default run"});
}

SCENARIO("A check tells drift, absence and staleness from a good run") {
  const Sandbox box;
  box.succeeds({"run", "lenz.block-sizes"});
  const Json verdicts = Json::parse(box.succeeds({"check", "lenz.block-sizes", "--json"}));
  CHECK(verdicts["drift"].empty());
  CHECK(verdicts["claims"].at(0)["verdict"] == "reproduced");
  CHECK(verdicts["claims"].at(0)["readings"].at(0)["held"] == 1);
  CHECK(verdicts["claims"].at(0).contains("control"));
  CHECK(box.run({"check", "--all"}).status == 1);

  const Path folder = box / "results/lenz.block-sizes";
  auto [spec, result] = read_result(folder, Parts::everything);
  WHEN("a number is off") {
    auto& [name, metric] = *result.metrics.begin();
    metric.values[0] += 1;
    write_result(folder, spec, result);
    const ProcessResult finished = box.run({"check"});
    CHECK(finished.status == 1);
    CHECK(contains(finished.out, "FAIL lenz.block-sizes: " + name));

    copy(resource("results/baseline.toml"), box / "mine.toml");
    rename(box / "results", box / "a&b");
    const ProcessResult quiet = box.run(
        {"check", "--quiet", "--junit", "check.xml", "--out", "a&b", "--baseline", "mine.toml"});
    CHECK(quiet.out.starts_with("FAIL"));
    CHECK(contains(quiet.out, "rflab accept --out 'a&b' --baseline mine.toml"));
    const std::string xml = read_file(box / "check.xml");
    CHECK(contains(xml, R"(name="lenz.block-sizes"><failure type="drift")"));
    CHECK(contains(xml, "--out 'a&#38;b'"));
  }
  WHEN("all is well, a quiet check says nothing, and replaces only its own kind of file") {
    CHECK(box.succeeds({"check", "--quiet", "--junit", "check.xml"}).empty());
    box.succeeds({"check", "--junit", "check.xml"});
    CHECK(contains(read_file(box / "check.xml"), R"(failures="0")"));
    write_file(box / "thesis.tex", "years of work");
    box.refuses({"check", "--junit", "thesis.tex"}, {"thesis.tex", "not be replaced"});
    CHECK(box.run({"check", "--out", "nowhere"}).status == 1);
  }
  WHEN("the summary has the counts, and a key result beside the published one") {
    const auto lines = split(box.succeeds({"check", "lenz.block-sizes", "--summary"}), '\n');
    REQUIRE(lines.size() == 7);
    CHECK(contains(lines[1], " reproduced"));
    CHECK(lines[4].starts_with("Block-size table: sizes that agree  60         60    reproduced"));
    CHECK(lines[6].ends_with("no drift"));
  }
  WHEN("a verdict differs between two folders, diff says so first") {
    for (auto& entry : result.metrics) entry.second.values[0] = -1;
    create_directories(box / "other/lenz.block-sizes");
    write_result(box / "other/lenz.block-sizes", spec, result);
    const std::string out = box.run({"diff", "results", "other"}).out;
    CHECK(out.starts_with("Verdicts: "));
    CHECK(out.find("not-reproduced") < out.find("DIFFERS"));
    CHECK(box.succeeds({"diff", "results", "results"}).starts_with("Verdicts: 0 of "));
  }
  WHEN("another program made the result") {
    spec.code = {"another"};
    write_result(folder, spec, result);
    CHECK(contains(box.run({"check"}).out, "stale (the program changed)"));
    CHECK(contains(box.run({"run", "lenz.block-sizes"}).err, "the program changed"));
  }
}

SCENARIO("Figures are redrawn from data.h5 alone") {
  const Sandbox box;
  box.succeeds({"run", "lenz.membrane"});
  create_directories(box / "copy/lenz.membrane");
  copy(box / "results/lenz.membrane/data.h5", box / "copy/lenz.membrane");
  for (const char* format : {"png", "svg", "pdf"})
    box.succeeds({"plot", "--out", "copy", "--format", format});
  CHECK(file_checksum(box / "copy/lenz.membrane/fig03.png") ==
        file_checksum(box / "results/lenz.membrane/fig03.png"));
  CHECK(contains(read_file(box / "copy/lenz.membrane/fig03.svg"), "</svg>"));
  CHECK(read_file(box / "copy/lenz.membrane/fig03.pdf").starts_with("%PDF"));
}

// A kill at a chosen time may come before the run has begun or after it has ended. So a stand-in
// for gnuplot sends it: the first result is then stored but not drawn, and the second only cached.
SCENARIO("A run that is killed, or that fills the disk, leaves whole results") {
  const Sandbox box;
  const std::vector<std::string> words{"run", "lenz.block-sizes", "lenz.signals"};
  const auto forced_under = [&](std::vector<std::string> command) {
    command.push_back(rflab_program());
    command.append_range(words);
    command.emplace_back("--force");
    return run_process(command, box.path());
  };
  write_file(box / "gnuplot", "#!/bin/sh\nkill -KILL $PPID\n");
  permissions(box / "gnuplot", std::filesystem::perms::owner_all);
  CHECK(forced_under({"env", "PATH=" + box.path().string(), "TMPDIR=" + box.path().string()})
            .status == 128 + SIGKILL);
  const Path data = box / "results/lenz.block-sizes/data.h5";
  const std::string whole = file_checksum(data);
  CHECK_FALSE(exists(box / "results/lenz.signals"));

  const ProcessResult resumed = box.run(words);
  CHECK(contains(resumed.err, "figures to be redrawn"));
  CHECK(contains(resumed.out, "0 computed"));
  for (const auto& entry : std::filesystem::recursive_directory_iterator(box / "results")) {
    CHECK_FALSE(entry.path().filename().string().starts_with(TemporaryDirectory::prefix));
  }

  // A full disk. HDF5 leaks a file that it could not close, which is no news to a sanitizer build.
  CHECK(forced_under({"env", "ASAN_OPTIONS=detect_leaks=0", "prlimit", "--fsize=4000"}).status ==
        2);
  CHECK(file_checksum(data) == whole);
}

}  // namespace rflab
