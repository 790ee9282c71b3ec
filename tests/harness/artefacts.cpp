// # Artefacts
//
// A cache is right only if its key holds all that the value depends on. Here the key is derived
// from the options, and the inputs are tracked, so neither can be forgotten.
#include "harness/toys.hpp"

namespace rflab::toys {
namespace {

struct Inner {
  double rate = 0.1;
  std::optional<int> cap;
};
struct Outer {
  std::vector<std::string> names;
  Inner inner;
  Colour colour = Colour::blue;
};

std::pair<double, double> rate_and_chance(Workspace& own, const Inner& options) {
  return {options.rate, own.random.uniform()};
}

}  // namespace

SCENARIO("Options that differ in any field have different keys") {
  const std::vector<Outer> all{{},
                               {.names = {"a", "b"}},
                               {.names = {"a,1:b"}},
                               {.names = {""}},
                               {.inner = {.rate = std::nextafter(0.1, 1)}},
                               {.inner = {.cap = 0}},
                               {.colour = Colour::green}};
  std::set<std::string> distinct;
  for (const Outer& options : all) distinct.insert(make_key(options));
  CHECK(distinct.size() == all.size());
}

SCENARIO("An artefact's value follows its options, and its stream its name and seed") {
  const Inputs inputs{{"note", {"note.txt"}}}, none;
  Artefacts shared, first, second;
  Dependencies dependencies;
  const Workspace one("toy.a", {inputs, shared, &first, 1}, dependencies);
  const Workspace other("toy.b", {none, shared, &first, 1}, dependencies);
  const Workspace later("toy.a", {inputs, shared, &second, 2}, dependencies);

  const auto& slow = one.artefact("x", Inner{0.1}, rate_and_chance);
  CHECK(&other.artefact("x", Inner{0.1}, rate_and_chance) == &slow);
  CHECK(one.artefact("x", Inner{0.5}, rate_and_chance) == std::pair(0.5, slow.second));
  CHECK(one.artefact("y", Inner{0.1}, rate_and_chance).second != slow.second);
  CHECK(later.artefact("x", Inner{0.1}, rate_and_chance).second != slow.second);
  CHECK(&later.shared("x", Inner{}, rate_and_chance) == &one.shared("x", Inner{}, rate_and_chance));

  THEN("an input cannot slip into a result through another experiment's artefact") {
    const auto count = [](const Workspace& own, int /*options*/) {
      return own.files("note").size();
    };
    CHECK(one.artefact("count", 0, count) == 1);
    CHECK_THROWS_WITH(other.artefact("count", 0, count), "note is not a declared input");
  }
  THEN("nor one seed into what all share") {
    const auto leak = [](const Workspace& own, int /*options*/) {
      return own.artefact("x", Inner{}, rate_and_chance);
    };
    CHECK_THROWS_AS(one.shared("leak", 0, leak), std::logic_error);
  }
}

SCENARIO("No more seeds' artefacts are alive than there are threads") {
  const Bench bench;
  CHECK(bench.run({"--threads", "2"}).status == 0);
  const auto alive_counts = bench.read_log("artefact");
  REQUIRE(alive_counts.size() == 20);  // both toys got each seed's one
  CHECK(*alive_counts.rbegin() <= 2);
}

}  // namespace rflab::toys
