//! Numbers and writes the parts of one module.

use super::encoded::{Encoded, MAX_LABELS, MAX_OPERANDS, decoration_head, header};
use super::problems;
use super::template::Ids;
use crate::base::Problem;
use crate::db::Store;
use crate::ir::{EntryPoint, Global, GlobalData, Module, Notes, Operand, SmallTypes};
use crate::options::{CodeOptions, OptimizationLevel};
use crate::spirv::grammar::capability_extension;
use crate::spirv::versions::missing_version;
use crate::spirv::{Capability, Need, Op, Opcode, StorageClass, string_pieces, string_words};
use crate::types::Scalar;
use rspirv::spirv::{AddressingModel, MAGIC_NUMBER, MemoryModel};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::Arc;

/// No generator number is registered for this compiler, and zero says so.
const GENERATOR: u32 = 0;

struct Writer<'a> {
    store: &'a Store,
    module: &'a Module,
    with_names: bool,
    ids: FxHashMap<Global, u32>,
    bound: u32,
    needs: Vec<Need>,
    small_types: SmallTypes,
    /// It has the type of acceleration structures, which any of several capabilities allows.
    has_scene: bool,
    /// The variables that the entry point lists.
    interface: Vec<u32>,
    /// The operands of the instructions that wait for what they name to be written.
    stack: Vec<u32>,
    imports: Vec<u32>,
    strings: Vec<u32>,
    names: Vec<u32>,
    decorations: Vec<u32>,
    declarations: Vec<u32>,
}

fn instruction(out: &mut Vec<u32>, op: impl Into<Opcode>, words: impl IntoIterator<Item = u32>) {
    let start = out.len();
    out.push(0);
    out.extend(words);
    out[start] = header(op, out.len() - start - 1);
}

/// An instruction whose last operand is a string.
#[inline]
fn with_string<const N: usize>(out: &mut Vec<u32>, op: Op, first: [u32; N], text: &str) {
    out.reserve(2 + N + text.len() / 4);
    out.push(header(op, N + 1 + text.len() / 4));
    out.extend(first);
    string_words(text).for_each(|word| out.push(word));
}

/// A linked program with its functions encoded.
pub struct Part<'a> {
    pub module: &'a Module,
    pub functions: Vec<&'a Encoded>,
}

pub fn write(
    store: &Store,
    parts: &[Part],
    options: CodeOptions,
) -> Result<Arc<[u32]>, Box<Problem>> {
    let functions = || parts.iter().flat_map(|part| &part.functions).copied();
    if functions().any(|function| function.is_oversized) {
        return Err(problems::oversized(MAX_LABELS, MAX_OPERANDS).into());
    }
    let (module, code_len) =
        (parts[0].module, functions().map(|function| function.code.len()).sum::<usize>());
    let expected = 48 + code_len / 16;
    let mut writer = Writer {
        store,
        module,
        with_names: options.keeps_interface_names(),
        ids: FxHashMap::with_capacity_and_hasher(expected.min(400), Default::default()),
        bound: 1,
        needs: module.needs.clone(),
        small_types: SmallTypes::empty(),
        has_scene: false,
        interface: Vec::with_capacity(module.variables.len()),
        stack: Vec::with_capacity(32),
        imports: Vec::with_capacity(6),
        strings: Vec::new(),
        names: Vec::with_capacity(8 * expected),
        decorations: Vec::with_capacity(4 * expected),
        declarations: Vec::with_capacity(8 * expected),
    };
    if options.optimization == OptimizationLevel::None {
        writer.id(store.globals.import("GLSL.std.450"));
    }
    let mut ids = Vec::with_capacity(functions().map(|function| function.slots.len() + 1).sum());
    let (mut entries, mut modes) = (Vec::with_capacity(32), Vec::new());
    for (index, part) in parts.iter().enumerate() {
        if index > 0 {
            writer.turn_to(part.module);
        }
        writer.part(part, options, &mut ids);
        if let Some(point) = &part.module.entry {
            writer.entry_point(point, index > 0, &mut entries, &mut modes);
        }
    }
    let mut source = Vec::with_capacity(32);
    if options.keeps_local_names() {
        writer.source(&mut source);
    }
    let (head, memory_model) = writer.head()?;
    let Writer { imports, strings, names, decorations, declarations, .. } = &writer;
    let sections = [
        &head[..],
        imports,
        &memory_model,
        &entries,
        &modes,
        strings,
        &source,
        names,
        decorations,
        declarations,
    ];
    Ok(join(&sections, functions(), &ids))
}

