// These need a running Slurm, which .ci/slurm provides.
#include <csignal>

#include "harness/toys.hpp"

namespace rflab::toys {
namespace {

std::vector<std::string> add_slurm_options(std::vector<std::string> arguments) {
  arguments.insert(arguments.end(),
                   {"--json", "--executor", "slurm", "--jobs", "2", "--sbatch-arg", "--time=10"});
  return arguments;
}

/// Starts a run in which seed 7 hangs. Once it does, runs the shell command `action`, in which $run
/// is the run's process.
ProcessResult interrupt_run(const Bench& bench, const std::string& action) {
  std::vector<std::string> command{"sh", "-c",
                                   std::format(R"(run=$$
      (for _ in $(seq 600); do grep -qs 'coin 7$' log && grep -qs 'coin 20$' log && break; sleep 0.1; done
       sleep 1; {}) &
      exec env --default-signal=INT "$@")",
                                               action),
                                   "sh"};
  command.append_range(bench.make_command(add_slurm_options({"run", "toy.coin"}), "hang 7"));
  return run_process(command, bench.path());
}

}  // namespace

TEST_SUITE_BEGIN("slurm");

SCENARIO("Slurm gives the bytes that this machine gives") {
  const Bench bench, expected;
  const std::string directory = "it's 100%a $HOME";
  const std::vector<std::string> run{"run", "--out", directory},
      sweep{"sweep", "toy.coin", "--vary", "tosses=2,3", "--out", "sweep"};
  CHECK(format_counts(bench.call(add_slurm_options(run))) == "20 + 0, failed []");
  CHECK(format_counts(bench.call(add_slurm_options(sweep))) == "40 + 0, failed []");
  for (const auto& arguments : {run, sweep}) REQUIRE(expected.call(arguments).status == 0);
  for (const std::string& name : {directory + "/toy.coin/data.h5", directory + "/toy.die/data.h5",
                                  std::string("sweep/sweep.h5")})
    CHECK(file_checksum(bench / name) == file_checksum(expected / name));
  CHECK_FALSE(contains(bench.call(add_slurm_options(run)).err, "Submitted"));

  const Sandbox box;
  box.succeeds(add_slurm_options({"run", "lenz.products", "--seeds", "4"}));
  box.succeeds({"run", "lenz.products", "--seeds", "4", "--out", "local"});
  CHECK(file_checksum(box / "results/lenz.products/data.h5") ==
        file_checksum(box / "local/lenz.products/data.h5"));
}

SCENARIO("A task that fails or times out is named with its log, and is all that is resubmitted") {
  const Bench bench;
  const ProcessResult result =
      bench.call(add_slurm_options({"run", "toy.coin", "--timeout", "4"}), "segfault 4 hang 7");
  CHECK(result.status == 1);
  CHECK(format_counts(result) == "18 + 0, failed [4,7]");
  CHECK(contains(result.err, " of 20 seeds"));
  const size_t start = result.err.find("log /", result.err.find("seed 7, failed: timed out")) + 4;
  const Path log = result.err.substr(start, result.err.find(')', start) - start);
  CHECK(contains(read_file(log), "toy.coin, seed 7: timed out"));

  CHECK(format_counts(bench.call(add_slurm_options({"run", "toy.coin"}))) == "2 + 18, failed []");
  CHECK(bench.read_log("coin") == std::multiset{4, 7});
  REQUIRE(bench.call({"clean"}).status == 0);
  CHECK_FALSE(exists(log));
}

SCENARIO("A job that reaches its time limit keeps its finished seeds") {
  const Bench bench;
  const ProcessResult result =
      interrupt_run(bench, "scontrol update JobId=$(squeue -h -o %i | head -n 1) EndTime=now+1");
  CHECK(format_counts(result) == "13 + 0, failed [7,9,11,13,15,17,19]");
  CHECK(contains(result.err, "ended as TIMEOUT"));
}

SCENARIO("Ctrl-C cancels the jobs") {
  const Bench bench;
  const ProcessResult result = interrupt_run(bench, "kill -INT $run");
  CHECK(result.status == 128 + SIGINT);
  CHECK(contains(result.err, "Cancelled Slurm job"));
  CHECK(run_process({"squeue", "--noheader", "--states=PENDING,RUNNING"}).out == "");
  CHECK(format_counts(bench.call({"run", "toy.coin", "--json"})) == "7 + 13, failed []");
}

SCENARIO("A refusal by sbatch is passed on") {
  const ProcessResult result =
      Bench().call(add_slurm_options({"run", "--sbatch-arg=--partition=nowhere"}));
  CHECK(result.status == 2);
  CHECK(contains(result.err, "nowhere"));
}

TEST_SUITE_END();

}  // namespace rflab::toys
