//! What Rust programs call, and the daemon with them: thin layers over the driver.

mod build;
mod build_script;
mod files;
mod project;
mod watcher;

pub use build_script::build_script;
pub use files::Files;
pub use project::{Project, Units};
pub(crate) use watcher::{Follower, follow};
pub use watcher::{Update, Watcher};

use crate::build::Finding;
use crate::compiler::Failure;
use crate::compiler::diagnostic::Diagnostic;
use crate::disk::tidy;
use crate::plan::Plan;
use crate::problem::Problem;
use std::path::Path;

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Failure {
        Failure { diagnostics: vec![*problem.0] }
    }
}

/// `diagnostic` with paths that do not depend on its request's directory.
pub(crate) fn anchored(mut diagnostic: Diagnostic, directory: &Path) -> Diagnostic {
    let expansions = diagnostic.expansions.iter_mut().map(|(_, location)| location);
    let includes = diagnostic.included_from.iter_mut();
    for location in diagnostic.location.iter_mut().chain(expansions).chain(includes) {
        location.path = tidy(&directory.join(&location.path)).into();
    }
    diagnostic
}

/// The diagnostic of a finding, made to stand without the plan.
pub(crate) fn diagnostic_of(finding: &Finding, plan: &Plan) -> Diagnostic {
    let mut diagnostic = finding.diagnostic.clone();
    let Some(&first) = finding.units.first() else { return diagnostic };
    let unit = &plan.units[first];
    if diagnostic.location.is_none() {
        diagnostic.message = format!("{}: {}", unit.key(), diagnostic.message);
    }
    anchored(diagnostic, &unit.shader.request.directory)
}
