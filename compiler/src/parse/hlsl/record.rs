//! Structs, enums and buffers.

use super::Parser;
use super::syntax::{BaseType, Buffer, Declaration, DeclarationId, Enum, Modifiers, Name, Struct};
use crate::hlsl::words::Words;
use crate::lex::Token;

impl Parser<'_> {
    /// The name of the struct or enum that is declared here. None if it is only named, as in
    /// `struct S s;`.
    fn type_name(&mut self) -> Option<Name> {
        let opens = |token| matches!(token, Token::OPEN_BRACE | Token::COLON);
        if opens(self.token) {
            return Some(self.no_name());
        }
        let next = self.token_at(self.after_path(self.at));
        let name = (opens(next) || next == Token::SEMICOLON).then(|| self.declared_name())?;
        self.state.known.types.push(name.symbol);
        Some(name)
    }

    /// After `struct`, `class` or `interface`.
    pub fn structure(&mut self) -> BaseType {
        // Such as `[raypayload]`, which asks only for checks.
        self.attributes(&mut Vec::new());
        let Some(name) = self.type_name() else {
            return if self.is_plain_name() { BaseType::Mention(self.name()) } else { self.path() };
        };
        self.note_member(name);
        let bases =
            if self.eat(Token::COLON) { self.separated(Self::type_specifier) } else { Vec::new() };
        let (outer, was_deferred) = (self.state.path.len(), self.state.is_deferred);
        let text = &self.symbols[name.symbol];
        self.state.is_deferred |= self.in_body || text.is_empty() || self.is_outside();
        self.state.path.extend([text, "::"]);
        let members = (self.token != Token::SEMICOLON).then(|| {
            let members = self.members();
            members.into_iter().map(|member| self.add_member(member)).collect()
        });
        self.state.path.truncate(outer);
        self.state.is_deferred = was_deferred;
        BaseType::Struct(Box::new(Struct { name, bases, members }))
    }

    fn add_member(&mut self, member: Declaration) -> DeclarationId {
        match &member {
            Declaration::Function(function) if function.body.is_some() && !function.is_deferred => {
                return self.add_later_part(member);
            }
            Declaration::Function(function) => self.note_member(function.name),
            Declaration::Template(template) => self.note_member(template.name),
            Declaration::Using(_, name) => self.note_member(*name),
            Declaration::Variables(fields) if !fields.modifiers.words.contains(Words::STATIC) => {}
            Declaration::Variables(list) | Declaration::Typedef(list) => {
                list.declarators.iter().for_each(|it| self.note_member(it.name));
            }
            _ => {}
        }
        self.add_declaration(member)
    }

    /// With their braces.
    fn members(&mut self) -> Vec<Declaration> {
        self.expect(Token::OPEN_BRACE);
        let (mut members, in_body) = (Vec::new(), std::mem::take(&mut self.in_body));
        while !matches!(self.token, Token::CLOSE_BRACE | Token::END) {
            if self.eat(Token::SEMICOLON) {
                continue;
            }
            let start = self.at;
            members.push(self.enclosed(false, Self::whole_declaration));
            if self.is_stuck {
                self.skip_statement(start);
                self.lost_member = true;
            }
        }
        self.in_body = in_body;
        self.expect(Token::CLOSE_BRACE);
        members
    }

    /// After `enum`.
    pub fn enumeration(&mut self) -> BaseType {
        let is_scoped = self.eat(Token::STRUCT) || self.eat_word("class");
        let Some(name) = self.type_name() else { return self.path() };
        self.note_member(name);
        let underlying = self.eat(Token::COLON).then(|| self.type_specifier());
        let mut values = Vec::new();
        if self.eat(Token::OPEN_BRACE) {
            let mut has_more = self.token != Token::CLOSE_BRACE;
            while has_more {
                let name = self.name();
                self.note_member(name);
                values.push((name, self.eat(Token::ASSIGN).then(|| self.conditional())));
                has_more = self.eat(Token::COMMA) && self.token != Token::CLOSE_BRACE;
            }
            self.expect(Token::CLOSE_BRACE);
        }
        BaseType::Enum(Box::new(Enum { name, is_scoped, underlying, values }))
    }

    pub fn buffer(&mut self, modifiers: Modifiers) -> Buffer {
        let is_texture = self.word() == "tbuffer";
        self.advance();
        let name = if self.token.is_name() { self.label() } else { self.no_name() };
        let (annotations, mut members, mut types) = (self.annotations(), Vec::new(), Vec::new());
        for member in self.members() {
            match member {
                Declaration::Variables(variables) => members.push(variables),
                Declaration::Typedef(_) => types.push(self.add_declaration(member)),
                _ => _ = self.add_later_part(member),
            }
        }
        let instance =
            (self.token.is_name() && self.peek(1) == Token::SEMICOLON).then(|| self.name());
        Buffer { modifiers, is_texture, name, annotations, types, members, instance }
    }
}
