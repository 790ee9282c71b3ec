#include "rflab/harness/result_status.hpp"

#include "rflab/core/error.hpp"

namespace rflab {

std::string ResultStatus::get_state_name() const {
  return std::array{"current", "custom", "stale", "not-run"}.at(static_cast<size_t>(state));
}

const Metric* ResultStatus::find(const std::string& metric) const {
  return result.metrics.contains(metric) ? &result.metrics.at(metric) : nullptr;
}

std::string describe_staleness(const RunSpec& stored, const Experiment& experiment,
                               InputResolver& resolver) {
  if (std::string reason = describe_outdated_build(experiment); !reason.empty()) return reason;
  RunSpec now = stored;
  now.update_code_and_inputs(experiment, resolver, stored.input_directory);
  return describe_changes(stored, now);
}

ResultStatus read_status(const Path& output_directory, const Experiment& experiment,
                         InputResolver& resolver) {
  using State = ResultStatus::State;
  const Path directory = output_directory / experiment.id;
  if (!exists(directory / "data.h5")) return {&experiment};
  const RunSpec default_spec = make_default_spec(experiment, resolver);
  try {
    auto [spec, result] = read_result(directory, Parts::metrics);
    require(spec.experiment == experiment.id, "it is a result of {}", spec.experiment);
    if (const std::string reason = describe_staleness(spec, experiment, resolver); !reason.empty())
      return {&experiment, State::stale, reason, spec};
    RunSpec relocated = spec;
    relocated.input_directory.clear();  // a copy of the shipped inputs is as good as they are
    const std::string reason = describe_changes(default_spec, relocated);
    return {&experiment, reason.empty() ? State::default_run : State::custom, reason, spec,
            std::move(result)};
  } catch (const InputError& error) {
    return {&experiment, State::stale, error.what(), default_spec};
  }
}

}  // namespace rflab
