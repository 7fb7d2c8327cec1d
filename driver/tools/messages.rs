//! Diagnostics in the forms that editors and build scripts parse from glslc and glslang.

use super::Tool;
use crate::compiler::diagnostic::{Diagnostic, Location, Severity};
use crate::console::{counted, printable};
use std::fmt::Write;
use std::path::Path;

#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// Says nothing about the source.
    pub silent: bool,
    /// Does not name the files as they are compiled.
    pub quiet: bool,
    pub columns: bool,
    pub absolute: bool,
}

impl Style {
    fn place(self, location: &Location) -> String {
        let full = self.absolute.then(|| std::path::absolute(&location.path).ok()).flatten();
        let path = full.as_deref().unwrap_or(&location.path).to_string_lossy();
        let name = printable(location.renamed.as_deref().unwrap_or(&path));
        match self.columns {
            true => format!("{name}:{}:{}", location.line, location.column),
            false => format!("{name}:{}", location.line),
        }
    }

    /// The lines for one diagnostic of the shader `source`.
    pub fn render(self, tool: Tool, source: &Path, diagnostic: &Diagnostic) -> String {
        let place = match &diagnostic.location {
            Some(location) => self.place(location),
            None => printable(&source.to_string_lossy()).into_owned(),
        };
        let severity = if diagnostic.severity == Severity::Error { "error" } else { "warning" };
        let message = printable(&diagnostic.message);
        let mut text = match tool {
            Tool::Glslc | Tool::Dxc => format!("{place}: {severity}: {message}\n"),
            Tool::Glslang => format!("{}: {place}: {message}\n", severity.to_uppercase()),
        };
        for note in &diagnostic.notes {
            let _ = writeln!(text, "  note: {}", printable(note));
        }
        for (name, location) in &diagnostic.expansions {
            let _ = writeln!(text, "  note: in the macro {name} ({})", self.place(location));
        }
        for location in &diagnostic.included_from {
            let _ = writeln!(text, "  note: included from {}", self.place(location));
        }
        if let Some(help) = &diagnostic.help {
            let _ = writeln!(text, "  help: {}", printable(help));
        }
        text
    }
}

/// The last line of a run that found problems in the source.
pub fn tally(tool: Tool, warnings: usize, errors: usize) -> String {
    let (some_warnings, some_errors) = (counted(warnings, "warning"), counted(errors, "error"));
    match (tool, warnings, errors) {
        (Tool::Dxc, ..) | (Tool::Glslang, _, 0) | (_, 0, 0) => String::new(),
        (Tool::Glslang, ..) => format!("ERROR: {errors} compilation errors.  No code generated.\n"),
        (Tool::Glslc, 0, _) => format!("{some_errors} generated.\n"),
        (Tool::Glslc, _, 0) => format!("{some_warnings} generated.\n"),
        (Tool::Glslc, ..) => format!("{some_warnings} and {some_errors} generated.\n"),
    }
}

/// The line for a fault of the call itself.
pub fn complaint(tool: Tool, message: &str) -> String {
    let message = printable(message);
    match tool {
        Tool::Glslc => format!("glslc: error: {message}\n"),
        Tool::Dxc => format!("dxc failed : {message}\n"),
        Tool::Glslang => format!("glslang: Error: {message} (use -h for usage)\n"),
    }
}
