//! The table of macros, `#define` and `#undef`.

use super::problems;
use super::run::{Carried, Cursor, Preprocessor, Source};
use super::trace::Spot;
use crate::base::Id;
use crate::glsl::Extension::EXT_spirv_intrinsics;
use crate::lex::{self, Directive, DirectiveKind, Token};
use crate::source::EntryId;
use rustc_hash::FxHashMap;

const MAX_PARAMETERS: usize = 256;

pub type MacroId = Id<Macro<'static>>;

#[derive(Clone, Copy)]
pub enum Macro<'db> {
    Written(Written<'db>),
    /// A predefined number.
    Value(Token),
    Line,
    File,
}

#[derive(Clone, Copy)]
pub struct Written<'db> {
    pub entry: EntryId,
    /// With the commas between them.
    pub parameters: Option<&'db [Token]>,
    pub body: Cursor<'db>,
    /// Whether the body has a `#` or `##`.
    pub operators: bool,
    /// Whether it is being expanded.
    pub busy: bool,
}

#[derive(Default)]
pub struct Macros<'db> {
    /// None for a name that is known to be no macro.
    by_name: FxHashMap<Token, Option<MacroId>>,
    pub all: Vec<Macro<'db>>,
}

impl Macros<'_> {
    /// Makes room for what a file with this many directives may define.
    #[inline]
    pub fn reserve(&mut self, directives: usize) {
        self.by_name.reserve(directives / 2);
        self.all.reserve(directives / 2);
    }
}

impl Written<'_> {
    pub fn arity(&self) -> usize {
        self.parameters.map_or(0, |list| list.len().div_ceil(2))
    }

    #[inline]
    pub fn parameter(&self, token: Token) -> Option<usize> {
        let list = self.parameters.filter(|_| token.is_word())?;
        list.iter().position(|&name| name == token).map(|index| index / 2)
    }
}

impl<'db, T: Carried> Preprocessor<'db, T> {
    #[inline]
    pub fn find_macro(&mut self, name: Token) -> Option<MacroId> {
        if !self.notable.may_contain(name) {
            return None;
        }
        match self.macros.by_name.get(&name) {
            Some(&known) => known,
            None if name.is_name() => self.predefined(name).map(|found| self.add(name, found)),
            None => None,
        }
    }

    fn add(&mut self, name: Token, definition: Macro<'db>) -> MacroId {
        let id = MacroId::new(self.macros.all.len());
        self.macros.all.push(definition);
        self.macros.by_name.insert(name, Some(id));
        self.notable.insert(name);
        id
    }

    pub fn define(&mut self, source: Source<'db>, line: &Directive) {
        let DirectiveKind::Define { adjoining, operators, .. } = line.kind else { return };
        let mut body = source.operands(line);
        let spot = body.spot;
        let Some(name) = self.macro_name(source, line, &mut body) else { return };
        let mut parameters = None;
        if adjoining && body.tokens.first() == Some(&Token::OPEN_PAREN) {
            parameters = self.parameters(&mut body);
            if parameters.is_none() {
                return self.malformed(source, line, "#define NAME(a, b) text");
            }
        } else if adjoining {
            self.report(body.spot, problems::no_space_after_macro_name(self.spelling(name)));
        }
        let new = Written { entry: source.entry, parameters, body, operators, busy: false };
        if operators && !self.check_operators(&new) {
            return;
        }
        // Among the macros of the command line, the last one wins.
        if let Some(old) = self.find_macro(name)
            && !self.setup.macros.contains(&source.entry)
        {
            self.check_redefinition(name, spot, old, &new);
        }
        self.add(name, Macro::Written(new));
    }

    pub fn undefine(&mut self, source: Source<'db>, directive: &Directive) {
        let mut operands = source.operands(directive);
        if let Some(name) = self.macro_name(source, directive, &mut operands) {
            self.macros.by_name.insert(name, None);
            self.expect_end(operands);
        }
    }

