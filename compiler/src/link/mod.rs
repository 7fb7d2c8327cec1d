//! Settles what no single item knows: which functions the entry point reaches, the final form of
//! each global variable, and the errors of the program as a whole.

mod arrays;
mod bindings;
mod calls;
mod debug;
mod depth_textures;
mod locations;
mod names;
mod problems;
mod variables;

pub use locations::claims;

use crate::base::{Id, Place, Problem};
use crate::glsl::Extensions;
use crate::ir::{EntryPoint, Module, Operand};
use crate::lower::{GlobalLowerer, Routine, Settings};
use crate::options::{CodeOptions, DebugInfo, InterfaceOptions, Stage, Target};
use crate::preprocess::{Input, Pragmas, preprocess};
use crate::resolve::{Definition, Language, resolve, typed};
use crate::source::Db;
use crate::spirv::{Capability, DecorationKind, Need};
use crate::tree::{Pipeline, Restriction, Variable};
use crate::types::{Constant, Value};
use crate::typing::Typed;
use calls::CallGraph;
use variables::Variables;

/// The options that link and the stages after it read.
#[salsa::interned(debug, revisions = usize::MAX)]
pub struct Linking<'db> {
    pub interface: InterfaceOptions,
    #[returns(copy)]
    pub code: CodeOptions,
}

/// The sources of one stage, with their options.
#[salsa::interned(debug, revisions = usize::MAX)]
pub struct Unit<'db> {
    pub inputs: Vec<Input<'db>>,
    #[returns(copy)]
    pub language: Language<'db>,
    #[returns(copy)]
    pub linking: Linking<'db>,
}

/// All that a module is made from. Units that link to the same program share its bytes.
#[salsa::interned(debug, revisions = usize::MAX)]
pub struct Program<'db> {
    pub module: Module,
    /// The entry point first, and then the others in source order.
    pub routines: Vec<Routine<'db>>,
    #[returns(copy)]
    pub options: CodeOptions,
}

/// A problem with its source, and its place there unless it concerns the whole.
pub type UnitProblem = (usize, Option<Place>, Problem);

#[derive(Debug, Default, PartialEq, salsa::SalsaValue)]
pub struct Linked<'db> {
    /// None if there is any error.
    pub program: Option<Program<'db>>,
    /// What a pipeline sees: the variables in their final form, the specialization constants, and
    /// the stage's modes.
    pub variables: Vec<Id<Variable>>,
    pub constants: Vec<Constant>,
    pub pipeline: Pipeline,
    /// Those of the earlier stages too, but for the preprocessor's.
    pub problems: Vec<UnitProblem>,
}

/// A token in one of the unit's sources.
#[derive(Clone, Copy, Default)]
struct Site {
    source: usize,
    place: Place,
}

/// An occurrence of a definition.
struct Item<'db> {
    source: usize,
    index: u32,
    definition: Definition<'db>,
    typed: &'db Typed,
}

impl Item<'_> {
    fn site(&self, token: u32) -> Site {
        Site { source: self.source, place: Place { item: self.index, token } }
    }
}

#[derive(Default)]
struct Report(Vec<UnitProblem>);

impl Report {
    fn at(&mut self, site: Site, problem: Problem) {
        self.0.push((site.source, Some(site.place), problem));
    }

    fn whole(&mut self, problem: Problem) {
        self.0.push((0, None, problem));
    }

    fn has_errors(&self) -> bool {
        self.0.iter().any(|found| found.2.is_error())
    }
}

/// The sources of a unit, joined.
struct Shader<'db> {
    items: Vec<Item<'db>>,
    stage: Stage,
    pragmas: Pragmas,
    requested: Extensions,
    pipeline: Pipeline,
    has_derivatives: bool,
    preprocessor_failed: bool,
}

