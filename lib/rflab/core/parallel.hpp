// Threads. Work is cut at places that do not depend on the number of threads, and partial results
// are added in a fixed order, so every result is the same, bit for bit, at any thread count.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

namespace rflab {

/// The default is every core that the process may use. Under `ulimit -v`, this call and
/// with_threads() use only as many threads as fit, and throw InputError if none does. A process
/// that was forked after parallel work has one thread.
void set_thread_count(std::size_t count);
std::size_t thread_count();

/// Does `work` on at most `count` threads, or on all if it is zero. It limits no other work, so
/// several threads may call it at once, each with a count of its own.
void with_threads(std::size_t count, const std::function<void()>& work);

/// Calls body(0) ... body(count - 1) in any order. Loops may nest. An exception reaches the caller.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Calls body(begin, end) on consecutive ranges of `block` items that together cover [0, count).
void parallel_blocks(std::size_t count, std::size_t block,
                     const std::function<void(std::size_t, std::size_t)>& body);

/// The results of body(0) ... body(count - 1), in order.
template <class Body>
auto parallel_map(std::size_t count, const Body& body) {
  std::vector<decltype(body(count))> results(count);
  static_assert(!std::is_same_v<decltype(body(count)), bool>, "threads would share bytes");
  parallel_for(count, [&](std::size_t index) { results[index] = body(index); });
  return results;
}

/// The sum of part(begin, end) over [0, count), cut into at most `parts` equal ranges of at least
/// `least_block` items. The result's type needs a default constructor and +=.
template <class Part>
auto parallel_sum(std::size_t count, std::size_t least_block, const Part& part,
                  std::size_t parts = 16) {
  parts = std::clamp<std::size_t>(count / least_block, 1, parts);
  auto sums = parallel_map(
      parts, [&](std::size_t i) { return part(count * i / parts, count * (i + 1) / parts); });
  for (std::size_t i = 1; i < parts; ++i) sums[0] += sums[i];
  return std::move(sums[0]);
}

}  // namespace rflab
