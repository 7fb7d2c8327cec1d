//! Calls of functions, built in or declared.

use super::checker::Checker;
use crate::base::{List, Symbol, TokenIndex};
use crate::glsl::Extensions;
use crate::tree::ExprId;

/// The extensions that change what a call means.
pub(super) const OBSERVED: Extensions = Extensions::of(&[]);

impl Checker<'_> {
    pub(super) fn call(&mut self, _name: Symbol, _arguments: List, token: TokenIndex) -> ExprId {
        self.hole(token)
    }
}
