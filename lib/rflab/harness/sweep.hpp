// One experiment at every point of a grid of parameters.
#pragma once

#include "rflab/harness/run_options.hpp"
#include "rflab/harness/runner.hpp"

namespace rflab {

struct SweepAxis {
  std::string key;
  std::vector<std::string> values;  // as Settings::texts gives them
  std::vector<double> numbers;      // the same, if the parameter is a number
  size_t stride = 1;                // from a point to the one with this key's next value

  [[nodiscard]] size_t get_index(size_t point) const { return point / stride % values.size(); }
  [[nodiscard]] const std::string& get_value(size_t point) const {
    return values[get_index(point)];
  }
};

struct SweepPoint {
  std::string fingerprint;
  std::map<std::string, Metric> metrics;  // empty if it failed, and in a dry run or a shard
};

struct Sweep {
  RunSpec spec;  // without the varied parameters
  std::vector<SweepAxis> axes;
  std::vector<SweepPoint> points;  // the last key changes fastest
  ExperimentSummary summary;       // over all points
  size_t computed_point_count = 0, failed_point_count = 0;

  /// "samples=500, filters=4", without `omitted_key`.
  [[nodiscard]] std::string format_label(size_t point, std::string_view omitted_key = {}) const;
  /// The meaning of every metric that any point has.
  [[nodiscard]] TextMap get_meanings() const;
};

/// `variations` are texts such as "samples=200,500,2000". Refuses a bad key or value before it
/// starts anything. After that, one seed's failure stops no other.
Sweep run_sweep(const Experiment& experiment, const std::vector<std::string>& variations,
                const RunOptions& options, InputResolver& resolver);

}  // namespace rflab
