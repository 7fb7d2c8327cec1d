//! Descriptor sets and bindings: shifts, and the assignment of those that the source leaves out.

use super::variables::{Entry, Variables};
use super::{Report, Shader, problems};
use crate::options::{InterfaceOptions, ResourceKind, Stage, Target};
use crate::spirv::DecorationKind::{Binding, DescriptorSet};
use crate::spirv::StorageClass;
use crate::tree::{Placement, ResourceRules, Unbound, Variable};
use crate::types::{ImageKind, Opaque, Type, Types};
use rustc_hash::FxHashSet;

fn kind_of(types: &Types, entry: &Entry, rules: ResourceRules) -> Option<ResourceKind> {
    let kind = vulkan_kind(types, &entry.variable)?;
    Some(match kind {
        _ if !rules.shifts_by_register => kind,
        ResourceKind::StorageBuffer if !entry.variable.is_writable() => ResourceKind::Texture,
        ResourceKind::StorageBuffer | ResourceKind::Image => ResourceKind::UnorderedAccess,
        ResourceKind::CombinedSampler | ResourceKind::AccelerationStructure => {
            ResourceKind::Texture
        }
        ResourceKind::Sampler if entry.placement == Some(Placement::Combined) => {
            ResourceKind::Texture
        }
        _ => kind,
    })
}

/// Whether `name` is the resource's register as HLSL spells it, perhaps with its space.
fn is_register_of(types: &Types, entry: &Entry, name: &str) -> bool {
    let by_register = ResourceRules { shifts_by_register: true, ..ResourceRules::default() };
    let class = match kind_of(types, entry, by_register) {
        Some(ResourceKind::Sampler) => 's',
        Some(ResourceKind::UniformBuffer) => 'b',
        Some(ResourceKind::UnorderedAccess) => 'u',
        _ => 't',
    };
    let qualifiers = &entry.variable.qualifiers;
    let (register, space) =
        name.split_once(",space").map_or((name, None), |it| (it.0, it.1.parse().ok()));
    register
        .strip_prefix(class)
        .and_then(|it| it.parse().ok())
        .is_some_and(|it| qualifiers.value(Binding) == Some(it))
        && space.is_none_or(|space| qualifiers.value(DescriptorSet).unwrap_or(0) == space)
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

/// The bindings that are numbered together: a set, and perhaps a kind of resource.
type Pool = (u32, Option<ResourceKind>);

/// A resource that is yet to get a binding, at or after `first`.
struct Waiting<'e, 'a> {
    entry: &'e mut Entry<'a>,
    pool: Pool,
    first: u32,
}

struct Binder<'a> {
    types: &'a Types,
    stage: Stage,
    rules: ResourceRules,
    options: &'a InterfaceOptions,
    target: Target,
    /// Each element of an array takes a number: in OpenGL, and for DXC once a struct has resources.
    counts_elements: bool,
    taken: FxHashSet<(Pool, u32)>,
}

