//! Builds that are killed, raced or cut off from their reader.

use crate::support::{Tree, assert_has, fragment};
use std::process::Stdio;
use std::time::Instant;

const AXES: &str = "-D 'A={1,2,3,4,5,6}' -D 'B={1,2,3,4,5,6}'";

fn tree(value: &str) -> Tree {
    Tree::new(&[
        ("s/a.frag", &fragment("", value)),
        ("s/shaders.toml", "output = { pack = 'all.pack', modules = true }"),
    ])
}

#[test]
fn a_build_that_is_killed_leaves_whole_modules_and_the_next_equals_a_cold_one() {
    let values = ["A * 10.0 + B", "A * 20.0 + B"];
    let tree = tree("");
    let start = Instant::now();
    let cold = values.map(|value| {
        tree.write("s/a.frag", fragment("", value));
        tree.build(&format!("s {AXES} --out cold"));
        tree.files("cold")
    });
    let build_time = start.elapsed() / 2;
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..16 {
        tree.write("s/a.frag", fragment("", values[round % 2]));
        let mut child = tree.spawn(&format!("build s {AXES} --out out"), Stdio::null());
        // Any moment will do; this spreads them over the build.
        std::thread::sleep(build_time.mul_f32(random.f32()));
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(
            tree.files("out")
                .iter()
                .all(|(name, bytes)| cold.iter().any(|files| files[name] == *bytes))
        );

        // Going back to the old source must not make the half-written build look current.
        let version = random.usize(..2);
        tree.write("s/a.frag", fragment("", values[version]));
        tree.build(&format!("s {AXES} --out out"));
        assert!(tree.files("out") == cold[version], "round {round}");
    }
}

#[test]
fn builds_that_race_in_one_folder_mislead_no_later_one() {
    let tree = tree("A * C + B");
    let racers = [10, 20, 30]
        .map(|value| tree.spawn(&format!("build s {AXES} -D C={value} --out out"), Stdio::null()));
    for mut racer in racers {
        racer.wait().unwrap();
    }
    for folder in ["out", "cold"] {
        tree.build(&format!("s {AXES} -D C=20 --out {folder}"));
    }
    assert!(tree.files("out") == tree.files("cold"));
}

#[test]
fn a_closed_standard_output_stops_nothing() {
    let tree = tree("1.0");
    let mut child = tree.spawn("build s", Stdio::null());
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success() && tree.holds("s/a.frag.spv", 1.0));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    assert_has(&tree("1.0").run(1, "glslc s/a.frag -o /dev/full").stderr, &["No space left"]);
}

#[test]
fn a_source_past_the_size_limit_is_refused_unread() {
    let tree = tree("1.0");
    std::fs::File::create(tree.path("s/a.frag")).unwrap().set_len(1 << 30).unwrap();
    assert_has(&tree.run(1, "build s").stderr, &["it is over 32 MiB"]);
}
