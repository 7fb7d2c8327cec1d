//! Holds the features that items use against the unit's version, extensions, stage and target.

use super::problems;
use crate::base::{Place, Problem};
use crate::glsl::{Extensions, Stages};
use crate::options::{Stage, Target, Version};
use crate::preprocess::{ExtensionState, Preprocessed};
use crate::types::Types;
use crate::typing::{Requirement, Subject};

pub(super) struct Availability<'a> {
    version: Version,
    stage: Stage,
    target: Target,
    states: &'a [ExtensionState],
    /// How many of the states start before the current item ends.
    passed: usize,
    /// Uses of derivatives outside a fragment shader, which a later line may still allow.
    derivatives: Vec<(Place, Subject)>,
}

impl<'a> Availability<'a> {
    pub fn new(source: &'a Preprocessed, stage: Stage, target: Target) -> Self {
        let (version, states) = (source.version, &source.extension_states[..]);
        Availability { version, stage, target, states, passed: 0, derivatives: Vec::new() }
    }

    /// The enabled extensions, if they change before or inside this item.
    pub fn enter_item(&mut self, item: u32) -> Option<Extensions> {
        let new =
            self.states[self.passed..].iter().take_while(|state| state.from.item <= item).count();
        self.passed += new;
        (new > 0).then(|| self.states[self.passed - 1].enabled)
    }

    pub fn check(
        &mut self,
        types: &Types,
        item: u32,
        requirements: &[Requirement],
        found: &mut Vec<(Place, Problem)>,
    ) {
        for &Requirement { ref gate, subject, token } in requirements {
            let place = Place { item, token };
            let state = self.states[..self.passed].iter().rev().find(|state| state.from <= place);
            let subject_text = || describe(types, subject);
            let is_core = gate.is_core(self.version);
            let problem = if !is_core
                && !state.is_some_and(|s| s.enabled.contains_any(gate.extensions))
            {
                unavailable(&subject_text(), gate, self.version)
            } else if !gate.stages.contains(self.stage) {
                if gate.stages.overlaps(Stages::DERIVATIVE_GROUPS) {
                    self.derivatives.push((place, subject));
                    continue;
                }
                problems::wrong_stage(subject_text(), self.stage)
            } else if !self.target.has_spirv(gate.spirv) {
                problems::old_spirv(subject_text(), gate.spirv)
            } else if let Some(state) =
                state.filter(|state| !is_core && state.warned.contains_any(gate.extensions))
                && let Some(extension) = gate.extensions.iter().find(|&&e| state.warned.contains(e))
            {
                problems::extension_used(subject_text(), extension)
            } else {
                continue;
            };
            // One token can be asked about several times, as an operand and as a result.
            if found.last().is_none_or(|last| last.0 != place || last.1.code != problem.code) {
                found.push((place, problem));
            }
        }
    }

    /// The extensions that are enabled at the end.
    pub fn finish(
        self,
        types: &Types,
        has_derivatives: bool,
        found: &mut Vec<(Place, Problem)>,
    ) -> Extensions {
        if !has_derivatives {
            let problem = |subject| problems::no_derivatives(describe(types, subject), self.stage);
            found
                .extend(self.derivatives.iter().map(|&(place, subject)| (place, problem(subject))));
        }
        self.states.last().map_or_else(Extensions::default, |state| state.enabled)
    }
}

/// Says what would open a gate that is shut.
pub(super) fn unavailable(subject: &str, gate: &crate::glsl::Gate, version: Version) -> Problem {
    let since = gate
        .core_from(version)
        .map(|number| format!("{number}{}", if version.is_es() { " es" } else { "" }));
    match (since, gate.extensions.first()) {
        (Some(since), extension) => problems::missing_version(subject, since).with_help(
            extension.map(|extension| format!("or add `#extension {extension} : require`")),
        ),
        (None, Some(extension)) => problems::missing_extension(subject, extension),
        (None, None) => {
            problems::wrong_profile(subject, if version.is_es() { "ESSL" } else { "desktop GLSL" })
        }
    }
}

fn describe(types: &Types, subject: Subject) -> String {
    match subject {
        Subject::Word(word) => format!("`{word}`"),
        Subject::Name(name) => format!("`{}`", &types.symbols[name]),
        Subject::Type(ty) => format!("`{}`", types.display(ty)),
        Subject::Arithmetic(ty) => format!("computing with `{}`", types.display(ty)),
        Subject::Phrase(phrase) => phrase.to_owned(),
    }
}
