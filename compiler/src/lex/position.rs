//! Where the tokens of a file stand.

use std::ops::Range;
use std::sync::Arc;

#[derive(Debug, Default, PartialEq)]
pub struct Layout {
    pub text: Arc<str>,
    spans: Vec<Range<u32>>,
    /// The line and column of each token, from one.
    starts: Vec<(u32, u32)>,
}

impl Layout {
    pub(super) fn new(text: Arc<str>, mut spans: Vec<Range<u32>>) -> Layout {
        let (bytes, is_ascii) = (text.as_bytes(), text.is_ascii());
        spans.reserve_exact(1);
        spans.push(bytes.len() as u32..bytes.len() as u32);
        let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes);
        let mut breaks = breaks.filter(|&at| !bytes[at..].starts_with(b"\r\n")).peekable();
        let (mut at, mut line, mut column) = (0, 1, 1);
        let advance = |span: &Range<u32>| {
            let start = span.start as usize;
            while let Some(end) = breaks.next_if(|&end| end < start) {
                (at, line, column) = (end + 1, line + 1, 1);
            }
            let characters = || bytes[at..start].iter().filter(|byte| !matches!(byte, 0x80..0xc0));
            column += if is_ascii { start - at } else { characters().count() } as u32;
            at = start;
            (line, column)
        };
        let starts = spans.iter().map(advance).collect();
        Layout { text, spans, starts }
    }

    /// The bytes of a token. One past the last token is the end of the file.
    pub fn span(&self, token: u32) -> Range<usize> {
        let span = &self.spans[token as usize];
        span.start as usize..span.end as usize
    }

    pub fn line_and_column(&self, token: u32) -> (u32, u32) {
        self.starts[token as usize]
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
