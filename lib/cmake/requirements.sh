# shellcheck shell=bash disable=SC2034
# What rflab needs from the system, for run_all.sh and .ci/run to source. Each entry is a Debian
# package, then how to tell that it is there, from whatever source: a command, a pkg-config module
# or one of some files under the usual prefixes.
build_needs=(
  "ninja-build command ninja"
  "pkg-config command pkg-config"
  "gnuplot-nox command gnuplot"
  "libopenblas-dev module openblas"
  "libhdf5-dev file include/hdf5.h include/hdf5/serial/hdf5.h"
  "libvips-dev module vips-cpp"
  "libtiff-dev module libtiff-4"
  "libjpeg-dev module libjpeg"
  "libexif-dev module libexif"
  "libpng-dev module libpng"
  "libnetpbm-dev file include/netpbm/pam.h"
  "libmatio-dev file include/matio.h"
  "libsndfile1-dev module sndfile"
  "libzip-dev module libzip"
  "libopencv-imgproc-dev file include/opencv[45]/opencv2/imgproc.hpp"
  "libhwy-dev module libhwy"
  "libssl-dev module libcrypto"
  "libcmark-gfm-dev module libcmark-gfm"
  "libcmark-gfm-extensions-dev file include/cmark-gfm-core-extensions.h"
  "libtbb-dev file include/tbb/parallel_for.h"
  "libxtensor-dev file include/xtensor"
  "libxtensor-blas-dev file include/xtensor-blas"
  "libboost-program-options-dev file lib/*/libboost_program_options.so lib*/libboost_program_options.so"
  "nlohmann-json3-dev file include/nlohmann/json.hpp"
  "libtomlplusplus-dev file include/toml++/toml.h"
  "doctest-dev file include/doctest/doctest.h"
  "libjs-katex file share/javascript/katex lib/node_modules/katex"
)
test_needs=("git command git")

step() { printf '\n== %s\n' "$1" >&2; }

# Shows the command's output only if it fails.
run_quietly() {
  local output status=0
  output=$("$@" 2>&1) || status=$?
  ((status == 0)) || printf '%s\n' "$output" >&2
  return "$status"
}

is_present() {
  case $1 in
    command) command -v "$2" >/dev/null ;;
    module) pkg-config --exists "$2" 2>/dev/null ;;
    file)
      local prefix pattern patterns
      read -ra patterns <<<"$2"
      for prefix in ${CONDA_PREFIX:+"$CONDA_PREFIX"} /usr /usr/local; do
        for pattern in "${patterns[@]}"; do
          if compgen -G "$prefix/$pattern" >/dev/null; then return 0; fi
        done
      done
      return 1
      ;;
  esac
}

# Debian 12 has neither GCC 16 nor CMake 4.4, so apt cannot help with these.
require_toolchain() {
  local gcc cmake
  gcc=$(echo __GNUC__ | "${CXX:-c++}" -E -P -x c++ - 2>/dev/null) || gcc=0
  cmake=$(cmake --version 2>/dev/null | awk 'NR == 1 { print $3 }') || cmake=0
  if ((gcc < 16)) || ! printf '4.4\n%s\n' "$cmake" | sort --version-sort --check=quiet; then
    echo "rflab needs GCC 16 and CMake 4.4. To get them from conda-forge, see \"Installing\" in lib/README.md." >&2
    exit 2
  fi
}

install_missing() {
  require_toolchain
  local need package kind probe missing=() as_root=()
  for need in "$@"; do
    read -r package kind probe <<<"$need"
    is_present "$kind" "$probe" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  if ! command -v apt-get >/dev/null || ! command -v "${as_root[0]:-env}" >/dev/null; then
    echo "Missing, by their Debian names: ${missing[*]}" >&2
    echo "Install them, or use the conda-forge environment that lib/README.md describes." >&2
    exit 2
  fi
  step "Installing ${missing[*]}"
  run_quietly "${as_root[@]}" apt-get update
  run_quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes \
    --no-install-recommends "${missing[@]}" fonts-dejavu-core
}
