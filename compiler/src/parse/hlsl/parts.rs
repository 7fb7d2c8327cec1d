//! Takes an item apart into what is typed on its own.

use super::Parser;
use super::syntax::{Declaration, DeclarationId, Name, Part};
use crate::hlsl::entity::GLOBALS;
use crate::lex::Token;
use crate::parse::parser::{NESTED, Rules};
use crate::parse::problems;
use std::mem::take;

impl Parser<'_> {
    /// Up to the end of the item, or to the brace that closes the namespace.
    pub fn members_of_namespace(&mut self, is_open: bool) {
        loop {
            match self.token {
                Token::END => return,
                Token::CLOSE_BRACE if is_open => return,
                Token::CLOSE_BRACE => {
                    let token = self.advance();
                    self.report(token, problems::unmatched_brace());
                }
                Token::SEMICOLON => _ = self.advance(),
                _ if self.word() == "namespace" && self.peek(2) != Token::ASSIGN => {
                    self.advance();
                    self.nested(NESTED, Self::namespace);
                }
                _ => self.add_parts(Self::declaration),
            }
        }
    }

    /// From its name on. `namespace a::b` is `b` in `a`.
    fn namespace(&mut self) {
        let outer = self.state.path.len();
        if self.token != Token::OPEN_BRACE {
            let word = self.word();
            self.add_parts(|parser| Declaration::Namespace { name: parser.name(), alias_of: None });
            self.state.path.extend([word, "::"]);
        }
        if self.eat(Token::SCOPE) {
            self.nested(NESTED, Self::namespace);
        } else if self.tokens.get(self.at..) == Some(&[Token::OPEN_BRACE]) {
            // Its members are items of their own.
            self.advance();
            self.state.known.namespace = Some(self.symbols.intern(&self.state.path));
        } else {
            self.expect(Token::OPEN_BRACE);
            self.members_of_namespace(true);
            self.expect(Token::CLOSE_BRACE);
        }
        self.state.path.truncate(outer);
    }

    pub fn add_declaration(&mut self, declaration: Declaration) -> DeclarationId {
        self.out.declarations.push(declaration);
        self.out.declarations.len() - 1
    }

    /// Adds a member that is typed on its own, after the current declaration.
    pub fn add_later_part(&mut self, member: Declaration) -> DeclarationId {
        let id = self.add_declaration(member);
        self.state.later.push((id, self.symbols.intern(&self.state.path)));
        id
    }

    /// Adds a declaration, and then those of its members that are parts.
    fn add_parts(&mut self, read: impl FnOnce(&mut Self) -> Declaration) {
        let first_name = self.out.names.len();
        self.named.clear();
        let declaration = read(self);
        let mut later = take(&mut self.state.later);
        if matches!(declaration, Declaration::Broken(_)) {
            later.clear();
        }
        if matches!(declaration, Declaration::Variables(_)) {
            self.out.names.push(self.symbols.intern(GLOBALS));
        }
        let part = Part {
            declaration: self.add_declaration(declaration),
            path: self.symbols.intern(&self.state.path),
            names: first_name..self.out.names.len(),
            selected: self.state.selected.drain(..).collect(),
            members: take(&mut self.state.members),
        };
        let member = |(declaration, path)| Part { declaration, path, ..part.clone() };
        let later: Vec<Part> = later.into_iter().map(member).collect();
        self.state.parts.push(part);
        self.state.parts.extend(later);
    }

    /// Notes a name that a struct or an enum declares, which a template declares only once it is
    /// instantiated.
    pub fn note_member(&mut self, name: Name) {
        if self.state.is_deferred && !self.in_body {
            self.state.members.push(name.symbol);
        }
    }
}
