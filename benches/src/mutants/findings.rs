//! Counts what became of the mutants, and gathers the odd ones by kind.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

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
    pub mutants: usize,
    pub accepted: usize,
    pub validated: usize,
    pub compared: usize,
    /// The number of mutants of each kind, and the shortest.
    kinds: BTreeMap<(Oddity, String), (usize, Example)>,
}

impl Findings {
    pub fn add(&mut self, oddity: Oddity, example: Example) {
        let key = (oddity, kind(&example.message));
        let (count, example) = match self.kinds.remove(&key) {
            Some((count, old)) if old.text.len() <= example.text.len() => (count, old),
            Some((count, _)) => (count, example),
            None => (0, example),
        };
        self.kinds.insert(key, (count + 1, example));
    }

    pub fn count(&self, oddities: &[Oddity]) -> usize {
        let kinds = self.kinds.iter().filter(|((oddity, _), _)| oddities.contains(oddity));
        kinds.map(|(_, (count, _))| count).sum()
    }

    /// Prints each kind, and writes its example into `folder`.
    pub fn report(&self, folder: &Path) -> Result<()> {
        let kinds = self.kinds.iter().filter(|((oddity, _), _)| *oddity != Oddity::ReferenceFails);
        for (number, ((oddity, _), (count, example))) in kinds.enumerate() {
            let Example { message, origin, edited, line, text } = example;
            let name = edited.file_name().unwrap_or_default().display();
            let kept = folder.join(format!("{number}.{name}"));
            fs::write(&kept, text)?;
            println!("{oddity:?} ({count}): {message}\n  {origin}, kept as {}", kept.display());
            println!("  {line}");
        }
        Ok(())
    }
}

/// A message without its numbers and what it quotes.
fn kind(message: &str) -> String {
    let unquoted = message.split(['\'', '`', '"']).step_by(2).flat_map(str::chars);
    unquoted.filter(|letter| !letter.is_ascii_digit()).take(70).collect()
}
