//! Turns typed functions into IR, in the shape that drivers and tools know from glslang.
//!
//! Invariant: a lowered function depends on its [`Routine`] alone. It names variables and callees
//! by [`Global`](crate::ir::Global), so link never has to touch its instructions.

mod builder;
mod call;
mod constant;
mod construct;
pub mod debug;
mod expression;
mod globals;
mod heap;
mod intrinsic;
mod invert;
mod load_store;
mod mangle;
mod memory;
mod operator;
mod place;
mod statement;
mod types;

pub use call::{Formats, passed_formats};
pub use globals::GlobalLowerer;

use crate::base::{Id, Symbol};
use crate::ir::Function;
use crate::options::{DebugInfo, Stage, Target};
use crate::resolve::{Definition, typed};
use crate::source::Db;
use crate::tree::Variable;
use builder::Lowerer;

/// All of the unit that lowering can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Settings {
    pub target: Target,
    pub stage: Stage,
    /// Whether sampling may compute its own level of detail.
    pub has_derivatives: bool,
    pub vulkan_memory_model: bool,
    /// Buffers are in the `StorageBuffer` class, and not `Uniform` with `BufferBlock`.
    pub storage_buffer_class: bool,
    pub replicated_composites: bool,
    pub invariant_outputs: bool,
    /// A `uint` index into an array is widened, so that it cannot be taken as negative.
    pub wide_indices: bool,
    /// `GL_EXT_cooperative_matrix_maintenance1` is on, and stands in for NVIDIA's extension.
    pub portable_matrices: bool,
    pub nan_clamp: bool,
    /// The variable that holds the position, if its y is to be negated.
    pub inverted_position: Option<Id<Variable>>,
    pub discard_is_terminate: bool,
    pub discard_is_demote: bool,
    /// The type of an image does not say whether it holds depths.
    pub unknown_depth: bool,
    /// Every texture comes with its sampler.
    pub combined_samplers: bool,
    /// The key of the shared variable that link has made the payload for mesh shaders.
    pub task_payload: Option<Symbol>,
    pub debug: DebugInfo,
}

/// What the entry point does before its own body.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub struct Prologue<'db> {
    /// The items that initialise globals, in source order.
    pub initializers: Vec<Definition<'db>>,
    /// Unused globals that stand among its variables.
    pub hosted: Vec<Id<Variable>>,
}

/// A function as one module has it.
#[salsa::interned(debug, revisions = usize::MAX)]
pub struct Routine<'db> {
    #[returns(copy)]
    pub definition: Definition<'db>,
    #[returns(copy)]
    pub settings: Settings,
    /// The formats of the images that it is passed.
    pub formats: Formats,
    /// The keys of the textures that link has made depth images.
    pub depth_textures: Vec<Symbol>,
    /// Only the entry point has one.
    pub prologue: Option<Box<Prologue<'db>>>,
    /// Whether a library exports it.
    #[returns(copy)]
    pub exported: bool,
    /// Only for debug information.
    pub placement: Option<Box<debug::Placement>>,
}

/// For the optimiser, which reads a function again in each program that has it.
#[salsa::tracked(no_eq)]
pub fn lower<'db>(db: &'db dyn Db, routine: Routine<'db>) -> Function {
    let function = function_of(db, routine);
    db.files().charge(function.footprint());
    function
}

pub fn function_of<'db>(db: &'db dyn Db, routine: Routine<'db>) -> Function {
    let typed_function = typed(db, routine.definition(db));
    let function = typed_function.function.as_ref().expect("link makes routines of functions only");
    let globals = GlobalLowerer::new(db.store(), routine.settings(db));
    let prologue = routine.prologue(db).as_deref();
    let mut lowerer = Lowerer::new(
        globals,
        function,
        &typed_function.body,
        routine.formats(db),
        prologue.is_some(),
    );
    lowerer.depth_textures = routine.depth_textures(db);
    let placement = routine.placement(db).as_deref();
    placement.inspect(|placement| lowerer.start_debug(placement));
    for (index, &initializer) in
        prologue.iter().flat_map(|prologue| &prologue.initializers).enumerate()
    {
        let tokens = placement.map_or(&[][..], |placement| &placement.initializers[index]);
        lowerer.run_initializers(&typed(db, initializer).body, tokens);
    }
    lowerer.function_body(function.end);
    routine
        .settings(db)
        .inverted_position
        .inspect(|&position| lowerer.invert_position(position, prologue.is_some()));
    prologue
        .iter()
        .flat_map(|prologue| &prologue.hosted)
        .for_each(|&variable| lowerer.host(variable));
    lowerer.finish(routine.exported(db))
}
