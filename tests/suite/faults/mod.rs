//! Builds that are killed, raced, shut out of their folder or cut off from their reader.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod injected;
#[cfg(unix)]
mod permissions;

use crate::support::{Tree, assert_has, fragment};
use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::Instant;

type Files = BTreeMap<String, Vec<u8>>;

/// A project in three versions, which differ in their modules' bytes, names and folders.
struct Versions {
    tree: Tree,
    /// What a cold build of each gives.
    cold: [Files; 3],
}

impl Versions {
    /// Each version has `values` or twice as many units.
    fn new(values: usize) -> Versions {
        let tree = Tree::new(&[]);
        tree.write("axis", format!("{:?}", Vec::from_iter(0..values)));
        let mut versions = Versions { tree, cold: Default::default() };
        versions.cold = [0, 1, 2].map(|version| {
            versions.switch_to(version);
            versions.tree.build("s");
            let files = versions.tree.outputs("out");
            versions.tree.remove("out");
            files
        });
        versions
    }

    fn switch_to(&self, version: usize) {
        let (tree, axis) = (&self.tree, self.tree.text("axis"));
        let files = ["'a.frag'", "['a.frag', 'fx/b.frag']", "['a.frag', 'c.frag']"][version];
        let bundle = ["pack = 'all.pack'", "pack = 'all.pack'", "c = 'all.h'"][version];
        let manifest = format!(
            "out = '../out'\noutput = {{ {bundle}, modules = true }}\n[[shader]]\nfiles = {files}\naxes.A = {axis}\n"
        );
        tree.write("s/shaders.toml", manifest);
        for name in ["s/a.frag", "s/fx/b.frag", "s/c.frag"] {
            tree.write(name, fragment("", &format!("A * 10.0 + {version}.5")));
        }
    }

    /// Every file in sight must be one that a whole build writes.
    #[track_caller]
    fn assert_whole(&self) {
        for (name, bytes) in self.tree.files("out") {
            let is_known = |cold: &Files| cold.get(&name) == Some(&bytes);
            assert!(self.cold.iter().any(is_known), "{name} is torn");
        }
    }

    #[track_caller]
    fn assert_is(&self, version: usize) {
        let (found, cold) = (self.tree.outputs("out"), &self.cold[version]);
        assert_eq!(Vec::from_iter(found.keys()), Vec::from_iter(cold.keys()));
        assert!(found == *cold, "the bytes are not those of version {version}");
    }

    #[track_caller]
    fn assert_builds_as_cold(&self, version: usize) {
        self.switch_to(version);
        self.tree.build("s");
        self.assert_is(version);
    }
}

#[test]
fn each_of_200_random_kills_is_followed_by_a_build_that_equals_a_cold_one() {
    let versions = Versions::new(4);
    let (mut random, mut version, mut kills) = (fastrand::Rng::with_seed(1), 0, 0);
    let start = Instant::now();
    versions.assert_builds_as_cold(version);
    let mut build_time = start.elapsed();
    while kills < 200 {
        versions.switch_to((version + random.usize(1..3)) % 3);
        let mut child = versions.tree.spawn("build s", Stdio::null());
        // Any moment will do; this spreads them over the build, however busy the machine is.
        std::thread::sleep(build_time.mul_f32(random.f32()));
        let was_late = child.kill().and_then(|()| child.wait()).unwrap().success();
        build_time = build_time.mul_f32(if was_late { 0.8 } else { 1.04 });
        kills += usize::from(!was_late);
        versions.assert_whole();
        version = random.usize(..3);
        versions.assert_builds_as_cold(version);
    }
}

#[test]
fn builds_that_race_in_one_folder_leave_the_whole_result_of_one() {
    let tree = Tree::new(&[("s/a.frag", &fragment("", "A * C"))]);
    let args = |value, out| {
        format!("s -D 'A={{1,2,3,4,5,6,7,8,9}}' -D C={value} -D 'N{value}={{,1}}' --out {out}")
    };
    let cold = [10, 20, 30].map(|value| {
        tree.build(&args(value, "cold"));
        tree.outputs("cold")
    });
    let start = |value| tree.spawn(&format!("build {}", args(value, "out")), Stdio::inherit());
    for mut racer in [10, 20, 30].map(start) {
        assert!(racer.wait().unwrap().success());
    }
    assert!(cold.contains(&tree.outputs("out")));
    tree.build(&args(20, "out"));
    assert!(tree.outputs("out") == cold[1]);
}

