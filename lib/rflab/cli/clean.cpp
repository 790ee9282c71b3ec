#include "rflab/cli/reproduction.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/cache_cleanup.hpp"

namespace rflab::cli::clean {
namespace {

constexpr Flag all{.name = "all", .help = "Remove every record"};

int run(const Arguments& arguments) {
  const Path directory = require_results_directory(arguments[out_option]);
  InputResolver resolver(get_cache_directory(directory));
  const auto [record_count, byte_count] = clean_cache(directory, resolver, arguments[all]);
  std::println("Removed {} ({:.1f} MB) from {}", counted(record_count, "record"), byte_count / 1e6,
               get_cache_directory(directory).string());
  return 0;
}

const Registered<Command> registered{
    {.id = "clean",
     .summary = "Remove the cached seeds that no current result or sweep uses",
     .details = "The logs of Slurm runs that have ended go too. Results and figures stay.",
     .example = "{program} clean",
     .options = {out_option, all},
     .run = run}};

}  // namespace
}  // namespace rflab::cli::clean
