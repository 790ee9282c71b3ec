// However a seed fails, it fails alone, and the next run computes only what is missing.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <csignal>
#include <thread>

#include "harness/toys.hpp"

namespace rflab::toys {

SCENARIO("A seed that throws, crashes, exits, hangs or lacks a metric fails by its number") {
  const std::map<std::string, std::string> messages{
      {"throw", "the coin rolled away"},  {"throw-int", "not a std::exception"},
      {"segfault", "Segmentation fault"}, {"exit", "exited before"},
      {"hang", "timed out after 1 s"},    {"omit-metric", "lacks the metric 'steps'"}};
  const Bench expected;
  REQUIRE(expected.run().status == 0);
  for (const auto& [fault, message] : messages) {
    // The first seed runs alone, and the others side by side.
    for (const std::string seed : {"1", "7"}) {
      INFO(fault, " in seed ", seed);
      const Bench bench;
      const ProcessResult result = bench.call(
          {"run", "--json", "--threads", "2", "--timeout", fault == "hang" ? "1" : "100"},
          std::format("{} {}", fault, seed));
      CHECK(result.status == 1);
      CHECK(format_counts(result) == "19 + 0, failed [" + seed + "]");
      CHECK(contains(result.err, "toy.coin, seed " + seed + ", failed: "));
      CHECK(contains(result.err, message));
      CHECK_FALSE(exists(bench.results() / "toy.coin"));
      CHECK(exists(bench.results() / "toy.die/fig01.png"));

      CHECK(format_counts(bench.run({"--json"})) == "1 + 19, failed []");
      CHECK(file_checksum(bench.results() / "toy.coin/data.h5") ==
            file_checksum(expected.results() / "toy.coin/data.h5"));
    }
  }
}

// Seed 2 sleeps on one thread while seed 9 crashes on the other, so both are in flight.
SCENARIO("A crash is not blamed on the seed beside it") {
  const Bench bench;
  const ProcessResult result =
      bench.call({"run", "toy.coin", "--json", "--threads", "2"}, "slow 2 segfault 9");
  CHECK(format_counts(result) == "19 + 0, failed [9]");
}

SCENARIO("A killed run loses only the seed in flight") {
  const Bench bench;
  CHECK(bench.call({"run", "toy.coin", "--threads", "1"}, "kill-run 12").status == 128 + SIGKILL);
  CHECK(format_counts(bench.call({"run", "toy.coin", "--json"})) == "9 + 11, failed []");
  THEN("and a forced one loses none") {
    CHECK(bench.call({"run", "toy.coin", "--force", "--threads", "1"}, "kill-run 3").status ==
          128 + SIGKILL);
    CHECK(format_counts(bench.call({"run", "toy.coin", "--seeds", "21", "--json"})) ==
          "1 + 20, failed []");
  }
}

SCENARIO("No seed that may have read an edited input is kept, even if the edit is undone") {
  const Bench bench;
  const ProcessResult result = bench.call({"run", "toy.coin", "--threads", "1"}, "edit-input 12");
  CHECK(result.status == 1);
  CHECK(contains(result.err, "seeds 12-20, failed: the input "));
  CHECK(read_file(bench / "inputs/note.txt") == "four");
  CHECK(format_counts(bench.call({"run", "toy.coin", "--json"})) == "9 + 11, failed []");
  CHECK(bench.evaluate().statuses[0].result.metric("length") == std::vector(20, 4.0));
}

SCENARIO("A failure loses no earlier result") {
  const Bench bench;
  REQUIRE(bench.run().status == 0);
  const Path data = bench.results() / "toy.coin/data.h5";
  const std::string earlier = read_file(data);
  WHEN("every seed fails, one line says so") {
    const ProcessResult result = bench.run({"--set", "trouble=compute"});
    CHECK(result.status == 1);
    CHECK(contains(result.err, "toy.coin, seeds 1-20, failed: the coin rolled away"));
    CHECK(read_file(data) == earlier);
  }
  WHEN("drawing fails, the new data is kept and the old picture is not") {
    CHECK(bench.run({"--set", "trouble=draw"}).status == 1);
    CHECK(read_file(data) != earlier);
    CHECK_FALSE(exists(bench.results() / "toy.coin/fig01.png"));
  }
}

// The filter makes flock fail as it does on some cluster file systems. It holds for the thread that
// sets it, and for the processes which that starts.
SCENARIO("A run needs no lock, and leaves another run's temporary files alone") {
  const Bench bench;
  create_directories(bench.results() / ".rflab-other");
  ProcessResult locked, result;
  std::thread([&] {
    std::array<sock_filter, 4> filter{
        {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_flock, 0, 1),
         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOLCK),
         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
    const sock_fprog program{filter.size(), filter.data()};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
    locked = run_process({"flock", "lock", "true"}, bench.path());
    result = bench.run();
  }).join();
  REQUIRE(locked.status != 0);
  CHECK_MESSAGE(result.status == 0, result.err);
  CHECK(exists(bench.results() / ".rflab-other"));
}

}  // namespace rflab::toys
