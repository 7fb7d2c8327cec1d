//! Declarations: variables, functions and other names for things.

use super::Parser;
use super::syntax::{
    Declaration, Declarator, Function, Modifiers, Name, Parameter, TypeId, Variables,
};
use crate::hlsl::entity::{CONVERSION, OPERATOR};
use crate::lex::Token;
use crate::parse::problems as common;
use smallvec::SmallVec;

impl Parser<'_> {
    /// What follows any lists of template parameters.
    pub fn plain_declaration(&mut self) -> Declaration {
        let declaration = match self.word() {
            "using" => self.using(),
            "namespace" => self.namespace_alias(),
            "static_assert" | "_Static_assert" => self.assertion(),
            "typedef" => return self.typedef(),
            _ => return self.variables_or_function(),
        };
        self.semicolon();
        declaration
    }

    fn typedef(&mut self) -> Declaration {
        self.advance();
        let (mut modifiers, ty) = (self.modifiers(), self.type_specifier());
        modifiers.words |= self.words();
        let first = self.name();
        let types = self.variables(modifiers, ty, first);
        self.state.known.types.extend(types.declarators.iter().map(|it| it.name.symbol));
        Declaration::Typedef(types)
    }

    fn using(&mut self) -> Declaration {
        self.advance();
        if self.eat_word("namespace") {
            return Declaration::Directive(self.plain_path());
        }
        if self.peek(1) != Token::ASSIGN {
            self.eat_word("typename");
            let (token, words) = (self.index(), self.words_of_path());
            let name = words.last().map_or_else(|| self.no_name(), |last| last.name);
            return Declaration::Using(self.add_type(self.joined(words), token), name);
        }
        let name = self.declared_name();
        self.advance();
        let (modifiers, ty) = (self.modifiers(), self.type_with_dimensions());
        self.state.known.types.push(name.symbol);
        let declarators = [self.declarator_of(name)].into();
        Declaration::Typedef(Variables { modifiers, ty, declarators })
    }

    fn namespace_alias(&mut self) -> Declaration {
        self.advance();
        let name = self.name();
        self.expect(Token::ASSIGN);
        Declaration::Namespace { name, alias_of: Some(self.plain_path()) }
    }

    fn assertion(&mut self) -> Declaration {
        self.advance();
        self.expect(Token::OPEN_PAREN);
        let (condition, message) =
            (self.assignment(), self.eat(Token::COMMA).then(|| self.assignment()));
        self.expect(Token::CLOSE_PAREN);
        Declaration::Assertion(condition, message)
    }

    fn variables_or_function(&mut self) -> Declaration {
        let mut modifiers = self.modifiers();
        if matches!(self.word(), "cbuffer" | "tbuffer") {
            return Declaration::Buffer(self.buffer(modifiers));
        }
        // The result of a conversion follows its name.
        if self.text_of(self.token_at(self.after_path(self.at) - 1)) == OPERATOR {
            let name = self.declared_name();
            if &self.symbols[name.symbol] != CONVERSION {
                self.expected("a type");
            }
            let result = self.type_specifier();
            return Declaration::Function(self.function(modifiers, result, name));
        }
        let ty = self.type_specifier();
        modifiers.words |= self.words();
        if self.eat(Token::SEMICOLON) {
            return Declaration::Variables(Variables {
                modifiers,
                ty,
                declarators: Default::default(),
            });
        }
        let name = if self.starts_width() { self.no_name() } else { self.declared_name() };
        match self.token {
            Token::OPEN_PAREN => Declaration::Function(self.function(modifiers, ty, name)),
            _ => Declaration::Variables(self.variables(modifiers, ty, name)),
        }
    }

    /// From after the first name.
    fn variables(&mut self, modifiers: Modifiers, ty: TypeId, first: Name) -> Variables {
        let mut declarators: SmallVec<_, _> = SmallVec::from([self.declarator_of(first)]);
        while self.eat(Token::COMMA) {
            declarators.push(self.declarator());
        }
        self.semicolon();
        Variables { modifiers, ty, declarators }
    }

    /// A name after a colon is a semantic, even if a constant has it too.
    fn starts_width(&self) -> bool {
        self.token == Token::COLON && !self.peek(1).is_word()
    }

    pub fn declarator(&mut self) -> Declarator {
        let name = if self.starts_width() { self.no_name() } else { self.name() };
        self.declarator_of(name)
    }

    fn declarator_of(&mut self, name: Name) -> Declarator {
        let dimensions = self.dimensions();
        let width = (self.starts_width() && self.eat(Token::COLON)).then(|| self.conditional());
        let annotations = self.annotations();
        if self.token == Token::ASSIGN && self.text_of(self.peek(1)) == "sampler_state" {
            self.seek(self.at + 2);
        }
        // The state of a sampler is for effects, and means nothing to a shader.
        if self.token == Token::OPEN_BRACE {
            self.seek(self.after_braces(self.at));
        }
        let initializer = self.eat(Token::ASSIGN).then(|| self.initializer());
        Declarator { name, dimensions, width, annotations, initializer }
    }

    /// From after its name.
    fn function(&mut self, modifiers: Modifiers, result: TypeId, name: Name) -> Function {
        let parameters = self.parameters();
        self.eat_word("const");
        let (annotations, mut body) = (self.annotations(), None);
        match self.token {
            Token::OPEN_BRACE if self.in_body => self.fail(common::nested_function()),
            Token::OPEN_BRACE => {
                let (lost_member, types) = (self.lost_member, self.state.known.types.len());
                self.in_body = true;
                body = Some(self.compound());
                (self.in_body, self.lost_member) = (false, lost_member);
                self.state.known.types.truncate(types);
            }
            Token::SEMICOLON => self.semicolon(),
            _ => self.expected("`;` or `{`"),
        }
        let is_deferred = self.state.is_deferred;
        Function { modifiers, result, name, parameters, annotations, body, is_deferred }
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
