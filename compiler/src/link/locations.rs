//! The locations of inputs, outputs and OpenGL's loose uniforms: assigned where the source leaves
//! them out, and checked for overlap.

use super::variables::{Entry, Variables};
use super::{Report, problems};
use crate::base::Symbol;
use crate::options::{InterfaceOptions, Stage, Target};
use crate::spirv::DecorationKind::{self, Component, Index, Location};
use crate::spirv::StorageClass;
use crate::tree::Variable;
use crate::types::{Member, Qualifiers, Scalar, Type, Types};
use std::ops::Range;

/// What a variable, or a member of a block, occupies.
pub struct Claim {
    pub name: Symbol,
    pub ty: Type,
    pub locations: Range<u32>,
    pub components: Range<u32>,
    /// The second source of blending has locations of its own.
    pub index: u32,
    /// What things in one location must share.
    kind: (Option<(bool, u8)>, [bool; 5]),
}

impl Claim {
    fn new(
        types: &Types,
        name: Symbol,
        ty: Type,
        qualifiers: &Qualifiers,
        locations: Range<u32>,
    ) -> Claim {
        use DecorationKind::{Centroid, Flat, NoPerspective, Patch, Sample};
        let element = types.innermost(ty);
        let first = qualifiers.value(Component).unwrap_or(0);
        let width = element
            .width()
            .zip(element.scalar())
            .map_or(4, |(width, scalar)| width * scalar.bits().div_ceil(32));
        let scalar = element.scalar().map(|scalar: Scalar| (scalar.is_float(), scalar.bits()));
        Claim {
            name,
            ty,
            locations,
            components: first..first + u32::from(width),
            index: qualifiers.value(Index).unwrap_or(0),
            kind: (
                scalar,
                [Flat, NoPerspective, Centroid, Sample, Patch].map(|kind| qualifiers.has(kind)),
            ),
        }
    }

    fn shares_location(&self, other: &Claim) -> bool {
        self.index == other.index && overlap(&self.locations, &other.locations)
    }
}

fn overlap(a: &Range<u32>, b: &Range<u32>) -> bool {
    a.start < b.end && b.start < a.end
}

/// The type less the array that only picks a vertex or primitive.
fn located_type(types: &Types, variable: &Variable, stage: Stage) -> Type {
    let has = |kind| has(types, variable, kind);
    let is_arrayed = match (stage, variable.storage) {
        (Stage::TessControl, StorageClass::Input | StorageClass::Output)
        | (Stage::TessEvaluation, StorageClass::Input) => !has(DecorationKind::Patch),
        (Stage::Geometry, StorageClass::Input) | (Stage::Mesh, StorageClass::Output) => true,
        (Stage::Fragment, StorageClass::Input) => has(DecorationKind::PerVertexKHR),
        _ => false,
    };
    let ty = types
        .as_array(variable.ty)
        .filter(|_| is_arrayed)
        .map_or(variable.ty, |array| array.element);
    without_views(types, ty, variable.qualifiers.has(DecorationKind::PerViewNV))
}

fn count(types: &Types, variable: &Variable, stage: Stage) -> u32 {
    match variable.storage {
        StorageClass::UniformConstant => types.uniform_locations(variable.ty),
        _ => {
            let ty = located_type(types, variable, stage);
            let members = variable
                .block(types)
                .map(|block| block.members.iter().map(|member| member_count(types, member)));
            members.map_or(types.locations(ty), |counts| {
                counts.fold(0, u32::saturating_add).saturating_mul(types.element_count(ty))
            })
        }
    }
}

/// Views share their locations.
fn without_views(types: &Types, ty: Type, is_per_view: bool) -> Type {
    types.as_array(ty).filter(|_| is_per_view).map_or(ty, |array| array.element)
}

fn member_count(types: &Types, member: &Member) -> u32 {
    types.locations(without_views(
        types,
        member.ty,
        member.qualifiers.has(DecorationKind::PerViewNV),
    ))
}

/// Whether the variable or any member of its block has a decoration.
fn has(types: &Types, variable: &Variable, kind: DecorationKind) -> bool {
    variable.qualifiers.has(kind)
        || variable
            .block(types)
            .is_some_and(|block| block.members.iter().any(|member| member.qualifiers.has(kind)))
}

