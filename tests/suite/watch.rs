//! Watching a real folder.

use crate::support::{Tree, fragment};
use serde_json::json;

fn tree() -> Tree {
    Tree::new(&[
        ("s/a.frag", &fragment("#include \"value.glsl\"", "VALUE")),
        ("s/b.frag", &fragment("", "9.0")),
        ("s/value.glsl", "#define VALUE 1.0\n"),
    ])
}

fn value(number: f32) -> String {
    format!("#define VALUE {number:?}\n")
}

/// Saves as editors do: by renaming a new file over the old.
fn save(tree: &Tree, name: &str, text: &str) {
    tree.write(&format!("{name}.tmp"), text);
    tree.rename(&format!("{name}.tmp"), name);
}

#[test]
fn a_save_rebuilds_what_it_touches() {
    let tree = tree();
    let watcher = tree.watch("s");
    for number in [2.0, 3.0, 4.0] {
        save(&tree, "s/value.glsl", &value(number));
        let line = watcher.line(|_| true);
        assert_eq!((&line["changed"], &line["compiled"]), (&json!(["s/value.glsl"]), &json!(1)));
        assert!(tree.holds("s/a.frag.spv", number));
    }
    tree.write("s/value.glsl", value(5.0));
    watcher.until(|| tree.holds("s/a.frag.spv", 5.0));
    tree.rename("s/value.glsl", "s/value.glsl~");
    tree.write("s/value.glsl", value(6.0));
    watcher.until(|| tree.holds("s/a.frag.spv", 6.0));
}

#[test]
fn a_comment_runs_nothing_after_the_lexer_and_rewrites_nothing() {
    let tree = tree();
    let watcher = tree.watch("s --stats");
    save(&tree, "s/value.glsl", &format!("// A remark.\n{}", value(1.0)));
    let stats = watcher.line(|line| line["type"] == "stats");
    let queries = stats["queries"].as_object().unwrap();
    assert!(!queries.is_empty() && queries.keys().all(|name| name.contains("lex")), "{stats}");
    assert_eq!(watcher.line(|_| true)["rebuilt"], 0);
}

#[test]
fn files_and_folders_come_move_and_go() {
    let tree = tree();
    let watcher = tree.watch("s --out out");
    tree.write("s/new/deep/c.frag", fragment("", "2.0"));
    watcher.until(|| tree.holds("out/new/deep/c.frag.spv", 2.0));
    tree.rename("s/new", "s/moved");
    watcher.until(|| tree.names("out") == ["a.frag.spv", "b.frag.spv", "moved/deep/c.frag.spv"]);
    tree.write("s/moved/deep/c.frag", fragment("", "3.0"));
    watcher.until(|| tree.holds("out/moved/deep/c.frag.spv", 3.0));
    tree.rename("s/b.frag", "s/d.frag");
    tree.remove("s/moved");
    watcher.until(|| tree.names("out") == ["a.frag.spv", "d.frag.spv"]);
    tree.write("s/moved/deep/e.glsl", "// Not a shader yet.\n");
    tree.write("s/moved/deep/e.glsl", fragment("#pragma shader_stage(fragment)", "4.0"));
    watcher.until(|| tree.holds("out/moved/deep/e.spv", 4.0));
}

#[test]
fn a_missing_header_may_appear_outside_the_tree() {
    let tree = Tree::new(&[("s/a.frag", &fragment("#include <lib/value.glsl>", "VALUE"))]);
    let watcher = tree.watch("s -I far/away");
    tree.write("far/away/lib/value.glsl", value(2.0));
    watcher.until(|| tree.holds("s/a.frag.spv", 2.0));
    tree.write("far/away/lib/value.glsl", value(3.0));
    watcher.until(|| tree.holds("s/a.frag.spv", 3.0));
}

#[test]
fn a_header_that_changed_while_nobody_included_it_is_read_again() {
    let tree = Tree::new(&[
        ("s/a.frag", &fragment("#include \"../far/value.glsl\"", "VALUE")),
        ("far/value.glsl", &value(1.0)),
    ]);
    let watcher = tree.watch("s");
    tree.write("s/a.frag", fragment("", "2.0"));
    watcher.until(|| tree.holds("s/a.frag.spv", 2.0));
    tree.write("far/value.glsl", value(3.0));
    tree.write("s/a.frag", fragment("#include \"../far/value.glsl\"", "VALUE"));
    watcher.until(|| tree.holds("s/a.frag.spv", 3.0));
}

#[test]
fn an_error_keeps_the_module_until_it_is_mended() {
    let tree = tree();
    let watcher = tree.watch("s");
    save(&tree, "s/value.glsl", "#define VALUE oops\n");
    watcher.line(|line| line["failed"] == 1);
    assert!(tree.holds("s/a.frag.spv", 1.0));
    save(&tree, "s/value.glsl", &value(2.0));
    watcher.line(|line| line["failed"] == 0);
    assert!(tree.holds("s/a.frag.spv", 2.0));
}

#[test]
fn the_manifest_is_reloaded_even_from_a_faulty_start() {
    let tree = tree();
    tree.write("s/shaders.toml", "oot = 'out'");
    let watcher = tree.watch_until("s", "diagnostic");
    tree.write("s/shaders.toml", "out = 'out'");
    watcher.until(|| tree.names("s/out") == ["a.frag.spv", "b.frag.spv"]);
    save(&tree, "s/shaders.toml", "out = 'out'\nshader = 1");
    watcher.line(|line| line["code"] == "bad_value");
    tree.write("s/b.frag", fragment("", "A"));
    tree.write("s/shaders.toml", "out = 'out'\nshader = [{ files = 'b.frag', axes.A = [2.0] }]");
    watcher.until(|| {
        tree.names("s/out") == ["b.frag.A=2.0.spv"] && tree.holds("s/out/b.frag.A=2.0.spv", 2.0)
    });
}

