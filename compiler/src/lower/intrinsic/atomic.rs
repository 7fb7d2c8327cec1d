//! Atomic operations and barriers.

use crate::ir::Operand;
use crate::lower::builder::Lowerer;
use crate::lower::operator::Parts;
use crate::options::Stage;
use crate::spirv::{Capability, Op};
use crate::tree::ExprId;
use crate::tree::intrinsic::{AtomicOp, Barrier, BarrierKind, MemorySemantics as S, Scope};
use crate::types::{Flags, Opaque, Scalar, Type};

/// The semantics that only the Vulkan memory model has.
const MODEL_SEMANTICS: S =
    S::MAKE_AVAILABLE.union(S::MAKE_VISIBLE).union(S::OUTPUT_MEMORY).union(S::VOLATILE);

/// What an atomic operation works on.
pub(super) struct Atom {
    pub pointer: Operand,
    pub ty: Type,
    pub flags: Flags,
}

impl Lowerer<'_> {
    pub(super) fn memory_atomic(
        &mut self,
        op: AtomicOp,
        arguments: &[ExprId],
        result: Type,
    ) -> Option<Operand> {
        let place = &self.body.exprs[arguments[0]];
        let is_counter = place.ty == Type::Opaque(Opaque::AtomicCounter);
        let pointer = self.pointer(arguments[0]);
        let (data, semantics) = arguments[1..].split_at(op.data_count());
        let data: Parts = data.iter().map(|&datum| self.value(datum)).collect();
        let atom =
            Atom { pointer, ty: if is_counter { result } else { place.ty }, flags: place.flags };
        self.atomic(op, atom, &data, semantics)
    }

    /// `semantics` are the arguments that say the scope and the semantics, if there are any.
    pub(super) fn atomic(
        &mut self,
        op: AtomicOp,
        atom: Atom,
        data: &[Operand],
        semantics: &[ExprId],
    ) -> Option<Operand> {
        let mut operands = Parts::from([atom.pointer]);
        match semantics.split_first() {
            Some((&scope, pairs)) => {
                self.need_scope(scope);
                operands.push(self.value(scope));
                for pair in pairs.chunks(2) {
                    operands.push(self.semantics(pair));
                }
            }
            None => {
                let is_volatile =
                    self.settings.vulkan_memory_model && atom.flags.contains(Flags::VOLATILE);
                let implied = if is_volatile { S::VOLATILE } else { S::empty() };
                operands.push(self.default_scope(Scope::Device));
                let count = if op == AtomicOp::CompareExchange { 2 } else { 1 };
                operands.extend(std::iter::repeat_n(self.uint(implied.bits()), count));
            }
        }
        // SPIR-V takes the comparator after the value.
        operands.extend(data.iter().rev().copied());
        let opcode = atomic_opcode(op, atom.ty.scalar()?);
        let ty = (op != AtomicOp::Store).then(|| self.ty(atom.ty));
        let old = self.append(opcode, ty, &operands).into();
        if let Some(capability) = atomic_capability(opcode, atom.ty) {
            self.need(capability);
        }
        if op == AtomicOp::Decrement {
            let one = self.uint(1);
            return Some(self.emit(Op::ISub, atom.ty, &[old, one]));
        }
        ty.map(|_| old)
    }

    /// Under the Vulkan memory model, what was coherent on the device is so in the queue family.
    fn default_scope(&mut self, scope: Scope) -> Operand {
        let is_narrowed = scope == Scope::Device && self.settings.vulkan_memory_model;
        self.uint(if is_narrowed { Scope::QueueFamily } else { scope } as u32)
    }

    fn need_scope(&mut self, scope: ExprId) {
        match Scope::from_u32(self.known_word(scope)) {
            Some(Scope::QueueFamily) => self.need_always(Capability::VulkanMemoryModel.into()),
            Some(Scope::Device) if self.settings.vulkan_memory_model => {
                self.need_always(Capability::VulkanMemoryModelDeviceScope.into());
            }
            _ => {}
        }
    }

    /// One operand for the constants that say storage classes and semantics.
    fn semantics(&mut self, pair: &[ExprId]) -> Operand {
        let bits = self.known_word(pair[0]) | self.known_word(pair[1]);
        if bits & MODEL_SEMANTICS.bits() != 0 {
            self.need_always(Capability::VulkanMemoryModel.into());
        }
        self.uint(bits)
    }

    pub(super) fn barrier(&mut self, barrier: Barrier, arguments: &[ExprId]) {
        let operands: Parts = match arguments.split_last_chunk::<2>() {
            Some((scopes, pair)) => {
                self.need_scope(scopes[scopes.len() - 1]);
                let mut operands: Parts =
                    scopes.iter().map(|&scope| self.uint(self.known_word(scope))).collect();
                operands.push(self.semantics(pair));
                operands
            }
            None => self.default_barrier_operands(barrier),
        };
        match barrier.kind {
            BarrierKind::Memory => return self.effect(Op::MemoryBarrier, &operands),
            BarrierKind::Control => return self.effect(Op::ControlBarrier, &operands),
            BarrierKind::Arrive => self.effect(Op::ControlBarrierArriveINTEL, &operands),
            BarrierKind::Wait => self.effect(Op::ControlBarrierWaitINTEL, &operands),
        }
        self.need(Capability::SplitBarrierINTEL);
    }

    fn default_barrier_operands(&mut self, Barrier { kind, scope, semantics }: Barrier) -> Parts {
        // The invocations of a patch share their outputs, and no other memory.
        let is_patch = self.settings.stage == Stage::TessControl && scope == Scope::Workgroup;
        let (memory, semantics) = match (is_patch, self.settings.vulkan_memory_model) {
            (true, true) => (scope, S::OUTPUT_MEMORY | S::ACQUIRE_RELEASE),
            (true, false) => (Scope::Invocation, S::empty()),
            // For Vulkan, counters have been gathered into buffers.
            _ if semantics == S::ATOMIC_COUNTER_MEMORY | S::ACQUIRE_RELEASE
                && self.settings.target.is_vulkan() =>
            {
                (scope, S::UNIFORM_MEMORY | S::ACQUIRE_RELEASE)
            }
            (false, _) => (scope, semantics),
        };
        let execution = (kind != BarrierKind::Memory).then(|| self.uint(scope as u32));
        execution
            .into_iter()
            .chain([self.default_scope(memory), self.uint(semantics.bits())])
            .collect()
    }
}

