#include "rflab/harness/internal/provenance.hpp"

#include <sys/utsname.h>

#include <chrono>

#include "rflab/core/linalg.hpp"
#include "rflab/core/parallel.hpp"
#include "rflab/core/system_call.hpp"
#include "rflab/core/text.hpp"
#include "rflab/core/version.hpp"
#include "rflab/harness/json.hpp"
#include "rflab/harness/resources.hpp"

namespace rflab {
namespace {

std::string get_processor_name() {
  for (const std::string& line : split(read_file("/proc/cpuinfo"), '\n')) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unknown";
}

std::map<std::string, std::string> read_machine_facts() {
  utsname host{};
  check_system_call(uname(&host), "uname");
  std::map<std::string, std::string> facts = Json::parse(read_file(resource("built-with.json")));
  facts["rflab"] = version();
  facts["host"] = host.nodename;
  facts["system"] = std::format("{} {} {}", host.sysname, host.release, host.machine);
  facts["processor"] = get_processor_name();
  facts["threads"] = std::to_string(thread_count());
  facts["blas"] = blas_description();
  if (const Path file = resource("commit.txt"); exists(file) && !is_empty(file))
    facts["commit"] = split(read_file(file), '\n')[0];
  return facts;
}

}  // namespace

std::map<std::string, std::string> get_provenance() {
  static const auto machine_facts = read_machine_facts();
  auto facts = machine_facts;
  facts["date"] =
      std::format("{:%FT%TZ}", floor<std::chrono::seconds>(std::chrono::system_clock::now()));
  return facts;
}

}  // namespace rflab
