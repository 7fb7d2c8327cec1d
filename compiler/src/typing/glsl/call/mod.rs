//! Calls of functions, built in or declared.

mod argument;
mod builtin;
mod cooperative;
mod declared;
mod describe;
mod image;
mod memory;
mod overload;
mod pattern;
mod problems;
mod tensor;

use super::checker::Checker;
use crate::base::{List, Symbol, TokenIndex};
use crate::glsl::Extensions;
use crate::parse::glsl::syntax as s;
use crate::tree::{Binding, ExprId, ExprKind};
use crate::types::Type;
use smallvec::SmallVec;

/// The extensions that change what a call means.
pub(super) const OBSERVED: Extensions = Extensions::of(&[]);

/// A call whose arguments have been typed, none with an error.
struct Call<'a> {
    symbol: Symbol,
    name: &'a str,
    arguments: SmallVec<ExprId, 8>,
    /// As the source gives them, before any conversion.
    types: SmallVec<Type, 8>,
    token: TokenIndex,
}

impl Checker<'_> {
    pub(super) fn call(&mut self, symbol: Symbol, arguments: List, token: TokenIndex) -> ExprId {
        let name = self.text(symbol);
        let mut call =
            Call { symbol, name, arguments: SmallVec::new(), types: SmallVec::new(), token };
        for &argument in &self.syntax.expr_lists[arguments] {
            let argument = self.argument(argument);
            call.arguments.push(argument);
            call.types.push(self[argument].ty);
        }
        match self.scopes.get(symbol) {
            None | Some(Binding::Function(_)) if !call.types.contains(&Type::Error) => {
                self.resolve(&mut call)
            }
            None | Some(Binding::Function(_) | Binding::Error) => self.hole(token),
            Some(_) => self.fail(token, problems::not_a_function(name)),
        }
    }

    /// An expression or, as some built-in functions take, the name of a function.
    fn argument(&mut self, id: s::ExprId) -> ExprId {
        let s::Expr { kind, token } = self.syntax.exprs[id];
        if let s::ExprKind::Name(name) = kind
            && let Some(Binding::Function(signature)) = self.scopes.get(name)
        {
            self.note_call(signature, token);
            return self.add(ExprKind::Function(signature), Type::Function, token);
        }
        self.expr(id)
    }
}