fn gather<'db>(db: &'db dyn Db, unit: Unit<'db>, report: &mut Report) -> Option<Shader<'db>> {
    let (inputs, language) = (unit.inputs(db), unit.language(db));
    let Some(stage) = preprocess(db, *inputs.first()?).stage else {
        report.whole(problems::no_stage());
        return None;
    };
    let first = resolve(db, inputs[0], language);
    let (mut items, mut pragmas, mut requested) =
        (Vec::<Item>::new(), Pragmas::default(), Extensions::default());
    let (mut modes, mut enabled, mut preprocessor_failed) =
        (first.modes.clone(), first.extensions, false);
    for (source, &input) in inputs.iter().enumerate() {
        let (text, resolved) = (preprocess(db, input), resolve(db, input, language));
        items.extend(resolved.definitions.iter().map(|&(index, definition)| Item {
            source,
            index,
            definition,
            typed: typed(db, definition),
        }));
        report.0.extend(
            resolved
                .problems
                .iter()
                .map(|(place, problem)| (source, Some(*place), problem.clone())),
        );
        preprocessor_failed |= text.failed;
        requested = requested.union(text.requested);
        pragmas = pragmas.union(text.pragmas);
        if source > 0 {
            enabled = enabled.union(resolved.extensions);
            modes.merge(&resolved.modes).into_iter().for_each(|problem| report.whole(problem));
            if text.stage != Some(stage) || text.version.is_es() != first.dialect.version.is_es() {
                report.0.push((source, None, problems::unlike_sources()));
            }
        }
    }
    let (mut pipeline, found) = match &first.pipeline {
        Some(pipeline) => (pipeline.clone(), Vec::new()),
        None => {
            modes.finish(&db.store().types, &first.dialect, stage, &enabled, language.options(db))
        }
    };
    // A layout that is missing may only have been misspelt.
    if !report.has_errors() && !preprocessor_failed && !unit.linking(db).interface(db).no_link {
        let end = items
            .last()
            .map(|item| item.site(item.typed.function.as_ref().map_or(0, |function| function.end)));
        report.0.extend(
            found.into_iter().map(|problem| {
                (end.map_or(0, |end| end.source), end.map(|end| end.place), problem)
            }),
        );
    }
    if items.iter().any(|item| item.typed.summary.interlocks) {
        pipeline.order_interlock();
    }
    let has_derivatives = stage == Stage::Fragment || modes.has_derivative_groups();
    Some(Shader {
        items,
        stage,
        pragmas,
        requested,
        pipeline,
        has_derivatives,
        preprocessor_failed,
    })
}

#[salsa::tracked]
pub fn link<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Linked<'db> {
    let mut report = Report::default();
    let Some(shader) = gather(db, unit, &mut report) else {
        return Linked { problems: report.0, ..Linked::default() };
    };
    let (store, interface, target) =
        (db.store(), unit.linking(db).interface(db), unit.language(db).target(db));
    let is_complete = !report.has_errors() && !shader.preprocessor_failed;
    let graph = CallGraph::new(store, &shader.items, interface, is_complete, &mut report);
    check_restrictions(&shader, &graph, target, &mut report);
    let mut variables = Variables::collect(store, &shader, &graph, &mut report);
    let mut code = unit.linking(db).code(db);
    let depth_textures = variables.find_depth_textures(&shader);
    variables.name_blocks(&shader, &graph);
    variables.settle(&shader, interface, target, code.preserve_bindings, &mut report);
    let constants = specialization_constants(store, &shader, &mut report);
    if report.has_errors() || shader.preprocessor_failed {
        return Linked { problems: report.0, ..Linked::default() };
    }

    let is_illegal = |(index, item): (usize, &Item)| {
        item.typed.summary.needs_legalising && graph.is_reached(index)
    };
    let needs_legalising = shader.items.iter().enumerate().any(is_illegal);
    // Legalisation does away with the functions and variables that such information describes.
    if needs_legalising && matches!(code.debug, DebugInfo::NonSemantic { .. }) {
        code.debug = DebugInfo::Lines;
    }
    let settings = settings(code, target, &shader, &variables);
    let mut lowerer = GlobalLowerer::new(store, settings);
    let hosted = if interface.no_link { Vec::new() } else { variables.take_hosted() };
    let mut module = variables.module(&mut lowerer);
    module.needs_legalising = needs_legalising;
    let source = resolve(db, unit.inputs(db)[0], unit.language(db)).source;
    module.source = source.map(Operand::Literal).into_iter().collect();
    module.source_extensions = shader.requested;
    module.kept =
        constants.iter().chain(&shader.pipeline.constants).map(|&c| lowerer.constant(c)).collect();
    module.aliases = constants.iter().filter_map(|&constant| lowerer.alias(constant)).collect();
    let referents = shader.items.iter().flat_map(|item| &item.typed.summary.referents);
    module.references =
        referents.filter_map(|&id| lowerer.referent(&store.declarations.referents[id])).collect();
    module.needs = shader.pipeline.needs.clone();
    module
        .needs
        .extend(settings.vulkan_memory_model.then_some(Need::from(Capability::VulkanMemoryModel)));
    module.needs.extend(
        shader.pragmas.use_variable_pointers.then_some(Need::from(Capability::VariablePointers)),
    );
    module.needs.extend(
        (!module.references.is_empty())
            .then_some(Need::from(Capability::PhysicalStorageBufferAddresses)),
    );
    module.needs.extend(interface.no_link.then_some(Need::from(Capability::Linkage)));
    module.entry = graph.entry().and_then(|item| item.typed.function.as_ref()).map(|function| {
        let signature = &store.declarations.signatures[function.signature];
        let name = interface
            .entry_point
            .as_ref()
            .map_or(signature.name, |name| store.types.symbols.intern(name));
        EntryPoint {
            execution_model: shader.pipeline.execution_model,
            function: lowerer.named_function(signature, &Vec::new(), signature.name),
            name,
            modes: shader
                .pipeline
                .modes
                .iter()
                .map(|mode| (mode.kind, lowerer.arguments(&mode.arguments)))
                .collect(),
        }
    });
    let layout = debug::Layout::new(db, unit.inputs(db), &shader, code.debug);
    layout.iter().for_each(|layout| {
        layout.describe(&mut lowerer, &shader, &variables, graph.entry(), &mut module)
    });
    let routines = graph.routines(db, settings, hosted, &depth_textures, layout.as_ref());
    Linked {
        program: Some(Program::new(db, module, routines, code)),
        variables: variables.ids().collect(),
        constants,
        pipeline: shader.pipeline,
        problems: report.0,
    }
}