    /// Reads the name that a directive defines or undefines.
    fn macro_name(&mut self, source: Source, line: &Directive, rest: &mut Cursor) -> Option<Token> {
        let spot = rest.spot;
        let Some(name) = rest.next::<Token>().filter(|name| name.is_word()) else {
            let directive = self.spelling(source.lexed.tokens[line.start as usize + 1]);
            self.malformed(source, line, &format!("#{directive} NAME"));
            return None;
        };
        if let DirectiveKind::Define { ordinary: true, .. } = line.kind {
            return Some(name);
        }
        let text = self.spelling(name);
        let is_fixed = matches!(text, "__LINE__" | "__FILE__" | "__VERSION__");
        // Headers written with SPIR-V intrinsics announce the extensions that they implement.
        let is_extension = text.starts_with("GL_") && !self.enabled.contains(EXT_spirv_intrinsics);
        if is_extension || name == self.defined || (is_fixed && self.version.is_es()) {
            self.report(spot, problems::reserved_macro_name(text));
            return None;
        }
        if text.contains("__")
            && self.setup.hlsl.is_none()
            && !self.enabled.contains(EXT_spirv_intrinsics)
        {
            self.report(spot, problems::double_underscore_macro(text));
        }
        Some(name)
    }

    /// Reads `(a, b)`.
    fn parameters(&mut self, rest: &mut Cursor<'db>) -> Option<&'db [Token]> {
        let close = rest.tokens.iter().position(|&token| token == Token::CLOSE_PAREN)?;
        let list = &rest.tokens[1..close];
        if list.len() > 2 * MAX_PARAMETERS {
            self.stop(rest.spot, problems::too_many_macro_parameters(MAX_PARAMETERS));
            return None;
        }
        for (index, &token) in list.iter().enumerate() {
            match index % 2 {
                0 if token.is_word() && list[..index].contains(&token) => {
                    let problem = problems::repeated_macro_parameter(self.spelling(token));
                    self.report(rest.spot.plus(1 + index), problem);
                }
                0 if token.is_word() => {}
                1 if token == Token::COMMA && index + 1 < list.len() => {}
                _ => return None,
            }
        }
        rest.skip(close + 1);
        Some(list)
    }

    fn check_operators(&mut self, definition: &Written) -> bool {
        let Cursor { tokens, spot } = definition.body;
        for (index, &token) in tokens.iter().enumerate() {
            let next = tokens.get(index + 1).copied();
            let problem = match token {
                Token::HASH | Token::PASTE if self.version.is_es() => {
                    self.report(spot.plus(index), problems::operator_in_es(self.spelling(token)));
                    continue;
                }

                Token::PASTE if next == Some(Token::HASH) => problems::misplaced_paste(),
                Token::HASH
                    if definition.parameters.is_some()
                        && next.and_then(|next| definition.parameter(next)).is_none() =>
                {
                    problems::misplaced_stringize()
                }
                _ => continue,
            };
            self.report(spot.plus(index), problem);
            return false;
        }
        true
    }

    fn check_redefinition(&mut self, name: Token, spot: Spot, old: MacroId, new: &Written) {
        let is_same = match &self.macros.all[old.index()] {
            Macro::Written(old) => {
                (old.parameters, old.body.tokens) == (new.parameters, new.body.tokens)
                    && self.spacing(old).eq(self.spacing(new))
            }
            Macro::Value(value) => new.parameters.is_none() && new.body.tokens == [*value],
            Macro::Line | Macro::File => true,
        };
        if !is_same {
            self.report(spot, problems::macro_redefined(self.spelling(name)));
        }
    }

    /// For each token of a body but the first, whether a space is before it.
    fn spacing(&self, definition: &Written) -> impl Iterator<Item = bool> + use<'db, T> {
        let (db, file) = (self.db, self.db.files()[definition.entry].file);
        let Cursor { tokens, spot } = definition.body;
        (1..tokens.len())
            .map(move |index| lex::layout(db, file).has_space_before(spot.plus(index).token))
    }
}
