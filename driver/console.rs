//! Printing that survives a closed pipe, and keeps users' text from steering the terminal.

use std::borrow::Cow;
use std::io::{self, Write};

/// Writes to standard output. A reader that has gone away is no reason to stop a build.
pub fn out(text: &str) {
    let mut stdout = io::stdout().lock();
    let _ = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
}

/// Writes to standard error.
pub fn err(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Control characters, and those that change the direction of text.
pub fn steers_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` on one line, with such characters spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(steers_terminal) {
        return text.into();
    }
    let spell = |c| if steers_terminal(c) { c.escape_default().to_string() } else { c.into() };
    text.chars().map(spell).collect()
}

/// "1 module", "4,096 modules".
pub fn counted(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", indicatif::HumanCount(count as u64))
}
