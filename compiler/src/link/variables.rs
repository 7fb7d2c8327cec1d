//! The global variables of a program, from their declarations to their final form.

use super::calls::CallGraph;
use super::{Report, Shader, Site, problems};
use crate::base::{Id, Symbol};
use crate::db::Store;
use crate::glsl::Extension;
use crate::ir::Module;
use crate::lower::GlobalLowerer;
use crate::options::{CodeOptions, InterfaceOptions, Stage, Target};
use crate::spirv::{
    BuiltIn, Capability, DecorationKind, ExecutionMode, HLSL_FUNCTIONALITY, Need, StorageClass,
};
use crate::tree::{Placement, Variable, is_payload};
use crate::types::{Argument, Decoration, Flags, Type};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::borrow::Cow;

pub(super) struct Entry<'a> {
    /// The latest declaration, and what link has made of it.
    id: Id<Variable>,
    pub variable: Cow<'a, Variable>,
    pub site: Site,
    /// The forms by which reached code names it. It is live if there are any.
    pub used_as: SmallVec<Id<Variable>, 2>,
    /// Another entry point of the module may use it, and must find it at the same binding.
    pub is_shared: bool,
    pub placement: Option<Placement>,
}

pub(super) struct Variables<'a> {
    pub store: &'a Store,
    /// By key, in the order of declaration.
    pub entries: IndexMap<Symbol, Entry<'a>, FxBuildHasher>,
    /// The key of the shared variable that has become the payload for mesh shaders.
    pub task_payload: Option<Symbol>,
}

impl Entry<'_> {
    pub fn is_live(&self) -> bool {
        !self.used_as.is_empty()
    }

    pub fn is_implied(&self) -> bool {
        self.variable.qualifiers.flags.contains(Flags::IMPLIED)
    }

    pub fn decorate(&mut self, kind: DecorationKind, literals: &[u32]) {
        self.variable.to_mut().qualifiers.set(kind, literals);
    }

    pub fn decorate_by_default(&mut self, kind: DecorationKind, literals: &[u32]) {
        if !self.variable.qualifiers.has(kind) {
            self.decorate(kind, literals);
        }
    }

    fn undecorate(&mut self, kind: DecorationKind) {
        if self.variable.qualifiers.has(kind) {
            self.variable
                .to_mut()
                .qualifiers
                .decorations
                .retain(|decoration| decoration.kind != kind as u32);
        }
    }
}

impl<'a> Variables<'a> {
    pub fn collect(
        store: &'a Store,
        shader: &Shader,
        graph: &CallGraph,
        report: &mut Report,
    ) -> Self {
        let mut entries = IndexMap::<Symbol, Entry, _>::with_capacity_and_hasher(32, FxBuildHasher);
        let new = |id, site| Entry {
            id,
            variable: Cow::Borrowed(&store.declarations.variables[id]),
            site,
            used_as: SmallVec::new(),
            is_shared: false,
            placement: None,
        };
        let mut task_payload = None;
        for (index, item) in shader.items.iter().enumerate() {
            for &(id, token) in &item.typed.summary.variables {
                let latest = new(id, item.site(token));
                let entry =
                    entries.entry(latest.variable.key).or_insert_with(|| new(id, latest.site));
                if entry.site.source != item.source
                    && !agree(store, &entry.variable, &latest.variable)
                {
                    report.at(
                        latest.site,
                        problems::conflicting_declarations(
                            latest.variable.display_name(&store.types),
                        ),
                    );
                } else if entry.site.source == item.source
                    || !store.types.contains_unsized(latest.variable.ty)
                {
                    (entry.id, entry.variable) = (id, latest.variable);
                }
            }
            // Outside functions, a qualifier can name a variable.
            let is_live = graph.is_reached(index) || item.typed.function.is_none();
            task_payload = item.typed.summary.task_payload.filter(|_| is_live).or(task_payload);
            let is_shared = |id| {
                shader.is_library && store.declarations.variables[id].is_descriptor(&store.types)
            };
            for &id in item.typed.summary.uses.iter().filter(|&&id| is_live || is_shared(id)) {
                let entry = entries
                    .entry(store.declarations.variables[id].key)
                    .or_insert_with(|| new(id, item.site(0)));
                entry.is_shared = is_shared(id);
                if is_live && !entry.used_as.contains(&id) {
                    entry.used_as.push(id);
                }
            }
        }
        for variable in &shader.pipeline.variables {
            entries.entry(variable.key).or_insert_with(|| {
                new(store.declarations.variables.intern(variable.clone()), Site::default())
            });
        }
        for &(key, placement) in shader.items.iter().flat_map(|item| &item.typed.summary.placements)
        {
            entries.get_mut(&key).into_iter().for_each(|entry| entry.placement = Some(placement));
        }
        if let Some(entry) = task_payload.and_then(|key| entries.get_mut(&key)) {
            entry.variable.to_mut().storage = StorageClass::TaskPayloadWorkgroupEXT;
        }
        Variables { store, entries, task_payload }
    }

