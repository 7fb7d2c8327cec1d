//! The optimiser, for `-O` and `-Os`.
//!
//! Functions are optimised from the leaves of the call graph up, each in a query whose key is the
//! function and its optimised callees, so permutations share all that they have in common. Only
//! the entry point, which depends on the whole program, and [`module`] run for every unit.
//!
//! Invariant: an instruction that is not in the table of effects is never removed, merged or moved.

mod analysis;
mod context;
mod copy;
mod edit;
mod module;
mod optimised;
mod passes;
mod pipeline;
mod side_table;
#[cfg(test)]
mod text;
mod verify;

use crate::ir::{Function, Global, Module, Operand};
use crate::link::Program;
use crate::lower::{Routine, lower};
use crate::options::{DebugInfo, OptimizationLevel};
use crate::source::Db;
use crate::spirv::{ExecutionMode, Op};
use context::{Context, Settings};
use optimised::{Mentions, Optimised, reachable};
use passes::Callee;
use pipeline::Role;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// A function with all that its optimisation depends on.
#[salsa::interned(debug, revisions = usize::MAX)]
struct Job<'db> {
    #[returns(copy)]
    routine: Routine<'db>,
    #[returns(copy)]
    role: Role,
    #[returns(copy)]
    settings: Settings,
    /// Each with whether the program mentions it only once.
    callees: Vec<(Job<'db>, bool)>,
}

/// The functions that a routine names, once for each mention, and whether that is a call.
#[salsa::tracked(no_eq)]
fn callees<'db>(db: &'db dyn Db, routine: Routine<'db>) -> Vec<(Global, bool)> {
    Mentions::of(&db.store().globals, lower(db, routine)).functions
}

#[salsa::tracked(no_eq)]
fn optimise_function<'db>(db: &'db dyn Db, job: Job<'db>) -> Arc<Optimised> {
    let optimised = run(db, job);
    db.files().charge(optimised.function.footprint());
    optimised
}

fn run<'db>(db: &'db dyn Db, job: Job<'db>) -> Arc<Optimised> {
    let callee = |&(job, has_one_caller): &(Job<'db>, bool)| {
        let optimised = optimise_function(db, job).clone();
        (lower(db, job.routine(db)).global, Callee { optimised, has_one_caller })
    };
    let callees = job.callees(db).iter().map(callee).collect();
    let cx = Context::new(&db.store().globals, job.settings(db));
    Arc::new(pipeline::run(&cx, lower(db, job.routine(db)), job.role(db), &callees))
}

/// The module without what it does not use, and the functions that it still has. None if it
/// cannot be legalised.
pub fn optimise<'db>(
    db: &'db dyn Db,
    program: Program<'db>,
) -> Option<(Module, Vec<Arc<Function>>)> {
    let settings = settings(db, program);
    let roots = optimise_roots(db, program, settings);
    let functions = reachable(&roots);
    let cx = Context::new(&db.store().globals, settings);
    if settings.legalises
        && functions.iter().any(|it| passes::first_illegal(&cx, &it.function).is_some())
    {
        return None;
    }
    let mut module = module::prune(&cx, program.module(db), &functions, program.options(db));
    let lowered = program.routines(db).iter().map(|&routine| lower(db, routine));
    module.needs.extend(module::addressing(&cx, program.module(db), lowered));
    Some((module, functions.iter().map(|optimised| optimised.function.clone()).collect()))
}

/// The operands of the `OpLine` before the first instruction that cannot be legalised.
pub fn illegal_line<'db>(db: &'db dyn Db, program: Program<'db>) -> Option<[Operand; 3]> {
    let settings = settings(db, program);
    let cx = Context::new(&db.store().globals, settings);
    reachable(&optimise_roots(db, program, settings)).iter().find_map(|optimised| {
        let function = &optimised.function;
        let illegal = passes::first_illegal(&cx, function)?;
        let before = function.values().take_while(|&value| value != illegal);
        let line = before.filter(|&value| function.is(value, Op::Line)).last()?;
        function.operands(line).try_into().ok()
    })
}