/// A function has the id of each of its slots in the list, and then the first of its own.
fn ids_of<'a>(function: &Encoded, list: &'a [u32]) -> Ids<'a> {
    Ids { of_slots: list, first_own: list[function.slots.len()] }
}

/// Copies every part once, into the module's own allocation. `ids` has those of each function in turn.
fn join<'a>(
    sections: &[&[u32]],
    functions: impl Iterator<Item = &'a Encoded> + Clone,
    mut ids: &[u32],
) -> Arc<[u32]> {
    let lengths = sections
        .iter()
        .map(|section| section.len())
        .chain(functions.clone().map(|it| it.code.len()));
    let mut words: Arc<[u32]> = std::iter::repeat_n(0, lengths.sum()).collect();
    let mut rest = Arc::make_mut(&mut words);
    let mut next = |len: usize| rest.split_off_mut(..len).expect("the lengths were summed");
    sections.iter().for_each(|section| next(section.len()).copy_from_slice(section));
    for function in functions {
        function.code.fill(ids_of(function, ids), next(function.code.len()));
        ids = &ids[function.slots.len() + 1..];
    }
    words
}

impl<'a> Writer<'a> {
    /// Declares all that a part names. `ids` gets those of its functions.
    fn part(&mut self, part: &Part, options: CodeOptions, ids: &mut Vec<u32>) {
        let module = part.module;
        // The workgroup size must stand before cooperative matrices that span the workgroup.
        let modes = module.entry.iter().flat_map(|entry| &entry.modes).flat_map(|mode| &mode.1);
        for global in
            module.leading.iter().copied().chain(modes.filter_map(|operand| operand.as_global()))
        {
            self.id(global);
        }
        for function in &part.functions {
            let start = ids.len();
            ids.extend(function.slots.iter().map(|&global| self.id(global)));
            ids.push(self.bound);
            self.bound += function.own_ids;
            let own = ids_of(function, &ids[start..]);
            function.decorations.append(own, &mut self.decorations);
            if options.keeps_local_names() {
                function.names.append(own, &mut self.names);
            }
            function.needs.iter().for_each(|&need| self.need(need));
        }
        for &global in module.variables.iter().chain(&module.kept) {
            self.id(global);
        }
        for &(global, name) in &module.aliases {
            // The optimiser may have dropped it.
            self.ids
                .get(&global)
                .copied()
                .inspect(|&id| self.notes(id, &Notes { name: Some(name), ..Notes::default() }));
        }
    }

    /// Goes on with another entry point, which has functions and all but resources for itself.
    fn turn_to(&mut self, module: &'a Module) {
        use StorageClass::*;
        let globals = &self.store.globals;
        let shared = [Uniform, UniformConstant, StorageBuffer, PushConstant, ShaderRecordBufferKHR];
        let shared = shared.map(|class| Operand::Literal(class as u32));
        self.ids.retain(|&global, _| match globals[global].op.known() {
            Op::Variable => shared.contains(&globals[global].operands[0]),
            Op::Constant => globals[global].key.is_none(),
            op => op != Op::Function,
        });
        self.needs.retain(|need| !matches!(need, Need::Mode(_)));
        self.needs.extend(&module.needs);
        self.interface.clear();
        self.module = module;
    }

    fn fresh(&mut self) -> u32 {
        self.bound += 1;
        self.bound - 1
    }

    fn need(&mut self, need: Need) {
        if !self.needs.contains(&need) {
            self.needs.push(need);
        }
    }

    fn word(&mut self, operand: Operand) -> u32 {
        match operand {
            Operand::Global(global) => self.id(global),
            _ => operand.as_literal().expect("globals have no operands in functions"),
        }
    }

    /// The id of a global, which is written after all that it names if it is new.
    #[inline]
    fn id(&mut self, global: Global) -> u32 {
        self.ids.get(&global).copied().unwrap_or_else(|| self.declare(global))
    }

    fn declare(&mut self, global: Global) -> u32 {
        let data = &self.store.globals[global];
        if data.key.is_some() {
            if let Some(&(_, later)) = self.module.replacements.iter().find(|row| row.0 == global) {
                let id = self.id(later);
                self.ids.insert(global, id);
                return id;
            }
            if data.op == Op::TypePointer {
                return self.declare_reference(global, data);
            }
        }
        let ty = data.ty.map(|ty| self.id(ty));
        let start = self.stack_words(&data.operands);
        // A cycle through a reference type may have written it already.
        let id = *self.ids.entry(global).or_insert(self.bound);
        if id == self.bound {
            self.bound += 1;
            data.notes.inspect(|&notes| self.notes(id, &self.store.globals.notes[notes]));
            self.note_use(global, data, id);
            self.write_global(data, ty, id, start);
        }
        self.stack.truncate(start);
        id
    }

