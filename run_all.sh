#!/usr/bin/env bash
set -euo pipefail

usage() {
  cat <<'END'
Usage: run_all.sh [ID...] [options of 'rflab run']   set up, build, run, draw, check and report
       run_all.sh test                               set up, build and run every test

RFLAB_BUILD names another build directory, and RFLAB_CMAKE_ARGS adds options for CMake.
END
}

root=$(CDPATH='' cd -- "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")" && pwd)
build=${RFLAB_BUILD:-$root/build}
# shellcheck source=lib/cmake/requirements.sh
source "$root/lib/cmake/requirements.sh"

build_targets() {
  mkdir -p "$build"
  (
    flock 9 # a second run_all.sh waits here
    if [[ ! -f $build/build.ninja && ! -f $build/Makefile || -n ${RFLAB_CMAKE_ARGS:-} ]]; then
      read -ra options <<<"${RFLAB_CMAKE_ARGS:-}"
      run_quietly env CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$build" "${options[@]}"
    fi
    step "Building"
    cmake --build "$build" --parallel "$(nproc)" --target "$@"
  ) 9>"$build/.lock" >&2
}

run_tests() {
  install_missing "${build_needs[@]}" "${test_needs[@]}"
  build_targets rflab rflab_tests
  step "Testing"
  ctest --test-dir "$build" --verbose --no-tests=error
}

reproduce() {
  # The check and the report need to know which experiments ran, and into which directory.
  local words=("$@") ids=() out='' status=0 merges=true
  while (($# > 0)); do
    case $1 in
      --out=*) out=${1#*=} ;;
      --out) out=${2:-} ;;&
      --dry-run | --shard | --shard=*) merges=false ;;&
      --out | --seed | --seeds | --set | --images | --inputs | --threads | --timeout | --shard | \
        --executor | --sbatch-arg | --jobs) (($# == 1)) || shift ;;
      -*) ;;
      *) ids+=("$1") ;;
    esac
    shift
  done
  if [[ -z $out ]]; then
    out=$(realpath --relative-base=. "$root/results")
    words=(--out "$out" "${words[@]}")
  fi

  install_missing "${build_needs[@]}"
  build_targets rflab
  step "Running the experiments"
  "$build/rflab" run "${words[@]}" || status=$?
  if ((status >= 2)) || ! $merges; then exit "$status"; fi
  step "Our numbers beside the papers' ('rflab check' has every claim)"
  exec 8< <("$build/rflab" report --out "$out") # both only read the results, so they run at once
  "$build/rflab" check --summary "${ids[@]}" --out "$out" || status=$?
  cat <&8
  wait $!
  exit "$status"
}

case "$*" in
  -h | --help) usage ;;
  test) run_tests ;;
  test\ *) usage >&2 && exit 2 ;;
  *) reproduce "$@" ;;
esac
