#include "rflab/core/limits.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "rflab/core/error.hpp"
#include "rflab/core/system_call.hpp"
#include "rflab/core/text.hpp"

namespace rflab {
namespace {

/// In bytes. All are zero without /proc.
struct MemoryUsage {
  double address_space, data_segment, anonymous_resident;
};

double get_page_size() { return check_system_call(sysconf(_SC_PAGESIZE), "sysconf"); }

MemoryUsage read_memory_usage() {
  double size = 0, resident = 0, shared = 0, text = 0, unused = 0, data = 0;
  std::ifstream("/proc/self/statm") >> size >> resident >> shared >> text >> unused >> data;
  const double page_size = get_page_size();
  return {size * page_size, data * page_size, (resident - shared) * page_size};
}

double get_resource_limit(int resource) {
  rlimit limit{};
  check_system_call(getrlimit(resource, &limit), "getrlimit");
  return limit.rlim_cur == RLIM_INFINITY ? HUGE_VAL : static_cast<double>(limit.rlim_cur);
}

std::vector<std::string> read_lines(const std::filesystem::path& file) {
  std::vector<std::string> lines;
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

/// From the lines ID:CONTROLLERS:PATH. Version 2 has the empty list of controllers.
std::filesystem::path find_cgroup_path(const std::vector<std::string>& lines, bool is_version_2) {
  for (const std::string& line : lines) {
    const size_t start = line.find(':') + 1, end = line.find(':', start);
    if (end == std::string::npos) continue;
    const auto controllers = split(line.substr(start, end - start), ',');
    if (is_version_2 ? controllers.empty() : std::ranges::contains(controllers, "memory"))
      return line.substr(end + 1);
  }
  return {};
}

std::string format_bytes(double bytes) {
  return bytes < 1e9 ? std::format("{:.0f} MB", bytes / 1e6)
                     : std::format("{:.1f} GB", bytes / 1e9);
}

void require_available(double bytes, double available_bytes, std::string_view job,
                       std::string_view limit_name) {
  if (bytes <= available_bytes) return;
  refuse("{} needs {} of memory, but {} leaves only {}", job, format_bytes(bytes), limit_name,
         format_bytes(std::max(0.0, available_bytes)));
}

}  // namespace

std::optional<double> read_cgroup_memory_limit(const std::filesystem::path& root) {
  const auto memberships = read_lines(root / "proc/self/cgroup");
  std::optional<double> min_limit;
  // A line is ID PARENT DEVICE MOUNT_ROOT MOUNT_POINT ... - TYPE SOURCE OPTIONS.
  for (const std::string& line : read_lines(root / "proc/self/mountinfo")) {
    const auto fields = split(line, ' ');
    if (fields.size() < 10) continue;
    const std::string& type = fields[fields.size() - 3];
    const bool is_version_2 = type == "cgroup2";
    if (!is_version_2 &&
        (type != "cgroup" || !std::ranges::contains(split(fields.back(), ','), "memory"))) {
      continue;
    }
    // A container may mount only its own subtree.
    const auto relative_path =
        "." / find_cgroup_path(memberships, is_version_2).lexically_relative(fields[3]);
    auto directory = root / std::filesystem::path(fields[4]).relative_path();
    for (const auto& component : relative_path) {
      if (component == "..") break;
      directory /= component;
      // An absent file, or the text "max", is no limit.
      std::ifstream file(directory / (is_version_2 ? "memory.max" : "memory.limit_in_bytes"));
      if (double limit = 0; file >> limit) min_limit = std::min(min_limit.value_or(limit), limit);
    }
  }
  return min_limit;
}

bool has_mapping_limit() {
  return std::isfinite(std::min(get_resource_limit(RLIMIT_AS), get_resource_limit(RLIMIT_DATA)));
}

double get_mappable_bytes() {
  if (!has_mapping_limit()) return HUGE_VAL;
  const MemoryUsage usage = read_memory_usage();
  return std::min(get_resource_limit(RLIMIT_AS) - usage.address_space,
                  get_resource_limit(RLIMIT_DATA) - usage.data_segment);
}

void require_mappable(double bytes, std::string_view job) {
  require_available(bytes, get_mappable_bytes(), job, "the limit of ulimit -v or -d");
}

void require_memory(double bytes, std::string_view job) {
  constexpr double min_checked_bytes = 1e6;  // a smaller job is quicker than the check
  if (bytes < min_checked_bytes) return;
  static const double cgroup_limit = read_cgroup_memory_limit().value_or(HUGE_VAL);
  const double physical_bytes =
      check_system_call(sysconf(_SC_PHYS_PAGES), "sysconf") * get_page_size();
  require_mappable(bytes, job);
  require_available(
      bytes, std::min(cgroup_limit, physical_bytes) - read_memory_usage().anonymous_resident, job,
      cgroup_limit < physical_bytes ? "the cgroup's limit" : "the machine's physical memory");
}

}  // namespace rflab
