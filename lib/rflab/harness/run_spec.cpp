#include "rflab/harness/run_spec.hpp"

#include <ranges>

#include "rflab/core/text.hpp"
#include "rflab/harness/json.hpp"
#include "rflab/harness/resources.hpp"

namespace rflab {
namespace {

/// The keys that only one map has, or whose values differ.
std::vector<std::string> find_changed_keys(const TextMap& before, const TextMap& now) {
  std::vector<std::pair<std::string, std::string>> difference;
  std::ranges::set_symmetric_difference(before, now, std::back_inserter(difference));
  const std::set names(std::from_range, std::views::keys(difference));
  return {names.begin(), names.end()};
}

}  // namespace

std::map<std::string, std::vector<HashedFile>> RunSpec::update_code_and_inputs(
    const Experiment& declared, InputResolver& resolver, const Path& directory) {
  code = get_code_fingerprint(declared.id);
  std::map<std::string, std::vector<HashedFile>> hashed;
  TextMap checksums;
  bool uses_directory = false;
  for (const auto& [input, files] : resolver.resolve(declared.inputs, directory)) {
    for (const Path& file : files) {
      checksums[as_utf8(Path(input).replace_filename(file.filename()))] =
          hashed[input].emplace_back(resolver.checksums.get(file)).checksum;
    }
    uses_directory = uses_directory || !resolver.find_files(directory, input).empty();
  }
  input_checksums = std::move(checksums);
  input_directory = uses_directory ? canonical(directory) : Path();
  return hashed;
}

std::string RunSpec::format_command(const Experiment& declared) const {
  std::string command = paper().program + " run " + experiment;
  if (first_seed != default_seed) command += std::format(" --seed {}", first_seed);
  if (seed_count != declared.seeds) command += std::format(" --seeds {}", seed_count);
  for (const auto& [name, default_value] : Settings(declared.parameters).texts()) {
    if (parameters.contains(name) && parameters.at(name) != default_value)
      command += std::format(" --set {}={}", name, shell_word(parameters.at(name)));
  }
  if (input_directory.empty()) return command;
  return std::format("{} --{} {}", command, get_input_option_name(),
                     shell_word(input_directory.string()));
}

std::string format_seeds(const std::vector<std::uint64_t>& seeds) {
  std::vector<std::string> ranges;
  for (const auto run :
       seeds | std::views::chunk_by([](auto seed, auto next) { return seed + 1 == next; })) {
    ranges.push_back(run.size() == 1 ? std::to_string(run.front())
                                     : std::format("{}-{}", run.front(), run.back()));
  }
  return (seeds.size() == 1 ? "seed " : "seeds ") + joined(ranges, ", ");
}

TextMap format_parameters(const Settings& settings) {
  TextMap parameters = settings.texts();
  for (std::string& text : std::views::values(parameters)) text = as_utf8(text);
  return parameters;
}

RunSpec make_default_spec(const Experiment& declared, InputResolver& resolver) {
  RunSpec spec{.experiment = declared.id,
               .seed_count = declared.seeds,
               .parameters = format_parameters(Settings(declared.parameters))};
  spec.update_code_and_inputs(declared, resolver, {});
  return spec;
}

std::string compute_fingerprint(const RunSpec& spec, const TextMap& parameters) {
  constexpr size_t digit_count = 32;
  const Json key{spec.experiment, spec.code.checksum, spec.input_checksums, parameters};
  return compute_checksum(encode_cbor(key)).substr(0, digit_count);
}

std::string describe_changes(const RunSpec& before, const RunSpec& now) {
  std::vector<std::string> changes;
  if (before.code.checksum != now.code.checksum) {
    const auto files = find_changed_keys(before.code.source_checksums, now.code.source_checksums);
    const bool are_files_known = !files.empty() && !before.code.source_checksums.empty() &&
                                 !now.code.source_checksums.empty();
    changes.push_back(are_files_known ? describe_changed_files(files) : "the program changed");
  }
  if (before.first_seed != now.first_seed)
    changes.push_back(std::format("seed {} -> {}", before.first_seed, now.first_seed));
  if (before.seed_count != now.seed_count)
    changes.push_back(std::format("seeds {} -> {}", before.seed_count, now.seed_count));
  for (const auto& [name, value] : now.parameters) {
    const auto earlier = before.parameters.find(name);
    if (earlier != before.parameters.end() && earlier->second != value)
      changes.push_back(std::format("parameter {} {} -> {}", name, earlier->second, value));
  }
  if (const auto files = find_changed_keys(before.input_checksums, now.input_checksums);
      !files.empty()) {
    changes.push_back((files.size() == 1 ? "the input " : "the inputs ") +
                      describe_changed_files(files));
  } else if (before.input_directory != now.input_directory) {
    changes.emplace_back("the inputs moved to another directory");
  }
  return joined(changes, "; ");
}

std::string describe_outdated_build(const Experiment& experiment) {
  const auto files = find_modified_sources(experiment.id);
  return files.empty() ? ""
                       : describe_changed_files(files) + " since the build; rebuild the program";
}

}  // namespace rflab
