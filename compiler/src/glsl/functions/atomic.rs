//! Atomic operations on memory and on counters. Those on images are rows of the image table.

use super::row::*;
use crate::tree::intrinsic::AtomicOp::*;
use crate::tree::intrinsic::Intrinsic::Atomic;
use crate::types::Precision::High;
use crate::types::Type;

const PLACE: Parameter = T.passed(Passing::Memory);
const HALF2: Parameter = vector(F16, 2);
const HALF4: Parameter = vector(F16, 4);
const COUNTER: Parameter = Parameter::new(Pattern::Counter);
/// A scope, storage classes or semantics.
const S: Parameter = INT.passed(Passing::Known);

const LOGICAL: Scalars = WORDS.and(Scalars::of(&[I64, U64]));
const ADDABLE: Scalars = LOGICAL.and(FLOATS);

const SHARED_MEMORY: &[Extension] = &[ARB_shader_storage_buffer_object, ARB_compute_shader];

builtins! {
    under gated(Gate::since(430, 310).or(SHARED_MEMORY)) => {
        atomicAdd(PLACE, T) -> T for ADDABLE = Atomic(Add), precision(High);
        atomicMin(PLACE, T) -> T for ADDABLE = Atomic(Min), precision(High);
        atomicMax(PLACE, T) -> T for ADDABLE = Atomic(Max), precision(High);
        atomicExchange(PLACE, T) -> T for ADDABLE = Atomic(Exchange), precision(High);
        atomicAnd(PLACE, T) -> T for LOGICAL = Atomic(And), precision(High);
        atomicOr(PLACE, T) -> T for LOGICAL = Atomic(Or), precision(High);
        atomicXor(PLACE, T) -> T for LOGICAL = Atomic(Xor), precision(High);
        atomicCompSwap(PLACE, T, T) -> T for LOGICAL = Atomic(CompareExchange), precision(High);
    }
    under extension(&[KHR_memory_scope_semantics]) => {
        atomicAdd(PLACE, T, S, S, S) -> T for ADDABLE = Atomic(Add), precision(High);
        atomicMin(PLACE, T, S, S, S) -> T for ADDABLE = Atomic(Min), precision(High);
        atomicMax(PLACE, T, S, S, S) -> T for ADDABLE = Atomic(Max), precision(High);
        atomicExchange(PLACE, T, S, S, S) -> T for ADDABLE = Atomic(Exchange), precision(High);
        atomicAnd(PLACE, T, S, S, S) -> T for LOGICAL = Atomic(And), precision(High);
        atomicOr(PLACE, T, S, S, S) -> T for LOGICAL = Atomic(Or), precision(High);
        atomicXor(PLACE, T, S, S, S) -> T for LOGICAL = Atomic(Xor), precision(High);
        atomicCompSwap(PLACE, T, T, S, S, S, S, S) -> T for LOGICAL
            = Atomic(CompareExchange), precision(High);
        atomicLoad(PLACE, S, S, S) -> T for ADDABLE = Atomic(Load), precision(High);
        atomicStore(PLACE, T, S, S, S) for ADDABLE = Atomic(Store);
    }
    under extension(&[NV_shader_atomic_fp16_vector]) => {
        atomicAdd(HALF2.passed(Passing::Memory), HALF2) -> HALF2 = Atomic(Add);
        atomicAdd(HALF4.passed(Passing::Memory), HALF4) -> HALF4 = Atomic(Add);
        atomicMin(HALF2.passed(Passing::Memory), HALF2) -> HALF2 = Atomic(Min);
        atomicMin(HALF4.passed(Passing::Memory), HALF4) -> HALF4 = Atomic(Min);
        atomicMax(HALF2.passed(Passing::Memory), HALF2) -> HALF2 = Atomic(Max);
        atomicMax(HALF4.passed(Passing::Memory), HALF4) -> HALF4 = Atomic(Max);
        atomicExchange(HALF2.passed(Passing::Memory), HALF2) -> HALF2 = Atomic(Exchange);
        atomicExchange(HALF4.passed(Passing::Memory), HALF4) -> HALF4 = Atomic(Exchange);
    }
    under gated(Gate::since(420, 310).or(&[ARB_shader_atomic_counters])) => {
        atomicCounter(COUNTER) -> UINT = Atomic(Load), precision(High);
        atomicCounterIncrement(COUNTER) -> UINT = Atomic(Increment), precision(High);
        atomicCounterDecrement(COUNTER) -> UINT = Atomic(Decrement), precision(High);
    }
    under gated(Gate::desktop(460)) => {
        atomicCounterAdd(COUNTER, UINT) -> UINT = Atomic(Add);
        atomicCounterSubtract(COUNTER, UINT) -> UINT = Atomic(Subtract);
        atomicCounterMin(COUNTER, UINT) -> UINT = Atomic(Min);
        atomicCounterMax(COUNTER, UINT) -> UINT = Atomic(Max);
        atomicCounterAnd(COUNTER, UINT) -> UINT = Atomic(And);
        atomicCounterOr(COUNTER, UINT) -> UINT = Atomic(Or);
        atomicCounterXor(COUNTER, UINT) -> UINT = Atomic(Xor);
        atomicCounterExchange(COUNTER, UINT) -> UINT = Atomic(Exchange);
        atomicCounterCompSwap(COUNTER, UINT, UINT) -> UINT = Atomic(CompareExchange);
    }
    under extension(&[ARB_shader_atomic_counter_ops]) => {
        atomicCounterAddARB(COUNTER, UINT) -> UINT = Atomic(Add);
        atomicCounterSubtractARB(COUNTER, UINT) -> UINT = Atomic(Subtract);
        atomicCounterMinARB(COUNTER, UINT) -> UINT = Atomic(Min);
        atomicCounterMaxARB(COUNTER, UINT) -> UINT = Atomic(Max);
        atomicCounterAndARB(COUNTER, UINT) -> UINT = Atomic(And);
        atomicCounterOrARB(COUNTER, UINT) -> UINT = Atomic(Or);
        atomicCounterXorARB(COUNTER, UINT) -> UINT = Atomic(Xor);
        atomicCounterExchangeARB(COUNTER, UINT) -> UINT = Atomic(Exchange);
        atomicCounterCompSwapARB(COUNTER, UINT, UINT) -> UINT = Atomic(CompareExchange);
    }
}

/// What an atomic operation needs for values of a type, in memory or in an image.
pub fn atomic_gate(op: AtomicOp, ty: Type, on_image: bool) -> Gate {
    Gate::extension(match (ty, op) {
        (Type::Vector(..), _) => &[NV_shader_atomic_fp16_vector],
        (Type::Scalar(F32), Exchange) if on_image => return Gate::ALWAYS,
        (Type::Scalar(F16), _) | (Type::Scalar(F32 | F64), Min | Max) => {
            &[EXT_shader_atomic_float2]
        }
        (Type::Scalar(F32 | F64), _) => &[EXT_shader_atomic_float],
        (Type::Scalar(I64 | U64), _) if !on_image => {
            &[EXT_shader_atomic_int64, NV_shader_atomic_int64]
        }
        _ => return Gate::ALWAYS,
    })
}
