//! Numbers and writes the parts of one module.

mod globals;
mod head;

use super::encoded::Encoded;
use super::problems;
use super::template::Ids;
use super::words::{MAX_LABELS, MAX_OPERANDS};
use crate::base::Problem;
use crate::db::Store;
use crate::ir::{Global, Module, Notes, Operand, SmallTypes};
use crate::options::{CodeOptions, OptimizationLevel};
use crate::spirv::{Need, Op, StorageClass};
use rustc_hash::FxHashMap;
use std::sync::Arc;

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
}
