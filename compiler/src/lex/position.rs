//! Where the tokens of a file stand.

use std::ops::Range;
use std::sync::Arc;

#[derive(Debug, Default, PartialEq)]
pub struct Layout {
    pub text: Arc<str>,
    spans: Vec<Range<u32>>,
    /// The offset of each line, and then one that is past them all.
    lines: Vec<u32>,
    is_ascii: bool,
}

/// The last place that was asked for, from which one nearby is quickly found.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    offset: u32,
    /// These two count from zero.
    line: usize,
    column: u32,
}

impl Layout {
    pub(super) fn new(text: Arc<str>, mut spans: Vec<Range<u32>>) -> Layout {
        let bytes = text.as_bytes();
        spans.push(bytes.len() as u32..bytes.len() as u32);
        let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes);
        let breaks = breaks.filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        let lines =
            [0].into_iter().chain(breaks.map(|at| at as u32 + 1)).chain([u32::MAX]).collect();
        Layout { is_ascii: text.is_ascii(), text, spans, lines }
    }

    /// The bytes of a token. One past the last token is the end of the file.
    pub fn span(&self, token: u32) -> Range<usize> {
        let span = &self.spans[token as usize];
        span.start as usize..span.end as usize
    }

    /// Both count from one. `cursor` is new, or has been used with this layout alone.
    #[inline]
    pub fn line_and_column(&self, token: u32, cursor: &mut Cursor) -> (u32, u32) {
        let offset = self.spans[token as usize].start;
        if !(self.lines[cursor.line]..self.lines[cursor.line + 1]).contains(&offset) {
            let line = match self.lines[cursor.line + 1..] {
                [next, after, ..] if (next..after).contains(&offset) => cursor.line + 1,
                _ => self.lines.partition_point(|&start| start <= offset) - 1,
            };
            *cursor = Cursor { offset: self.lines[line], line, column: 0 };
        }
        if offset >= cursor.offset {
            cursor.column += self.characters(cursor.offset, offset);
        } else {
            cursor.column -= self.characters(offset, cursor.offset);
        }
        cursor.offset = offset;
        (cursor.line as u32 + 1, cursor.column + 1)
    }

    #[inline]
    fn characters(&self, from: u32, to: u32) -> u32 {
        let bytes = || self.text.as_bytes()[from as usize..to as usize].iter();
        let starts = || bytes().filter(|byte| !matches!(byte, 0x80..0xc0)).count();
        if self.is_ascii { to - from } else { starts() as u32 }
    }

    pub fn line(&self, token: u32) -> u32 {
        let offset = self.spans[token as usize].start;
        self.lines.partition_point(|&start| start <= offset) as u32
    }

    pub fn has_space_before(&self, token: u32) -> bool {
        token == 0 || self.span(token - 1).end != self.span(token).start
    }

    /// The text from one token to just before another.
    pub fn excerpt(&self, tokens: Range<u32>) -> &str {
        if tokens.is_empty() {
            return "";
        }
        &self.text[self.span(tokens.start).start..self.span(tokens.end - 1).end]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cursor_finds_tokens_in_any_order() {
        let text = "a /*é*/ b\r\nc\r\r  d";
        let spans =
            text.match_indices(['a', 'b', 'c', 'd']).map(|(at, _)| at as u32..at as u32 + 1);
        let layout = Layout::new(text.into(), spans.collect());
        let (places, mut cursor) = ([(1, 1), (1, 9), (2, 1), (4, 3), (4, 4)], Cursor::default());
        for token in [0, 1, 0, 2, 3, 4, 3, 1, 4, 2] {
            assert_eq!(layout.line_and_column(token, &mut cursor), places[token as usize]);
            assert_eq!(layout.line(token), places[token as usize].0);
        }
    }
}
