#include "rflab/harness/workspace.hpp"

#include <ctime>

namespace rflab {

std::uint64_t Workspace::seed() const {
  if (resources_.of_seed == nullptr)
    throw std::logic_error("shared work cannot depend on the seed");
  return resources_.seed;
}

Random Workspace::stream(std::string_view name) const {
  return Random(resources_.seed, std::format("stream {}", name));
}

const std::vector<Path>& Workspace::files(const std::string& input) const {
  if (!resources_.inputs.contains(input))
    throw std::logic_error(input + " is not a declared input");
  const std::lock_guard lock(dependencies_.mutex);
  dependencies_.inputs.insert(input);
  return resources_.inputs.at(input);
}

const void* Workspace::fetch(
    const Artefacts::Key& key, bool per_seed,
    const std::function<std::shared_ptr<const void>(Workspace&)>& make) const {
  if (per_seed && resources_.of_seed == nullptr) {
    throw std::logic_error(
        std::format("shared work cannot use '{}', which belongs to a seed", key.name));
  }
  Artefacts::Entry& entry = (per_seed ? *resources_.of_seed : resources_.shared)[key];
  double shared_cpu_seconds = 0;
  if (const std::lock_guard lock(entry.making); !entry.value) {
    Workspace own("artefact " + key.name,
                  per_seed ? resources_ : WorkspaceResources{resources_.inputs, resources_.shared},
                  entry.dependencies);
    const std::clock_t start = std::clock();
    entry.value = make(own);
    shared_cpu_seconds = per_seed ? entry.dependencies.shared_cpu_seconds
                                  : static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  }
  // Whoever made it, our result rests on its inputs too.
  for (const std::string& input : entry.dependencies.inputs) (void)files(input);
  const std::lock_guard lock(dependencies_.mutex);
  dependencies_.artefacts.insert_range(entry.dependencies.artefacts);
  dependencies_.shared_cpu_seconds += shared_cpu_seconds;
  if (per_seed) dependencies_.artefacts.insert(key.name);
  return entry.value.get();
}

}  // namespace rflab
