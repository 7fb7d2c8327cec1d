//! The few lines around a location, made fit for a terminal. Given a whole file, miette would walk
//! through all of it for each message, and print a line however long it is.

use crate::compiler::diagnostic::Location;
use crate::console::steers_terminal;
use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use std::ops::Range;

/// The most bytes that are shown of a location, and on each side of it.
const REACH: usize = 400;

/// How many lines miette shows on each side.
const LINES: usize = 1;

#[derive(Debug)]
pub struct Window {
    name: String,
    text: String,
    /// The location in `text`.
    pub span: Range<usize>,
    /// Where `text` starts in the file, from zero.
    line: usize,
    column: usize,
}

impl Window {
    pub fn new(name: String, location: &Location) -> Window {
        let (file, span) = (&*location.text, &location.span);
        let from = file.floor_char_boundary(span.start);
        let to = file.floor_char_boundary(span.end.clamp(from, from + REACH));
        let near = file.floor_char_boundary(from.saturating_sub(REACH));
        // Whole lines, unless the location's own is too long.
        let earlier = || file[near..from].rmatch_indices('\n').map(|(at, _)| near + at + 1);
        let start = earlier()
            .nth(LINES)
            .or_else(|| earlier().next_back().filter(|_| near > 0))
            .unwrap_or(near);
        let far = file.floor_char_boundary(to + REACH);
        let end = file[to..far].match_indices('\n').nth(LINES).map_or(far, |(at, _)| to + at + 1);
        let before = &file.as_bytes()[..start];
        let is_lone_return = |&at: &usize| file.as_bytes().get(at + 1) != Some(&b'\n');
        let returns = memchr::memchr_iter(b'\r', before).filter(is_lone_return).count();
        Window {
            name,
            text: harmless(&file[start..end]),
            span: from - start..to - start,
            line: memchr::memchr_iter(b'\n', before).count() + returns,
            column: start - memchr::memrchr2(b'\n', b'\r', before).map_or(0, |end| end + 1),
        }
    }
}

/// `text` without what would steer a terminal, and with every byte at its old offset.
fn harmless(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        match c {
            '\r' if !text[at..].starts_with("\r\n") => clean.push('\n'),
            '\t' | '\n' | '\r' => clean.push(c),
            _ if steers_terminal(c) => clean.extend(std::iter::repeat_n('?', c.len_utf8())),
            _ => clean.push(c),
        }
    }
    clean
}

impl SourceCode for Window {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let part = self.text.read_span(span, lines_before, lines_after)?;
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            part.data(),
            *part.span(),
            self.line + part.line(),
            part.column() + if part.line() == 0 { self.column } else { 0 },
            part.line_count(),
        )))
    }
}
