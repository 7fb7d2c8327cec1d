//! Gives a definition its meaning: a typed body with constants folded, the names that it declares,
//! and a summary for link.
//!
//! Invariant: typing sees nothing but its definition. What depends on the rest of the unit, such as
//! the enabled extensions, comes back as a [`Requirement`] for the unit to check.

mod fold;
pub mod glsl;
pub mod hlsl;
mod precise;
mod precision;
mod problems;
mod scope;
mod switch;

use crate::base::{Problem, Symbol, TokenIndex};
use crate::glsl::Gate;
use crate::tree::{Binding, Body, Function, Pipeline, Summary};
use crate::types::Type;

#[derive(Debug, Default, PartialEq)]
pub struct Typed {
    /// The global names that the item declares, in order.
    pub declared: Vec<(Symbol, Binding)>,
    /// The defaults and modes that hold after it, if it changes them.
    pub defaults: Option<Box<glsl::Defaults>>,
    pub modes: Option<Box<glsl::Modes>>,
    /// What it says of the whole stage, if it is an entry point that says all.
    pub pipeline: Option<Box<Pipeline>>,
    /// Without a function, the statements of the body initialise globals.
    pub function: Option<Function>,
    pub body: Body,
    pub summary: Summary,
    pub requirements: Vec<Requirement>,
    pub problems: Vec<(TokenIndex, Problem)>,
    /// Names that are not declared, for which only the unit can suggest a spelling.
    pub unknown_names: Vec<(TokenIndex, Symbol)>,
}

/// An instruction has at most 65,535 words, of which a composite's head takes three.
const MAX_PARTS: usize = 65_532;
/// SPIR-V's limit.
const MAX_PARAMETERS: usize = 255;
const MAX_SUGGESTIONS: usize = 50;

impl Typed {
    fn limit_parameters(&mut self, count: usize, token: TokenIndex) {
        if count > MAX_PARAMETERS {
            self.problems.push((token, problems::too_many_parameters(MAX_PARAMETERS)));
        }
    }

    /// Adds "did you mean" to the first problems of an item only, since it looks at every name.
    fn suggest<'n>(
        &self,
        problem: Problem,
        name: &str,
        known: impl IntoIterator<Item = &'n str>,
    ) -> Problem {
        match self.problems.len() {
            ..MAX_SUGGESTIONS => problem.suggesting(name, known),
            _ => problem,
        }
    }

    /// Leaves it to the unit to say more of a name that is not declared.
    fn note_unknown(&mut self, name: Symbol, token: TokenIndex) {
        if self.unknown_names.len() < MAX_SUGGESTIONS {
            self.unknown_names.push((token, name));
        }
    }
}

/// A use of a feature that some versions, stages or sets of extensions lack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Requirement {
    pub gate: Gate,
    pub subject: Subject,
    pub token: TokenIndex,
}

/// What a message calls a feature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    /// A name of the language, shown in backquotes.
    Word(&'static str),
    Name(Symbol),
    Type(Type),
    /// Computing with a type, as opposed to storing it.
    Arithmetic(Type),
    /// Plain words, such as "an array of arrays".
    Phrase(&'static str),
}
