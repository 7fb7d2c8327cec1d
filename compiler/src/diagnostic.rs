//! Problems as users get them: with files, lines and the way that led there.

pub use crate::base::Severity;

use crate::base::Problem;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

/// An error, warning or lint.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub severity: Severity,
    /// A stable name for the kind of problem, in snake case.
    pub code: &'static str,
    pub message: String,
    /// What to change.
    pub help: Option<String>,
    pub notes: Vec<String>,
    /// None for a problem of the whole shader, such as a missing entry point.
    pub location: Option<Location>,
    /// The macros through which the text got there, outermost first, each with the place in its
    /// definition.
    pub expansions: Vec<(String, Location)>,
    /// The `#include` lines that led to the file, innermost first.
    pub included_from: Vec<Location>,
}

impl From<Problem> for Diagnostic {
    fn from(problem: Problem) -> Diagnostic {
        let Problem { severity, code, message, help, notes } = problem;
        let (location, expansions, included_from) = (None, Vec::new(), Vec::new());
        Diagnostic { severity, code, message, help, notes, location, expansions, included_from }
    }
}

/// A stretch of a source file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// The file, as it was read.
    pub path: Arc<Path>,
    /// The name that a `#line` directive gave it.
    pub renamed: Option<Arc<str>>,
    /// From one, after `#line` directives.
    pub line: u32,
    /// From one, in characters.
    pub column: u32,
    /// The file's text, and the bytes in it.
    pub text: Arc<str>,
    pub span: Range<usize>,
}
