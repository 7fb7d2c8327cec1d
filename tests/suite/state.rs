//! The saved build state: what a second build notices, and what it leaves alone.

use crate::support::{PROGRAM, Tree, assert_has, fragment};
use std::process::Command;

const ARGS: &str = "s -I first -I second --out out";

fn built() -> Tree {
    let tree = Tree::new(&[
        ("s/a.frag", &fragment("#include \"value.glsl\"", "VALUE")),
        ("s/deep/b.frag", &fragment("", "9.0")),
        ("second/value.glsl", "#define VALUE 1.0\n"),
    ]);
    assert_eq!(tree.build(ARGS), (2, 2));
    tree
}

fn why(tree: &Tree, subject: &str) -> String {
    tree.run(0, &format!("explain {ARGS} {subject}")).stdout
}

#[test]
fn nothing_changed_compiles_nothing() {
    assert_eq!(built().build(ARGS), (0, 0));
}

#[test]
fn an_edit_with_the_same_size_and_time_stamp_is_noticed() {
    let tree = built();
    let time = tree.modified("second/value.glsl");
    tree.write("second/value.glsl", "#define VALUE 2.0\n");
    tree.set_modified("second/value.glsl", time);
    assert_has(&why(&tree, "a.frag"), &["a.frag: to be built because second/value.glsl changed"]);
    assert_eq!(tree.build(ARGS), (1, 1));
    assert!(tree.holds("out/a.frag.spv", 2.0));
    assert_has(
        &why(&tree, "out/a.frag.spv"),
        &["last built because second/value.glsl changed", "reads s/a.frag"],
    );
}

#[test]
fn a_header_that_now_shadows_another_is_noticed() {
    let tree = built();
    tree.write("first/value.glsl", "#define VALUE 3.0\n");
    assert_eq!(tree.build(ARGS), (1, 1));
    assert!(tree.holds("out/a.frag.spv", 3.0));
    assert_has(&why(&tree, "s/a.frag"), &["first/value.glsl appeared"]);
    assert_eq!(tree.build("s -I second -I first --out out"), (2, 1));
    assert!(tree.holds("out/a.frag.spv", 1.0));
}

#[test]
fn a_deleted_or_changed_output_is_made_again() {
    let tree = built();
    let good = tree.files("out");
    tree.remove("out/deep");
    let (mut module, time) = (tree.read("out/a.frag.spv"), tree.modified("out/a.frag.spv"));
    module[40] ^= 1;
    tree.write("out/a.frag.spv", module);
    tree.set_modified("out/a.frag.spv", time);
    assert_eq!(tree.build(ARGS), (2, 2));
    assert!(tree.files("out") == good);
}

#[test]
fn another_compiler_compiles_everything() {
    let tree = built();
    // Copying in this process could leave the file open in a child that another test starts.
    let copy = tree.path("copy.exe");
    let mut copier = Command::new(if cfg!(windows) { "cmd" } else { "cp" });
    assert!(
        copier
            .args(cfg!(windows).then_some("/c copy"))
            .arg(PROGRAM)
            .arg(&copy)
            .status()
            .unwrap()
            .success()
    );
    let output = Command::new(copy)
        .arg("explain")
        .args(ARGS.split(' '))
        .current_dir(tree.path(""))
        .output()
        .unwrap();
    assert_has(
        &String::from_utf8_lossy(&output.stdout),
        &["to be built because the compiler changed"],
    );
}

#[test]
fn a_damaged_state_costs_a_full_build() {
    let tree = built();
    let (name, good) = tree.files("out/.shaderc-watch").pop_last().unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..12 {
        let mut bytes = good.clone();
        match round {
            0 => bytes[7] += 1,
            1..4 => bytes.truncate(random.usize(..good.len())),
            _ => bytes[random.usize(..good.len())] ^= 1 << random.u8(..8),
        }
        tree.write(&format!("out/.shaderc-watch/{name}"), bytes);
        assert_eq!(tree.build(ARGS), (2, 0));
    }
}

#[test]
fn outputs_of_units_that_are_gone_are_removed() {
    let tree = built();
    tree.write("out/theirs.spv", "not ours");
    tree.rename("s/deep/b.frag", "s/c.frag");
    assert_has(&tree.run(0, &format!("build {ARGS}")).stdout, &["1 removed"]);
    assert_eq!(tree.names("out"), ["a.frag.spv", "c.frag.spv", "theirs.spv"]);
    assert!(!tree.has("out/deep"));
}

#[test]
fn an_output_that_someone_changed_is_theirs() {
    let tree = built();
    tree.write("out/deep/b.frag.spv", "tuned by hand");
    tree.remove("s/deep");
    tree.build(ARGS);
    assert_eq!(tree.text("out/deep/b.frag.spv"), "tuned by hand");
}

#[test]
fn two_trees_can_share_an_output_folder() {
    let tree = built();
    tree.write("t/c.frag", fragment("", "1.0"));
    tree.build("t --out out");
    assert_eq!(tree.build(ARGS), (0, 0));
    assert_eq!(tree.names("out").len(), 3);
}

#[test]
fn explain_says_what_includes_a_header() {
    assert_eq!(
        why(&built(), "second/value.glsl"),
        "second/value.glsl is included by 1 shader:\n  s/a.frag\n"
    );
}
