//! The command lines of glslc and glslang.

use crate::support::{PROGRAM, Tree, assert_has, fragment, has_constant};
use std::process::Command;

const VERTEX: &str = "#version 450\nvoid main() {}\n";

fn tree() -> Tree {
    let include = "#extension GL_GOOGLE_include_directive : require\n#include \"my value.glsl\"";
    Tree::new(&[
        ("src/a.frag", &fragment(include, "VALUE")),
        ("src/my value.glsl", "#define VALUE 2.5\n"),
        ("x.frag", &fragment("", "X")),
        ("b.vert", VERTEX),
        ("b.glsl", VERTEX),
    ])
}

#[test]
fn outputs_have_the_tools_default_names() {
    for (args, outputs) in [
        ("glslc src/a.frag", &["a.spv"][..]),
        ("glslc -c src/a.frag b.vert", &["a.frag.spv", "b.vert.spv"]),
        ("glslc -c -fshader-stage=vertex b.glsl", &["b.spv"]),
        ("glslc -S b.vert", &["b.vert.spvasm"]),
        ("glslc -c -MD b.vert", &["b.vert.spv", "b.vert.spv.d"]),
        ("glslang -V src/a.frag b.vert", &["frag.spv", "vert.spv"]),
        ("glslang -V -S vert b.glsl", &["vert.spv"]),
    ] {
        let tree = tree();
        let before = tree.names("");
        tree.run(0, args);
        let new: Vec<_> =
            tree.names("").into_iter().filter(|name| !before.contains(name)).collect();
        assert_eq!(new, outputs, "{args}");
    }
}

#[test]
fn glslc_is_silent_on_success_and_pipes() {
    let run = tree().run_with_input(
        "glslc -fshader-stage=frag -D X=1.0 -UX -DX=3.0 - -o -",
        &fragment("", "X"),
    );
    assert_eq!((run.code, &*run.stderr), (0, ""));
    assert!(has_constant(&run.bytes, 3.0));
}

#[test]
fn a_macro_without_a_value_is_empty() {
    let run = tree().run(0, "glslc -E -DX x.frag");
    assert_has(&run.stdout.replace(' ', ""), &["result=;"]);
}

#[test]
fn the_target_sets_the_version_of_the_module() {
    for (args, minor) in [
        ("glslc", 0),
        ("glslc --target-env=vulkan1.2", 5),
        ("glslc --target-spv=spv1.4 --target-env=vulkan1.1", 4),
        ("glslang -V", 0),
        ("glslang --target-env vulkan1.3", 6),
        ("glslang --target-env spirv1.4 --target-env vulkan1.1 -V", 4),
    ] {
        assert_eq!(tree().run(0, &format!("{args} b.vert -o -")).bytes[5], minor, "{args}");
    }
}

#[test]
fn errors_have_each_tools_form_and_exit_code() {
    let tree = tree();
    assert_has(&tree.run(1, "glslc x.frag").stderr, &["x.frag:4: error: ", "1 error generated."]);
    assert_has(&tree.run(2, "glslang -V x.frag").stderr, &["ERROR: x.frag:4: "]);
    assert_has(&tree.run(2, "glslang -V --error-column x.frag").stderr, &["ERROR: x.frag:4:24: "]);
    assert_eq!(tree.run(2, "glslang -V -s x.frag").stderr, "");
    tree.write("empty.frag", "#version 450\n");
    assert_has(&tree.run(3, "glslang -V empty.frag").stderr, &["ERROR: empty.frag: "]);
    tree.run(2, "glslang -V x.frag b.vert");
    assert!(!tree.has("a.spv") && !tree.has("frag.spv") && !tree.has("vert.spv"));
    tree.run(1, "glslc -c x.frag b.vert");
    assert!(tree.has("b.vert.spv"));
}

#[test]
fn an_unknown_extension_is_a_warning_that_builds_probe_for() {
    let tree = Tree::new(&[("a.frag", &fragment("#extension GL_EXT_none : enable", "1.0"))]);
    assert_has(
        &tree.run(0, "glslc a.frag").stderr,
        &["a.frag:2: warning: ", "extension not supported: GL_EXT_none"],
    );
    assert_eq!(tree.run(0, "glslc -w a.frag").stderr, "");
    assert_has(&tree.run(1, "glslc -Werror a.frag").stderr, &["a.frag:2: error: "]);
}