    pub fn is_live(&self, id: Id<Variable>) -> bool {
        self.entries.get(&self.store.declarations.variables[id].key).is_some_and(Entry::is_live)
    }

    pub fn settle(
        &mut self,
        shader: &Shader,
        options: &InterfaceOptions,
        target: Target,
        code: CodeOptions,
        report: &mut Report,
    ) {
        self.allow_writes(shader);
        self.size_arrays(shader, report);
        if code.combined_samplers {
            let types = &self.store.types;
            self.entries.retain(|_, entry| {
                !matches!(types.innermost(entry.variable.ty), Type::Sampler { .. })
            });
        }
        self.assign_bindings(shader, options, target, report);
        if shader.pipeline.resources.drops_unused {
            self.drop_unused(code.preserve_bindings);
        }
        self.assign_locations(shader.stage, options, target, report);
        self.number_payloads();
        self.check_single_blocks(report);
        self.add_decorations(shader);
        if shader.pipeline.resources.names_counters {
            self.name_counters();
        }
        for entry in self.entries.values_mut() {
            if let Cow::Owned(variable) = &entry.variable {
                entry.id = self.store.declarations.variables.intern(variable.clone());
            }
        }
    }

    fn allow_writes(&mut self, shader: &Shader) {
        for key in shader.items.iter().flat_map(|item| &item.typed.summary.written) {
            if let Some(entry) = self.entries.get_mut(key) {
                entry.variable.to_mut().set_memory_flags(&self.store.types, Flags::READONLY, false);
            }
        }
    }

    fn drop_unused(&mut self, keeps_bindings: bool) {
        let types = &self.store.types;
        self.entries.retain(|_, entry| {
            matches!(entry.variable.storage, StorageClass::Input | StorageClass::Output)
                && !entry.is_implied()
                || entry.is_live()
                || keeps_bindings && entry.variable.is_descriptor(types) && !entry.is_implied()
        });
    }

    /// The payloads that typing has added for what HLSL passes to other shaders.
    fn number_payloads(&mut self) {
        for storage in [StorageClass::RayPayloadKHR, StorageClass::CallableDataKHR] {
            let added = self
                .entries
                .values_mut()
                .filter(|it| it.variable.storage == storage && it.is_implied());
            (0..)
                .zip(added)
                .for_each(|(number, entry)| entry.decorate(DecorationKind::Location, &[number]));
        }
    }

    fn name_counters(&mut self) {
        let counters = self.entries.values().filter_map(|entry| match entry.placement? {
            Placement::CounterOf(buffer) => Some((buffer, entry.variable.clone().into_owned())),
            _ => None,
        });
        for (buffer, counter) in counters.collect::<Vec<_>>() {
            let Some(entry) = self.entries.get_mut(&buffer) else { continue };
            let counter = Argument::Variable(
                self.store.declarations.variables.intern(counter).index() as u32,
            );
            let qualifiers = &mut entry.variable.to_mut().qualifiers;
            qualifiers.decorations.push(Decoration {
                kind: DecorationKind::CounterBuffer as u32,
                arguments: [counter].into(),
            });
            qualifiers.needs.push(HLSL_FUNCTIONALITY);
        }
    }

