#include <print>

#include "rflab/cli/command.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/json.hpp"
#include "rflab/harness/selection.hpp"

namespace rflab::cli::list {
namespace {

Json as_json(const Experiment& experiment) {
  const Settings defaults(experiment.parameters);
  Json parameters = Json::array();
  for (const Parameter& parameter : experiment.parameters) {
    const std::string name = name_of(parameter);
    parameters.push_back({{"name", name},
                          {"default", std::visit([](const auto& value) { return Json(value); },
                                                 defaults.values().at(name))},
                          {"range", range_of(parameter)},
                          {"help", help_of(parameter)}});
  }
  return {{"id", experiment.id},           {"reproduces", experiment.reproduces},
          {"summary", experiment.summary}, {"seeds", experiment.seeds},
          {"inputs", experiment.inputs},   {"parameters", parameters}};
}

std::string in_full(const Experiment& experiment) {
  const auto defaults = Settings(experiment.parameters).texts();
  Rows rows;
  rows.reserve(experiment.parameters.size());
  for (const Parameter& parameter : experiment.parameters) {
    const std::string name = name_of(parameter);
    rows.push_back(
        {std::format("  {}={}", name, defaults.at(name)), range_of(parameter), help_of(parameter)});
  }
  std::vector<std::string> facts{experiment.reproduces, counted(experiment.seeds, "seed"),
                                 joined(experiment.inputs, ", ")};
  std::erase(facts, "");
  return std::format("{} ({})\n  {}\n{}\n", experiment.id, joined(facts, "; "), experiment.summary,
                     aligned(rows));
}

int run(const Arguments& arguments) {
  const bool all = arguments.operands.empty();
  const Selection selection = all ? list_all_experiments() : select_experiments(arguments.operands);
  Json json = Json::array();
  Rows rows;
  for (const Experiment* experiment : selection) {
    if (arguments[json_option]) {
      json.push_back(as_json(*experiment));
    } else if (all) {
      rows.push_back({experiment->id, experiment->reproduces, experiment->summary});
    } else {
      std::print("{}", in_full(*experiment));
    }
  }
  std::print("{}", arguments[json_option] ? format_json(json, 2) + '\n' : aligned(rows));
  return 0;
}

const Registered<Command> registered{
    {.id = "list",
     .operands = "[ID...]",
     .summary = "List the experiments; for those named, their parameters too",
     .example = "{program} list {id}",
     .options = {json_option},
     .run = run}};

}  // namespace
}  // namespace rflab::cli::list