#[test]
fn faulty_calls_are_refused_by_name() {
    for (args, complaint) in [
        ("glslc", "glslc: error: no input files"),
        ("glslc -frobnicate b.vert", "unknown argument: '-frobnicate'"),
        ("glslc --target-env=metal b.vert", "invalid value 'metal'"),
        ("glslc b.vert -o", "argument to '-o' is missing"),
        ("glslc none.vert", "cannot open input file: 'none.vert'"),
        ("glslc b.vert -o none/b.spv", "cannot open output file: 'none/b.spv'"),
        ("glslc b.vert x.frag", "Use -c"),
        ("glslang -V110 b.vert", "'-V110' is not supported"),
        ("glslc '-flimit=MaxFun 3' b.vert", "invalid resource limit: MaxFun"),
        ("glslang b.vert", "glslang: Error: no binary generation requested"),
        ("glslang -V -q b.vert", "'-q' is not supported"),
        ("glslang -V b.vert x.frag -o both.spv", "takes one stage"),
    ] {
        assert_has(&tree().run(1, args).stderr, &[complaint]);
    }
}

#[test]
fn rules_name_the_output_as_typed_and_escape_paths() {
    let tree = tree();
    let files = "src/a.frag src/my\\ value.glsl\n";
    assert_eq!(tree.run(0, "glslc -M src/a.frag").stdout, format!("a.frag.spv: {files}"));
    tree.run(0, "glslc -MD src/a.frag -o './a $.spv'");
    assert_eq!(tree.text("a $.spv.d"), format!("./a\\ $$.spv: {files}"));
    tree.run(0, "glslc -MD -MP -MT all -MF rule src/a.frag");
    assert_eq!(tree.text("rule"), format!("all: {files}src/my\\ value.glsl:\n"));
    tree.run(0, "glslang -V src/a.frag --depfile rule");
    assert_eq!(tree.text("rule"), format!("frag.spv: {files}"));
    tree.run(0, "glslang -V src/a.frag b.vert --depfile rule");
    assert_eq!(tree.text("rule"), format!("vert.spv: b.vert\nfrag.spv: {files}"));
    assert_eq!(tree.run(0, "glslc -MD -MF - b.vert").stdout, "b.vert.spv: b.vert\n");
}

#[test]
fn modules_can_be_text() {
    for (args, start) in [
        ("glslc -mfmt=c", "{0x07230203,0x00010000,"),
        ("glslc -mfmt=num", "0x07230203,0x00010000,"),
        ("glslc -S", "; SPIR-V"),
        ("glslang -V -x", "0x07230203,"),
        ("glslang -V --vn code", "#pragma once\nconst uint32_t code[] = {\n\t0x07230203,"),
    ] {
        let text = tree().run(0, &format!("{args} b.vert -o -")).stdout;
        assert!(text.starts_with(start), "{args}: {text}");
    }
    assert!(tree().run(0, "glslang -H b.vert").stdout.starts_with("// Module Version 10000"));
}

#[test]
fn success_updates_the_time_stamp() {
    let tree = tree();
    tree.run(0, "glslc b.vert");
    tree.set_modified("a.spv", std::time::UNIX_EPOCH);
    tree.run(0, "glslc b.vert");
    assert!(tree.modified("a.spv") >= tree.modified("b.vert"));
}

#[test]
fn limits_and_arguments_can_come_from_files() {
    let tree = Tree::new(&[
        ("a.frag", &fragment("", "float(gl_MaxDrawBuffers)")),
        ("small.conf", "MaxDrawBuffers 3\n"),
        ("old.conf", "MaxFun 1\nMaxDrawBuffers 3\n"),
        ("arguments", "a.frag '-flimit=MaxDrawBuffers 5'\r\n-o -\r\n"),
    ]);
    assert!(has_constant(&tree.run(0, "glslang -V old.conf a.frag -o -").bytes, 3.0));
    assert!(has_constant(&tree.run(0, "glslc -flimit-file small.conf a.frag -o -").bytes, 3.0));
    assert!(has_constant(&tree.run(0, "glslc @arguments").bytes, 5.0));
}

#[test]
fn files_of_one_stage_are_linked() {
    let tree = Tree::new(&[
        ("a.frag", &fragment("float value();", "value()")),
        ("b.frag", "#version 450\nfloat value() { return 7.0; }\n"),
    ]);
    tree.run(0, "glslang -V a.frag b.frag");
    assert!(tree.holds("frag.spv", 7.0));
}

