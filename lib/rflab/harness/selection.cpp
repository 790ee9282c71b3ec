#include "rflab/harness/selection.hpp"

#include <ranges>

#include "rflab/core/error.hpp"
#include "rflab/core/text.hpp"

namespace rflab {

Selection list_all_experiments() {
  Selection all;
  for (const auto& entry : registry<Experiment>()) all.push_back(&entry.second);
  std::ranges::stable_sort(all, {}, [](const Experiment* experiment) {
    return std::pair(experiment->is_benchmark(), experiment->reproduces.empty());
  });
  return all;
}

Selection select_experiments(const std::vector<std::string>& names) {
  const auto matches = [](const std::string& name, const Experiment* experiment) {
    if (registry<Experiment>().contains(name)) return experiment->id == name;
    return experiment->id.starts_with(name) &&
           (!experiment->is_benchmark() || name.starts_with("bench"));
  };
  Selection selection = list_all_experiments();
  for (const std::string& name : names) {
    if (std::ranges::none_of(selection, std::bind_front(matches, name))) {
      refuse_unknown("experiment", name, keys(registry<Experiment>()));
    }
  }
  std::erase_if(selection, [&](const Experiment* experiment) {
    if (names.empty()) return experiment->is_benchmark();
    return std::ranges::none_of(names, [&](const auto& name) { return matches(name, experiment); });
  });
  return selection;
}

std::pair<std::string, std::string> split_assignment(std::string_view option,
                                                     const std::string& assignment) {
  const size_t equals = assignment.find('=');
  require(equals != std::string::npos, "{} takes KEY=VALUE, not '{}'", option, assignment);
  return {assignment.substr(0, equals), assignment.substr(equals + 1)};
}

std::vector<Settings> make_settings(const Selection& selection,
                                    const std::vector<std::string>& assignments) {
  std::map<std::pair<bool, std::string>, std::string> values;  // bare keys come first
  for (const std::string& assignment : assignments) {
    const auto [key, value] = split_assignment("--set", assignment);
    require(values.emplace(std::pair(key.contains('.'), key), value).second, "{} is set twice",
            key);
  }
  std::vector<Settings> all;
  all.reserve(selection.size());
  for (const Experiment* experiment : selection) all.emplace_back(experiment->parameters);
  for (const auto& [target, value] : values) {
    const auto& [has_id, key] = target;
    std::vector<std::string> known;
    for (const auto& [experiment, settings] : std::views::zip(selection, all)) {
      for (const std::string& name : keys(settings.values())) {
        known.push_back(has_id ? experiment->id + "." + name : name);
        if (known.back() == key) with_context(experiment->id, [&] { settings.set(name, value); });
      }
    }
    if (!std::ranges::contains(known, key)) refuse_unknown("parameter", key, known);
  }
  return all;
}

}  // namespace rflab