fn settings(code: CodeOptions, target: Target, shader: &Shader, variables: &Variables) -> Settings {
    let summaries = || shader.items.iter().map(|item| &item.typed.summary);
    let needs_memory_model = summaries().any(|summary| summary.needs_memory_model);
    Settings {
        target,
        stage: shader.stage,
        has_derivatives: shader.has_derivatives,
        vulkan_memory_model: shader.pragmas.use_vulkan_memory_model || needs_memory_model,
        storage_buffer_class: target.has_spirv(3)
            || shader.pragmas.use_storage_buffer
            || needs_memory_model
            || summaries().any(|summary| !summary.referents.is_empty()),
        replicated_composites: shader.pragmas.use_replicated_composites,
        invariant_outputs: shader.pragmas.invariant_all,
        nan_clamp: code.nan_clamp,
        inverted_position: code.invert_y.then(|| variables.position()).flatten(),
        discard_is_terminate: code.discard_is_terminate,
        debug: code.debug,
    }
}

fn check_restrictions(shader: &Shader, graph: &CallGraph, target: Target, report: &mut Report) {
    for (_, item) in shader.items.iter().enumerate().filter(|&(index, _)| graph.is_reached(index)) {
        for &Restriction { what, stages, spirv, token } in &item.typed.summary.restrictions {
            if !stages.is_empty() && !stages.contains(&shader.stage) {
                report.at(item.site(token), problems::wrong_stage(what, shader.stage));
            } else if !target.has_spirv(spirv) {
                report.at(item.site(token), problems::old_spirv(what, spirv));
            }
        }
    }
}

/// Those that the source declares, with a check that no two share an id.
fn specialization_constants(
    store: &crate::db::Store,
    shader: &Shader,
    report: &mut Report,
) -> Vec<Constant> {
    let mut constants = Vec::new();
    let mut by_id = rustc_hash::FxHashMap::default();
    for item in &shader.items {
        for &(constant, token) in &item.typed.summary.constants {
            constants.push(constant);
            if let Value::Named(named) = &store.types.constants[constant].value
                && let (Some(id), Some(_)) =
                    (named.qualifiers.value(DecorationKind::SpecId), named.name)
                && by_id.insert(id, constant).is_some_and(|earlier| earlier != constant)
            {
                report.at(item.site(token), problems::duplicate_constant_id(id));
            }
        }
    }
    constants
}
