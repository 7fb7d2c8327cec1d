//! Folders and files that the user may not write or read.

use crate::support::{PROGRAM, Tree, Watcher, assert_has, fragment};
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Command;

const NOBODY: u32 = 65534;

fn allow(tree: &Tree, name: &str, mode: u32) {
    fs::set_permissions(tree.path(name), Permissions::from_mode(mode)).unwrap();
}

fn tree() -> Tree {
    let tree = Tree::new(&[
        ("s/a.frag", &fragment("#include <value.glsl>", "VALUE")),
        ("s/fx/b.frag", &fragment("", "9.0")),
        ("lib/value.glsl", "#define VALUE 1.0\n"),
    ]);
    allow(&tree, "", 0o777);
    tree
}

/// The program, for a user whom permissions bind. They do not bind root, who has it run as nobody:
/// from a copy, since its own folder may be closed to others.
fn ordinary(tree: &Tree, command: &str) -> Command {
    let args = format!("{command} s -I first -I lib --out out --message-format json");
    if tree.path("").metadata().unwrap().uid() != 0 {
        return tree.command(&args);
    }
    if !tree.has("program") {
        assert!(
            Command::new("cp").arg(PROGRAM).arg(tree.path("program")).status().unwrap().success()
        );
    }
    let mut program = Command::new(tree.path("program"));
    program.args(args.split(' ')).current_dir(tree.path("")).uid(NOBODY).gid(NOBODY);
    program
}

#[track_caller]
fn build(tree: &Tree, code: i32) -> String {
    let output = ordinary(tree, "build").output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    assert_eq!(output.status.code(), Some(code), "{text}");
    text
}

#[test]
fn an_unwritable_folder_is_said_and_stops_no_other() {
    let tree = tree();
    build(&tree, 0);
    allow(&tree, "out/fx", 0o555);
    tree.write("s/fx/b.frag", fragment("", "8.0"));
    tree.write("lib/value.glsl", "#define VALUE 2.0\n");
    assert_has(&build(&tree, 1), &["cannot write to out/fx: Permission denied"]);
    assert!(tree.holds("out/a.frag.spv", 2.0) && tree.holds("out/fx/b.frag.spv", 9.0));

    // A module that cannot be removed is not forgotten.
    tree.remove("s/fx");
    assert_has(&build(&tree, 1), &["cannot write to out/fx: Permission denied"]);
    allow(&tree, "out/fx", 0o755);
    build(&tree, 0);
    assert_eq!(tree.names("out"), ["a.frag.spv"]);
}

#[test]
fn a_watcher_catches_up_when_its_folder_can_be_written() {
    let tree = tree();
    fs::create_dir_all(tree.path("out/fx")).unwrap();
    allow(&tree, "out", 0o777);
    allow(&tree, "out/fx", 0o555);
    let watcher = Watcher::start(ordinary(&tree, "watch"), "diagnostic");
    allow(&tree, "out/fx", 0o777);
    watcher.until(|| tree.holds("out/fx/b.frag.spv", 9.0));
}

#[test]
fn what_cannot_be_read_is_not_taken_for_missing() {
    let tree = tree();
    build(&tree, 0);
    allow(&tree, "s/fx", 0o000);
    assert_has(&build(&tree, 1), &["cannot read s/fx: Permission denied"]);
    allow(&tree, "s/fx", 0o755);
    assert!(tree.has("out/fx/b.frag.spv"));

    tree.write("first/value.glsl", "#define VALUE 2.0\n");
    allow(&tree, "first/value.glsl", 0o000);
    assert_has(&build(&tree, 1), &["value.glsl", "Permission denied"]);
}
