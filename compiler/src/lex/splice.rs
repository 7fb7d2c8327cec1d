//! Joins lines that end in a backslash.

use std::borrow::Cow;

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

    /// Where a byte of the joined text stands in the source.
    pub fn source_offset(&self, offset: usize) -> usize {
        let before = &self.joins[..self.joins.partition_point(|&(at, _)| at <= offset)];
        offset + before.last().map_or(0, |&(_, removed)| removed)
    }
}