    /// Puts the words of operands on the stack, and gives where they start.
    #[inline]
    fn stack_words(&mut self, operands: &[Operand]) -> usize {
        let start = self.stack.len();
        for &operand in operands {
            let word = self.word(operand);
            self.stack.push(word);
        }
        start
    }

    /// Its operands are on the stack from `start` on.
    #[inline]
    fn write_global(&mut self, data: &GlobalData, ty: Option<u32>, id: u32, start: usize) {
        let out = match data.op {
            op if op == Op::Function => return,
            op if op == Op::String => {
                let text = data.key.map_or("", |text| &self.store.types.symbols[text]);
                return with_string(&mut self.strings, Op::String, [id], text);
            }
            op if op == Op::ExtInstImport => &mut self.imports,
            _ => &mut self.declarations,
        };
        let operands = &self.stack[start..];
        let header = header(data.op, 1 + usize::from(ty.is_some()) + operands.len());
        match ty {
            Some(ty) => out.extend([header, ty, id]),
            None => out.extend([header, id]),
        }
        operands.iter().for_each(|&word| out.push(word));
    }

    /// Declared forward, since its block may lead back to it.
    fn declare_reference(&mut self, global: Global, data: &GlobalData) -> u32 {
        let (id, class) = (self.fresh(), StorageClass::PhysicalStorageBuffer as u32);
        self.ids.insert(global, id);
        data.notes.inspect(|&notes| self.notes(id, &self.store.globals.notes[notes]));
        instruction(&mut self.declarations, Op::TypeForwardPointer, [id, class]);
        let known = self.module.references.iter().find(|row| row.0 == global).map(|row| row.1);
        // One that was only ever declared forward can point to anything.
        let pointee =
            self.id(known.unwrap_or_else(|| self.store.globals.plain(Op::TypeStruct, None, &[])));
        instruction(&mut self.declarations, Op::TypePointer, [id, class, pointee]);
        id
    }

    /// What a global's being in the module asks of the rest.
    fn note_use(&mut self, global: Global, data: &GlobalData, id: u32) {
        let globals = &self.store.globals;
        match data.op {
            op if op == Op::TypeInt || op == Op::TypeFloat => {
                self.small_types |= globals.small_types(global);
                globals
                    .as_scalar(global)
                    .and_then(Scalar::capability)
                    .inspect(|&need| self.need(need));
            }
            op if op == Op::Variable || op == Op::UntypedVariableKHR => {
                let is_io = [StorageClass::Input, StorageClass::Output]
                    .map(|class| Operand::Literal(class as u32))
                    .contains(&data.operands[0]);
                self.interface.extend((is_io || self.module.target.has_spirv(4)).then_some(id));
            }
            op if op == Op::TypeAccelerationStructureKHR => self.has_scene = true,
            _ if !globals.has_small_types() => {}
            // A module may have constants only of the types that it can compute with.
            _ => data
                .ty
                .into_iter()
                .flat_map(|ty| globals.small_types(ty).arithmetic())
                .for_each(|need| self.need(need)),
        }
    }

    fn notes(&mut self, id: u32, notes: &Notes) {
        if self.with_names {
            let symbols = &self.store.types.symbols;
            notes
                .name
                .inspect(|&name| with_string(&mut self.names, Op::Name, [id], &symbols[name]));
            for (index, &name) in (0..).zip(&notes.member_names) {
                with_string(&mut self.names, Op::MemberName, [id, index], &symbols[name]);
            }
        }
        for decoration in &notes.decorations {
            let start = self.stack_words(&decoration.operands);

            let (header, head) = decoration_head(decoration);
            self.decorations.extend([header, id]);
            head.for_each(|word| self.decorations.push(word));
            self.stack[start..].iter().for_each(|&word| self.decorations.push(word));
            self.stack.truncate(start);
        }
        notes.needs.iter().for_each(|&need| self.need(need));
    }

    fn source(&mut self, out: &mut Vec<u32>) {
        let words: Vec<_> = self.module.source.iter().map(|&operand| self.word(operand)).collect();
        if self.module.source_files.is_empty() {
            instruction(out, Op::Source, words.iter().copied());
        }
        for &(name, text) in &self.module.source_files {
            let file = self.id(self.store.globals.string(name));
            for (index, piece) in string_pieces(&self.store.types.symbols[text]).enumerate() {
                match index {
                    0 => instruction(
                        out,
                        Op::Source,
                        words.iter().copied().chain([file]).chain(string_words(piece)),
                    ),
                    _ => with_string(out, Op::SourceContinued, [], piece),
                }
            }
        }
        for extension in self.module.source_extensions.iter() {
            with_string(out, Op::SourceExtension, [], &extension.to_string());
        }
    }

