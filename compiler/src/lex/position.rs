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
        spans.push(text.len() as u32..text.len() as u32);
        let (bytes, mut at, mut line, mut column) = (text.as_bytes(), 0, 1, 1);
        let mut advance = |span: &Range<u32>| {
            while at < span.start as usize {
                match bytes[at..] {
                    [b'\r', b'\n', ..] | [0x80..0xc0, ..] => {}
                    [b'\r' | b'\n', ..] => (line, column) = (line + 1, 1),
                    _ => column += 1,
                }
                at += 1;
            }
            (line, column)
        };
        let starts = spans.iter().map(&mut advance).collect();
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
