#include <print>

#include "rflab/claims/drift.hpp"
#include "rflab/cli/reproduction.hpp"
#include "rflab/report/verdict_page.hpp"

namespace rflab::cli::accept {
namespace {

int run(const Arguments& arguments) {
  const RunEvaluation found =
      evaluate_results(require_results_directory(arguments[out_option]), select_experiments());
  const Baseline baseline = make_baseline(found);
  const Path file = baseline_path(arguments);
  require_replaceable(file, "[verdicts]", "a baseline");
  require_replaceable(Path(file).replace_filename("VERDICTS.md"), "accept`",
                      "a page that accept wrote");
  // A new paper has no results/ yet, only the build folder's link to it.
  if (is_symlink(file.parent_path()) && !exists(file.parent_path()))
    create_directories(read_symlink(file.parent_path()));
  const AtomicFileWriter numbers(file);
  const AtomicFileWriter verdicts(Path(numbers.destination()).replace_filename("VERDICTS.md"));
  numbers.write(format_baseline(baseline));
  verdicts.write(verdict_page(found));
  numbers.commit();
  verdicts.commit();
  std::print("Wrote {} and {}\n", numbers.destination().string(), verdicts.destination().string());
  return 0;
}

const Registered<Command> registered{
    {.id = "accept",
     .summary = "Make this run the baseline, and write VERDICTS.md beside it",
     .details =
         "Only a whole, current run with the default parameters, seeds and inputs is accepted.",
     .example = "{program} run && {program} accept",
     .options = {out_option, baseline_option},
     .run = run}};

}  // namespace
}  // namespace rflab::cli::accept