#[test]
fn a_watcher_leaves_the_files_of_another_build_to_the_next() {
    let tree = Tree::new(&[("s/a.frag", &fragment("", "1.0"))]);
    let watcher = tree.watch("s --out out");
    tree.build("s --out out --pack all.pack");
    tree.write("s/a.frag", fragment("", "2.0"));
    watcher.until(|| tree.holds("out/a.frag.spv", 2.0));
    drop(watcher);
    assert_eq!(tree.names("out"), ["a.frag.spv", "all.pack"]);
    tree.build("s --out out");
    assert_eq!(tree.names("out"), ["a.frag.spv"]);
}

#[test]
fn a_copy_of_the_output_folder_has_no_claim_on_the_original() {
    let tree = Tree::new(&[("s/a.frag", &fragment("", "1.0"))]);
    tree.build("s --out out");
    for (name, bytes) in tree.files("out/.shaderc-watch") {
        tree.write(&format!("copy/.shaderc-watch/{name}"), bytes);
    }
    tree.build("s --out copy");
    assert!(tree.holds("out/a.frag.spv", 1.0) && tree.holds("copy/a.frag.spv", 1.0));
}

#[test]
fn no_output_overwrites_a_header() {
    let header = "#define VALUE 1.0\n";
    for output in ["name", "c"] {
        let tree = Tree::new(&[
            ("a.frag", &fragment("#include \"shared.h\"", "VALUE")),
            ("shared.h", header),
            ("shaders.toml", &format!("output.{output} = 'shared.h'")),
        ]);
        assert_has(&tree.run(1, "build").stderr, &["would overwrite the source file shared.h"]);
        assert_eq!(tree.text("shared.h"), header);
    }
}

#[test]
fn a_folder_in_the_place_of_an_output_is_left_alone() {
    let tree = Tree::new(&[
        ("a.frag", &fragment("", "1.0")),
        ("a.frag.spv/mine", "one"),
        ("all.pack/mine", "two"),
    ]);
    assert_has(&tree.run(1, "build").stderr, &["cannot write to a.frag.spv"]);
    assert_has(&tree.run(1, "build --pack all.pack").stderr, &["cannot write to all.pack"]);
    assert_eq!([tree.text("a.frag.spv/mine"), tree.text("all.pack/mine")], ["one", "two"]);
}

#[test]
fn a_closed_standard_output_stops_nothing() {
    let tree = Tree::new(&[("a.frag", &fragment("float f() { float x; return x; }", "1.0"))]);
    for args in ["build --no-cache --stats", "build --no-cache --message-format json", "list"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = tree.command(args).stdout(writer.try_clone().unwrap()).stderr(writer).status();
        assert!(status.unwrap().success() && tree.holds("a.frag.spv", 1.0), "{args}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_device_is_an_error() {
    let tree = Tree::new(&[("a.frag", &fragment("", "1.0"))]);
    assert_has(&tree.run(1, "glslc a.frag -o /dev/full").stderr, &["No space left"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_pipe_in_the_place_of_a_header_keeps_no_build_waiting() {
    let tree = Tree::new(&[("a.frag", &fragment("#include \"pipe\"", "1.0"))]);
    rustix::fs::mkfifoat(rustix::fs::CWD, tree.path("pipe"), rustix::fs::Mode::RWXU).unwrap();
    assert_has(&tree.run(1, "build").stderr, &["not a regular file"]);
}

#[test]
fn a_source_past_the_size_limit_is_refused_unread() {
    let tree = Tree::new(&[]);
    std::fs::File::create(tree.path("a.frag")).unwrap().set_len(1 << 30).unwrap();
    assert_has(&tree.run(1, "build").stderr, &["it is over 32 MiB"]);
}
