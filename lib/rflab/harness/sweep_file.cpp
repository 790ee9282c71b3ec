#include "rflab/harness/sweep_file.hpp"

#include <ranges>

#include "rflab/core/text.hpp"
#include "rflab/harness/json.hpp"
#include "rflab/harness/result_file.hpp"
#include "rflab/io/hdf5.hpp"

namespace rflab {

static constexpr std::string_view sweep_kind = "sweep";

void write_sweep(const Path& directory, const Sweep& sweep) {
  const RunSpec& spec = sweep.spec;
  Hdf5Writer file(directory / sweep_file_name, sweep_kind);
  Shape shape;
  std::vector<std::string> varied_keys;
  for (const SweepAxis& axis : sweep.axes) {
    varied_keys.push_back(axis.key);
    shape.push_back(axis.values.size());
    std::vector<double> numbers = axis.numbers;
    if (numbers.empty()) numbers.assign_range(std::views::iota(0UZ, axis.values.size()));
    file.write("axes/" + axis.key, to_vector(numbers));
    file.attribute("values", format_json(axis.values), "axes/" + axis.key);
  }
  shape.push_back(spec.seed_count);
  write_spec(file, spec);
  file.attribute("varied", format_json(varied_keys));
  file.attribute("fingerprints",
                 joined(std::views::transform(sweep.points, &SweepPoint::fingerprint), " "));
  for (const auto& [name, meaning] : sweep.get_meanings()) {
    Array values(shape, std::nan(""));
    for (const auto& [index, point] : std::views::enumerate(sweep.points)) {
      if (point.metrics.contains(name))
        std::ranges::copy(point.metrics.at(name).values, values.data() + index * spec.seed_count);
    }
    file.write("metrics/" + name, values);
    file.attribute("meaning", meaning, "metrics/" + name);
  }
  file.commit();
}

std::optional<Sweep> read_sweep_header(const Path& directory) try {
  const Hdf5Reader file(directory / sweep_file_name, sweep_kind);
  Sweep sweep;
  if (!file.attributes().contains("fingerprints")) return sweep;  // before version 2.2.0
  sweep.spec = read_spec(file);
  for (const std::string& fingerprint : split(file.attribute<std::string>("fingerprints"), ' '))
    sweep.points.push_back({fingerprint});
  return sweep;
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace rflab