#[test]
fn the_watched_folder_can_be_replaced() {
    let tree = tree();
    let watcher = tree.watch("s --out out");
    tree.write("next/c.frag", fragment("", "2.0"));
    tree.rename("s", "old");
    tree.rename("next", "s");
    watcher.until(|| tree.names("out") == ["c.frag.spv"]);
    tree.write("s/c.frag", fragment("", "3.0"));
    watcher.until(|| tree.holds("out/c.frag.spv", 3.0));
}

#[test]
fn the_watched_folder_can_be_deleted_with_its_outputs_and_made_again() {
    let tree = tree();
    let watcher = tree.watch("s");
    tree.rename("s", "old");
    watcher.line(|line| line["code"] == "cannot_read");
    tree.remove("old");
    tree.write("s/a.frag", fragment("", "2.0"));
    watcher.until(|| tree.holds("s/a.frag.spv", 2.0));
    assert_eq!(tree.names("s"), ["a.frag", "a.frag.spv"]);
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn saving_the_state_does_not_bring_a_removed_folder_back() {
    let tree = tree();
    let mut watcher = tree.watch("s");
    save(&tree, "s/a.frag", &fragment("", "2.0"));
    watcher.line(|line| line["type"] == "summary");
    tree.rename("s", "old");
    watcher.line(|line| line["code"] == "cannot_read");
    watcher.signal("TERM");
    watcher.finish();
    assert!(!tree.has("s"));
}

#[cfg(unix)]
#[test]
fn the_watched_folder_can_be_a_link_that_comes_to_lead_elsewhere() {
    let tree = tree();
    tree.write("next/c.frag", fragment("", "2.0"));
    std::os::unix::fs::symlink("s", tree.path("current")).unwrap();
    let watcher = tree.watch("current --out out");
    std::os::unix::fs::symlink("next", tree.path("link")).unwrap();
    tree.rename("link", "current");
    watcher.until(|| tree.names("out") == ["c.frag.spv"]);
    tree.write("next/c.frag", fragment("", "3.0"));
    watcher.until(|| tree.holds("out/c.frag.spv", 3.0));
}

#[test]
fn a_branch_switch_of_10_000_files_ends_as_a_cold_build() {
    // Each of 100 folders has a shader that includes its 99 headers.
    let tree = Tree::new(&[]);
    let check_out = |branch: usize| {
        for folder in (0..100).map(|index| format!("s/{}", index + 5 * branch)) {
            let includes: String =
                (0..99).map(|index| format!("#include \"{index}.h\"\n")).collect();
            let shader = (format!("{folder}/a.frag"), fragment(&includes, "V0 + V50 + V98"));
            let header =
                |index| (format!("{folder}/{index}.h"), format!("#define V{index} {branch}.5\n"));
            for (name, text) in (0..99).map(header).chain([shader]) {
                // As git does it.
                let _ = std::fs::remove_file(tree.path(&name));
                tree.write(&name, text);
            }
        }
    };
    check_out(0);
    let watcher = tree.watch("s --out out");
    (0..5).for_each(|folder| tree.remove(&format!("s/{folder}")));
    check_out(1);
    assert_eq!(tree.build("s --out cold"), (100, 100));
    watcher.until(|| tree.outputs("out") == tree.outputs("cold"));
}

#[test]
fn a_deleted_module_comes_back() {
    let tree = tree();
    let watcher = tree.watch("s");
    tree.remove("s/b.frag.spv");
    watcher.until(|| tree.holds("s/b.frag.spv", 9.0));
}

#[test]
fn edits_during_a_build_win() {
    let tree = tree();
    let values: Vec<_> = (0..200).map(|number| number.to_string()).collect();
    let axis = format!("-D 'N={{{}}}'", values.join(","));
    let watcher = tree.watch(&format!("s --out out --pack all.pack {axis}"));
    (2..40).for_each(|number| tree.write("s/value.glsl", value(number as f32)));
    tree.build(&format!("s --out cold --pack all.pack {axis}"));
    watcher.until(|| tree.files("out") == tree.files("cold"));
}

#[test]
fn polling_finds_changes_too() {
    let tree = tree();
    let watcher = tree.watch("s --poll=10");
    tree.write("s/value.glsl", value(2.0));
    tree.write("s/c.frag", fragment("", "3.0"));
    watcher.until(|| tree.holds("s/a.frag.spv", 2.0) && tree.holds("s/c.frag.spv", 3.0));
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_loops_are_harmless() {
    use std::os::unix::fs::symlink;
    let tree = tree();
    tree.rename("s/value.glsl", "far/one.glsl");
    tree.write("farther/two.glsl", value(3.0));
    symlink("../far/one.glsl", tree.path("s/value.glsl")).unwrap();
    symlink(".", tree.path("s/loop")).unwrap();
    let watcher = tree.watch("s --out out");
    assert_eq!(tree.names("out"), ["a.frag.spv", "b.frag.spv"]);
    tree.write("far/one.glsl", value(2.0));
    watcher.until(|| tree.holds("out/a.frag.spv", 2.0));
    symlink("../farther/two.glsl", tree.path("s/next")).unwrap();
    tree.rename("s/next", "s/value.glsl");
    watcher.until(|| tree.holds("out/a.frag.spv", 3.0));
    tree.write("farther/two.glsl", value(4.0));
    watcher.until(|| tree.holds("out/a.frag.spv", 4.0));
}
