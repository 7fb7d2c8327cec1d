//! Joins lines that end in a backslash.

use std::borrow::Cow;
use std::ops::Range;

pub(super) struct Spliced<'a> {
    pub text: Cow<'a, str>,
    /// For each join, its offset in `text` and the bytes removed up to there.
    joins: Vec<(usize, usize)>,
}

impl<'a> Spliced<'a> {
    pub fn new(source: &'a str) -> Self {
        let (mut text, mut joins, mut copied) = (String::new(), Vec::new(), 0);
        for at in memchr::memchr_iter(b'\\', source.as_bytes()) {
            let length = match source.as_bytes()[at + 1..] {
                [b'\r', b'\n', ..] => 3,
                [b'\r' | b'\n', ..] => 2,
                _ => continue,
            };
            // In Shift-JIS and GBK, the byte of a backslash can be the second half of a character.
            if source[..at].ends_with(char::REPLACEMENT_CHARACTER) {
                continue;
            }
            text.push_str(&source[copied..at]);
            copied = at + length;
            joins.push((text.len(), copied - text.len()));
        }
        let text = if joins.is_empty() { source.into() } else { (text + &source[copied..]).into() };
        Spliced { text, joins }
    }

    /// Where stretches of the joined text stand in the source.
    pub fn source_spans(&self, joined: &[Range<u32>]) -> Vec<Range<u32>> {
        // With room for the end of the file.
        let mut spans = Vec::with_capacity(joined.len() + 1);
        spans.extend_from_slice(joined);
        if !self.joins.is_empty() {
            let moved = |offset: u32| self.source_offset(offset as usize) as u32;
            spans.iter_mut().for_each(|span| *span = moved(span.start)..moved(span.end - 1) + 1);
        }
        spans
    }

    fn source_offset(&self, offset: usize) -> usize {
        let before = &self.joins[..self.joins.partition_point(|&(at, _)| at <= offset)];
        offset + before.last().map_or(0, |&(_, removed)| removed)
    }
}
