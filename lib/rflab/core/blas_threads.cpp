#include "rflab/core/blas_threads.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <vector>

#include "rflab/core/limits.hpp"
#include "rflab/core/system_call.hpp"

// <cblas.h> declares these, but cannot be included beside xtensor-blas.
extern "C" void openblas_set_num_threads(int count);
extern "C" int openblas_get_num_threads();
extern "C" int openblas_get_parallel();
// OpenBLAS exports these without a header.
extern "C" void* blas_memory_alloc(int position);
extern "C" void blas_memory_free(void* buffer);

namespace rflab {
namespace {

/// A number of threads that is one for as long as anybody holds it.
struct HeldSetting {
  int (*get)();
  void (*set)(int);
  int holders = 0, before = 1;

  void hold() {
    if (holders++ > 0) return;
    before = get();
    if (before != 1) set(1);
  }
  void release() {
    if (--holders == 0 && before != 1) set(before);
  }
};

template <class T>
T* symbol(const char* name) {
  return reinterpret_cast<T*>(dlsym(RTLD_DEFAULT, name));
}

/// An OpenMP build of OpenBLAS asks OpenMP, which has a setting for each thread. We do not link it
/// ourselves, since it must be the one that OpenBLAS brought along.
///
/// But in some versions, once anybody has called openblas_set_num_threads, that number rules for
/// good, and OpenBLAS hangs if OpenMP then gives it fewer threads. So we must never be the first to
/// call it, and must go through it if somebody was.
bool follows_openmp() {
  constexpr int built_with_openmp = 2;
  if (openblas_get_parallel() != built_with_openmp) return false;
  static const bool has_openmp = symbol<void>("omp_set_num_threads") != nullptr;
  static const std::array overrides{symbol<const int>("blas_is_num_threads_set_explicitly"),
                                    symbol<const int>("blas_num_threads_set")};
  return has_openmp &&
         std::ranges::none_of(overrides, [](const int* flag) { return flag && *flag != 0; });
}

HeldSetting& openmp_setting() {
  thread_local HeldSetting setting{symbol<int()>("omp_get_max_threads"),
                                   symbol<void(int)>("omp_set_num_threads")};
  return setting;
}

constinit HeldSetting process_setting{openblas_get_num_threads, openblas_set_num_threads};
thread_local int holds_on_this_thread = 0;
thread_local bool holds_openmp = false;

/// Guards the state that all threads share. fork() waits for it, so no child inherits it locked.
std::mutex& get_blas_mutex() {
  static constinit std::mutex mutex;
  static constinit std::once_flag is_registered;
  std::call_once(is_registered, [] {
    const auto unlock = [] { mutex.unlock(); };
    check_error_number(pthread_atfork([] { mutex.lock(); }, unlock, unlock), "pthread_atfork");
  });
  return mutex;
}

void change_setting(void (HeldSetting::*change)()) {
  if (holds_openmp) return (openmp_setting().*change)();
  const std::scoped_lock lock(get_blas_mutex());
  (process_setting.*change)();
}

}  // namespace

SerialBlas::SerialBlas() {
  if (holds_on_this_thread++ > 0) return;
  holds_openmp = follows_openmp();
  change_setting(&HeldSetting::hold);
}

void dismiss_blas_threads() {
  if (const auto shut_down = symbol<int()>("blas_thread_shutdown_")) shut_down();
}

size_t reserve_blas_buffers(size_t max_thread_count) {
  constexpr double buffer_bytes = 129U << 20U;
  constexpr double thread_bytes = buffer_bytes + (72U << 20U);  // with a stack and a malloc arena
  constexpr double headroom_bytes = 96U << 20U;  // HDF5 and libvips crash if they cannot start
  constexpr double max_thread_fraction = 0.25;   // of the mappable bytes; the rest is for the data
  if (!has_mapping_limit()) return max_thread_count;
  const std::scoped_lock lock(get_blas_mutex());
  static size_t reserved_count = 0;
  if (reserved_count == 0) require_mappable(buffer_bytes + headroom_bytes, "even the smallest job");
  const double budget =
      max_thread_fraction * (get_mappable_bytes() + reserved_count * thread_bytes);
  const auto count = static_cast<size_t>(
      std::clamp(budget / thread_bytes, 1.0, static_cast<double>(max_thread_count)));
  if (count > reserved_count) {
    // OpenBLAS keeps a freed buffer mapped, and gives it to the next caller.
    std::vector<void*> buffers(count);
    for (void*& buffer : buffers) buffer = blas_memory_alloc(0);
    for (void* buffer : buffers) blas_memory_free(buffer);
    reserved_count = count;
  }
  return std::min(max_thread_count, reserved_count);
}

SerialBlas::~SerialBlas() {
  if (--holds_on_this_thread == 0) change_setting(&HeldSetting::release);
}

}  // namespace rflab
