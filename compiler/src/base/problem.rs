//! Problems as the stages find them: worded, but with no file position.
//!
//! Each stage lists its wording in one [`problems!`] table. A problem is held beside a token
//! index, which the unit turns into a file, line and column only when it is shown.

/// The index of a token in its item.
pub type TokenIndex = u32;

/// A token of a unit: the occurrence of an item, and a token in that item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    pub item: u32,
    pub token: TokenIndex,
}

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    /// Legal but suspicious code that other compilers accept in silence.
    Lint,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    pub severity: Severity,
    /// A stable name for the kind of problem, in snake case.
    pub code: &'static str,
    pub message: String,
    /// What to change.
    pub help: Option<String>,
    /// Further lines, such as the candidates of a call.
    pub notes: Vec<String>,
}

impl Problem {
    pub fn with_help(mut self, help: impl Into<Option<String>>) -> Self {
        self.help = help.into().or(self.help);
        self
    }

    pub fn with_notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// Adds "did you mean" if one of `known` is close to `name`.
    pub fn suggesting<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        self.with_help(did_you_mean(name, known))
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// Suggests the one of `known` that is closest to `name`, if any is close.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    closest(name, known).map(|other| format!("did you mean `{other}`?"))
}

pub fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (lower, mut last) = (name.to_lowercase(), name);
    let distance = |other: &str| strsim::osa_distance(&lower, &other.to_lowercase());
    // An edit takes away at most one letter and adds at most one, which rules out most names.
    let letters = |text: &str| text.bytes().fold(0u64, |set, byte| set | 1 << ((byte | 32) % 64));
    let (own, edits) = (letters(name), name.len() / 3);
    let may_be_close =
        |other: u64| (own & !other).count_ones().max((other & !own).count_ones()) as usize <= edits;
    known
        .into_iter()
        .filter(|other| {
            other.len().abs_diff(name.len()) <= edits.min(3) && may_be_close(letters(other))
        })
        // Tables have a row for each overload.
        .filter(|&other| std::mem::replace(&mut last, other) != other && other != name)
        .filter(|other| lost_letters(name, other).max(lost_letters(other, name)) <= edits)
        .map(|other| (distance(other), other))
        .filter(|&(distance, _)| distance <= edits)
        .min()
        .map(|(_, other)| other)
}

/// How many letters of `text`, counting repeats, `other` has no match for.
fn lost_letters(text: &str, other: &str) -> usize {
    let (mut spare, kind) = ([0usize; 32], |letter: u8| usize::from(letter % 32));
    other.bytes().for_each(|letter| spare[kind(letter)] += 1);
    let is_lost = |&letter: &u8| {
        let left = &mut spare[kind(letter)];
        std::mem::replace(left, left.saturating_sub(1)) == 0
    };
    text.bytes().filter(is_lost).count()
}

/// Declares a stage's problems: a constructor for each row, named by its code.
///
/// A row is `Error undeclared(name) = "`{name}` is not declared", "optional help";`.
macro_rules! problems {
    ($($severity:ident $code:ident($($arg:ident),*) = $message:literal $(, $help:literal)?;)*) => {$(
        #[cold]
        pub(crate) fn $code($($arg: impl std::fmt::Display),*) -> $crate::base::Problem {
            $crate::base::Problem {
                severity: $crate::base::Severity::$severity,
                code: stringify!($code),
                message: std::fmt::format(format_args!($message)),
                help: None$(.or(Some(std::fmt::format(format_args!($help)))))?,
                notes: Vec::new(),
            }
        }
    )*};
}
pub(crate) use problems;
