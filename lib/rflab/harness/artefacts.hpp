// Work that several experiments or seeds need, done once and kept under a key that nobody types.
#pragma once

#include <format>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <typeindex>
#include <utility>

#include "rflab/io/files.hpp"

namespace rflab {

/// Every field of a value, however deeply nested, as a text that no other value of its type has.
template <class T>
std::string make_key(const T& value) {
  if constexpr (std::is_convertible_v<T, std::string_view>) {
    return std::format("{}:{}", std::string_view(value).size(), std::string_view(value));
  } else if constexpr (std::is_arithmetic_v<T>) {
    return std::format("{}", value);
  } else if constexpr (std::is_enum_v<T>) {
    return make_key(std::to_underlying(value));
  } else if constexpr (std::is_same_v<T, Path>) {
    return make_key(value.string());
  } else if constexpr (requires { value.has_value(); }) {
    return value ? "+" + make_key(*value) : "-";
  } else if constexpr (std::ranges::range<T>) {
    std::string key = "[";
    if constexpr (requires { value.shape(); }) key += make_key(value.shape());
    for (const auto& element : value) key += make_key(element) + ",";
    return key + "]";
  } else {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wc++26-extensions"  // C++23 has no other way to list the fields
    const auto& [... fields] = value;
#pragma GCC diagnostic pop
    return (std::string("(") + ... + (make_key(fields) + ",")) + ")";
  }
}

/// The inputs, and the names of the seeds' artefacts, that a piece of work has asked for.
struct Dependencies {
  std::mutex mutex;
  std::set<std::string> inputs, artefacts;
  double shared_cpu_seconds = 0;  // spent on values that later seeds will find ready
};

/// The artefacts of one seed, or those that all seeds share, on one set of inputs.
class Artefacts {
 public:
  struct Key {
    std::type_index maker;  // which also settles the value's type
    std::string name, options;
    auto operator<=>(const Key&) const = default;
  };
  struct Entry {
    std::mutex making;  // the first to ask makes the value while any others wait
    std::shared_ptr<const void> value;
    Dependencies dependencies;
  };

  Entry& operator[](const Key& key) {
    const std::lock_guard lock(mutex_);
    return entries_[key];
  }

 private:
  std::mutex mutex_;
  std::map<Key, Entry> entries_;
};

}  // namespace rflab