    fn check_single_blocks(&self, report: &mut Report) {
        const SINGLE: [(StorageClass, &str); 6] = [
            (StorageClass::IncomingRayPayloadKHR, "`rayPayloadInEXT` variable"),
            (StorageClass::IncomingCallableDataKHR, "`callableDataInEXT` variable"),
            (StorageClass::HitAttributeKHR, "`hitAttributeEXT` variable"),
            (StorageClass::PushConstant, "`push_constant` block"),
            (StorageClass::ShaderRecordBufferKHR, "shader record block"),
            (StorageClass::TaskPayloadWorkgroupEXT, "`taskPayloadSharedEXT` variable"),
        ];
        for (storage, what) in SINGLE {
            // Each bank of `GL_NV_push_constant_bank` has a block of its own.
            let is_banked = |entry: &Entry| entry.variable.qualifiers.has(DecorationKind::BankNV);
            let mut found = self
                .entries
                .values()
                .filter(|entry| entry.variable.storage == storage && !is_banked(entry));
            found.nth(1).inspect(|second| report.at(second.site, problems::second_block(what)));
        }
        let mut shared =
            self.entries.values().filter(|entry| entry.variable.storage == StorageClass::Workgroup);
        let is_block = |entry: &Entry| entry.variable.block(&self.store.types).is_some();
        if let Some(first) = shared.next()
            && let Some(other) = shared.find(|other| is_block(other) != is_block(first))
        {
            report.at(other.site, problems::mixed_shared());
        }
    }

    /// The decorations that depend on the rest of the program.
    fn add_decorations(&mut self, shader: &Shader) {
        let (types, pipeline) = (&self.store.types, &shader.pipeline);
        for &(key, kind) in shader.items.iter().flat_map(|item| &item.typed.summary.decorations) {
            self.entries.get_mut(&key).into_iter().for_each(|entry| entry.decorate(kind, &[]));
        }
        let is_shared_block = |variable: &Variable| {
            variable.storage == StorageClass::Workgroup && variable.block(types).is_some()
        };
        let shared_blocks =
            self.entries.values().filter(|entry| is_shared_block(&entry.variable)).count();
        let has_feedback = pipeline.modes.iter().any(|mode| mode.kind == ExecutionMode::Xfb as u32);
        let streams = Need::from(Capability::GeometryStreams);
        let has_streams = shader.stage == Stage::Geometry
            && (pipeline.needs.contains(&streams)
                || shader.has_instruction(|it| it.needs.contains(&streams)));
        let is_repacked = pipeline
            .stage
            .is_some_and(|it| Stage::RAY_TRACING.contains(&it) && it != Stage::AnyHit);
        let drops_locations = shader
            .requested
            .contains_any(&[Extension::EXT_ray_tracing, Extension::NV_shader_invocation_reorder])
            && !shader.has_instruction(|it| it.takes_location());
        for entry in self.entries.values_mut() {
            use StorageClass::*;
            match entry.variable.storage {
                Workgroup if shared_blocks > 1 && is_shared_block(&entry.variable) => {
                    entry.decorate(DecorationKind::Aliased, &[])
                }
                Input if shader.stage == Stage::Fragment && is_about_lanes(&entry.variable) => {
                    entry.decorate_by_default(DecorationKind::Flat, &[]);
                }
                // An invocation may move to another wave when it traces a ray or calls a shader.
                Input if is_about_lanes(&entry.variable) && is_repacked => {
                    entry.decorate(DecorationKind::Volatile, &[])
                }
                Input
                    if shader.stage != Stage::Intersection
                        && entry.variable.qualifiers.builtin() == Some(BuiltIn::RayTmaxKHR) =>
                {
                    entry.undecorate(DecorationKind::Volatile)
                }
                Output => {
                    if has_streams {
                        entry.decorate_by_default(DecorationKind::Stream, &[0]);
                    }
                    if has_feedback {
                        entry.decorate_by_default(DecorationKind::XfbBuffer, &[0]);
                        let buffer = entry.variable.qualifiers.value(DecorationKind::XfbBuffer);
                        let stride = pipeline.xfb_strides.iter().find(|row| Some(row.0) == buffer);
                        stride.inspect(|row| entry.decorate(DecorationKind::XfbStride, &[row.1]));
                    }
                }
                storage if drops_locations && is_payload(storage) => {
                    entry.undecorate(DecorationKind::Location);
                }
                _ => {}
            }
        }
    }

