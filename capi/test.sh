#!/usr/bin/env bash
# Installs the library into a scratch folder, and builds C and C++ programs against it.
# Usage: test.sh FOLDER-OF-THE-BUILT-LIBRARY PREFIX-OF-LIBSHADERC
set -euo pipefail
here=$(dirname "$(realpath "$0")")
theirs=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
ours=$scratch/prefix
"$here/install.sh" "$ours" "$1"
cd "$scratch"

# Usage: build PREFIX PACKAGE COMPILER ARGUMENT...
build() {
    local flags
    read -ra flags <<<"$(PKG_CONFIG_LIBDIR=$1/lib/pkgconfig pkg-config --cflags --libs "$2")"
    "${@:3}" -Wall -Wextra -pedantic -Werror -o program "${flags[@]}" -Wl,-rpath-link,"$1/lib"
}
run_with() {
    LD_LIBRARY_PATH=$1/lib ./program
}
functions() {
    nm -D --defined-only "$1/lib/libshaderc.so" | grep -o ' shaderc_.*'
}
# Prints every enumerator that libshaderc's headers declare, with its value in those of PREFIX.
enumerators() {
    {
        printf '#include <shaderc/shaderc.h>\n#include <stdio.h>\nint main(void) {\n'
        sed -En 's/^  (shaderc_[a-z0-9_]+)( =.*|,.*| *\/\/.*)?$/printf("\1 %d\\n", (int)\1);/p' "$theirs"/include/shaderc/*.h
        echo '}'
    } | cc -x c - -I"$1/include" -o enumerators
    ./enumerators
}

diff <(functions "$theirs") <(functions "$ours")
enumerators "$theirs" >theirs.txt
enumerators "$ours" | diff theirs.txt -
grep -q shaderc_limit_max_samples theirs.txt

awk '/^```/ { on = /cpp/; next } on' "$here/../docs/moving.md" >example.cpp

# Programs that were built for libshaderc run with either library.
build "$theirs" shaderc cc -std=c11 "$here/tests/behaviour.c"
run_with "$theirs"
run_with "$ours"
build "$theirs" shaderc c++ -std=c++11 example.cpp
run_with "$ours"

# They build with our headers too, and with the static library.
build "$ours" shaderc c++ -std=c++11 example.cpp
run_with "$ours"
build "$ours" shaderc_static cc -std=c11 "$here/tests/behaviour.c"
./program
echo "The C library works."
