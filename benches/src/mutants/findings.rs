//! Counts what became of the mutants, and gathers the odd ones by kind.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;

/// What is odd about a mutant, the worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Oddity {
    Panic,
    InvalidModule,
    /// There is no module and no error, or a module at only one level.
    Inconsistent,
    OnlyWeAccept,
    OnlyWeRefuse,
    /// libshaderc accepts it and writes an invalid module, or crashes.
    ReferenceFails,
}

/// A mutant that shows an oddity.
pub struct Example {
    pub message: String,
    /// The shader, its options and the file that was edited.
    pub origin: String,
    pub edited: PathBuf,
    /// The first line that differs from the original, with its number.
    pub line: String,
    pub text: String,
}

#[derive(Default)]
pub struct Findings {
    /// Where the examples are kept.
    folder: PathBuf,
    pub mutants: usize,
    pub accepted: usize,
    pub validated: usize,
    pub compared: usize,
    /// The number of mutants of each kind.
    kinds: BTreeMap<(Oddity, String), usize>,
}

impl Findings {
    pub fn new(folder: PathBuf) -> Findings {
        Findings { folder, ..Findings::default() }
    }

    /// Prints and keeps the first example of each kind.
    pub fn add(&mut self, oddity: Oddity, example: &Example) -> Result<()> {
        let Example { message, origin, edited, line, text } = example;
        let count = self.kinds.entry((oddity, kind(message))).or_default();
        *count += 1;
        if *count == 1 && oddity != Oddity::ReferenceFails {
            let name = edited.file_name().unwrap_or_default().display();
            let kept = self.folder.join(format!("{}.{name}", self.kinds.len()));
            fs::write(&kept, text)?;
            println!("{oddity:?}: {message}\n  {origin}, kept as {}\n  {line}", kept.display());
        }
        Ok(())
    }

    pub fn count(&self, oddities: &[Oddity]) -> usize {
        let kinds = self.kinds.iter().filter(|((oddity, _), _)| oddities.contains(oddity));
        kinds.map(|(_, count)| count).sum()
    }

    pub fn print_counts(&self) {
        for ((oddity, kind), count) in &self.kinds {
            println!("{count:6} {oddity:?} {kind}");
        }
    }
}

/// A message without its numbers and what it quotes.
fn kind(message: &str) -> String {
    let unquoted = message.split(['\'', '`', '"']).step_by(2).flat_map(str::chars);
    unquoted.filter(|letter| !letter.is_ascii_digit()).take(70).collect()
}
