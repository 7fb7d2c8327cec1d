//! Which memory a pointer leads to, and who else may change it.

use crate::ir::{Decoration, Function, Global, GlobalData, Operand, Value};
use crate::optimise::context::Context;
use crate::spirv::{BuiltIn, DecorationKind, Op, StorageClass};
use rspirv::spirv::MemoryAccess;
use rustc_hash::FxHashMap;

/// Pointers into different regions never overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    /// Inputs and push constants: they never change, and can always be read.
    Given,
    /// Resources and tables that never change.
    ReadOnly,
    /// All storage buffers, since any two bindings may be the same memory.
    Buffers,
    Workgroup,
    Outputs,
    Private,
    /// A variable or parameter of the function.
    Local(Value),
    /// Volatile, coherent or unknown: every access counts, and a store may change any other
    /// memory but locals.
    Watched,
}

/// Inputs that change while an invocation runs, even where they are not decorated as volatile.
const CHANGING_INPUTS: [BuiltIn; 2] = [BuiltIn::HelperInvocation, BuiltIn::RayTmaxKHR];

/// Remembers the regions of global variables.
#[derive(Default)]
pub struct Regions(FxHashMap<Global, Region>);

impl Regions {
    pub fn of(&mut self, cx: &Context, function: &Function, pointer: Operand) -> Region {
        match root_of(function, pointer) {
            Operand::Global(global) => {
                *self.0.entry(global).or_insert_with(|| region_of_variable(cx, global))
            }
            Operand::Value(value) => {
                let is_declared =
                    function.is(value, Op::Variable) || function.is(value, Op::FunctionParameter);
                match function.insts[value].ty.and_then(|ty| cx.storage(ty)) {
                    Some(StorageClass::Function) if is_declared => Region::Local(value),
                    Some(StorageClass::UniformConstant) => Region::ReadOnly,
                    _ => Region::Watched,
                }
            }
            _ => Region::Watched,
        }
    }

    /// The region of a load or store.
    pub fn accessed(&mut self, cx: &Context, function: &Function, access: Value) -> Region {
        if is_ordinary_access(function, access) {
            self.of(cx, function, function.operands(access)[0])
        } else {
            Region::Watched
        }
    }
}

/// The pointer that access chains start from.
#[inline]
pub fn root_of(function: &Function, mut pointer: Operand) -> Operand {
    while let Operand::Value(value) = pointer
        && (function.is(value, Op::AccessChain) || function.is(value, Op::CopyObject))
    {
        pointer = function.operands(value)[0];
    }
    pointer
}

/// Whether a load or store has no memory operand that says more than its alignment.
#[inline]
pub fn is_ordinary_access(function: &Function, access: Value) -> bool {
    let position = if function.is(access, Op::Load) { 1 } else { 2 };
    let mask = function.operands(access).get(position).and_then(|mask| mask.as_literal());
    mask.is_none_or(|mask| mask & !MemoryAccess::ALIGNED.bits() == 0)
}

/// Whether a global is a constant table: the only variables that the source does not declare.
pub fn is_table(data: &GlobalData) -> bool {
    data.op == Op::Variable && data.key.is_none() && data.operands.len() == 2
}

fn region_of_variable(cx: &Context, variable: Global) -> Region {
    let data = &cx.globals[variable];
    let (Some(storage), Some(pointee)) =
        (data.ty.and_then(|ty| cx.storage(ty)), cx.pointee(data.ty))
    else {
        return Region::Watched;
    };
    let has = |test: fn(&Decoration) -> bool| {
        let on = |global| cx.notes(global).is_some_and(|notes| notes.decorations.iter().any(test));
        on(variable) || cx.contains(pointee, &on)
    };
    match storage {
        _ if data.op != Op::Variable => Region::Watched,
        // A decoration of an image is about its texels, not its handle.
        StorageClass::UniformConstant => Region::ReadOnly,
        _ if has(is_watched) => Region::Watched,
        StorageClass::Input | StorageClass::PushConstant => Region::Given,
        StorageClass::Uniform if has(|d| d.kind == DecorationKind::BufferBlock as u32) => {
            Region::Buffers
        }
        StorageClass::Uniform => Region::ReadOnly,
        StorageClass::StorageBuffer => Region::Buffers,
        StorageClass::Workgroup => Region::Workgroup,
        StorageClass::Output => Region::Outputs,
        StorageClass::Private if is_table(data) => Region::ReadOnly,
        StorageClass::Private => Region::Private,
        _ => Region::Watched,
    }
}

fn is_watched(decoration: &Decoration) -> bool {
    match DecorationKind::from_u32(decoration.kind) {
        Some(DecorationKind::Volatile | DecorationKind::Coherent) => true,
        Some(DecorationKind::BuiltIn) => CHANGING_INPUTS
            .iter()
            .any(|&input| decoration.operands[..] == [Operand::Literal(input as u32)]),
        _ => false,
    }
}