#[cfg(unix)]
#[test]
fn an_output_that_is_no_regular_file_is_written_in_place() {
    let tree = tree();
    tree.write("real.spv", "");
    std::os::unix::fs::symlink("real.spv", tree.path("link.spv")).unwrap();
    tree.run(0, "glslc src/a.frag -o link.spv");
    assert!(tree.path("link.spv").is_symlink() && tree.holds("real.spv", 2.5));
}

#[test]
fn through_its_links_the_program_is_each_tool() {
    let tree = tree();
    tree.run(0, "links bin");
    tree.run(0, "links bin");
    for (name, start) in [
        ("glslc", "shaderc v2026."),
        ("glslang", "Glslang Version: 11:16."),
        ("glslangValidator", "Glslang Version: 11:16."),
    ] {
        let output = Command::new(tree.path("bin").join(name)).arg("--version").output().unwrap();
        let version = String::from_utf8_lossy(&output.stdout);
        assert!(version.starts_with(start) && version.contains("shaderc-watch"), "{version}");
    }
    assert_eq!(tree.names("bin").len(), 3);
}

#[test]
fn links_replace_another_program_only_by_force() {
    let other = format!("bin/glslang{}", std::env::consts::EXE_SUFFIX);
    let tree = Tree::new(&[(&other, "another")]);
    assert_has(&tree.run(1, "links bin").stderr, &["exists already", "--force"]);
    assert_eq!((tree.names("bin").len(), &*tree.text(&other)), (1, "another"));
    tree.run(0, "links bin glslang --force");
    assert!(same_file::is_same_file(tree.path(&other), PROGRAM).unwrap());
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = tree().run(0, &format!("completions {shell}")).stdout;
        assert_has(&script, &["shaderc-watch", "explain", "target-env"]);
    }
    // The script names the command that is being typed, and then has a case for that name.
    let script = tree().run(0, "completions bash").stdout;
    let name = |line: &str| Some(line.trim().strip_prefix("cmd=\"s")?.replace('"', ")"));
    let cases: Vec<_> = script.lines().filter_map(name).collect();
    assert!(cases.len() > 10 && cases.iter().all(|case| script.contains(&format!(" s{case}"))));
}

#[test]
fn assembly_is_read_back() {
    let tree = tree();
    tree.run(0, "glslc -S src/a.frag");
    tree.run(0, "glslc -c -MD a.frag.spvasm");
    assert!(tree.holds("a.frag.spv", 2.5));
    assert_eq!(tree.text("a.frag.spv.d"), "a.frag.spv: a.frag.spvasm\n");
    tree.write("bad.spvasm", "OpNop\nOpFrob\n");
    assert_has(&tree.run(1, "glslc -c bad.spvasm").stderr, &["bad.spvasm:2: error: "]);
}

#[test]
fn the_commands_in_the_manual_run() {
    let pages = [include_str!("../../docs/commands.md"), include_str!("../../docs/moving.md")];
    let lines = pages.into_iter().flat_map(str::lines);
    let calls: Vec<_> = lines.filter_map(|line| line.strip_prefix("shaderc-watch ")).collect();
    let shader = fragment("", "1.0");
    let tree = Tree::new(&[("lit.frag", &shader), ("shaders/a.frag", &shader), ("lib/a.h", "")]);
    calls.iter().for_each(|call| drop(tree.run(0, call)));
    assert!(tree.has("lit.frag.spv") && tree.has("out/a.frag.FOG=1.spv"));
}

#[test]
fn the_readme_shows_a_part_of_the_sample_manifest_and_commands_that_run() {
    let readme = include_str!("../../README.md");
    let (_, manifest) = readme.split_once("```toml\n").unwrap();
    let (manifest, _) = manifest.split_once("```").unwrap();
    let shader = fragment("", "1.0");
    let hlsl = "float4 main() : SV_Target { return 1; }";
    let database = r#"[{"directory": ".", "arguments": ["glslc", "lit.frag", "-o", "lit.spv"]}]"#;
    let tree = Tree::new(&[
        ("lit.frag", &shader),
        ("lit.hlsl", hlsl),
        ("compile_commands.json", database),
        ("game/forward/pbr.frag", &shader),
        ("game/shaders.toml", manifest),
    ]);
    let calls = readme.lines().filter_map(|line| line.strip_prefix("shaderc-watch "));
    calls.for_each(|call| drop(tree.run(0, call)));
    assert!(tree.has("lit.spv") && tree.has("lit.frag.spv") && tree.has("lit.hlsl.spv"));
    assert_eq!(tree.run(0, "list game").stdout.lines().count(), 24);
}

