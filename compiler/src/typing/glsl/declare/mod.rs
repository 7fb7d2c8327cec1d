//! Declarations.

use super::checker::Checker;
use crate::glsl::Extensions;
use crate::parse::glsl::syntax::Declaration;

/// The extensions that change what a declaration means.
pub(super) const OBSERVED: Extensions = Extensions::of(&[]);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Defaults {}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modes {}

impl<'a> Checker<'a> {
    pub(super) fn declaration(&mut self, _declaration: &'a Declaration) {}
}
