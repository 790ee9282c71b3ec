#pragma once

#include <map>
#include <string>

namespace rflab {

/// The time, the host and its processor, the build, the git commit and the libraries' versions.
/// They stay out of data.h5, which is the same from run to run.
std::map<std::string, std::string> get_provenance();

}  // namespace rflab
