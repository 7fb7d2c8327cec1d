"""Builds a shaderc-watch manifest as independent shards, and merges their packs."""

def _compile_shard(ctx, number):
    shards = ctx.attr.shards

    # Each has a folder of its own, for the build state that is left there without a sandbox.
    name = "{}.shards/{}/shaders.{}-of-{}.pack".format(ctx.label.name, number, number, shards)
    pack = ctx.actions.declare_file(name)
    arguments = ctx.actions.args()
    arguments.add_all(["build", ctx.file.manifest, "--quiet", "--no-cache"])
    arguments.add_all(["--out", pack.dirname, "--pack", "shaders.pack"])
    arguments.add_all(["--shard", "{}/{}".format(number, shards), "--jobs", str(ctx.attr.jobs)])
    generated = [file.dirname for file in ctx.files.srcs if not file.is_source]
    arguments.add_all(generated, before_each = "-I", uniquify = True)
    arguments.add_all(ctx.attr.options)
    ctx.actions.run(
        executable = ctx.executable.compiler,
        arguments = [arguments],
        inputs = [ctx.file.manifest] + ctx.files.srcs,
        outputs = [pack],
        execution_requirements = {"cpu:{}".format(ctx.attr.jobs): ""},
        mnemonic = "ShaderShard",
        progress_message = "Compiling shard {} of {} of %{{label}}".format(number, shards),
    )
    return pack

def _shader_pack(ctx):
    if ctx.attr.shards < 1 or ctx.attr.jobs < 1:
        fail("shards and jobs must be at least 1")
    packs = [_compile_shard(ctx, number) for number in range(1, ctx.attr.shards + 1)]
    out = ctx.outputs.out or ctx.actions.declare_file(ctx.label.name + ".pack")
    ctx.actions.run(
        executable = ctx.executable.compiler,
        arguments = [ctx.actions.args().add("merge").add_all(packs).add("--out", out)],
        inputs = packs,
        outputs = [out],
        mnemonic = "ShaderMerge",
        progress_message = "Merging the shards of %{label}",
    )
    return [DefaultInfo(files = depset([out]), runfiles = ctx.runfiles([out]))]

shader_pack = rule(
    implementation = _shader_pack,
    doc = "Builds every unit of a manifest into one file, whose bytes do not depend on `shards`.",
    attrs = {
        "compiler": attr.label(
            doc = "The shaderc-watch program, for the platform that runs the actions.",
            mandatory = True,
            allow_files = True,
            executable = True,
            cfg = "exec",
        ),
        "jobs": attr.int(doc = "The threads of each shard.", default = 1),
        "manifest": attr.label(
            doc = "The shaders.toml.",
            mandatory = True,
            allow_single_file = [".toml"],
        ),
        "options": attr.string_list(doc = "More flags for `shaderc-watch build`."),
        "out": attr.output(doc = "C source if it ends in .h, Rust if in .rs. Default: NAME.pack."),
        "shards": attr.int(doc = "How many actions share the work.", default = 1),
        "srcs": attr.label_list(
            doc = "All shaders and headers. The folders of generated headers are searched too.",
            allow_files = True,
        ),
    },
)
