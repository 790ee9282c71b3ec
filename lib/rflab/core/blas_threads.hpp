#pragma once

#include <cstddef>

namespace rflab {

/// While one exists, OpenBLAS keeps to the calling thread: threads of its own would cut sums at
/// places that depend on their number. The setting that it had comes back afterwards.
///
/// Every call of linalg.hpp holds one, so results need no other. One held around many calls saves
/// each of them a lock. Unless OpenBLAS follows OpenMP the setting is the whole process's,
/// and it comes back when the last thread lets go.
class SerialBlas {
 public:
  SerialBlas();
  ~SerialBlas();
  SerialBlas(const SerialBlas&) = delete;
  SerialBlas& operator=(const SerialBlas&) = delete;
};

/// OpenBLAS starts threads as it loads, which spin for a tenth of a second. A program that never
/// uses them ends them with this, before it starts any of its own.
void dismiss_blas_threads();

/// OpenBLAS maps a buffer for each concurrent caller, and retries for ever if that fails. Under a
/// mapping limit, this maps the buffers beforehand, and returns for how many threads it has: from 1
/// to `max_thread_count`. Throws InputError if not even one buffer fits.
std::size_t reserve_blas_buffers(std::size_t max_thread_count);

}  // namespace rflab
