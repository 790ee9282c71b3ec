#include "benchmarks/peer.hpp"

#include <print>

#include "rflab/core/parallel.hpp"
#include "rflab/core/statistics.hpp"
#include "rflab/core/stopwatch.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/resources.hpp"
#include "rflab/io/hdf5.hpp"
#include "rflab/io/process.hpp"

namespace rflab::bench {

double best_seconds(size_t threads, const std::function<void()>& work) {
  set_thread_count(threads);
  const Stopwatch spent;
  double best = HUGE_VAL;
  for (int repeat = 0; repeat < 20 && spent.seconds() < 2; ++repeat) {
    const Stopwatch watch;
    work();
    best = std::min(best, watch.seconds());
  }
  return best;
}

static Arrays run_script(const char* variable, const std::string& script, const Arrays& given,
                         size_t threads, const std::vector<std::string>& arguments) {
  const TemporaryDirectory folder;
  Hdf5Writer question(folder / "given.h5", "benchmark data");
  for (const auto& [name, array] : given) question.write(name, array);
  question.commit();

  // The peer's BLAS chooses its own best kernels, whatever ours has been held to.
  const char* python = std::getenv(variable);
  std::vector<std::string> command{"env",
                                   "-u",
                                   "OPENBLAS_CORETYPE",
                                   "-u",
                                   "OPENBLAS_L2_SIZE",
                                   std::format("OMP_NUM_THREADS={}", threads),
                                   std::format("OPENBLAS_NUM_THREADS={}", threads),
                                   std::format("MKL_NUM_THREADS={}", threads)};
  if (std::getenv("RFLAB_NO_AVX512") != nullptr) {  // then both sides keep to AVX2
    command.insert(command.end(),
                   {"OPENBLAS_CORETYPE=Haswell", "OPENCV_CPU_DISABLE=AVX512-SKX", "OPENCV_IPP=avx2",
                    "NPY_DISABLE_CPU_FEATURES=X86_V4 AVX512_ICL AVX512_SPR"});
  }
  command.insert(command.end(), {python == nullptr ? "python3" : python, "-B",
                                 resource("experiments/benchmarks/peers") / (script + ".py"),
                                 folder.path(), std::to_string(threads)});
  command.insert(command.end(), arguments.begin(), arguments.end());
  if (const ProcessResult finished = run_process(command); finished.status != 0) {
    throw Failure(
        std::format("{}{}.py did not run. Point {} at a Python with the packages that the "
                    "benchmarks' page names; the peers' are in {}",
                    finished.err, script, variable,
                    resource("experiments/benchmarks/peers/environment.yml").string()));
  }
  const Hdf5Reader answer(folder / "answer.h5");
  Arrays arrays;
  for (const std::string& name : answer.datasets()) arrays[name] = answer.read<Array>(name, false);
  return arrays;
}

Arrays run_peer(const std::string& script, const Arrays& given, size_t threads,
                const std::vector<std::string>& arguments) {
  return run_script("RFLAB_PEER_PYTHON", script, given, threads, arguments);
}

bool has_module() { return std::getenv("RFLAB_MODULE_PYTHON") != nullptr; }

Arrays run_module(const std::string& script, const Arrays& given, size_t threads,
                  const std::vector<std::string>& arguments) {
  return run_script("RFLAB_MODULE_PYTHON", script, given, threads, arguments);
}

double program_seconds(size_t threads, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {program_path(), "--threads", std::to_string(threads)});
  const Stopwatch watch;
  if (const ProcessResult run = run_process(arguments); run.status != 0) throw Failure(run.err);
  return watch.seconds();
}

void record_race(Record& record, const Race& race) {
  const Vector ours = to_vector(race.ours);
  const Vector theirs = to_vector(race.theirs);
  record.timing(race.name + "_ours", ours);
  record.timing(race.name + "_peer", theirs);
  record.timing(race.name + "_ratio", Vector(theirs / ours));
  record.text("race " + race.name, std::format("{}\n{}\n{}", race.job, race.peer, race.target));
  for (size_t i = 0; i < thread_counts.size(); ++i) {
    std::print("{}, {}: rflab {:.4g} s, {} {:.4g} s: {:.1f}x (target {}x)\n", race.job,
               counted(thread_counts[i], "thread"), ours(i), race.peer, theirs(i),
               theirs(i) / ours(i), race.target);
  }
  std::fflush(stdout);  // or, in a log, the runner's next message could land inside a line
}

std::vector<Figure> draw_races(const Result& result) {
  Figure figure{.name = "times",
                .title = "rflab and its peers on the same data",
                .caption = "The median over the seeds. Shorter is better.",
                .columns = 2};
  for (const auto& [key, description] : result.texts) {
    if (!key.starts_with("race ")) continue;
    const auto seconds = [&, name = key.substr(5)](const char* side) {
      return column_quantiles(Matrix(result.timing(name + side)), 0.5);
    };
    const auto words = split(description, '\n');
    Chart chart{.title = std::format("{} (target {}×)", words.at(0), words.at(2)),
                .y = {.label = "seconds"},
                .series = {{.label = "rflab", .y = seconds("_ours"), .style = Style::bars},
                           {.label = words.at(1), .y = seconds("_peer"), .style = Style::bars}}};
    const Vector ratios = seconds("_ratio");
    for (size_t i = 0; i < thread_counts.size(); ++i) {
      chart.x.categories.push_back(
          std::format("{}: {:.1f}×", counted(thread_counts[i], "thread"), ratios(i)));
    }
    figure.panels.emplace_back(std::move(chart));
  }
  return {figure};
}

}  // namespace rflab::bench
