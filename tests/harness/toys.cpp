#include "harness/toys.hpp"

#include <unistd.h>

#include <csignal>
#include <fstream>

#include "rflab/core/text.hpp"

namespace rflab::toys {
namespace {

constexpr Count tosses{.name = "tosses", .value = 10, .most = 1000, .help = "How many"};
constexpr Choice trouble{.name = "trouble", .value = "none", .choices = "none|compute|draw|nan"};

void append_log(const char* name, long value) {
  if (const char* file = std::getenv("RFLAB_TOY_LOG"))
    std::ofstream(file, std::ios::app) << std::format("{} {}\n", name, value);
}

/// What RFLAB_TOY_FAULT asks of this seed, if anything.
std::string get_fault(const Context& context) {
  const char* variable = std::getenv("RFLAB_TOY_FAULT");
  const auto words = split(variable == nullptr ? "" : variable, ' ');
  const auto seed = std::ranges::find(words, std::to_string(context.seed()));
  return seed == words.end() ? "" : *std::prev(seed);
}

void cause_fault(const std::string& fault, const Context& context) {
  if (fault == "throw") throw Failure("the coin rolled away");
  if (fault == "throw-int") throw 1;
  if (fault == "segfault") {
    std::signal(SIGSEGV, SIG_DFL);  // a sanitizer has a handler of its own
    std::raise(SIGSEGV);
  }
  if (fault == "exit") std::exit(0);
  if (fault == "kill-run") kill(getppid(), SIGKILL);
  const bool hangs = fault == "hang" || fault == "kill-run";
  for (int second = 0; hangs && second < 300; ++second) sleep(1);  // a signal ends one sleep
  if (fault == "slow") usleep(500'000);
  if (fault == "edit-input") std::ofstream(context.files("note").at(0)) << "edited";
}

/// Counts how many of its kind are alive.
struct Number {
  double value;
  std::shared_ptr<void> token;
};

double shared_number(const Workspace& workspace) {
  static const auto token = std::make_shared<int>();
  const auto make = [](Workspace& own, int /*options*/) {
    append_log("artefact", token.use_count());
    return Number{own.random.uniform(), token};
  };
  return workspace.artefact("toy.number", 0, make).value;
}

Record toss(Context& context) {
  append_log("coin", static_cast<long>(context.seed()));
  const std::string fault = get_fault(context);
  cause_fault(fault, context);
  if (context[trouble] == "compute") throw Failure("the coin rolled away");
  const Matrix values = context.random.normal_matrix(1, context[tosses]);
  Record record;
  record.metric("noise", context[trouble] == "nan" || fault == "nan" ? std::nan("") : values(0, 0),
                "A normal deviate", Hold::spread(0));
  record.metric("length", read_file(context.files("note").at(0)).size(), "Bytes of the input");
  if (fault == "edit-input") std::ofstream(context.files("note").at(0)) << "four";
  record.metric("shared", shared_number(context), "The artefact");
  record.metric("tosses", context[tosses], "The parameter");
  if (fault != "omit-metric")
    record.metric("steps", 3, "Like a solver's iterations", Hold::never());
  Vector curve = to_vector(values);
  if (context[trouble] == "nan") curve(1) = std::nan("");
  record.array("values", curve);
  return record;
}

Record roll(Context& context) {
  Record record;
  record.metric("shared", shared_number(context), "The artefact");
  if (context.keeps_arrays) record.array("values", Vector{1, 2, context.random.uniform()});
  return record;
}

std::vector<Figure> draw_values(const Result& result) {
  if (result.parameters.contains("trouble") && result.parameters.at("trouble") == "draw") {
    throw Failure("the pen ran dry");
  }
  return {{.name = "fig01",
           .title = "Values",
           .caption = "A *caption*.",
           .panels = {Chart{.series = {{.y = result.vector("values")}}}}}};
}

const Registered<Experiment> coin{{.id = "toy.coin",
                                   .inputs = {"note"},
                                   .parameters = {tosses, trouble},
                                   .compute = toss,
                                   .draw = draw_values}};
const Registered<Experiment> die{{.id = "toy.die", .compute = roll, .draw = draw_values}};
const Registered<Experiment> race{
    {.id = "bench.toy", .seeds = 1, .compute = roll, .draw = draw_values}};

}  // namespace

Bench::Bench() {
  create_directory(path() / "inputs");
  create_directory(path() / "claims");
  write_file(path() / "inputs/note.txt", "four");
  // A program finds its resources beside it, so this copy has the toys' inputs and claims.
  std::error_code other_file_system;
  create_hard_link(program_path(), path() / "toy", other_file_system);
  if (other_file_system) copy_file(program_path(), path() / "toy");
  const Path resources = path() / "resources/rflab";
  create_directories(resources / "paper");
  create_directory_symlink(path() / "inputs", resources / "paper/images");
  create_directory_symlink(path() / "claims", resources / "paper/claims");
  for (const char* name : {"built-with.json", "page", "katex"})
    create_symlink(resource(name), resources / name);
}

InputResolver Bench::make_resolver() const {
  return {path() / "inputs", [](const Path& file) { return file.extension() == ".txt"; },
          results() / "cache"};
}

std::vector<std::string> Bench::make_command(const std::vector<std::string>& arguments,
                                             const std::string& fault) const {
  std::vector<std::string> command{"env", "RFLAB_TOY_LOG=" + (path() / "log").string(),
                                   "RFLAB_TOY_FAULT=" + fault, path() / "toy"};
  command.append_range(arguments);
  return command;
}

ProcessResult Bench::call(const std::vector<std::string>& arguments,
                          const std::string& fault) const {
  write_file(path() / "log", "");
  return run_process(make_command(arguments, fault), path());
}

ProcessResult Bench::run(std::vector<std::string> options) const {
  options.insert(options.begin(), {"run", "toy"});
  return call(options);
}

std::multiset<int> Bench::read_log(const std::string& name) const {
  std::multiset<int> values;
  for (const std::string& line : split(read_file(path() / "log"), '\n')) {
    if (line.starts_with(name + " ")) values.insert(std::stoi(line.substr(name.size())));
  }
  return values;
}

RunEvaluation Bench::evaluate(const std::string& claims) const {
  write_file(path() / "claims/toy.toml", claims);
  InputResolver resolver = make_resolver();
  return evaluate_run(results(), select_experiments(), read_claims(path() / "claims"), resolver);
}

std::string format_counts(const ProcessResult& result) {
  INFO(result.err);
  const Json entry = Json::parse(result.out).at("experiments").at(0);
  return std::format("{} + {}, failed {}", entry.at("computed_seed_count").dump(),
                     entry.at("cached_seed_count").dump(), entry.at("failed_seeds").dump());
}

std::string claim(const std::string& id, const std::string& metric, const std::string& criterion) {
  return std::format(R"([[claim]]
id = "{}"
where = "Page 1"
says = "So it is."
experiment = "toy.coin"
metric = "{}"
reason = "It says so."
{}
)",
                     id, metric, criterion);
}

}  // namespace rflab::toys
