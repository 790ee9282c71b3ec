#include "rflab/harness/resources.hpp"

namespace rflab {

Path program_path() { return read_symlink(running_program); }

static Path get_build_resources() {
  return program_path().parent_path() / "resources" / paper().program;
}

bool is_in_build_directory() { return exists(get_build_resources()); }

Path resource(const Path& name) {
  const Path installed = program_path().parent_path() / "../share" / paper().program;
  return weakly_canonical((is_in_build_directory() ? get_build_resources() : installed) / name);
}

}  // namespace rflab
