//! The listing of each shader in `Test/` is the one in `Test/baseResults/`.
//!
//! After a change that is meant, `UPDATE_LISTINGS=1 cargo test listings` writes them again.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use shaderc_watch_compiler::listing::listing;
use shaderc_watch_compiler::options::{Stage, Target};

use crate::support::{Project, options};

/// Shaders that are also listed for Vulkan 1.`n`, where their modules take another form.
const OTHER_TARGETS: [(&str, u8); 4] =
    [("layouts.comp", 0), ("interface.vert", 0), ("control_flow.frag", 3), ("constants.comp", 3)];

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("Test")
}

/// The names of the shaders and their headers.
fn files() -> BTreeSet<String> {
    let entries = fs::read_dir(folder()).unwrap().map(Result::unwrap);
    let files = entries.filter(|entry| entry.path().is_file());
    files.map(|entry| entry.file_name().into_string().unwrap()).collect()
}

fn stage(name: &str) -> Option<Stage> {
    Stage::from_extension(name.rsplit_once('.')?.1)
}

#[test]
fn every_stage_has_a_shader() {
    let stages: BTreeSet<_> = files().iter().filter_map(|name| stage(name)).collect();
    assert_eq!(stages, Stage::all().collect());
}

#[test]
fn listings_are_the_stored_ones() {
    let (files, mut project) = (files(), Project::new(&[]));
    for name in &files {
        project.write(name, fs::read(folder().join(name)).unwrap());
    }
    let shaders = files.iter().filter(|name| stage(name).is_some());
    let usual = shaders.map(|name| (name.as_str(), Target::default(), format!("{name}.out")));
    let others = OTHER_TARGETS
        .map(|(name, minor)| (name, Target::vulkan(minor), format!("{name}.vulkan1.{minor}.out")));

    for (name, target, result) in usual.chain(others) {
        let compiled =
            project.compile(name, &options(|o| (o.stage, o.target) = (stage(name), target)));
        assert_eq!(compiled.diagnostics, [], "{name}");
        let actual = listing(&compiled.module.unwrap());
        let path = folder().join("baseResults").join(&result);
        if std::env::var_os("UPDATE_LISTINGS").is_some() {
            fs::write(&path, &actual).unwrap();
        }
        let stored = fs::read_to_string(&path).unwrap_or_default();
        // The header's bound changes with any instruction, so it says least about what differs.
        let difference = actual.lines().zip(stored.lines()).skip(3).find(|(a, b)| a != b);
        assert!(
            actual.lines().eq(stored.lines()),
            "{result} differs, first in (new, stored) {difference:#?}\n\
             If that is meant, run `UPDATE_LISTINGS=1 cargo test listings` and read the diff."
        );
    }
}
