// Everything that an experiment's file needs from the harness.
#pragma once

#include <atomic>

#include "rflab/harness/parameters.hpp"
#include "rflab/harness/record.hpp"
#include "rflab/harness/registry.hpp"
#include "rflab/harness/workspace.hpp"
#include "rflab/plot/figure.hpp"

namespace rflab {

/// A bool that notes whether it has been read.
class ObservedFlag {
 public:
  explicit ObservedFlag(bool value) : value_(value) {}
  operator bool() const {
    was_read_ = true;
    return value_;
  }
  [[nodiscard]] bool was_read() const { return was_read_; }

 private:
  bool value_;
  mutable std::atomic<bool> was_read_ = false;
};

/// What `compute` is given for one seed. Seeds run side by side on several threads.
struct Context : Workspace {
  const Settings& settings;
  /// A result holds the arrays of its first seed only, so the others may skip work that is only for
  /// drawing. No metric may depend on it: let such work fork its random stream.
  const ObservedFlag keeps_arrays;

  decltype(auto) operator[](const auto& parameter) const { return settings[parameter]; }
};

struct Experiment {
  std::string id;
  std::string reproduces;  // "Figs. 17, 22"; empty for a study of our own
  std::string summary;     // one line
  size_t seeds = 20;       // 1 where chance has no part
  std::vector<std::string> inputs;
  std::vector<Parameter> parameters;
  Record (*compute)(Context&) = nullptr;
  std::vector<Figure> (*draw)(const Result&) = nullptr;

  /// A benchmark runs only when named, is never taken as up to date, and has no baseline.
  [[nodiscard]] bool is_benchmark() const { return id.starts_with("bench."); }
};

/// Any file that is not hidden can be an input, unless the program registers the kinds that can.
struct InputKind {
  std::string id;
  bool (*has_name)(const Path&);
};

/// Calls the experiment's `compute` for the seed of `resources`.
RecordData compute_seed(const Experiment& experiment, const Settings& settings,
                        const WorkspaceResources& resources, Dependencies& dependencies,
                        bool keeps_arrays);

}  // namespace rflab