    /// Takes out the `restrict` references that nothing uses. glslang keeps those among the entry
    /// point's variables.
    pub fn take_hosted(&mut self) -> Vec<Id<Variable>> {
        let is_hosted = |entry: &Entry| {
            let variable = &entry.variable;
            variable.storage == StorageClass::Private
                && matches!(variable.ty, Type::Reference(_))
                && variable.qualifiers.flags.contains(Flags::RESTRICT)
                && !entry.is_live()
        };
        self.entries
            .extract_if(.., |_, entry| is_hosted(entry))
            .map(|(_, entry)| entry.id)
            .collect()
    }

    /// The output that is, or has, the position.
    pub fn position(&self) -> Option<Id<Variable>> {
        let holds_position = |entry: &&Entry| {
            entry.is_live() && entry.variable.position_member(&self.store.types).is_some()
        };
        self.entries.values().find(holds_position).map(|entry| entry.id)
    }

    pub fn ids(&self) -> impl Iterator<Item = Id<Variable>> {
        self.entries.values().map(|entry| entry.id)
    }

    pub fn unread_inputs(&self) -> impl Iterator<Item = Id<Variable>> {
        let inputs = self.entries.values().filter(|it| it.variable.storage == StorageClass::Input);
        inputs.filter(|entry| !entry.is_live()).map(|entry| entry.id)
    }

    /// A module with these variables and nothing else yet.
    pub fn module(&self, lowerer: &mut GlobalLowerer) -> Module {
        let mut module = Module::new(lowerer.settings.target);
        for entry in self.entries.values() {
            let global = lowerer.variable(entry.id);
            let is_heap = entry.variable.qualifiers.flags.contains(Flags::DESCRIPTOR_HEAP);
            if !is_heap || !module.variables.contains(&global) {
                module.variables.push(global);
            }
            if entry.is_implied()
                && let Some(location) = entry.variable.qualifiers.value(DecorationKind::Location)
            {
                let number = lowerer.constant(self.store.types.uint(location));
                module.replacements.push((lowerer.location_of(entry.variable.key), number));
            }
            let earlier =
                entry.used_as.iter().filter(|&&id| id != entry.id).map(|&id| lowerer.variable(id));
            module.replacements.extend(
                earlier.filter(|&earlier| earlier != global).map(|earlier| (earlier, global)),
            );
        }
        module
    }
}

/// Intrinsics read these in functions that do not know their stage.
fn is_about_lanes(variable: &Variable) -> bool {
    matches!(
        variable.qualifiers.builtin(),
        Some(BuiltIn::SubgroupSize | BuiltIn::SubgroupLocalInvocationId)
    )
}

/// Whether two files declare the same variable. One may leave an array's size to the other.
fn agree(store: &Store, first: &Variable, second: &Variable) -> bool {
    let types = &store.types;
    let is_open = types.contains_unsized(first.ty) || types.contains_unsized(second.ty);
    let same_type =
        first.ty == second.ty || is_open && types.innermost(first.ty) == types.innermost(second.ty);
    same_type
        && first.storage == second.storage
        && first.qualifiers.decorations == second.qualifiers.decorations
}
