//! Settles what no single item knows: which functions the entry point reaches, the final form of
//! each global variable, and the errors of the program as a whole.

mod arrays;
mod assemble;
mod bindings;
mod calls;
mod debug;
mod depth_textures;
mod library;
mod locations;
mod names;
mod problems;
mod shader;
mod variables;

pub use library::entry_points;
pub use locations::claims;

use crate::base::{Id, Place, Problem};
use crate::ir::{Module, Operand};
use crate::lower::{GlobalLowerer, Routine};
use crate::options::{CodeOptions, DebugInfo, InterfaceOptions, Target};
use crate::preprocess::Input;
use crate::resolve::{Definition, Language, resolve};
use crate::source::Db;
use crate::spirv::DecorationKind;
use crate::tree::{Pipeline, Restriction, Variable};
use crate::types::{Constant, Value};
use crate::typing::Typed;
use calls::CallGraph;
use shader::{Shader, gather};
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
    /// The inputs among them that no reached code names.
    pub unread: Vec<Id<Variable>>,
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

    /// For what is missing from a declaration, which an error in it may have caused.
    fn unless_broken(&mut self, site: Site, problem: Problem) {
        let is_beside = |found: &UnitProblem| {
            found.0 == site.source && found.1.is_some_and(|place| place.item == site.place.item)
        };
        if !self
            .0
            .iter()
            .any(|found| is_beside(found) && found.2.is_error() && found.2.code != problem.code)
        {
            self.at(site, problem);
        }
    }

    fn whole(&mut self, problem: Problem) {
        self.0.push((0, None, problem));
    }

    fn has_errors(&self) -> bool {
        self.0.iter().any(|found| found.2.is_error())
    }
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
    variables.settle(&shader, interface, target, code, &mut report);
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
    let settings = assemble::settings(code, target, &shader, &variables);
    let mut lowerer = GlobalLowerer::new(store, settings);
    let hosted = if interface.no_link { Vec::new() } else { variables.take_hosted() };
    let mut module = variables.module(&mut lowerer);
    module.needs_legalising = needs_legalising;
    let source = resolve(db, unit.inputs(db)[0], unit.language(db)).source;
    module.source = source.map(Operand::Literal).into_iter().collect();
    assemble::fill(&mut module, &mut lowerer, &shader, &constants, graph.entry(), interface);
    let is_used = |&(index, item): &(usize, &Item)| {
        graph.is_reached(index)
            || item.typed.summary.variables.iter().any(|it| variables.is_live(it.0))
    };
    let needing = shader.items.iter().enumerate().filter(|it| !it.1.typed.summary.needs.is_empty());
    module.needs.extend(needing.filter(is_used).flat_map(|it| &it.1.typed.summary.needs));
    let layout = debug::Layout::new(db, unit.inputs(db), &shader, code.debug);
    layout.iter().for_each(|layout| {
        layout.describe(&mut lowerer, &shader, &variables, graph.entry(), &mut module)
    });
    let routines = graph.routines(db, settings, hosted, &depth_textures, layout.as_ref());
    Linked {
        program: Some(Program::new(db, module, routines, code)),
        variables: variables.ids().collect(),
        unread: variables.unread_inputs().collect(),
        constants,
        pipeline: shader.pipeline,
        problems: report.0,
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
