//! Declarations: variables, structs, buffers and functions.

use super::syntax::{
    BaseType, Buffer, Declaration, Declarator, Function, Modifiers, Name, Parameter, Struct,
    TypeId, Variables,
};
use super::{Parser, problems};
use crate::lex::Token;
use crate::parse::problems as common;

impl Parser<'_> {
    pub fn whole_declaration(&mut self) -> Declaration {
        let is_typedef = self.word() == "typedef";
        if is_typedef {
            self.advance();
        }
        let modifiers = self.modifiers();
        if matches!(self.word(), "cbuffer" | "tbuffer") && !is_typedef {
            return Declaration::Buffer(self.buffer(modifiers));
        }
        match self.member(modifiers) {
            Declaration::Variables(variables) if is_typedef => {
                self.state.types.extend(variables.declarators.iter().map(|it| it.name.symbol));
                Declaration::Typedef(variables)
            }
            declaration => declaration,
        }
    }

    /// Variables or a function.
    fn member(&mut self, mut modifiers: Modifiers) -> Declaration {
        let ty = self.type_specifier();
        modifiers.words |= self.words();
        if self.token.is_name() && self.token_at(self.after_path(self.at)) == Token::OPEN_PAREN {
            return Declaration::Function(self.function(modifiers, ty));
        }
        let mut declarators = smallvec::SmallVec::new();
        let mut has_more = self.token != Token::SEMICOLON;
        while has_more {
            declarators.push(self.declarator());
            has_more = self.eat(Token::COMMA);
        }
        self.semicolon();
        Declaration::Variables(Variables { modifiers, ty, declarators })
    }

    pub fn declarator(&mut self) -> Declarator {
        let name = self.name();
        self.declarator_of(name)
    }

    fn declarator_of(&mut self, name: Name) -> Declarator {
        let (dimensions, annotations) = (self.dimensions(), self.annotations());
        if self.token == Token::ASSIGN && self.text_of(self.peek(1)) == "sampler_state" {
            self.seek(self.at + 2);
        }
        // The state of a sampler is for effects, and means nothing to a shader.
        if self.token == Token::OPEN_BRACE {
            self.seek(self.after_braces(self.at));
        }
        let initializer = self.eat(Token::ASSIGN).then(|| self.initializer());
        Declarator { name, dimensions, annotations, initializer }
    }

    /// After `struct` or `class`.
    pub fn structure(&mut self) -> BaseType {
        let is_named = self.token != Token::OPEN_BRACE;
        let name = if is_named { self.qualified_name() } else { self.no_name() };
        match self.token {
            Token::OPEN_BRACE => {}
            Token::COLON => self.fail(problems::unsupported("base classes")),
            _ => return BaseType::Named(name.symbol),
        }
        self.state.types.push(name.symbol);
        let (members, methods) = self.members();
        BaseType::Struct(Box::new(Struct { name, members, methods }))
    }

    fn buffer(&mut self, modifiers: Modifiers) -> Buffer {
        let is_texture = self.word() == "tbuffer";
        self.advance();
        let name = if self.token.is_name() { self.label() } else { self.no_name() };
        let (annotations, (members, functions)) = (self.annotations(), self.members());
        if let Some(function) = functions.first() {
            self.report(function.name.token, problems::unsupported("functions in a buffer"));
        }
        let instance =
            (self.token.is_name() && self.peek(1) == Token::SEMICOLON).then(|| self.name());
        Buffer { modifiers, is_texture, name, annotations, members, instance }
    }

    /// With their braces.
    fn members(&mut self) -> (Vec<Variables>, Vec<Function>) {
        self.expect(Token::OPEN_BRACE);
        let (mut variables, mut functions) = (Vec::new(), Vec::new());
        while !matches!(self.token, Token::CLOSE_BRACE | Token::END) {
            if self.eat(Token::SEMICOLON) {
                continue;
            }
            let (start, modifiers) = (self.at, self.modifiers());
            match self.member(modifiers) {
                Declaration::Function(function) => functions.push(function),
                Declaration::Variables(members) => variables.push(members),
                _ => {}
            }
            if self.is_stuck {
                self.skip_statement(start);
                self.lost_member = true;
            }
        }
        self.expect(Token::CLOSE_BRACE);
        (variables, functions)
    }

    fn function(&mut self, modifiers: Modifiers, result: TypeId) -> Function {
        while self.peek(1) == Token::SCOPE && !self.is_stuck {
            self.state.owner.extend([self.word(), "::"]);
            self.seek(self.at + 2);
        }
        if self.word() == "operator" {
            self.fail(problems::unsupported("overloaded operators"));
        }
        let (name, parameters) = (self.name(), self.parameters());
        if self.word() == "const" {
            self.advance();
        }
        let (annotations, mut body) = (self.annotations(), None);
        match self.token {
            Token::OPEN_BRACE if self.in_body => self.fail(common::nested_function()),
            Token::OPEN_BRACE => {
                let (lost_member, types) = (self.lost_member, self.state.types.len());
                self.in_body = true;
                body = Some(self.compound());
                (self.in_body, self.lost_member) = (false, lost_member);
                self.state.types.truncate(types);
            }
            Token::SEMICOLON => self.semicolon(),
            _ => self.expected("`;` or `{`"),
        }
        Function { modifiers, result, name, parameters, annotations, body }
    }

    /// With their parentheses.
    fn parameters(&mut self) -> Vec<Parameter> {
        self.expect(Token::OPEN_PAREN);
        if self.peek(1) == Token::CLOSE_PAREN && self.word() == "void" {
            self.advance();
        }
        if self.eat(Token::CLOSE_PAREN) {
            return Vec::new();
        }
        let parameters = self.separated(|parser| {
            let (mut modifiers, ty) = (parser.modifiers(), parser.type_specifier());
            modifiers.words |= parser.words();
            let name = if parser.token.is_name() { parser.name() } else { parser.no_name() };
            Parameter { modifiers, ty, declarator: parser.declarator_of(name) }
        });
        self.expect(Token::CLOSE_PAREN);
        parameters
    }
}