fn settings<'db>(db: &'db dyn Db, program: Program<'db>) -> Settings {
    let (module, options) = (program.module(db), program.options(db));
    let special = [ExecutionMode::RoundingModeRTZ, ExecutionMode::DenormFlushToZero];
    let mut modes = module.entry.iter().flat_map(|entry| &entry.modes);
    let literal = |kind: ExecutionMode| {
        modes.clone().find(|mode| mode.0 == kind as u32)?.1.first()?.as_literal()
    };
    let mesh_limits =
        literal(ExecutionMode::OutputVertices).zip(literal(ExecutionMode::OutputPrimitivesEXT));
    Settings {
        mesh_limits: mesh_limits.map(Into::into),
        for_size: options.optimization == OptimizationLevel::Size,
        selects_vectors: module.target.has_spirv(4),
        special_floats: modes.any(|mode| special.iter().any(|&special| special as u32 == mode.0)),
        legalises: module.needs_legalising,
        keeps_frames: matches!(options.debug, DebugInfo::NonSemantic { .. }),
    }
}

/// A function of the program, in its call graph.
struct Node<'db> {
    routine: Routine<'db>,
    callees: &'db [(Global, bool)],
    role: Role,
    mentions: u32,
    job: Option<Job<'db>>,
}

/// Optimises the entry point, or every function of a library, and before each what it calls.
fn optimise_roots<'db>(
    db: &'db dyn Db,
    program: Program<'db>,
    settings: Settings,
) -> Vec<Arc<Optimised>> {
    let entry = program.module(db).entry.as_ref().map(|entry| entry.function);
    let names: Vec<Global> = program.routines(db).iter().map(|&r| lower(db, r).global).collect();
    let node = |(&name, &routine): (&Global, &Routine<'db>)| {
        let role =
            entry.map_or(Role::Exposed, |e| if e == name { Role::Entry } else { Role::Called });
        (name, Node { routine, callees: callees(db, routine), role, mentions: 0, job: None })
    };
    let mut nodes: FxHashMap<Global, Node> =
        names.iter().zip(program.routines(db)).map(node).collect();
    for name in &names {
        for (callee, is_call) in nodes[name].callees {
            let Some(callee) = nodes.get_mut(callee) else { continue };
            callee.mentions += 1;
            callee.role = if *is_call { callee.role } else { Role::Exposed };
        }
    }
    let roots: Vec<Global> = entry.map_or(names, |entry| vec![entry]);
    for name in callees_first(&nodes, &roots) {
        let mut seen = FxHashSet::default();
        let Node { routine, callees, role, .. } = nodes[&name];
        let callees = callees.iter().filter(|callee| seen.insert(callee.0)).filter_map(|callee| {
            let callee = nodes.get(&callee.0)?;
            Some((callee.job?, callee.mentions == 1 && callee.role == Role::Called))
        });
        let job = Job::new(db, routine, role, settings, callees.collect::<Vec<_>>());
        if role == Role::Entry {
            return vec![run(db, job)];
        }
        // Running it now keeps queries from nesting as deeply as calls do.
        optimise_function(db, job);
        nodes.entry(name).and_modify(|node| node.job = Some(job));
    }
    roots
        .iter()
        .filter_map(|root| Some(optimise_function(db, nodes.get(root)?.job?).clone()))
        .collect()
}

fn callees_first(nodes: &FxHashMap<Global, Node>, roots: &[Global]) -> Vec<Global> {
    let mut order = Vec::with_capacity(nodes.len());
    let mut seen = FxHashSet::default();
    let mut stack: Vec<_> = roots.iter().map(|&root| (root, false)).collect();
    while let Some((name, is_done)) = stack.pop() {
        if is_done {
            order.push(name);
        } else if let Some(node) = nodes.get(&name).filter(|_| seen.insert(name)) {
            stack.push((name, true));
            stack.extend(node.callees.iter().map(|&(callee, _)| (callee, false)));
        }
    }
    order
}
