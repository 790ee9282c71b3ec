#include "rflab/harness/worker.hpp"

#include "rflab/cli/command.hpp"

namespace rflab::cli::worker {
namespace {

constexpr Flag supervise{.name = "supervise",
                         .help = "Compute in a child process, and report its crashes and timeouts"};

int run(const Arguments& arguments) {
  const WorkerFiles files{arguments.operands[0], arguments.operands[1], arguments.operands[2]};
  arguments[supervise] ? run_supervised_worker(files) : run_worker(files);
  return 0;
}

const Registered<Command> registered{
    {.id = "worker",
     .operands = "BATCH TASKS EVENTS",
     .details = "'run' and 'sweep' start this command to compute seeds.",
     .example = "{program} run",
     .options = {supervise},
     .run = run}};

}  // namespace
}  // namespace rflab::cli::worker
