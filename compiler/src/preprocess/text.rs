//! The preprocessed text, as `-E` prints it. Compiling it gives the same module and the same lines.

use super::trace::{Spot, Trace};
use crate::lex::{Class, Token};
use std::borrow::Cow;

/// A longer run of empty lines becomes a `#line`.
const MAX_GAP: u32 = 1000;

impl Trace<'_> {
    pub fn text(&self) -> String {
        let profile = if self.version.is_es() { " es" } else { "" };
        let text = format!("#version {}{profile}\n", self.version.number);
        let mut writer = Writer { trace: self, text, file: None, line: 2, previous: None };
        let mut kept = self.record.kept.iter().peekable();
        for offset in 0..=self.tokens.len() {
            while let Some(&(_, hash, end)) = kept.next_if(|directive| directive.0 <= offset) {
                writer.directive(hash, end);
            }
            if let Some(traced) = self.tokens.get(offset) {
                writer.token(traced.token, traced.spot);
            }
        }
        writer.end_line();
        writer.text
    }
}

struct Writer<'a> {
    trace: &'a Trace<'a>,
    text: String,
    /// None while nothing but the source's own name has been needed.
    file: Option<Cow<'a, str>>,
    line: u32,
    /// The last token of the current line.
    previous: Option<Token>,
}

impl Writer<'_> {
    fn directive(&mut self, hash: Spot, end: u32) {
        let Trace { db, record, .. } = self.trace;
        self.end_line();
        self.move_to(hash);
        let text = record.layout(*db, hash).excerpt(hash.token..end);
        self.text.extend([text, "\n"]);
        self.line += 1 + text.matches('\n').count() as u32;
    }

    fn token(&mut self, token: Token, spot: Spot) {
        self.move_to(spot);
        let indent = || self.trace.record.column(self.trace.db, spot) as usize - 1;
        let spaces = self.previous.map_or_else(indent, |last| is_spaced(last, token).into());
        self.text.extend(std::iter::repeat_n(' ', spaces.min(80)));
        self.text.push_str(token.spelling(&self.trace.db.store().types.symbols));
        self.previous = Some(token);
    }

    fn end_line(&mut self) {
        if self.previous.take().is_some() {
            self.text.push('\n');
            self.line += 1;
        }
    }

    /// Goes to the file and line of a token.
    fn move_to(&mut self, spot: Spot) {
        let Trace { db, record, version, .. } = self.trace;
        let (file, line) = (record.file_name(*db, spot), record.line(*db, spot));
        let is_new_file = match &self.file {
            Some(current) => *current != file,
            None => file != record.file_name(*db, Spot::default()),
        };
        // The rest of a macro's body stays on the line of an argument that came later.
        let is_body = record.site(spot) != spot && self.previous.is_some();
        if !is_new_file && (line == self.line || (is_body && line < self.line)) {
            return;
        }
        self.end_line();
        let number = line.saturating_sub((!version.is_es() && version.number < 330).into());
        if is_new_file {
            if self.file.is_none() {
                self.text.push_str("#extension GL_GOOGLE_cpp_style_line_directive : enable\n");
            }
            self.text.push_str(&format!("#line {number} \"{}\"\n", file.replace(['"', '\n'], "_")));
            self.file = Some(file);
        } else if let Some(gap) = line.checked_sub(self.line).filter(|&gap| gap <= MAX_GAP) {
            self.text.extend(std::iter::repeat_n('\n', gap as usize));
        } else {
            self.text.push_str(&format!("#line {number}\n"));
        }
        self.line = line;
    }
}

/// No two tokens that could run together are left without a space.
fn is_spaced(before: Token, after: Token) -> bool {
    match (before, after) {
        (Token::OPEN_PAREN | Token::OPEN_BRACKET, _) => false,
        (Token::DOT, _) => !after.is_word(),
        (_, Token::DOT) => before.class() == Class::Number,
        (_, Token::SEMICOLON | Token::COMMA | Token::CLOSE_PAREN | Token::CLOSE_BRACKET) => false,
        (Token::IF | Token::FOR | Token::WHILE | Token::SWITCH | Token::RETURN, _) => true,
        (_, Token::OPEN_PAREN) => !before.is_word(),
        _ => after != Token::OPEN_BRACKET,
    }
}