    /// One that `follows` another may use resources that are declared already.
    fn entry_point(
        &mut self,
        entry: &EntryPoint,
        follows: bool,
        out: &mut Vec<u32>,
        modes: &mut Vec<u32>,
    ) {
        for &variable in
            self.module.variables.iter().filter(|_| follows && self.module.target.has_spirv(4))
        {
            let id = self.id(variable);
            if !self.interface.contains(&id) {
                self.interface.push(id);
            }
        }
        let function = self.id(entry.function);
        for (kind, operands) in &entry.modes {
            let has_ids = operands.iter().any(|operand| operand.as_global().is_some());
            let words: SmallVec<[u32; 4]> =
                operands.iter().map(|&operand| self.word(operand)).collect();
            instruction(
                modes,
                if has_ids { Op::ExecutionModeId } else { Op::ExecutionMode },
                [function, *kind].into_iter().chain(words),
            );
        }
        for &need in &self.needs {
            if let Need::Mode(kind) = need
                && entry.modes.iter().all(|mode| mode.0 != kind)
            {
                instruction(modes, Op::ExecutionMode, [function, kind]);
            }
        }
        let name = string_words(&self.store.types.symbols[entry.name]);
        instruction(
            out,
            Op::EntryPoint,
            [entry.execution_model, function]
                .into_iter()
                .chain(name)
                .chain(self.interface.iter().copied()),
        );
    }

    /// The header with capabilities and extensions, and the memory model.
    fn head(&mut self) -> Result<(Vec<u32>, [u32; 3]), Box<Problem>> {
        let target = self.module.target;
        let capabilities_of = |needs: &[Need]| -> Vec<u32> {
            needs
                .iter()
                .filter_map(|need| {
                    if let Need::Capability(capability) = *need { Some(capability) } else { None }
                })
                .collect()
        };
        let traces = [Capability::RayTracingKHR, Capability::RayTracingNV].map(Need::from);
        if self.has_scene && !traces.iter().any(|need| self.needs.contains(need)) {
            self.need(Capability::RayQueryKHR.into());
        }
        let unstored = self.small_types - SmallTypes::stored_under(&capabilities_of(&self.needs));
        self.needs.extend(unstored.arithmetic());
        let mut capabilities = capabilities_of(&self.needs);
        capabilities.sort_unstable();
        capabilities.dedup();
        let named = self.needs.iter().filter_map(|need| match *need {
            Need::Extension(name) => Some(name),
            Need::NamedExtension(name) => Some(&self.store.types.symbols[name]),
            _ => None,
        });
        let mut extensions: Vec<&str> = named.collect();
        extensions.extend(
            capabilities
                .iter()
                .filter_map(|&capability| capability_extension(capability, target.spirv))
                .map(|name| name as &str),
        );
        extensions.sort_unstable();
        extensions.dedup();
        if let Some((name, minor)) =
            extensions.iter().find_map(|name| Some((name, missing_version(name, target.spirv)?)))
        {
            return Err(problems::target_too_old(name, minor).into());
        }
        let mut mode_operands =
            self.module.entry.iter().flat_map(|entry| &entry.modes).flat_map(|mode| &mode.1);
        if !target.has_spirv(2) && mode_operands.any(|operand| operand.as_global().is_some()) {
            return Err(
                problems::target_too_old("an execution mode that takes a constant", 2).into()
            );
        }

        let mut head = Vec::with_capacity(32);
        head.extend([
            MAGIC_NUMBER,
            1 << 16 | u32::from(target.spirv.0) << 8,
            GENERATOR,
            self.bound,
            0,
        ]);
        capabilities
            .iter()
            .for_each(|&capability| instruction(&mut head, Op::Capability, [capability]));
        extensions.into_iter().for_each(|name| with_string(&mut head, Op::Extension, [], name));
        let has = |capability: Capability| capabilities.contains(&(capability as u32));
        let addressing = if has(Capability::PhysicalStorageBufferAddresses) {
            AddressingModel::PhysicalStorageBuffer64
        } else {
            AddressingModel::Logical
        };
        let model = if has(Capability::VulkanMemoryModel) {
            MemoryModel::Vulkan
        } else {
            MemoryModel::GLSL450
        };
        Ok((head, [header(Op::MemoryModel, 2), addressing as u32, model as u32]))
    }
}