/// The assembly of the module that glslang makes of a fragment shader.
fn assembly(flags: &str, before: &str, value: &str) -> String {
    let tree = Tree::new(&[("a.frag", &fragment(before, value))]);
    tree.run(0, &format!("glslang {flags} --spirv-dis a.frag")).stdout
}

#[test]
fn flags_place_uniforms_and_resources() {
    let uniforms = "uniform float a, b, c; uniform sampler2D s; uniform U { float d; } u;";
    let value = "a + b + c + u.d + texture(s, vec2(0.0)).x";
    for (flags, expected) in [
        ("-G --uniform-base 10 -ub:3", &["%a Location 10", "%b Location 3", "%c Location 11"][..]),
        ("-G --bindings-per-resource-type", &["%s Binding 0", "%u Binding 0"]),
        ("-G --stb 20", &["%s Binding 0"]),
        ("-G --shift-UBO-binding 0x10", &["%u Binding 16"]),
        ("-G --scsb 20", &["%s Binding 20"]),
        ("-V -R --sbs U push_constant", &["%u = OpVariable %_ptr_PushConstant_U"]),
        ("-V -R --sbs U buffer", &["%U BufferBlock"]),
        ("-V -R --sbs gl_DefaultUniformBlock push_constant", &["PushConstant_gl_DefaultUniform"]),
    ] {
        assert_has(&assembly(&format!("{flags} --aml --amb"), uniforms, value), expected);
    }
}

#[test]
fn flags_change_the_resources_of_hlsl() {
    let source = "RWTexture2D<float4> image; Texture2D t; SamplerState s;\n\
        float4 main(float2 at : AT) : SV_Target { return image[uint2(at)] + t.Sample(s, at); }";
    let tree = Tree::new(&[("a.frag.hlsl", source)]);
    let assembly =
        |flag| tree.run(0, &format!("glslang -V -e main {flag} --spirv-dis a.frag.hlsl"));
    for (flag, part, is_added) in [
        ("--nsf", "Rgba32f", false),
        ("--auto-sampled-textures", "OpTypeSampler\n", false),
        ("-fhlsl_functionality1", "UserSemantic", true),
    ] {
        let has = |flag| assembly(flag).stdout.contains(part);
        assert_eq!((has(""), has(flag)), (!is_added, is_added), "{flag}");
    }
}

#[test]
fn relaxed_errors_are_warnings() {
    let source = "#version 310 es\n#if 1\n#endif A\nlayout(location = 0) out float result;\n\
        void main() { result = float(gl_ViewIndex); }\n";
    let tree = Tree::new(&[("a.frag", source)]);
    let lines = ["a.frag:3: ", "a.frag:4: ", "a.frag:5: "];
    for (code, flag, severity) in [(2, "", "ERROR"), (0, "-r", "WARNING")] {
        let said = tree.run(code, &format!("glslang -V {flag} a.frag")).stderr;
        lines.iter().for_each(|line| assert_has(&said, &[&format!("{severity}: {line}")]));
    }
}

fn stages(inputs: &str, value: &str) -> Tree {
    let vertex = "#version 450\nlayout(location = 0) out float a;\n\
        layout(location = 1) flat out int b;\nvoid main() { a = 1.0; b = 2; }\n";
    Tree::new(&[("a.vert", vertex), ("a.frag", &fragment(inputs, value))])
}

#[test]
fn inputs_that_are_read_must_be_written() {
    let (inputs, call) =
        ("layout(location = 2) in float c;", "glslang -V --validate-io a.vert a.frag");
    stages(inputs, "1.0").run(0, call);
    let tree = stages(inputs, "c");
    assert_has(&tree.run(3, call).stderr, &["ERROR: a.frag: ", "`float c` at location 2"]);
    assert!(!tree.has("vert.spv") && !tree.has("frag.spv"));
}

#[test]
fn link_time_optimisation_removes_outputs_that_nothing_reads() {
    let tree = stages("layout(location = 0) in float a;", "a");
    let text = tree.run(0, "glslang -V --lto --spirv-dis a.vert a.frag").stdout;
    assert_has(&text, &["%a = OpVariable %_ptr_Output", "%b = OpVariable %_ptr_Private"]);
    assert!(!text.contains("OpDecorate %b"), "{text}");
}
