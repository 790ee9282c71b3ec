#include "rflab/report/report.hpp"

#include <print>

#include "rflab/cli/reproduction.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/result_store.hpp"
#include "rflab/report/tables.hpp"

namespace rflab::cli::report {
namespace {

constexpr Choice tables{.name = "tables",
                        .value = "none",
                        .choices = "none|csv|latex",
                        .help = "Also write the verdicts and every table into DIR/tables/"};

int run(const Arguments& arguments) {
  const Path directory = require_results_directory(arguments[out_option]);
  const RunEvaluation evaluation = evaluate_results(directory, select_experiments());
  for (const ResultStatus& status : evaluation.statuses) {
    if (status.state == ResultStatus::State::stale)
      std::println(stderr, "{} is left out, as it is stale: {}", status.experiment->id,
                   status.reason);
    if (status.is_current()) ResultStore(directory).update_figures(*status.experiment);
  }
  const Path report =
      ResultStore(directory).write_report(report_html(evaluation, resource("paper")));
  std::println("Wrote {}", report.string());
  const Path table_directory = directory / "tables";
  for (const auto& [name, format] :
       {std::pair("csv", TableFormat::csv), std::pair("latex", TableFormat::latex)}) {
    if (arguments[tables] != name && !has_exported_tables(table_directory, format)) continue;
    const size_t count = write_tables(evaluation, resource("paper"), format, table_directory);
    std::println("Wrote {} into {}", counted(count, "table"), table_directory.string());
  }
  return 0;
}

const Registered<Command> registered{
    {.id = "report",
     .summary = "Write the replication article, with this run's numbers, as report.html",
     .example = "{program} run && {program} report",
     .options = {out_option, tables},
     .run = run}};

}  // namespace
}  // namespace rflab::cli::report
