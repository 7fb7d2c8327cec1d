#!/bin/sh
# Installs the C library under each name that libshaderc goes by, with its headers and its
# pkg-config files. Build it first: cargo build --release -p shaderc-watch-capi
set -eu

if [ $# -lt 1 ] || [ $# -gt 2 ]; then
    echo "Usage: [DESTDIR=STAGING] $0 PREFIX [FOLDER OF THE BUILT LIBRARY]" >&2
    exit 2
fi
here=$(dirname "$0")
built=${2:-${CARGO_TARGET_DIR:-$here/../target}/release}
case $1 in
/*) prefix=$1 ;;
*) prefix=$PWD/$1 ;;
esac
case $(uname) in
Darwin) plain=.dylib versioned=.1.dylib system="-liconv -framework CoreServices" ;;
*) plain=.so versioned=.so.1 system="-lpthread -ldl -lm" ;;
esac
if [ ! -f "$built/libshaderc$plain" ]; then
    echo "There is no library in $built. Run: cargo build --release -p shaderc-watch-capi" >&2
    exit 1
fi

lib=${DESTDIR:-}$prefix/lib
include=${DESTDIR:-}$prefix/include/shaderc
install -d "$lib/pkgconfig" "$include"
install -m 755 "$built/libshaderc$plain" "$lib/libshaderc$versioned"
install -m 644 "$built/libshaderc.a" "$lib"
for name in "libshaderc$plain" "libshaderc_shared$plain" "libshaderc_shared$versioned"; do
    ln -sf "libshaderc$versioned" "$lib/$name"
done
ln -sf libshaderc.a "$lib/libshaderc_combined.a"

install -m 644 "$here"/include/shaderc/* "$include"
for part in env status; do
    echo '#include "shaderc.h"' >"$include/$part.h"
done

# The version is that of the libshaderc whose interface this is, since builds compare it.
describe() {
    cat >"$lib/pkgconfig/$1.pc" <<END
prefix=$(printf '%s' "$prefix" | sed 's/[ #]/\\&/g')
libdir=\${prefix}/lib
includedir=\${prefix}/include

Name: $1
Description: shaderc-watch, with the interface of libshaderc
Version: 2026.3.1
Cflags: -I\${includedir}
Libs: -L\${libdir} $2
Libs.private: $system
END
}
describe shaderc -lshaderc
describe shaderc_static "-lshaderc_combined $system"
describe shaderc_combined "-lshaderc_combined $system"
