#!/usr/bin/env bash
# Tests ShadercWatch.cmake with Ninja, on the manual's example. Usage: test.sh PROGRAM
set -euo pipefail
program=$(realpath "$1")
here=$(dirname "$(realpath "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/my game/"{fx,lib,tree}
cd "$scratch/my game"

shader() {
    printf '#version 450\n%s\nlayout(location = 0) out float o;\nvoid main() { o = %s; }\n' "$2" "$3" >"$1"
}
shader fx/lit.frag '#include <value.glsl>' 'VALUE * SCALE'
shader plain.frag '' 1.0
shader tree/uber.frag '#include <value.glsl>' 'VALUE * FOG'
echo '#define VALUE 2.0' >lib/value.glsl
printf 'version = 1\ninclude = "../lib"\n[[shader]]\nfiles = "*.frag"\naxes = { FOG = [1, 2] }\n' >tree/shaders.toml
cp "$here/ShadercWatch.cmake" .
printf 'cmake_minimum_required(VERSION 3.21)\nproject(game NONE)\n' >CMakeLists.txt
awk '/^```/ { on = /cmake/; next } on' "$here/../../docs/build-systems.md" >>CMakeLists.txt
cmake -S . -B build -G Ninja -DSHADERC_WATCH_EXECUTABLE="$program" >/dev/null

# Builds, and checks which shaders were compiled, and that the outputs are a fresh compile's.
expect() {
    local compiled
    compiled=$(cmake --build build | sed -n 's/.*Compiling.* //p' | sort | xargs)
    if [[ $compiled != "$2" ]]; then
        echo "After $1, expected to compile '$2', but compiled '$compiled'." >&2
        exit 1
    fi
    "$program" glslc -I lib -DSCALE=3.0 fx/lit.frag -o - | cmp - build/spirv/fx/lit.frag.spv
    "$program" build tree --quiet --no-cache --out ../fresh --pack shaders.h
    cmp ../fresh/shaders.h build/generated/shaders.h
    cmake --build build | grep 'no work to do' >/dev/null
    # Ninja compares times, so the next edit must have a later one than any output.
    touch ../built
    until touch ../now && [[ ../now -nt ../built ]]; do :; done
}

expect "the start" "fx/lit.frag plain.frag shaders.h"
echo '#define VALUE 5.0' >lib/value.glsl
expect "an edit of a header" "fx/lit.frag shaders.h"
echo '// A remark.' >>tree/uber.frag
expect "an edit that changes no module" "shaders.h"
shader tree/new.frag '' FOG
expect "a new shader" "shaders.h"
rm tree/new.frag
expect "a deleted shader" "shaders.h"
sed -i.old 's/1, 2/1, 2, 3/' tree/shaders.toml
expect "an edit of the manifest" "shaders.h"
echo "The CMake functions work."
