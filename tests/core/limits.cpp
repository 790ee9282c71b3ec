// The memory limit of a cgroup, from copies of the kernel's files.
#include "rflab/core/limits.hpp"

#include <map>

#include "support/program.hpp"
#include "support/refusal.hpp"

namespace rflab {
namespace {

/// Zero if there is no limit.
double read_limit_from_files(const std::map<Path, std::string>& files) {
  const TemporaryDirectory root;
  for (const auto& [path, text] : files) {
    create_directories((root / path).parent_path());
    write_file(root / path, text, Durability::unflushed);
  }
  return read_cgroup_memory_limit(root.path()).value_or(0);
}

}  // namespace

SCENARIO("In cgroup version 2, the smallest limit among the ancestors applies") {
  const std::string mount = "30 23 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n";
  CHECK(read_limit_from_files({{"proc/self/mountinfo", mount},
                               {"proc/self/cgroup", "0::/slurm/job_7/step:0\n"},
                               {"sys/fs/cgroup/slurm/memory.max", "9000\n"},
                               {"sys/fs/cgroup/slurm/job_7/memory.max", "2000\n"},
                               {"sys/fs/cgroup/slurm/job_7/step:0/memory.max", "max\n"},
                               {"sys/fs/cgroup/slurm/job_8/memory.max", "1000\n"}}) == 2000);
  CHECK(read_limit_from_files({{"proc/self/mountinfo", mount},
                               {"proc/self/cgroup", "0::/\n"},
                               {"sys/fs/cgroup/memory.max", "3000\n"}}) == 3000);
  CHECK(read_limit_from_files({}) == 0);
}

SCENARIO("In cgroup version 1, the limit is the memory controller's, wherever it is mounted") {
  CHECK(read_limit_from_files({{"proc/self/mountinfo",
                                "37 36 0:33 / /cg/cpu rw - cgroup cgroup rw,cpu\n"
                                "40 36 0:36 / /cg/memory rw - cgroup cgroup rw,memory\n"
                                "46 36 0:42 / /cg/unified rw - cgroup2 cgroup2 rw\n"},
                               {"proc/self/cgroup", "5:cpu:/other\n4:memory:/job\n0::/\n"},
                               {"cg/memory/memory.limit_in_bytes", "9223372036854771712\n"},
                               {"cg/memory/other/memory.limit_in_bytes", "1000\n"},
                               {"cg/memory/job/memory.limit_in_bytes", "4000\n"}}) == 4000);
  // A container mounts only its own subtree.
  CHECK(read_limit_from_files(
            {{"proc/self/mountinfo", "40 36 0:36 /docker/1 /cg rw - cgroup cgroup rw,memory\n"},
             {"proc/self/cgroup", "4:memory:/docker/1\n"},
             {"cg/memory.limit_in_bytes", "5000\n"}}) == 5000);
}

SCENARIO("A job that exceeds the memory is refused with its name and size") {
  check_refusal([] { require_memory(1e15, "the job"); }, {"the job needs 1000000.0 GB of memory"});
  CHECK_NOTHROW(require_memory(1e7, "the job"));
}

}  // namespace rflab
