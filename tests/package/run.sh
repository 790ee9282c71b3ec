#!/usr/bin/env bash
# Installs the build, and uses it as a stranger would: the program from an empty folder, and the
# examples of lib/README.md and lib/examples through find_package and through FetchContent.
set -euo pipefail
build=$1
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix="$work/moved prefix"
export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL
CMAKE_BUILD_PARALLEL_LEVEL=$(nproc)

fail() { echo "$1" >&2 && exit 1; }

# The code of the n-th fenced block in a language.
example() {
  awk -v fence="\`\`\`$1" -v wanted="$2" \
    '/^```/ { inside = $0 == fence && ++count == wanted; next } inside' "$root/lib/README.md"
}

# Builds both examples in one project that gets rflab by the given lines, and runs them.
try_examples() {
  cp -r "$root/lib/examples/own-paper" "$work/$1"
  cd "$work/$1"
  example cpp 1 >example.cpp
  {
    grep -v '^find_package' CMakeLists.txt | sed '/^rflab_add_paper/,$d'
    echo "$2"
    sed -n '/^rflab_add_paper/,$p' CMakeLists.txt
    example cmake 1 | grep -v '^find_package'
  } >both && mv both CMakeLists.txt
  cmake -B build -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
  cmake --build build | { grep -v '^\[' || true; }
  build/example "$root/paper/images/cameraman.png" | tee /dev/stderr | grep -q '^4 filters'
  build/own-paper run
  build/own-paper check --all --quiet
  build/own-paper report
}

echo "The installed program, moved to another prefix"
cmake --install "$build" --prefix "$work/prefix" >/dev/null
mv "$work/prefix" "$prefix"
[[ -z $(find "$prefix" -type l) ]] || fail "The installation holds links, which may point into the checkout"
[[ -z $(find "$prefix/include" -name internal) ]] || fail "Private headers were installed"
if grep -r 'include "rflab/.*/internal/' "$prefix/include"; then fail "A public header needs a private one"; fi
mkdir "$work/empty"
cd "$work/empty"
rflab="$prefix/bin/rflab"
"$rflab" --version
"$build/rflab" run lenz.block-sizes lenz.products
"$rflab" check | tail -n 1 # another build's results are current if its sources were the same
"$rflab" plot lenz.products --size 16x10 --no-title --format pdf
"$rflab" sweep lenz.products --vary samples=500,1000 --seeds 2 --out swept
"$rflab" report --tables latex
grep -q 'data:font/woff2' results/report.html

echo "find_package"
try_examples found "$(example cmake 1 | grep '^find_package')"
if { build/own-paper --help && build/own-paper list && sed 's/;base64,[^")]*//g' results/report.html; } |
  grep -oiE '.{0,40}\b(lenz|yang|cameraman)\b.{0,40}'; then
  fail "Another paper's program speaks of ours"
fi

echo "A paper written for version 2.1.0, unchanged, with another environment's libraries on the PATH"
cp -r "$root/tests/released/252e912/own-paper" "$work/released"
cd "$work/released"
for package in hdf5 TBB xtensor Boost nlohmann_json tomlplusplus; do
  mkdir -p "$work/other/bin" "$work/other/lib/cmake/$package"
  echo "message(FATAL_ERROR \"This is the other environment's $package\")" \
    >"$work/other/lib/cmake/$package/${package,,}-config.cmake"
  echo "set(PACKAGE_VERSION 99)
set(PACKAGE_VERSION_COMPATIBLE ON)" >"$work/other/lib/cmake/$package/${package,,}-config-version.cmake"
done
for program in h5cc pkg-config; do ln -s /bin/false "$work/other/bin/$program"; done
PATH="$work/other/bin:$PATH" cmake -B build -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build build >/dev/null
build/own-paper run
build/own-paper check --all --quiet
build/own-paper report

echo "FetchContent"
git init --quiet --initial-branch=main "$work/origin"
cp -r "$root/CMakeLists.txt" "$root/lib" "$work/origin"
git -C "$work/origin" add .
git -C "$work/origin" -c user.name=test -c user.email=test@example.org -c commit.gpgsign=false \
  commit --quiet -m "The library"
try_examples fetched "$(example cmake 2 | sed "s|<URL>|file://$work/origin|")"
echo "A result is the same file whichever way its program got the library"
cmp "$work"/{found,fetched}/results/anscombe.curve/data.h5
