#include "rflab/harness/result_file.hpp"

#include "rflab/harness/json.hpp"

namespace rflab {
namespace {

constexpr std::string_view result_kind = "experiment result";
constexpr std::string_view timings_kind = "experiment timings";
constexpr std::string_view metrics_group = "metrics/";
const std::array<std::string, 3> hold_names{"rounding", "spread", "never"};

std::map<std::string, std::string> read_map(const Hdf5Reader& file, const std::string& name) {
  try {
    return Json::parse(file.attribute<std::string>(name));
  } catch (const Json::exception& error) {
    refuse("{}: the attribute '{}' is damaged: {}", file.path().string(), name, error.what());
  }
}

Metric read_metric(const Hdf5Reader& file, const std::string& name, size_t seeds) {
  const auto values = file.read<Vector>(name, false);
  require(values.size() == seeds, "{}: {} has {} values for {} seeds", file.path().string(), name,
          values.size(), seeds);
  Metric metric{{values.begin(), values.end()}, "", Hold::rounding()};
  if (const auto notes = file.attributes(name); notes.contains("hold")) {
    const auto* kind = std::ranges::find(hold_names, file.attribute<std::string>("hold", name));
    metric.meaning = file.attribute<std::string>("meaning", name);
    metric.hold = {static_cast<Hold::Kind>(kind - hold_names.begin()),
                   file.attribute<double>("hold_floor", name)};
  }
  return metric;
}

}  // namespace

void write_spec(Hdf5Writer& file, const RunSpec& spec) {
  file.attribute("experiment", spec.experiment);
  file.attribute("seed", static_cast<std::int64_t>(spec.first_seed));
  file.attribute("seeds", static_cast<std::int64_t>(spec.seed_count));
  file.attribute("parameters", format_json(spec.parameters));
  file.attribute("input_checksums", format_json(spec.input_checksums));
  file.attribute("input_folder", spec.input_directory.string());
  file.attribute("program_checksum", spec.code.checksum);
  file.attribute("source_checksums", format_json(spec.code.source_checksums));
}

RunSpec read_spec(const Hdf5Reader& file) {
  RunSpec spec{.experiment = file.attribute<std::string>("experiment"),
               .first_seed = static_cast<std::uint64_t>(file.attribute<std::int64_t>("seed")),
               .seed_count = static_cast<size_t>(file.attribute<std::int64_t>("seeds")),
               .parameters = read_map(file, "parameters"),
               .input_checksums = read_map(file, "input_checksums"),
               .input_directory = file.attribute<std::string>("input_folder"),
               .code = {file.attribute<std::string>("program_checksum")}};
  if (file.attributes().contains("source_checksums"))  // since version 2.2.0
    spec.code.source_checksums = read_map(file, "source_checksums");
  return spec;
}

void write_result(const Path& directory, const RunSpec& spec, const Result& result,
                  const std::function<void()>& before_commit) {
  Hdf5Writer data(directory / "data.h5", result_kind);
  write_spec(data, spec);
  data.attribute("texts", format_json(result.texts));
  for (const auto& [name, metric] : result.metrics) {
    const std::string dataset = std::string(metrics_group) + name;
    data.write(dataset, to_vector(metric.values));
    data.attribute("meaning", metric.meaning, dataset);
    data.attribute("hold", hold_names.at(static_cast<size_t>(metric.hold.kind)), dataset);
    data.attribute("hold_floor", metric.hold.floor, dataset);
  }
  for (const auto& [name, array] : result.arrays) data.write(name, array);

  Hdf5Writer timings(directory / "timings.h5", timings_kind);
  for (const auto& [name, array] : result.timings) timings.write(name, array);
  if (before_commit) before_commit();
  timings.commit();
  data.commit();  // last, because it marks the result as done
}

StoredResult read_result(const Path& directory, Parts parts) {
  const Hdf5Reader data(directory / "data.h5", result_kind);
  StoredResult stored{read_spec(data)};
  Result& result = stored.result;
  result.parameters = stored.spec.parameters;
  result.texts = read_map(data, "texts");
  for (const std::string& name : data.datasets()) {
    if (name.starts_with(metrics_group)) {
      result.metrics[name.substr(metrics_group.size())] =
          read_metric(data, name, stored.spec.seed_count);
    } else if (parts == Parts::everything) {
      result.arrays[name] = data.read<Array>(name, false);
    }
  }
  if (exists(directory / "timings.h5")) {
    const Hdf5Reader timings(directory / "timings.h5", timings_kind);
    for (const std::string& name : timings.datasets()) {
      result.timings[name] = timings.read<Array>(name, false);
    }
  }
  return stored;
}

}  // namespace rflab
