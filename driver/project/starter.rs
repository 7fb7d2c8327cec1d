//! Writes a first manifest for a tree.

use super::MANIFEST;
use super::finder::Finder;
use super::manifest::Manifest;
use crate::problem::{Problem, Result};
use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Gives the manifest's path. An existing one is left alone.
pub fn write_starter(folder: &Path) -> Result<PathBuf> {
    let finder = Finder::new(folder, folder, &Manifest::default())?;
    let patterns = finder
        .files
        .keys()
        .filter_map(|file| Some(format!("**/*.{}", file.extension()?.to_str()?)));
    let mut patterns: BTreeSet<_> = patterns.collect();
    if patterns.is_empty() {
        patterns.insert("**".to_owned());
    }
    let is_for_headers = |name: &&Path| {
        ["include", "includes", "common", "lib"].iter().any(|known| name.ends_with(known))
    };
    let headers = finder
        .folders
        .iter()
        .filter_map(|path| path.strip_prefix(folder).ok())
        .filter(is_for_headers);
    let headers = headers
        .map(|name| name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
        .collect();

    let path = folder.join(MANIFEST);
    let text = starter(&list(headers), &list(patterns));
    let written =
        std::fs::File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|error| Problem::cannot_write(&path, error))?;
    Ok(path)
}

fn list(items: BTreeSet<String>) -> String {
    toml::Value::from(Vec::from_iter(items)).to_string()
}

fn starter(include: &str, files: &str) -> String {
    format!(
        r#"version = 1
out = "out/{{profile}}"
include = {include}
target = "vulkan1.2"
default-profile = "debug"

[profile.debug]
debug = "lines"

[profile.release]
optimize = "performance"

[[shader]]
files = {files}

# To build permutations of a shader, add `skip = ["lit.frag"]` above, and:
#
# [[shader]]
# files = ["lit.frag"]
# exclude = [{{ QUALITY = "low", SHADOWS = 2 }}]
#
# [shader.axes]
# SKINNED = [false, true]
# SHADOWS = [0, 1, 2]
# QUALITY = {{ low = {{ TAPS = 4 }}, high = {{ TAPS = 16, SOFT = true }} }}
"#
    )
}
