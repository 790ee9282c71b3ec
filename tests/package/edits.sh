#!/usr/bin/env bash
# Edits a user's paper in every way that can or cannot change its numbers, rebuilds it against the
# installed rflab, and expects exactly the affected experiments to be computed again.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake --install "$1" --prefix "$work/prefix" >/dev/null
mkdir -p "$work/my paper"/{experiments,paper/claims,library,prebuilt} "$work/outside"
cd "$work/my paper"

fail() { echo "$1" >&2 && exit 1; }
build() { cmake --build build >"$work/log" || fail "$(cat "$work/log")"; }
build_prebuilt() {
  echo "double get_prebuilt() { return $1; }" | "${CXX:-c++}" -fPIC -c -x c++ - -o prebuilt/p.o
  ar rcs prebuilt/libprebuilt.a prebuilt/p.o
}

# expect_run IDS REASON [SUM]: which experiments are computed, why, and a's metric afterwards.
expect_run() {
  build
  local plan ids
  plan=$(build/mine run --dry-run)
  ids=$(awk '/would compute/ { sub(/.*\] /, ""); printf "%s", $1 }' <<<"$plan")
  [[ $ids == "$1" && $plan == *"$2"* ]] || fail "Expected '$1' for '$2', but: $plan"
  build/mine run >/dev/null 2>&1
  build/mine accept >/dev/null
  [[ -z ${3:-} ]] || grep -q "sum = { value = $3," results/baseline.toml || fail "The sum is not $3"
  echo "ok: '$1' for '$2'"
}

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 4.4)
project(mine CXX)
find_package(rflab REQUIRED)
rflab_add_paper(mine SOURCES table.txt)
add_library(linked library/linked.cpp)
add_custom_command(OUTPUT generated.hpp DEPENDS generated.in
                   COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/generated.in generated.hpp)
target_sources(mine PRIVATE generated.hpp)
target_include_directories(mine PRIVATE ../outside ${PROJECT_BINARY_DIR})
target_compile_options(mine PRIVATE -O0)
target_compile_definitions(linked PRIVATE FACTOR=100)
target_link_libraries(mine PRIVATE linked ${PROJECT_SOURCE_DIR}/prebuilt/libprebuilt.a)
END
cat >experiments/a.cpp <<'END'
#include <generated.hpp>
#include <outside.hpp>
#include <rflab/harness/experiment.hpp>
#include "inside.hh"
double get_linked();
double get_prebuilt();
namespace a {
using namespace rflab;
constexpr Count unused{.name = "unused", .value = 1, .help = "Old help"};
Record compute(Context&) {
  Record record;
  record.metric("sum", outside + inside + get_linked() + get_prebuilt() + generated, "The sum");
  return record;
}
std::vector<Figure> draw(const Result& result);
const Registered<Experiment> registered{{.id = "a", .parameters = {unused}, .compute = compute, .draw = draw}};
}
END
cat >experiments/drawing.cpp <<'END'
#include <rflab/harness/experiment.hpp>
namespace a {
using namespace rflab;
std::vector<Figure> draw(const Result& result) {
  return {{.name = "sum", .panels = {Chart{.x = {"Old label"}, .series = {{.y = {0, result.first("sum")}}}}}}};
}
}
END
cat >experiments/b.cpp <<'END'
#include <rflab/harness/experiment.hpp>
namespace b {
using namespace rflab;
Record compute(Context&) {
  Record record;
  record.metric("constant", 1, "A constant");
  return record;
}
const Registered<Experiment> registered{{.id = "b", .compute = compute}};
}
END
echo 'constexpr double outside = 1;' >../outside/outside.hpp
echo 'constexpr double inside = 10;' >experiments/inside.hh
echo 'double get_linked() { return 1 * FACTOR; }' >library/linked.cpp
echo 'constexpr double generated = 10000;' >generated.in
echo 1 >table.txt
build_prebuilt 1000
cmake -B build -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix" >/dev/null
expect_run ab "no result yet" 11111

echo "An edit that has not been built"
sed -i 's/"constant", 1/"constant", 2/' experiments/b.cpp
for command in 'check --all' accept run 'plot b'; do
  # shellcheck disable=SC2086
  if build/mine $command >"$work/log" 2>&1; then fail "'$command' passed before the rebuild"; fi
  grep -q 'experiments/b.cpp changed since the build' "$work/log" || fail "$(cat "$work/log")"
done
build/mine check a --quiet 2>/dev/null
expect_run b "experiments/b.cpp changed"

sed -i 's/= 1;/= 2;/' ../outside/outside.hpp
sed -i 's/= 10;/= 20;/' experiments/inside.hh
sed -i 's/= 10000;/= 20000;/' generated.in
expect_run a "experiments/inside.hh, generated.hpp, outside.hpp changed" 21122
sed -i.old 's/1 \*/3 */' library/linked.cpp
expect_run a "library/linked.cpp changed" 21322
echo "A source that is replaced by an older file"
sed -i 's/1 \*/2 */' library/linked.cpp.old
touch -d yesterday library/linked.cpp.old
mv library/linked.cpp.old library/linked.cpp
if cmake --build build >/dev/null; then fail "The build vouched for a source that it did not compile"; fi
expect_run a "library/linked.cpp changed" 21222
sed -i 's/FACTOR=100/FACTOR=200/' CMakeLists.txt
if build/mine check --all >/dev/null 2>&1; then fail "The check passed on an old definition"; fi
expect_run a "the compile options of library/linked.cpp changed" 21422
build_prebuilt 2000
expect_run ab "prebuilt/libprebuilt.a changed" 22422
echo 2 >table.txt
expect_run ab "table.txt changed"

echo "A comment, a help text and a label"
sed -i 's|Old help"};|New help"};  // A comment.|' experiments/a.cpp
build/mine check --all --quiet
sed -i 's/Old label/New label/' experiments/drawing.cpp
cp results/a/sum.png "$work/old.png"
expect_run "" "figures to be redrawn"
if cmp -s results/a/sum.png "$work/old.png"; then fail "The figure was not redrawn"; fi
