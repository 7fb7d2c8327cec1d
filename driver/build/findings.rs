//! Gathers diagnostics, so that one which many units have is said once.

use crate::compiler::diagnostic::{Diagnostic, Severity};
use crate::disk::tidy;
use crate::plan::Unit;
use crate::problem::Problem;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::path::PathBuf;

pub struct Finding {
    /// As the first of the units has it.
    pub diagnostic: Diagnostic,
    /// Ascending indices; none for a problem of the project.
    pub units: Vec<usize>,
}

impl From<Problem> for Finding {
    fn from(problem: Problem) -> Finding {
        Finding { diagnostic: *problem.0, units: Vec::new() }
    }
}

impl Finding {
    pub fn is_error(&self) -> bool {
        self.diagnostic.severity == Severity::Error
    }
}

/// What makes two diagnostics the same, in the order that they are shown in. Errors come last,
/// where a terminal leaves them in sight.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Identity {
    is_error: bool,
    file: PathBuf,
    offset: Option<usize>,
    message: String,
}

#[derive(Default)]
pub struct Findings(Mutex<FxHashMap<Identity, Finding>>);

impl Findings {
    pub fn add(&self, index: usize, unit: &Unit, diagnostic: &Diagnostic) {
        let file = match &diagnostic.location {
            Some(location) => {
                tidy(&unit.shader.request.directory.join(&location.path)).into_owned()
            }
            None if diagnostic.code == Problem::CANNOT_WRITE => PathBuf::new(),
            None => unit.shader.source(),
        };
        let identity = Identity {
            is_error: diagnostic.severity == Severity::Error,
            file,
            offset: diagnostic.location.as_ref().map(|location| location.span.start),
            message: diagnostic.message.clone(),
        };
        let mut findings = self.0.lock();
        match findings.get_mut(&identity) {
            None => {
                drop(findings.insert(
                    identity,
                    Finding { diagnostic: diagnostic.clone(), units: vec![index] },
                ))
            }
            Some(finding) if index < finding.units[0] => {
                finding.diagnostic = diagnostic.clone();
                let earlier = std::mem::replace(&mut finding.units[0], index);
                finding.units.push(earlier);
            }
            Some(finding) => finding.units.push(index),
        }
    }

    pub fn sorted(self) -> Vec<Finding> {
        let mut findings = Vec::from_iter(self.0.into_inner());
        findings.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let finish = |(_, mut finding): (Identity, Finding)| {
            finding.units.sort_unstable();
            finding.units.dedup();
            finding
        };
        findings.into_iter().map(finish).collect()
    }
}
