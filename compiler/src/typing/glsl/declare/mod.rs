//! Declarations.

use super::Dialect;
use super::checker::Checker;
use crate::base::{Problem, Symbol, TokenIndex};
use crate::glsl::Extensions;
use crate::options::{LanguageOptions, Stage};
use crate::parse::glsl::syntax::{Declaration, TypeId};
use crate::tree::{Binding, Pipeline};
use crate::types::{Type, Types};

/// The extensions that change what a declaration means.
pub(super) const OBSERVED: Extensions = Extensions::of(&[]);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Defaults {}

impl Defaults {
    pub fn initial(_dialect: &Dialect, _stage: Stage) -> Defaults {
        Defaults {}
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modes {}

impl Modes {
    pub fn finish(
        &self,
        _types: &Types,
        _dialect: &Dialect,
        _stage: Stage,
        _enabled: &Extensions,
        _options: &LanguageOptions,
    ) -> (Pipeline, Vec<Problem>) {
        Default::default()
    }

    pub fn merge(&mut self, _other: &Modes) -> Vec<Problem> {
        Vec::new()
    }
}

impl<'a> Checker<'a> {
    pub(in crate::typing::glsl) fn declaration(&mut self, _declaration: &'a Declaration) {}

    pub(in crate::typing::glsl) fn specified_type(&mut self, _id: TypeId) -> Type {
        Type::Error
    }

    pub(in crate::typing::glsl) fn builtin_variable(
        &mut self,
        _name: Symbol,
        _token: TokenIndex,
    ) -> Option<Binding> {
        None
    }

    pub(in crate::typing::glsl) fn note_builtin_use(&mut self, _name: Symbol, _token: TokenIndex) {}
}
