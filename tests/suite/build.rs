//! `build` and `check` on a plain tree.

use crate::support::{Tree, assert_has, fragment};
use std::time::UNIX_EPOCH;

#[test]
fn the_stage_comes_from_the_name_or_a_pragma() {
    let tree = Tree::new(&[
        ("s/a.frag", &fragment("", "1.0")),
        ("s/deep/b.frag.glsl", &fragment("", "2.0")),
        ("s/c.glsl", &fragment(" # pragma shader_stage(fragment)", "3.0")),
        ("s/header.glsl", "// #pragma shader_stage(vertex)\n"),
        ("s/.#a.frag", "an editor's file"),
        ("s/a.frag~", "a backup"),
    ]);
    assert_has(&tree.run(0, "build s --out out").stdout, &["3 modules built in "]);
    assert_eq!(tree.names("out"), ["a.frag.spv", "c.spv", "deep/b.frag.spv"]);
    tree.run(0, "build s");
    assert!(tree.holds("s/deep/b.frag.spv", 2.0));
}

#[test]
fn options_reach_the_compiler() {
    let tree = Tree::new(&[
        ("s/a.frag", &fragment("#include <two.glsl>", "TWO * X")),
        ("inc/two.glsl", "#define TWO 2.0\n"),
    ]);
    tree.run(0, "build s -I inc -D X=4.0");
    assert!(tree.holds("s/a.frag.spv", 8.0));
    assert_eq!(tree.read("s/a.frag.spv")[5], 5, "Vulkan 1.2 is the default");
    tree.run(0, "build s -I inc -D X=4.0 --target-env vulkan1.1");
    assert_eq!(tree.read("s/a.frag.spv")[5], 3);
}

#[test]
fn an_output_is_written_only_when_its_bytes_change() {
    let tree = Tree::new(&[("a.frag", &fragment("", "1.0"))]);
    tree.build("");
    tree.set_modified("a.frag.spv", UNIX_EPOCH);
    tree.write("a.frag", fragment("// A remark.", "1.0"));
    assert_eq!(tree.build(""), (1, 0));
    assert_eq!(tree.build("--no-cache"), (1, 0));
    assert_eq!(tree.modified("a.frag.spv"), UNIX_EPOCH);
}

#[test]
fn a_shader_with_errors_keeps_its_module_and_stops_no_other() {
    let tree = Tree::new(&[("a.frag", &fragment("", "1.0")), ("b.frag", &fragment("", "2.0"))]);
    tree.build("");
    tree.write("a.frag", fragment("", "oops"));
    tree.write("b.frag", fragment("", "3.0"));
    for _ in 0..2 {
        let run = tree.run(1, "build");
        assert_has(&run.stderr, &["oops"]);
        assert_has(&run.stdout, &["1 failed"]);
    }
    assert!(tree.holds("a.frag.spv", 1.0) && tree.holds("b.frag.spv", 3.0));
}

#[test]
fn check_writes_nothing() {
    let tree = Tree::new(&[("a.frag", &fragment("", "1.0"))]);
    assert_has(&tree.run(0, "check").stdout, &["1 module checked"]);
    assert_eq!(std::fs::read_dir(tree.path("")).unwrap().count(), 1);
}

#[test]
fn threads_and_the_memory_budget_do_not_change_the_bytes() {
    let tree = Tree::new(&[("s/a.frag", &fragment("float f(float x) { return x * A; }", "f(B)"))]);
    let axes = "-D 'A={1.0,2.0,3.0,4.0,5.0,6.0}' -D 'B={1.0,2.0,3.0,4.0,5.0,6.0}'";
    tree.build(&format!("s {axes} -j 1 --out one"));
    tree.build(&format!("s {axes} -j 5 --memory 0 --out many"));
    assert_eq!(tree.files("one").len(), 36);
    assert!(tree.files("one") == tree.files("many"));
}

#[test]
fn a_large_build_with_a_database_for_each_thread_gives_the_same_bytes() {
    let tree = Tree::new(&[("s/a.frag", &fragment("", "A"))]);
    let values = Vec::from_iter((0..32).map(|value| value.to_string())).join(",");
    let args = format!("s -D 'A={{{values}}}' -D 'B={{{values}}}' --pack all.pack");
    tree.build(&format!("{args} -j 1 --out one"));
    let run = tree.run(0, &format!("build {args} -j 2 --out two --stats --message-format json"));
    assert_eq!(run.json("stats")[0]["queries"]["preprocess"], 1024);
    assert!(tree.files("one") == tree.files("two"));
}

#[test]
fn an_output_that_cannot_be_written_is_said_once() {
    let tree = Tree::new(&[
        ("s/a.frag", &fragment("", "1.0")),
        ("s/b.frag", &fragment("", "2.0")),
        ("out", "a file"),
    ]);
    let run = tree.run(1, "build s --out out --message-format short");
    assert_eq!(run.stderr.matches("error: cannot write to out").count(), 1, "{}", run.stderr);
    assert_eq!(tree.text("out"), "a file");
}

#[test]
fn what_is_no_project_is_refused() {
    let tree = Tree::new(&[("a.frag", "")]);
    assert_has(&tree.run(1, "build none").stderr, &["cannot read none"]);
    assert_has(&tree.run(1, "none").stderr, &["cannot read none"]);
    assert_has(&tree.run(1, "build a.frag").stderr, &["neither a folder nor a manifest"]);
}

#[test]
fn timings_are_trace_events() {
    let tree = Tree::new(&[("a.frag", &fragment("", "1.0"))]);
    tree.build("--timings trace.json");
    let events: Vec<serde_json::Value> = serde_json::from_slice(&tree.read("trace.json")).unwrap();
    assert!(
        events
            .iter()
            .all(|event| event["ph"] == "X" && event["ts"].is_number() && event["dur"].is_number())
    );
    assert!(events.iter().any(|event| event["name"] == "a.frag"));
}

#[test]
fn stats_count_distinct_modules_and_find_idle_axes() {
    let tree = Tree::new(&[("a.frag", &fragment("", "A"))]);
    let run = tree.run(0, "build -D 'A={1.0,2.0}' -D 'IDLE={,1,2}' --stats --message-format json");
    let stats = &run.json("stats")[0];
    assert_eq!((&stats["units"], &stats["distinct_modules"]), (&6.into(), &2.into()));
    assert_eq!(stats["idle_axes"], serde_json::json!([{ "shader": "a.frag", "axis": "IDLE" }]));
}
