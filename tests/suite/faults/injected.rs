//! Faults at exact moments, which `inject.c` brings about inside the program.

use super::Versions;
use crate::support::{Tree, Watcher, assert_has, fragment};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

/// The program on one thread, with a `fault` such as `KILL_AT=3`.
fn faulty(tree: &Tree, fault: &str, args: &str) -> Command {
    if !tree.has("inject.so") {
        tree.write("inject.c", include_str!("inject.c"));
        let words = ["-shared", "-fPIC", "-Wall", "-Werror", "inject.c", "-o", "inject.so"];
        assert!(
            Command::new("cc").args(words).current_dir(tree.path("")).status().unwrap().success()
        );
    }
    let mut command = tree.command(&format!("{args} -j 1 --message-format json"));
    command.env("LD_PRELOAD", tree.path("inject.so")).envs(fault.split_once('='));
    command
}

fn one_shader() -> Tree {
    Tree::new(&[("s/a.frag", &fragment("", "1.0"))])
}

#[test]
fn a_kill_at_any_step_leaves_nothing_that_the_next_build_does_not_mend() {
    let versions = Versions::new(2);
    for (before, killed, after) in [(0, 1, 0), (1, 2, 0), (2, 1, 1)] {
        for step in 1.. {
            println!("from version {before} to {killed}, killed at step {step}");
            versions.assert_builds_as_cold(before);
            versions.switch_to(killed);
            let output = faulty(&versions.tree, &format!("KILL_AT={step}"), "build s").output();
            if output.unwrap().status.signal() != Some(9) {
                assert!(step > 8, "the build has only {step} steps");
                break;
            }
            versions.assert_whole();
            versions.assert_builds_as_cold(after);
        }
    }
}

#[test]
fn what_a_killed_build_only_meant_to_write_is_not_ours() {
    let tree = one_shader();
    tree.write("out/a.frag.spv", "theirs");
    // The ignore file and the journal come before the module.
    faulty(&tree, "KILL_AT=3", "build s --out out").output().unwrap();
    assert!(tree.files("out/.shaderc-watch").values().any(|journal| !journal.is_empty()));
    tree.remove("s/a.frag");
    tree.build("s --out out");
    assert_eq!(Vec::from_iter(tree.outputs("out")), [("a.frag.spv".into(), "theirs".into())]);
}

#[test]
fn ctrl_c_keeps_what_was_built() {
    let versions = Versions::new(40);
    let tree = &versions.tree;
    tree.write(
        "s/shaders.toml",
        format!("[[shader]]\nfiles = 'a.frag'\naxes.A = {}", tree.text("axis")),
    );
    let status = faulty(tree, "INTERRUPT_AT=12", "build s --out plain").status().unwrap();
    assert_eq!(status.code(), Some(130));
    assert_eq!((tree.outputs("plain").len(), tree.build("s --out plain")), (16, (24, 24)));
}

#[test]
fn ctrl_c_leaves_no_pack_behind_its_modules() {
    let versions = Versions::new(40);
    for args in ["build s", "watch s"] {
        versions.assert_builds_as_cold(0);
        versions.switch_to(1);
        let output = faulty(&versions.tree, "INTERRUPT_AT=12", args).output().unwrap();
        assert_eq!(output.status.code(), Some(130));
        versions.assert_whole();
        versions.assert_builds_as_cold(1);
    }
}

#[test]
fn ctrl_c_ends_an_idle_watcher_and_its_work_is_kept() {
    let tree = one_shader();
    let mut watcher = Watcher::start(faulty(&tree, "", "watch s"), "summary");
    tree.write("s/a.frag", fragment("", "2.0"));
    watcher.until(|| tree.holds("s/a.frag.spv", 2.0));
    watcher.signal("INT");
    assert!(!watcher.finish());
    assert_eq!(tree.build("s"), (0, 0));
}

#[test]
fn a_full_disk_is_said_and_spoils_nothing() {
    let versions = Versions::new(2);
    versions.assert_builds_as_cold(0);
    versions.switch_to(1);
    let output = faulty(&versions.tree, "FULL_WHILE=s", "build s").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_has(&String::from_utf8_lossy(&output.stdout), &["cannot write to out: No space left"]);
    versions.assert_is(0);
    versions.assert_builds_as_cold(1);
}

#[test]
fn a_watcher_catches_up_when_the_disk_has_room_again() {
    let versions = Versions::new(2);
    let tree = &versions.tree;
    versions.switch_to(0);
    let watcher = Watcher::start(faulty(tree, "FULL_WHILE=flags/full", "watch s"), "summary");
    tree.write("flags/full", "");
    versions.switch_to(1);
    watcher.line(|line| line["failed"] == 4);
    versions.assert_whole();
    tree.remove("flags/full");
    watcher.until(|| tree.files("out") == versions.cold[1]);
}

#[test]
fn a_file_that_changes_during_a_build_is_built_again() {
    let versions = Versions::new(20);
    versions.switch_to(0);
    // With no memory, each batch reads the file anew, so the build sees both versions.
    let build = faulty(&versions.tree, "PAUSE_AT=3", "build s --memory 0");
    let mut build = Watcher::start(build, "paused");
    versions.switch_to(1);
    assert!(build.finish());
    assert!(versions.tree.outputs("out") != versions.cold[0]);
    versions.assert_builds_as_cold(0);
}

#[test]
fn a_second_build_waits_for_the_first_and_redoes_nothing() {
    let tree = one_shader();
    let mut first = Watcher::start(faulty(&tree, "PAUSE_AT=3", "build s"), "paused");
    let mut second = tree.spawn("build s", Stdio::inherit());
    let mut lines = std::io::BufRead::lines(std::io::BufReader::new(second.stdout.take().unwrap()));
    assert_has(&lines.next().unwrap().unwrap(), &["Waiting for another build"]);
    assert!(first.finish() && second.wait().unwrap().success());
    assert_has(&lines.next().unwrap().unwrap(), &["0 modules built, 1 unchanged"]);
}

#[test]
fn polling_takes_over_when_the_system_runs_out_of_watches() {
    let tree = one_shader();
    let watcher = Watcher::start(faulty(&tree, "MOST_WATCHES=2", "watch s"), "summary");
    tree.write("s/new/b.frag", fragment("", "2.0"));
    watcher.line(|line| line["code"] == "cannot_watch");
    watcher.until(|| tree.holds("s/new/b.frag.spv", 2.0));
    tree.write("s/new/b.frag", fragment("", "3.0"));
    watcher.until(|| tree.holds("s/new/b.frag.spv", 3.0));
}

#[test]
fn edits_that_an_overflowed_queue_lost_are_found() {
    let tree = one_shader();
    let watcher = tree.watch("s --out out");
    let limit = std::fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap();
    watcher.signal("STOP");
    // Each makes two events or more.
    (0..limit.trim().parse().unwrap()).for_each(|_: u32| tree.write("s/noise", ""));
    tree.write("s/a.frag", fragment("", "2.0"));
    tree.write("s/new/b.frag", fragment("", "3.0"));
    watcher.signal("CONT");
    watcher.until(|| tree.holds("out/a.frag.spv", 2.0) && tree.holds("out/new/b.frag.spv", 3.0));
}
