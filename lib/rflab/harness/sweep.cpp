#include "rflab/harness/sweep.hpp"

#include <ranges>

#include "rflab/core/error.hpp"
#include "rflab/core/parallel.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/internal/job_set.hpp"

namespace rflab {
namespace {

constexpr size_t max_point_count = 10'000, max_task_count = 1'000'000;

SweepAxis parse_axis(const std::string& text, const Experiment& experiment, const Settings& fixed) {
  auto [key, list] = split_assignment("--vary", text);
  if (key.starts_with(experiment.id + ".")) key.erase(0, experiment.id.size() + 1);
  require(!fixed.given(Text{.name = key}), "{} is both set and varied", key);
  SweepAxis axis{key};
  Settings settings = fixed;
  std::set<std::string> seen;
  for (const std::string& value : split(list + ",", ',')) {
    require(!value.empty(), "--vary {}: a value is empty", text);
    with_context(experiment.id, [&] { settings.set(key, value); });
    const std::string& written = axis.values.emplace_back(settings.texts().at(key));
    require(seen.insert(written).second, "--vary {}: {} comes twice", key, written);
    const Settings::Value& typed = settings.values().at(key);
    if (const auto* count = std::get_if<size_t>(&typed)) axis.numbers.push_back(*count);
    if (const auto* real = std::get_if<double>(&typed)) axis.numbers.push_back(*real);
  }
  return axis;
}

Sweep make_grid(const Experiment& experiment, const std::vector<std::string>& variations,
                const Settings& fixed, size_t seed_count) {
  Sweep sweep{.summary = {experiment.id}};
  for (const std::string& text : variations) {
    const SweepAxis axis = parse_axis(text, experiment, fixed);
    require(!std::ranges::contains(sweep.axes, axis.key, &SweepAxis::key), "{} is varied twice",
            axis.key);
    sweep.axes.push_back(axis);
  }
  size_t count = 1;
  for (SweepAxis& axis : std::views::reverse(sweep.axes)) {
    axis.stride = std::exchange(count, count * axis.values.size());
    require(count <= max_point_count && count * seed_count <= max_task_count,
            "a sweep may have {} points, and {} seeds over all of them", max_point_count,
            max_task_count);
  }
  sweep.points.resize(count);
  return sweep;
}

void summarise(Sweep& sweep, const JobSet& jobs) {
  ExperimentSummary& summary = sweep.summary;
  std::set<std::uint64_t> failed_seeds;
  for (size_t point = 0; point < sweep.points.size(); ++point) {
    const JobSet::Outcome& outcome = jobs.get_outcome(point);
    summary.computed_seed_count += outcome.computed_count;
    summary.cached_seed_count += outcome.cached_count;
    failed_seeds.insert_range(std::views::keys(outcome.failures));
    if (outcome.failures.empty()) {
      if (outcome.computed_count > 0) ++sweep.computed_point_count;
      continue;
    }
    ++sweep.failed_point_count;
    summary.exit_status =
        std::max(summary.exit_status, jobs.report_failures(point, sweep.format_label(point)));
  }
  summary.failed_seeds.assign_range(failed_seeds);
}

}  // namespace

std::string Sweep::format_label(size_t point, std::string_view omitted_key) const {
  std::vector<std::string> parts;
  for (const SweepAxis& axis : axes) {
    if (axis.key != omitted_key) parts.push_back(axis.key + "=" + axis.get_value(point));
  }
  return joined(parts, ", ");
}

TextMap Sweep::get_meanings() const {
  TextMap meanings;
  for (const SweepPoint& point : points) {
    for (const auto& [name, metric] : point.metrics) meanings.try_emplace(name, metric.meaning);
  }
  return meanings;
}

Sweep run_sweep(const Experiment& experiment, const std::vector<std::string>& variations,
                const RunOptions& options, InputResolver& resolver) {
  require(!experiment.is_benchmark(), "a benchmark cannot be swept, as points run side by side");
  require(!variations.empty(), "a sweep needs --vary KEY=V1,V2,...");
  if (!options.input_directory.empty()) resolver.announce(options.input_directory);
  Settings settings = make_settings({&experiment}, options.assignments)[0];
  Sweep sweep =
      make_grid(experiment, variations, settings, options.seed_count.value_or(experiment.seeds));

  JobSet jobs(options, resolver, false);
  sweep.spec = jobs.add_experiment(experiment);
  sweep.spec.parameters = format_parameters(settings);
  for (const SweepAxis& axis : sweep.axes) sweep.spec.parameters.erase(axis.key);
  for (const auto& [index, point] : std::views::enumerate(sweep.points)) {
    for (const SweepAxis& axis : sweep.axes) settings.set(axis.key, axis.get_value(index));
    point.fingerprint = jobs.get_fingerprint(jobs.add_job(settings));
  }
  jobs.execute();
  parallel_for(options.merges() ? sweep.points.size() : 0, [&](size_t index) {
    if (std::optional<Result> result = jobs.merge(index))
      sweep.points[index].metrics = std::move(result->metrics);
  });
  summarise(sweep, jobs);
  return sweep;
}

}  // namespace rflab
