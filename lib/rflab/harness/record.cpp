#include "rflab/harness/record.hpp"

#include "rflab/core/error.hpp"
#include "rflab/core/statistics.hpp"
#include "rflab/core/text.hpp"

namespace rflab {
namespace {

template <class T>
const T& named(const std::map<std::string, T>& all, std::string_view kind,
               const std::string& name) {
  const auto found = all.find(name);
  if (found == all.end()) refuse_unknown(kind, name, keys(all));
  return found->second;
}

template <size_t Rank>
Tensor<double, Rank> with_rank(const Array& array, const std::string& name) {
  require(array.dimension() == Rank, "the array '{}' has {} dimensions, not {}", name,
          array.dimension(), Rank);
  return array;
}

}  // namespace

const std::vector<double>& Result::metric(const std::string& name) const {
  return named(metrics, "metric", name).values;
}

double Result::median(const std::string& name) const { return rflab::median(metric(name)); }

const Array& Result::array(const std::string& name) const { return named(arrays, "array", name); }
Vector Result::vector(const std::string& name) const { return with_rank<1>(array(name), name); }
Matrix Result::matrix(const std::string& name) const { return with_rank<2>(array(name), name); }
Stack Result::stack(const std::string& name) const { return with_rank<3>(array(name), name); }

const Array& Result::timing(const std::string& name) const {
  return named(timings, "timing", name);
}

const std::string& Result::text(const std::string& name) const {
  return named(texts, "text", name);
}

size_t Result::seed_count() const {
  return metrics.empty() ? 1 : metrics.begin()->second.values.size();
}

void Record::metric(const std::string& name, double value, const std::string& meaning, Hold hold) {
  if (!data_.metrics.emplace(name, Metric{{value}, meaning, hold}).second) {
    throw std::logic_error(std::format("the metric '{}' is recorded twice", name));
  }
}

}  // namespace rflab
