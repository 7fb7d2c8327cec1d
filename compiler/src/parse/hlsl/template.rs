//! The parameters and arguments of templates, and declarations whose names have a path.

use super::syntax::{Argument, Declaration, Name, Template, TemplateParameter, TypeId};
use super::{Parser, problems};
use crate::lex::Token;
use crate::parse::parser::NESTED;
use std::mem::replace;

/// What the first name of a declaration says of the whole.
#[derive(Default)]
pub struct Head {
    is_template: bool,
    name: Option<Name>,
    /// What stands before its last `::`, and whether that has arguments.
    owner: Option<(TypeId, bool)>,
    pattern: Option<Vec<Argument>>,
}

impl Parser<'_> {
    /// A declaration, after any lists of template parameters.
    pub fn whole_declaration(&mut self) -> Declaration {
        let (types, mut lists) = (self.state.known.types.len(), Vec::new());
        while self.peek(1) == Token::LESS && self.eat_word("template") {
            lists.push(self.angled(Self::template_parameter));
        }
        // An explicit instantiation asks for nothing that a use does not.
        if self.eat_word("template") {
            self.skip_statement(self.at);
            return Declaration::Broken(Vec::new());
        }
        let (parameters, is_template) = (types..self.state.known.types.len(), !lists.is_empty());
        let outer = replace(&mut self.state.head, Head { is_template, ..Head::default() });
        let was_deferred = self.state.is_deferred;
        self.state.is_deferred |= is_template;
        let inner = self.nested(NESTED, Self::plain_declaration);
        self.state.is_deferred = was_deferred;
        self.state.known.types.drain(parameters);
        let head = replace(&mut self.state.head, outer);
        self.wrapped(inner, head, lists)
    }

    /// In `template<A> template<B> S<A>::f`, the first list is the owner's, and the last is `f`'s.
    fn wrapped(
        &mut self,
        mut inner: Declaration,
        head: Head,
        mut lists: Vec<Vec<TemplateParameter>>,
    ) -> Declaration {
        let (name, mut pattern) = (head.name.unwrap_or_else(|| self.no_name()), head.pattern);
        let is_in_template = head.owner.is_some_and(|owner| owner.1);
        let of_owner =
            is_in_template.then(|| if lists.is_empty() { Vec::new() } else { lists.remove(0) });
        if let Some(parameters) = lists.pop() {
            let (pattern, id) = (pattern.take(), self.add_declaration(inner));
            inner = Declaration::Template(Template { parameters, name, pattern, inner: id });
        }
        if !lists.is_empty() || pattern.is_some() || head.is_template && head.name.is_none() {
            self.report(name.token, problems::template_heads());
        }
        if let Some((owner, _)) = head.owner {
            inner = Declaration::Outside { owner, inner: self.add_declaration(inner) };
        }
        let Some(parameters) = of_owner else { return inner };
        Declaration::Template(Template {
            parameters,
            name,
            pattern: None,
            inner: self.add_declaration(inner),
        })
    }

    /// The last word of the name that a declaration is about.
    pub fn declared_name(&mut self) -> Name {
        if self.state.head.name.is_some() {
            return self.name();
        }
        let token = self.index();
        let mut words = if self.is_plain_name() { Vec::new() } else { self.words_of_path() };
        let (name, pattern) = match words.pop() {
            Some(last) => (last.name, last.arguments),
            None => (self.name(), None),
        };
        let has_arguments = words.iter().any(|word| word.arguments.is_some());
        if self.state.head.is_template && words.is_empty() {
            self.state.known.templates.push(name.symbol);
        }
        self.state.is_deferred |= has_arguments;
        let owner =
            (!words.is_empty()).then(|| (self.add_type(self.joined(words), token), has_arguments));
        self.state.head = Head { name: Some(name), owner, pattern, ..self.state.head };
        name
    }

    /// Whether the current declaration stands outside the struct or namespace that it is part of.
    pub fn is_outside(&self) -> bool {
        self.state.head.owner.is_some()
    }

    /// With the brackets. Of a `>>`, the second half is left.
    fn angled<T>(&mut self, element: impl FnMut(&mut Self) -> T) -> Vec<T> {
        self.expect(Token::LESS);
        let is_empty = matches!(self.token, Token::GREATER | Token::SHIFT_RIGHT | Token::END);
        let elements =
            if is_empty { Vec::new() } else { self.enclosed(true, |it| it.separated(element)) };
        match self.token {
            Token::SHIFT_RIGHT => self.token = Token::GREATER,
            _ => self.expect(Token::GREATER),
        }
        elements
    }

    fn template_parameter(&mut self) -> TemplateParameter {
        if self.word() == "template" {
            self.fail(problems::unsupported("templates as parameters of templates"));
        }
        let is_type = matches!(self.word(), "typename" | "class")
            && !(self.peek(1).is_name() && matches!(self.peek(2), Token::SCOPE | Token::LESS));
        let ty = if is_type {
            self.advance();
            None
        } else {
            self.words();
            Some(self.type_specifier())
        };
        if self.token == Token::ELLIPSIS {
            self.fail(problems::unsupported("variadic templates"));
        }
        let name = if self.token.is_name() { self.name() } else { self.no_name() };
        self.state.known.types.extend(is_type.then_some(name.symbol));
        TemplateParameter {
            name,
            ty,
            default: self.eat(Token::ASSIGN).then(|| self.type_or_value()),
        }
    }

    pub fn template_arguments(&mut self) -> Vec<Argument> {
        self.angled(Self::type_or_value)
    }

    /// What a comma or a closing bracket ends.
    pub fn type_or_value(&mut self) -> Argument {
        let ends = |token| {
            matches!(token, Token::COMMA | Token::GREATER | Token::SHIFT_RIGHT | Token::CLOSE_PAREN)
        };
        let is_type = self.token == Token::STRUCT
            || self.token.is_name() && self.peek(1).is_word() && self.word() != "sizeof"
            || self.starts_type_of()
            || self.starts_path(self.at)
                && ends(self.token_at(self.after_brackets(self.after_path(self.at))));
        match is_type {
            true => Argument::Type(self.words(), self.type_with_dimensions()),
            false => Argument::Value(self.conditional()),
        }
    }
}
