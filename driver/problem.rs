//! The driver's own problems, in the form of the compiler's, so that both are shown alike.

use crate::compiler::diagnostic::{Diagnostic, Location, Severity};
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

/// A problem that stops what was being done.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem(pub Box<Diagnostic>);

pub type Result<T> = std::result::Result<T, Problem>;

impl Problem {
    pub const CANNOT_WRITE: &str = "cannot_write";

    pub fn new(code: &'static str, message: impl Display) -> Problem {
        Problem(Box::new(Diagnostic {
            severity: Severity::Error,
            code,
            message: message.to_string(),
            help: None,
            notes: Vec::new(),
            location: None,
            expansions: Vec::new(),
            included_from: Vec::new(),
        }))
    }

    pub fn cannot_read(path: &Path, error: impl Display) -> Problem {
        Problem::new("cannot_read", format!("cannot read {}: {error}", crate::disk::shown(path)))
    }

    pub fn cannot_write(path: &Path, error: impl Display) -> Problem {
        Problem::new(
            Problem::CANNOT_WRITE,
            format!("cannot write to {}: {error}", crate::disk::shown(path)),
        )
    }

    pub fn warning(mut self) -> Problem {
        self.0.severity = Severity::Warning;
        self
    }

    pub fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    pub fn help(mut self, help: impl Into<String>) -> Problem {
        self.0.help = Some(help.into());
        self
    }

    /// Offers the one of `known` that is close to `name`, or else all of them if they are few.
    pub fn suggesting(mut self, name: &str, known: &[&str]) -> Problem {
        let all = || {
            (1..=24)
                .contains(&known.len())
                .then(|| format!("expected one of: {}", known.join(", ")))
        };
        self.0.help = crate::compiler::did_you_mean(name, known.iter().copied()).or_else(all);
        self
    }

    /// Places the problem, unless it has a place already.
    pub fn at(mut self, place: Option<&Place>) -> Problem {
        self.0.location = self.0.location.or_else(|| place.map(Place::locate));
        self
    }
}

/// A stretch of a file that the driver reads itself.
#[derive(Clone, Debug)]
pub struct Place {
    pub path: Arc<Path>,
    pub text: Arc<str>,
    pub span: Range<usize>,
}

impl Place {
    fn locate(&self) -> Location {
        let before = self.text.get(..self.span.start).unwrap_or(&self.text);
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Location {
            path: self.path.clone(),
            renamed: None,
            line: before.matches('\n').count() as u32 + 1,
            column: before[line_start..].chars().count() as u32 + 1,
            text: self.text.clone(),
            span: self.span.clone(),
        }
    }
}
