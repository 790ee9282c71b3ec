// Timing rflab and its peers side by side.
#pragma once

#include "rflab/harness/experiment.hpp"

namespace rflab::bench {

/// Every benchmark runs on each of these numbers of threads.
inline constexpr std::array<size_t, 2> thread_counts{1, 2};

/// The least time that `work` takes on `threads` threads. It is repeated, up to 20 times, until
/// two seconds have been spent; peers/harness.py times a peer by the same rule.
double best_seconds(size_t threads, const std::function<void()>& work);

using Arrays = std::map<std::string, Array>;

/// Runs peers/<script>.py on `threads` threads with the given arrays and further arguments, and
/// returns the arrays that it answers with. The interpreter is $RFLAB_PEER_PYTHON, or python3.
Arrays run_peer(const std::string& script, const Arrays& given, size_t threads,
                const std::vector<std::string>& arguments = {});

/// Whether $RFLAB_MODULE_PYTHON names a Python that has rflab's module, which is then timed too.
bool has_module();
/// Like run_peer, in that Python.
Arrays run_module(const std::string& script, const Arrays& given, size_t threads,
                  const std::vector<std::string>& arguments = {});

/// Runs this program to its end, and returns the seconds that it took.
double program_seconds(size_t threads, std::vector<std::string> arguments);

/// One job done by both sides: seconds on each of the thread counts.
struct Race {
  std::string name;  // snake_case: the timings are <name>_ours, <name>_peer and <name>_ratio
  std::string job, peer;
  double target;  // peer's time over ours
  std::array<double, thread_counts.size()> ours{}, theirs{};
};

void record_race(Record& record, const Race& race);

/// The figure of every race in a result. It serves as a benchmark's `draw`.
std::vector<Figure> draw_races(const Result& result);

}  // namespace rflab::bench
