//! What a request gives.

use super::Dependency;
use crate::diagnostic::{Diagnostic, Severity};
use crate::options::Stage;
use std::fmt;
use std::sync::Arc;

/// A module or errors, and what they were made from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Compiled {
    /// None on any error.
    pub module: Option<Arc<[u32]>>,
    pub stage: Option<Stage>,
    /// In the order of the source.
    pub diagnostics: Vec<Diagnostic>,
    /// Every file read or looked for in vain, once, in order.
    pub dependencies: Vec<Dependency>,
    /// The number of top-level declarations, to hold against the runs of the queries over them.
    pub items: usize,
}

impl Compiled {
    /// The module without its warnings, or the diagnostics as an error.
    pub fn into_module(self) -> Result<Arc<[u32]>, Failure> {
        self.module.ok_or(Failure { diagnostics: self.diagnostics })
    }
}

/// The preprocessor's output.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PreprocessedText {
    /// None on any error.
    pub text: Option<String>,
    pub diagnostics: Vec<Diagnostic>,
    pub dependencies: Vec<Dependency>,
}

/// Diagnostics of which at least one is an error. It is shown with one on each line.
#[derive(Clone, PartialEq, Eq)]
pub struct Failure {
    pub diagnostics: Vec<Diagnostic>,
}

impl std::error::Error for Failure {}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.diagnostics.iter().map(Diagnostic::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

/// `unwrap` and `main` show this form, and the derived one would have each source whole.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// `file:line:column: error: message (help)`.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(at) = &self.location {
            let file = at.renamed.as_deref().map_or_else(|| at.path.to_string_lossy(), Into::into);
            write!(f, "{file}:{}:{}: ", at.line, at.column)?;
        }
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        write!(f, "{severity}: {}", self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}
