# shellcheck shell=bash
# What the release scripts share. They run from the root of the checkout.

release_work=$PWD/build/release
export PIP_DISABLE_PIP_VERSION_CHECK=1

die() {
  echo "$0: $*" >&2
  exit 1
}

# conda_env NAME PACKAGE...: makes build/release/NAME, unless it was made with these packages.
conda_env() {
  local prefix=$release_work/$1
  shift
  [[ $(cat "$prefix/.packages" 2>/dev/null) == "$*" ]] && return
  command -v micromamba >/dev/null ||
    die "this needs micromamba on PATH, to get these from conda-forge: $*"
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --override-channels -c conda-forge "$@" >&2 ||
    die "micromamba could not install: $*"
  echo "$*" >"$prefix/.packages"
}

# Pyodide loads only modules made by its own Emscripten, for its own Python: see release/site.
use_emscripten() {
  conda_env emscripten emscripten=4.0.9 python=3.13 pip nodejs cmake ninja ccache
  export PATH=$release_work/emscripten/bin:$PATH
}

# build_with_emscripten SOURCE BUILD CMAKE_OPTION...
build_with_emscripten() {
  emcmake cmake -S "$1" -B "$2" -G Ninja --log-level=WARNING \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" \
    -DCMAKE_CXX_FLAGS="-fwasm-exceptions -sSUPPORT_LONGJMP=wasm -msimd128" \
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY \
    "${@:3}" >/dev/null
  cmake --build "$2"
}

# python_for 3.N: prints the path of that CPython, which is python3 itself or conda-forge's.
python_for() {
  if [[ $(python3 -V) == "Python $1."* ]]; then
    command -v python3
  else
    conda_env "python$1" "python=$1"
    echo "$release_work/python$1/bin/python"
  fi
}