/// Empty if the source gives it no location.
pub fn claims(types: &Types, variable: &Variable, stage: Stage) -> impl Iterator<Item = Claim> {
    let span = |first: u32, count: u32| first..first.saturating_add(count);
    let members = variable.block(types).map_or(&[][..], |block| &block.members);
    let by_member = members.iter().filter_map(move |member| {
        let locations = span(member.qualifiers.value(Location)?, member_count(types, member));
        Some(Claim::new(types, member.name, member.ty, &member.qualifiers, locations))
    });
    let whole =
        variable.qualifiers.value(Location).filter(|_| by_member.clone().next().is_none()).map(
            |first| {
                let name = variable.block(types).map_or(variable.name, |block| block.name);
                Claim::new(
                    types,
                    name,
                    located_type(types, variable, stage),
                    &variable.qualifiers,
                    span(first, count(types, variable, stage)),
                )
            },
        );
    whole.into_iter().chain(by_member)
}

impl Variables<'_> {
    pub(super) fn assign_locations(
        &mut self,
        stage: Stage,
        options: &InterfaceOptions,
        target: Target,
        report: &mut Report,
    ) {
        let loose_uniforms = (!target.is_vulkan()).then_some(StorageClass::UniformConstant);
        for storage in [StorageClass::Input, StorageClass::Output, StorageClass::TileImageEXT]
            .into_iter()
            .chain(loose_uniforms)
        {
            self.locate(storage, stage, options, report);
        }
    }

    fn locate(
        &mut self,
        storage: StorageClass,
        stage: Stage,
        options: &InterfaceOptions,
        report: &mut Report,
    ) {
        let types = &self.store.types;
        let mut claimed: Vec<Claim> = Vec::new();
        let mut unplaced: Vec<&mut Entry> = Vec::new();
        for entry in self.entries.values_mut() {
            if entry.variable.storage != storage
                || has(types, &entry.variable, DecorationKind::BuiltIn)
            {
                continue;
            }
            let before = claimed.len();
            for claim in claims(types, &entry.variable, stage) {
                let clash = claimed.iter().filter(|other| other.shares_location(&claim)).find_map(
                    |other| {
                        let (name, location) = (
                            &types.symbols[claim.name],
                            claim.locations.start.max(other.locations.start),
                        );
                        if overlap(&other.components, &claim.components)
                            || storage == StorageClass::UniformConstant
                        {
                            return Some(problems::location_overlap(
                                name,
                                location,
                                &types.symbols[other.name],
                            ));
                        }
                        (other.kind != claim.kind).then(|| {
                            problems::location_types(name, location, &types.symbols[other.name])
                        })
                    },
                );
                clash.into_iter().for_each(|problem| report.at(entry.site, problem));
                claimed.push(claim);
            }
            if claimed.len() == before && !entry.variable.ty.is_error() {
                unplaced.push(entry);
            }
        }

        let is_uniform = storage == StorageClass::UniformConstant;
        let mut next = if is_uniform { options.first_uniform_location } else { 0 };
        for entry in unplaced {
            if !options.auto_locations {
                // A task's own memory needs none.
                if !types.contains_opaque(entry.variable.ty)
                    && !has(types, &entry.variable, DecorationKind::PerTaskNV)
                {
                    report.unless_broken(
                        entry.site,
                        problems::missing_location(entry.variable.display_name(types)),
                    );
                }
                continue;
            }
            let name = &types.symbols[entry.variable.name];
            let given = options.uniform_locations.iter().rfind(|row| is_uniform && row.0 == name);
            if let Some(&(_, location)) = given {
                entry.decorate(Location, &[location]);
                continue;
            }
            let count = count(types, &entry.variable, stage);
            let is_in_the_way = |claim: &Claim, first: u32| {
                overlap(&claim.locations, &(first..first.saturating_add(count)))
            };
            while let Some(claim) =
                claimed.iter().find(|claim| !is_uniform && is_in_the_way(claim, next))
            {
                next = claim.locations.end;
            }
            entry.decorate(Location, &[next]);
            next = next.saturating_add(count);
        }
    }
}
