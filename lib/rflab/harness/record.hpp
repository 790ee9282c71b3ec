// What an experiment measures with one seed (a Record), and all its seeds together (a Result).
#pragma once

#include <map>
#include <string>

#include "rflab/core/tensor.hpp"

namespace rflab {

/// How closely the baseline holds a metric's mean over the seeds.
struct Hold {
  enum class Kind { rounding, spread, never };
  Kind kind;
  double floor;

  /// For values that every processor computes alike. The tolerance is max(floor, 1e-6 |mean|).
  static constexpr Hold rounding(double floor = 1e-9) { return {Kind::rounding, floor}; }
  /// For values that depend on rounding, such as a solver's local optimum. The tolerance is
  /// max(floor, 1e-6 |mean|, 3 standard errors over the seeds).
  static constexpr Hold spread(double floor = 1e-9) { return {Kind::spread, floor}; }
  /// For a solver's iteration count.
  static constexpr Hold never() { return {Kind::never, 0}; }
};

struct Metric {
  std::vector<double> values;  // one per seed
  std::string meaning;
  Hold hold;
};

class Result {
 public:
  std::map<std::string, Metric> metrics;
  std::map<std::string, Array> arrays;
  std::map<std::string, Array> timings;
  std::map<std::string, std::string> texts;
  std::map<std::string, std::string> parameters;

  /// A metric's value for each seed, its median, and its value for the seed that the arrays show.
  [[nodiscard]] const std::vector<double>& metric(const std::string& name) const;
  [[nodiscard]] double median(const std::string& name) const;
  [[nodiscard]] double first(const std::string& name) const { return metric(name).front(); }

  [[nodiscard]] const Array& array(const std::string& name) const;
  [[nodiscard]] Vector vector(const std::string& name) const;
  [[nodiscard]] Matrix matrix(const std::string& name) const;
  [[nodiscard]] Stack stack(const std::string& name) const;
  /// Measured times. The first axis is the seed.
  [[nodiscard]] const Array& timing(const std::string& name) const;
  [[nodiscard]] const std::string& text(const std::string& name) const;
  [[nodiscard]] size_t seed_count() const;
};

/// The contents of a Record, as the seed cache stores them.
struct RecordData {
  std::map<std::string, Metric> metrics;
  std::map<std::string, Array> arrays, per_seed_arrays, timings;
  std::map<std::string, std::string> texts;
  bool has_arrays = true;  // false if `arrays` and `texts` may be incomplete
  double seconds = 0;
  std::map<std::string, std::string> provenance;
};

class Record {
 public:
  /// A number for /metrics/<name>, which claims, the baseline and the article can name.
  void metric(const std::string& name, double value, const std::string& meaning,
              Hold hold = Hold::rounding());

  /// An array to draw. Only the first seed's is kept.
  template <class Container>
  void array(const std::string& name, const Container& values) {
    data_.arrays[name] = as_array(values);
  }

  /// An array that is kept for every seed, stacked along a new first axis.
  template <class Container>
  void array_per_seed(const std::string& name, const Container& values) {
    data_.per_seed_arrays[name] = as_array(values);
  }

  /// A measured time, or an array of them. It goes to timings.h5, so that data.h5 stays the same
  /// from run to run.
  void timing(const std::string& name, double value) { data_.timings[name] = Array(value); }
  template <class Container>
  void timing(const std::string& name, const Container& values) {
    data_.timings[name] = as_array(values);
  }

  /// A text to draw, such as a list of names. Only the first seed's is kept.
  void text(const std::string& name, const std::string& value) { data_.texts[name] = value; }

  [[nodiscard]] RecordData take_data() && { return std::move(data_); }

 private:
  template <class Container>
  static Array as_array(const Container& values) {
    Shape shape{values.size()};
    if constexpr (requires { values.shape(); }) shape = shape_of(values);
    Array result = Array::from_shape(shape);
    std::copy_n(values.data(), values.size(), result.data());
    return result;
  }

  RecordData data_;
};

}  // namespace rflab
