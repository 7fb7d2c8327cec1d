//! Descriptor sets and bindings: shifts, and the assignment of those that the source leaves out.

use super::variables::{Entry, Variables};
use super::{Report, problems};
use crate::options::{InterfaceOptions, ResourceKind, Stage, Target};
use crate::spirv::DecorationKind::{Binding, DescriptorSet};
use crate::spirv::StorageClass;
use crate::tree::{ResourceRules, Unbound, Variable};
use crate::types::{ImageKind, Opaque, Type, Types};
use rustc_hash::FxHashSet;

fn kind_of(types: &Types, variable: &Variable, by_register: bool) -> Option<ResourceKind> {
    let kind = vulkan_kind(types, variable)?;
    Some(match kind {
        _ if !by_register => kind,
        ResourceKind::StorageBuffer if !variable.is_writable() => ResourceKind::Texture,
        ResourceKind::StorageBuffer | ResourceKind::Image => ResourceKind::UnorderedAccess,
        _ => kind,
    })
}

/// As HLSL spells it.
fn register_of(types: &Types, variable: &Variable) -> Option<String> {
    let class = match kind_of(types, variable, true)? {
        ResourceKind::Sampler | ResourceKind::CombinedSampler => 's',
        ResourceKind::UniformBuffer => 'b',
        ResourceKind::UnorderedAccess => 'u',
        _ => 't',
    };
    Some(format!("{class}{}", variable.qualifiers.value(Binding)?))
}

fn vulkan_kind(types: &Types, variable: &Variable) -> Option<ResourceKind> {
    Some(match (types.innermost(variable.ty), variable.storage) {
        (Type::Sampler { .. }, _) => ResourceKind::Sampler,
        (Type::Image(image), _) => match image.kind {
            ImageKind::Combined => ResourceKind::CombinedSampler,
            ImageKind::Storage => ResourceKind::Image,
            _ => ResourceKind::Texture,
        },
        (Type::Opaque(Opaque::AccelerationStructure), _) => ResourceKind::AccelerationStructure,
        (Type::Generic(_), _) => ResourceKind::Image,
        (_, StorageClass::Uniform) => ResourceKind::UniformBuffer,
        (_, StorageClass::StorageBuffer) => ResourceKind::StorageBuffer,
        _ => return None,
    })
}

/// A shift for one set beats one for all sets, and a later one an earlier.
fn shift(options: &InterfaceOptions, stage: Stage, kind: ResourceKind, set: u32) -> u32 {
    let find = |set| {
        let shifts = options.shifts.iter().rev();
        shifts
            .filter(|shift| shift.stage.is_none_or(|only| only == stage))
            .find(|shift| shift.kind == kind && shift.set == set)
    };
    find(Some(set)).or(find(None)).map_or(0, |shift| shift.by)
}

impl Variables<'_> {
    pub(super) fn assign_bindings(
        &mut self,
        stage: Stage,
        rules: ResourceRules,
        options: &InterfaceOptions,
        target: Target,
        report: &mut Report,
    ) {
        let types = &self.store.types;
        let applies = |only: Option<Stage>| only.is_none_or(|only| only == stage);
        let default_set =
            options.default_sets.iter().rev().find(|row| applies(row.0)).map(|row| row.1);
        // In OpenGL each element of an array has a binding of its own.
        let span = |variable: &Variable| {
            if target.is_vulkan() { 1 } else { types.element_count(variable.ty).min(1 << 16) }
        };
        let assigns_all = rules.unbound == Unbound::Assigned;
        let mut taken = FxHashSet::default();
        let mut unbound: Vec<(&mut Entry, _, u32)> = Vec::new();

        for entry in self.entries.values_mut().filter(|entry| entry.variable.is_descriptor(types)) {
            let name = || entry.variable.display_name(types);
            let has_register = |name: &str| {
                rules.unbound != Unbound::Refused
                    && register_of(types, &entry.variable).is_some_and(|it| it == name)
            };
            if let Some(given) = options.resource_bindings.iter().rev().find(|given| {
                applies(given.stage) && (given.name == name() || has_register(&given.name))
            }) {
                entry.decorate(DescriptorSet, &[given.set]);
                entry.decorate(Binding, &[given.binding]);
            }
            if let (None, Some(set)) = (entry.variable.qualifiers.value(DescriptorSet), default_set)
            {
                entry.decorate(DescriptorSet, &[set]);
            }
            let set = entry.variable.qualifiers.value(DescriptorSet).unwrap_or(0);
            let Some(kind) = kind_of(types, &entry.variable, rules.shifts_by_register) else {
                continue;
            };
            let base = shift(options, stage, kind, set);
            let pool = (set, options.bindings_by_kind.then_some(kind));
            match entry.variable.qualifiers.value(Binding) {
                Some(binding) => {
                    let first = binding.saturating_add(base);
                    if base != 0 {
                        entry.decorate(Binding, &[first]);
                    }
                    if options.auto_bindings || assigns_all {
                        taken.extend(
                            (first..first.saturating_add(span(&entry.variable)))
                                .map(|binding| (pool, binding)),
                        );
                    }
                }
                None if options.auto_bindings || assigns_all => {
                    let is_wanted = entry.is_live() || assigns_all && !entry.is_implied();
                    unbound.extend(is_wanted.then_some((entry, pool, base)))
                }
                None if rules.unbound == Unbound::Zero => {}
                None if entry.variable.block(types).is_some()
                    || target.is_vulkan() && kind != ResourceKind::AccelerationStructure =>
                {
                    report.unless_broken(
                        entry.site,
                        problems::missing_binding(entry.variable.display_name(types)),
                    );
                }
                None => {}
            }
        }

        unbound.sort_by_key(|(entry, ..)| !entry.variable.qualifiers.has(DescriptorSet));
        for (entry, pool, base) in unbound {
            let span = span(&entry.variable);
            let run = |first: u32| {
                (first..first.saturating_add(span)).map(move |binding| (pool, binding))
            };
            let first = (base..u32::MAX)
                .find(|&first| run(first).all(|slot| !taken.contains(&slot)))
                .unwrap_or(base);
            taken.extend(run(first));
            entry.decorate(Binding, &[first]);
        }
    }
}
