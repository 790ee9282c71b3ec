// What a computation is made from, apart from parameters: inputs, chance and artefacts.
#pragma once

#include "rflab/core/random.hpp"
#include "rflab/harness/artefacts.hpp"

namespace rflab {

/// The files behind each declared input: one for "data", those in the folder for "train/".
using Inputs = std::map<std::string, std::vector<Path>>;

/// What the runner provides. Work that all seeds share has no seed, and no seed's artefacts.
struct WorkspaceResources {
  const Inputs& inputs;
  Artefacts& shared;
  Artefacts* of_seed = nullptr;
  std::uint64_t seed = 0;
};

class Workspace {
 public:
  Workspace(std::string_view name, const WorkspaceResources& resources, Dependencies& dependencies)
      : random(resources.seed, name), resources_(resources), dependencies_(dependencies) {}

  /// The stream of this experiment or artefact. It depends on its name and the seed alone.
  Random random;

  [[nodiscard]] std::uint64_t seed() const;
  /// A stream that is the same for all who ask for it by this name in this seed.
  [[nodiscard]] Random stream(std::string_view name) const;
  [[nodiscard]] const std::vector<Path>& files(const std::string& input) const;

  /// The value of make(workspace, options), computed once per seed for all the experiments that ask
  /// for it. `make` captures nothing and its workspace has no parameters, so all that it depends on
  /// is in the key. Artefacts of one name get the same stream, whatever their options.
  template <class Options, class Make>
  const auto& artefact(const std::string& name, const Options& options, Make make) const {
    return made(name, options, make, true);
  }

  /// The same, computed once for all seeds and kept to the end of the run.
  template <class Options, class Make>
  const auto& shared(const std::string& name, const Options& options, Make make) const {
    return made(name, options, make, false);
  }

 private:
  template <class Options, class Make>
  const auto& made(const std::string& name, const Options& options, Make make,
                   bool per_seed) const {
    static_assert(std::is_empty_v<Make> || std::is_pointer_v<Make>,
                  "make must capture nothing: put what it dependencies in the options");
    using Value = std::remove_cvref_t<std::invoke_result_t<Make, Workspace&, const Options&>>;
    Artefacts::Key key{typeid(std::pair<Make, Options>), name, make_key(options)};
    if constexpr (std::is_pointer_v<Make>)
      key.options += make_key(reinterpret_cast<std::uintptr_t>(make));
    return *static_cast<const Value*>(fetch(key, per_seed, [&](Workspace& own) {
      return std::make_shared<const Value>(make(own, options));
    }));
  }

  const void* fetch(const Artefacts::Key& key, bool per_seed,
                    const std::function<std::shared_ptr<const void>(Workspace&)>& make) const;

  WorkspaceResources resources_;
  Dependencies& dependencies_;
};

}  // namespace rflab