impl Binder<'_> {
    fn applies(&self, only: Option<Stage>) -> bool {
        only.is_none_or(|only| only == self.stage)
    }

    /// Under DXC's rules every resource has a binding, and only registers are shifted.
    fn assigns_all(&self) -> bool {
        self.rules.unbound == Unbound::Assigned
    }

    /// The bindings that a resource takes.
    fn run(
        &self,
        entry: &Entry,
        pool: Pool,
        first: u32,
    ) -> impl Iterator<Item = (Pool, u32)> + use<> {
        let count = if !self.counts_elements {
            1
        } else {
            self.types.element_count(entry.variable.ty).min(1 << 16)
        };
        (first..first.saturating_add(count)).map(move |binding| (pool, binding))
    }

    /// Gives it the set and binding that the options name. Says whether they name a binding.
    fn apply_options(&self, entry: &mut Entry) -> bool {
        let given = self.options.resource_bindings.iter().rfind(|given| {
            let has_register = self.rules.unbound != Unbound::Refused
                && is_register_of(self.types, entry, &given.name);
            self.applies(given.stage)
                && (has_register || given.name == entry.variable.display_name(self.types))
        });
        if let Some(given) = given {
            entry.decorate(DescriptorSet, &[given.set]);
            entry.decorate(Binding, &[given.binding]);
        } else if let Some(&(_, set)) =
            self.options.default_sets.iter().rfind(|row| self.applies(row.0))
        {
            entry.decorate_by_default(DescriptorSet, &[set]);
        }
        given.is_some()
    }

    /// Settles a resource that has a binding.
    fn place<'e, 'a>(
        &mut self,
        entry: &'e mut Entry<'a>,
        report: &mut Report,
    ) -> Option<Waiting<'e, 'a>> {
        let is_given = self.apply_options(entry);
        let (kind, assigns_all) = (kind_of(self.types, entry, self.rules)?, self.assigns_all());
        let set = entry.variable.qualifiers.value(DescriptorSet).unwrap_or(0);
        let pool = (set, self.options.bindings_by_kind.then_some(kind));
        let is_automatic = self.options.auto_bindings || assigns_all;
        let own = entry.variable.qualifiers.value(Binding);
        let is_shifted = !assigns_all
            || match (own, entry.placement) {
                (_, Some(Placement::Fixed | Placement::Heap(_)))
                | (Some(_), Some(Placement::CounterOf(_))) => false,
                (Some(_), _) => !is_given,
                (None, _) => self.options.shift_unbound,
            };
        let base = if is_shifted { shift(self.options, self.stage, kind, set) } else { 0 };
        let is_wanted = entry.is_live() || entry.is_shared || assigns_all && !entry.is_implied();
        match own {
            Some(binding) => {
                let first = binding.saturating_add(base);
                if base != 0 {
                    entry.decorate(Binding, &[first]);
                }
                if is_automatic && (is_wanted || !assigns_all) {
                    self.taken.extend(self.run(entry, pool, first));
                }
            }
            None if is_automatic => {
                return is_wanted.then_some(Waiting { entry, pool, first: base });
            }
            None if self.rules.unbound == Unbound::Zero => {}
            None if entry.variable.block(self.types).is_some()
                || self.target.is_vulkan() && kind != ResourceKind::AccelerationStructure =>
            {
                report.unless_broken(
                    entry.site,
                    problems::missing_binding(entry.variable.display_name(self.types)),
                );
            }
            None => {}
        }
        None
    }

    fn assign(&mut self, mut waiting: Vec<Waiting>) {
        waiting.sort_by_key(|Waiting { entry, .. }| match entry.placement {
            Some(Placement::Heap(rank)) => 2 + rank,
            _ if self.assigns_all() => entry.is_implied().into(),
            _ => (!entry.variable.qualifiers.has(DescriptorSet)).into(),
        });
        let mut last = None;
        for Waiting { entry, pool, first } in waiting {
            let is_free =
                |&first: &u32| self.run(entry, pool, first).all(|slot| !self.taken.contains(&slot));
            let binding = match last {
                Some((heap @ Some(Placement::Heap(_)), binding)) if heap == entry.placement => {
                    binding
                }
                _ => (first..u32::MAX).find(is_free).unwrap_or(first),
            };
            self.taken.extend(self.run(entry, pool, binding));
            entry.decorate(Binding, &[binding]);
            last = Some((entry.placement, binding));
        }
    }
}

impl Variables<'_> {
    pub(super) fn assign_bindings(
        &mut self,
        shader: &Shader,
        options: &InterfaceOptions,
        target: Target,
        report: &mut Report,
    ) {
        let (types, stage, rules) = (&self.store.types, shader.stage, shader.pipeline.resources);
        let splits = || shader.items.iter().any(|item| item.typed.summary.splits_resources);
        let counts_elements = !target.is_vulkan() || rules.unbound == Unbound::Assigned && splits();
        let mut binder = Binder {
            types,
            stage,
            rules,
            options,
            target,
            counts_elements,
            taken: FxHashSet::default(),
        };
        // What the options set aside for a heap is kept free even if the shader has no heap.
        if binder.assigns_all() {
            binder
                .taken
                .extend(options.resource_bindings.iter().map(|it| ((it.set, None), it.binding)));
        }
        let is_own = |entry: &&mut Entry| {
            entry.variable.is_descriptor(types)
                && !matches!(entry.placement, Some(Placement::ViewOf(_)))
        };
        let waiting = self
            .entries
            .values_mut()
            .filter(is_own)
            .filter_map(|entry| binder.place(entry, report))
            .collect();
        binder.assign(waiting);
        self.bind_views();
    }

    fn bind_views(&mut self) {
        for at in 0..self.entries.len() {
            let Some(Placement::ViewOf(key)) = self.entries[at].placement else { continue };
            for kind in [DescriptorSet, Binding] {
                let value =
                    self.entries.get(&key).and_then(|own| own.variable.qualifiers.value(kind));
                value.inspect(|&value| self.entries[at].decorate(kind, &[value]));
            }
        }
    }
}
