#!/usr/bin/env bash
# Tests the rule on the manual's example and the sample tree, with no network.
# Usage: test.sh PROGRAM [FLAG OF `bazel build`]...
set -euo pipefail
program=$(realpath "$1")
flags=("${@:2}")
here=$(dirname "$(realpath "$0")")
scratch=$(mktemp -d)
bazel() {
    command bazel --batch --output_base="$scratch/output" --nohome_rc --nosystem_rc "$@"
}
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
mkdir "$scratch/game"
cd "$scratch/game"

# Bazel would download the modules that it depends on itself. Nothing here uses them, so they are empty.
cat >.bazelrc <<END
common --registry=file://$scratch/modules --repository_disable_download --noshow_progress
common --incompatible_autoload_externally= --host_platform=//:machine
END
for name in apple_support buildozer platforms protobuf rules_cc rules_java \
    rules_license rules_python rules_shell zlib; do
    mkdir -p "../modules/$name"
    echo "module(name = '$name')" >"../modules/$name/MODULE.bazel"
    echo "common --override_module=$name=$scratch/modules/$name" >>.bazelrc
done
cat >MODULE.bazel <<END
bazel_dep(name = "shaderc_watch")
local_path_override(module_name = "shaderc_watch", path = "$here")
END
cp "$program" shaderc-watch
cp -R "$here/../../assets" shaders
rm -rf shaders/out
mkdir small
echo 'version = 1' >small/shaders.toml
printf '#version 450\n#include "made.glsl"\n' >small/a.vert
cat >made.bzl <<'END'
header = rule(
    implementation = lambda ctx: ctx.actions.write(ctx.outputs.out, "void main() {}"),
    attrs = {"out": attr.output()},
)
END
echo 'load(":made.bzl", "header")' >BUILD
awk '/^```/ { on = /starlark/; next } on' "$here/../../docs/build-systems.md" >>BUILD
cat >>BUILD <<'END'
platform(name = "machine")
header(name = "header", out = "made.glsl")
shader_pack(name = "embedded", compiler = "shaderc-watch", manifest = "small/shaders.toml",
    srcs = ["small/a.vert", "made.glsl"], shards = 2, out = "shaders.h")
shader_pack(name = "forgetful", compiler = "shaderc-watch", manifest = "shaders/shaders.toml",
    srcs = glob(["shaders/**"], exclude = ["**/*.toml", "**/fog.glsl"]))
END

# Builds, and checks how many of the rule's actions ran.
expect() {
    bazel build "${flags[@]}" --execution_log_json_file="$scratch/log" "$2"
    local ran
    ran=$(grep -c '"mnemonic": "Shader' "$scratch/log" || true)
    if ((ran != $3)); then
        echo "After $1, expected $3 actions, but $ran ran." >&2
        exit 1
    fi
}
same_as_a_build() {
    "$program" build "$1" --quiet --out ../fresh --pack "${@:2}"
    cmp "../fresh/$2" "bazel-bin/$2"
}

expect "the start" sharded 5
same_as_a_build shaders sharded.pack -g
expect "no edit" sharded 0
echo '// A remark, which -g keeps.' >>shaders/include/fog.glsl
expect "an edit of a header" sharded 5
same_as_a_build shaders sharded.pack -g
expect "asking for C, with a generated header and an empty shard" embedded 3
same_as_a_build small shaders.h -I bazel-bin

if bazel build "${flags[@]}" forgetful 2>"$scratch/log" || ! grep -q 'cannot find the include' "$scratch/log"; then
    echo "A header that is not in srcs must not be found." >&2
    exit 1
fi
echo "The Bazel rule works."
