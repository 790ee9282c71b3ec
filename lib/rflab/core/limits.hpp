// How large a job may be. Past these limits it is refused before any work starts.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string_view>

namespace rflab {

inline constexpr std::size_t max_image_pixels = 1'000'000'000;
inline constexpr std::size_t max_patch_size = 64;
inline constexpr std::size_t max_samples = 100'000'000;

/// Refuses a `job` that needs more bytes than this process can still get from physical memory, its
/// cgroup and its resource limits.
void require_memory(double bytes, std::string_view job);

/// Whether `ulimit -v` or `ulimit -d` is set. Both count memory that is mapped but never touched.
bool has_mapping_limit();
/// The bytes that this process can still map under those limits; infinite if there are none.
double get_mappable_bytes();
/// Refuses a `job` that maps more bytes than that.
void require_mappable(double bytes, std::string_view job);

/// The smallest memory limit in bytes of this process's cgroup and its ancestors, in version 1
/// or 2. /proc and the mount points are looked up under `root`.
std::optional<double> read_cgroup_memory_limit(const std::filesystem::path& root = "/");

}  // namespace rflab
