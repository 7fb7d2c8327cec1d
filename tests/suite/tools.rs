//! The command lines of glslc and glslang.

use crate::support::{Tree, assert_has, fragment, has_constant};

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
    assert!(!tree.has("a.spv") && !tree.has("frag.spv"));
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
        ("glslc -fhlsl-offsets b.vert", "'-fhlsl-offsets' is not supported"),
        ("glslc '-flimit=MaxFun 3' b.vert", "invalid resource limit: MaxFun"),
        ("glslang b.vert", "glslang: Error: no binary generation requested"),
        ("glslang -V -q b.vert", "'-q' is not supported"),
        ("glslang -V b.vert x.frag -o both.spv", "take one stage"),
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
        ("arguments", "a.frag '-flimit=MaxDrawBuffers 5'\r\n-o -\r\n"),
    ]);
    assert!(has_constant(&tree.run(0, "glslang -V small.conf a.frag -o -").bytes, 3.0));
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

#[cfg(unix)]
#[test]
fn under_a_tools_name_the_program_is_that_tool() {
    let tree = tree();
    std::os::unix::fs::symlink(crate::support::PROGRAM, tree.path("glslangValidator")).unwrap();
    let output = std::process::Command::new(tree.path("glslangValidator"))
        .arg("--version")
        .output()
        .unwrap();
    assert_has(
        &String::from_utf8_lossy(&output.stdout),
        &["Glslang Version: 11:16.", "shaderc-watch"],
    );
}
