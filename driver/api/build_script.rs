//! Shaders as a part of a Cargo build.

use super::Project;
use crate::build::{self, Observer};
use crate::compiler::Failure;
use crate::compiler::diagnostic::{Diagnostic, Severity};
use crate::console::printable;
use crate::disk::real;
use crate::output::file::folder_of;
use crate::problem::Problem;
use crate::project::Footprint;
use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

/// Builds a folder of shaders, or a manifest, from a `build.rs`:
///
/// ```no_run
/// shaderc_watch::build_script("shaders");
/// ```
///
/// It writes `shaders.rs`, named after the folder, into `OUT_DIR`. That has `find(key)` and
/// `MODULES`, for `mod shaders { include!(concat!(env!("OUT_DIR"), "/shaders.rs")); }`. Cargo shows
/// errors and warnings, and runs the script again when a shader or header changes, comes or goes.
pub fn build_script(shaders: impl AsRef<Path>) {
    match Project::open(shaders) {
        Ok(project) => project.build_script(),
        Err(failure) => report(&failure.diagnostics),
    }
}

impl Project {
    /// As [`build_script`], which is the same with the default profile.
    pub fn build_script(self) {
        report(&self.build_for_cargo().unwrap_or_else(|failure| failure.diagnostics));
    }

    fn build_for_cargo(mut self) -> Result<Vec<Diagnostic>, Failure> {
        let outside = || Problem::new("usage", "OUT_DIR is not set: call this from a build script");
        let out = real(env::var_os("OUT_DIR").ok_or_else(outside)?.as_ref());
        let name = self.0.origin.folder().file_name().unwrap_or_default().to_string_lossy();
        self.0.pack = Some(format!("{}.rs", name.replace(['{', '}'], "_")));
        self.0.out = Some(out.clone());
        let jobs = env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok());
        let built = build::pool(jobs)?.install(|| self.build(true, &Unobserved))?;
        let (Footprint { files, finder, .. }, inputs) = (&built.footprint, built.builder.inputs());
        let planned = files.iter().chain(finder.iter().flat_map(|finder| &finder.folders));
        rerun_if_changed(planned.map(PathBuf::as_path).chain(inputs.iter().map(|it| &**it)), &out);
        Ok(built.diagnostics)
    }
}

struct Unobserved;

impl Observer for Unobserved {}

/// Cargo runs a script every time if a path is missing, or is a folder with the outputs in it. So
/// a missing file is watched through its folder, and such a folder not at all.
fn rerun_if_changed<'a>(paths: impl Iterator<Item = &'a Path>, out: &Path) {
    let paths = paths.filter_map(|path| [path, folder_of(path)].into_iter().find(|it| it.exists()));
    for path in paths.collect::<BTreeSet<_>>() {
        if !out.starts_with(real(path)) {
            tell_cargo("rerun-if-changed", &path.to_string_lossy());
        }
    }
}

fn report(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        let kind = if diagnostic.severity == Severity::Error { "error" } else { "warning" };
        tell_cargo(kind, &diagnostic.to_string());
    }
}

/// On one line, so that no name can give Cargo an instruction of its own.
fn tell_cargo(key: &str, value: &str) {
    crate::console::out(&format!("cargo::{key}={}\n", printable(value)));
}