fn atomic_opcode(op: AtomicOp, scalar: Scalar) -> Op {
    let by_type = |float, signed, unsigned| match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    };
    match op {
        AtomicOp::Add => by_type(Op::AtomicFAddEXT, Op::AtomicIAdd, Op::AtomicIAdd),
        AtomicOp::Min => by_type(Op::AtomicFMinEXT, Op::AtomicSMin, Op::AtomicUMin),
        AtomicOp::Max => by_type(Op::AtomicFMaxEXT, Op::AtomicSMax, Op::AtomicUMax),
        AtomicOp::SignedMin => Op::AtomicSMin,
        AtomicOp::SignedMax => Op::AtomicSMax,
        AtomicOp::Subtract => Op::AtomicISub,
        AtomicOp::And => Op::AtomicAnd,
        AtomicOp::Or => Op::AtomicOr,
        AtomicOp::Xor => Op::AtomicXor,
        AtomicOp::Exchange => Op::AtomicExchange,
        AtomicOp::CompareExchange => Op::AtomicCompareExchange,
        AtomicOp::Load => Op::AtomicLoad,
        AtomicOp::Store => Op::AtomicStore,
        AtomicOp::Increment => Op::AtomicIIncrement,
        AtomicOp::Decrement => Op::AtomicIDecrement,
    }
}

fn atomic_capability(op: Op, ty: Type) -> Option<Capability> {
    use Capability::*;
    let by_width = match (op, ty) {
        (_, Type::Vector(..)) => return Some(AtomicFloat16VectorNV),
        (_, Type::Scalar(Scalar::I64 | Scalar::U64)) => return Some(Int64Atomics),
        (Op::AtomicFAddEXT, _) => [AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT],
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, _) => {
            [AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT]
        }
        _ => return None,
    };
    Some(by_width[usize::from(ty.scalar()?.bits() / 32)])
}
