//! Dependency files, as make and ninja read them.

use crate::compiler::session::Dependency;
use std::fmt::Write;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rule {
    /// The rule's left side, already escaped.
    pub target: String,
    /// Adds an empty rule for each header, so that make survives its removal.
    pub phony: bool,
    /// Names the files by their full paths, not as they were typed.
    pub absolute: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Depfile {
    pub path: PathBuf,
    pub rule: Rule,
}

impl Rule {
    /// A rule for `target` that names files by their full paths.
    pub fn absolute(target: &Path) -> Rule {
        Rule { target: escape(target), phony: false, absolute: true }
    }

    /// The rule for the files that a compile read.
    pub fn text(&self, dependencies: &[Dependency]) -> String {
        let read = dependencies.iter().filter(|file| file.fingerprint.is_some());
        self.text_for(read.map(|file| if self.absolute { &*file.resolved } else { &file.typed }))
    }

    pub fn text_for<'a>(&self, files: impl Iterator<Item = &'a Path>) -> String {
        let files: Vec<_> = files.map(escape).collect();
        let mut text = format!("{}: {}\n", self.target, files.join(" "));
        for header in files.iter().skip(1).filter(|_| self.phony) {
            let _ = writeln!(text, "{header}:");
        }
        text
    }
}

/// `path` as one word of a rule.
///
/// What make would take for a recipe or a command, and ninja cannot read escaped, becomes a
/// wildcard. make then finds the file, and ninja misses it and builds again.
pub fn escape(path: &Path) -> String {
    let (mut word, text) = (String::new(), path.to_string_lossy());
    for (index, mut c) in text.char_indices() {
        let rest = &text[index + c.len_utf8()..];
        match c {
            '$' => word.push('$'),
            ':' if cfg!(windows) && index == 1 => {}
            ' ' | '#' | ':' if !rest.is_empty() || c != ' ' => {
                // Backslashes are literal except before an escape, where each must be doubled.
                let backslashes = word.len() - word.trim_end_matches('\\').len();
                word.extend(std::iter::repeat_n('\\', backslashes + 1));
            }
            '\\' if rest.is_empty() => c = '*',
            '!' if rest.starts_with('=') => c = '*',
            ' ' | ';' | '|' | char::REPLACEMENT_CHARACTER => c = '*',
            _ if c.is_control() => c = '*',
            _ => {}
        }
        word.push(c);
    }
    word
}
