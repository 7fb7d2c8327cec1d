//! The methods of byte-address buffers, which are arrays of words. A value of any type lies in one
//! as it would in C.

use super::{MethodCall, problems};
use crate::hlsl::intrinsics::BITCAST;
use crate::hlsl::methods::Method;
use crate::hlsl::types::{Component, Shape, Ty};
use crate::hlsl::words::Words;
use crate::spirv::StorageClass;
use crate::tree::Intrinsic;
use crate::tree::intrinsic::AtomicOp;
use crate::types::BinaryOp::*;
use crate::types::layout::{Packing, Rules};
use crate::types::{Flags, Length, Scalar, Type, UnaryOp};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::value::{Value, Values};

/// The most scalars that one call moves, since each has instructions of its own.
const MAX_SCALARS: usize = 1 << 14;
const RULES: Rules = Rules { packing: Packing::Natural, row_major: false };
const UINT2: Ty = Ty::lanes(Component::UINT, 2);

/// Where a value lies.
#[derive(Clone, Copy)]
struct Spot {
    buffer: Value,
    address: Value,
    offset: u32,
    /// The distance between the components of a vector, if it is a row of a matrix.
    step: Option<u32>,
    is_row_major: bool,
}

impl Checker<'_> {
    /// None if the arguments do not suit it.
    pub(super) fn byte_method(&mut self, call: &MethodCall) -> Option<Value> {
        let (&address, rest) = call.arguments.split_first()?;
        let (buffer, address) = (self.hold(call.object), self.coerce(address, Ty::UINT));
        let is_row_major = self.is_row_major(call.template.map_or(Words::empty(), |it| it.1));
        let spot =
            Spot { buffer, address: self.copy(address), offset: 0, step: None, is_row_major };
        let ty = match (call.method, call.template, rest) {
            (Method::Interlocked(op, scalar), None, _) => {
                return self.byte_atomic(call.name, op, scalar, spot, rest);
            }
            (Method::Load(1) | Method::Store(1), Some((ty, _)), _) => ty,
            (Method::Store(1), None, &[value]) if self.stores_as_given(value) => value.ty,
            (Method::Load(count) | Method::Store(count), None, _) => {
                Ty::lanes(Component::UINT, count)
            }
            _ => return None,
        };
        if !self.check_plain_data(call.name, ty) {
            return Some(self.hole());
        }
        if self.tables.leaf_count(ty) > MAX_SCALARS {
            return Some(self.fail(crate::typing::hlsl::problems::value_too_large(MAX_SCALARS)));
        }
        match (call.method, rest) {
            (Method::Load(_), []) => Some(self.load_bytes(spot, ty)),
            (Method::Store(_), &[value]) => {
                let value = self.coerce(value, ty);
                let value = self.copy(value);
                self.store_bytes(spot, value);
                Some(self.nothing())
            }
            _ => None,
        }
    }

    /// In DXC `Store` is a template, which takes its type from the value.
    fn stores_as_given(&self, value: Value) -> bool {
        !self.follows_glslang() && !matches!(value.ty, Ty::Object(_))
    }

    fn part_spot(&self, spot: Spot, whole: Ty, index: u32) -> Spot {
        let moved = |by: u32| Spot { offset: spot.offset.saturating_add(by), step: None, ..spot };
        match whole {
            Ty::Numeric(component, Shape::Matrix(rows, columns)) => {
                let bytes = component.scalar.bytes();
                match spot.is_row_major {
                    true => moved(index * u32::from(columns) * bytes),
                    false => Spot { step: Some(u32::from(rows) * bytes), ..moved(index * bytes) },
                }
            }
            Ty::Numeric(component, _) => {
                moved(index * spot.step.unwrap_or(component.scalar.bytes()))
            }
            Ty::Record(id) if let Some(held) = self.types.as_struct(self.held(whole)) => {
                let at = index as usize;
                // The tree's orders are the other way round, and only its matrices have one.
                let flags = held.members[at].qualifiers.flags;
                let is_row_major = flags.contains(Flags::COLUMN_MAJOR)
                    || !flags.contains(Flags::ROW_MAJOR)
                        && self.is_row_major(self.tables.records[id].fields[at].io.words);
                Spot { is_row_major, ..moved(RULES.offsets(self.types, held)[at]) }
            }
            _ => moved(index.saturating_mul(
                RULES.array_stride(self.types, self.held(self.tables.part(whole, 0))),
            )),
        }
    }

    /// The word in which the spot is, or one after that.
    fn word_at(&mut self, spot: Spot, further: u32) -> Value {
        let (bytes, words) = (spot.offset % 4, spot.offset / 4 + further);
        let mut index = spot.address;
        for (op, number) in [(Add, bytes), (ShiftRight, 2), (Add, words)] {
            index = if number == 0 { index } else { self.with_number(op, index, number.into()) };
        }
        self.buffer_element(spot.buffer, index, Ty::UINT)
    }

    /// The first bit of a 16-bit number in its word.
    fn half_shift(&mut self, spot: Spot) -> Value {
        let address = self.with_number(Add, spot.address, (spot.offset % 4).into());
        let bytes = self.with_number(BitAnd, address, 2.0);
        self.with_number(ShiftLeft, bytes, 3.0)
    }

    fn same_bits(&mut self, value: Value, ty: Ty) -> Value {
        if self[value].ty == self.held(ty) {
            value.seen_as(ty)
        } else {
            self.instruction(BITCAST, ty, &[value])
        }
    }

    fn load_bytes(&mut self, spot: Spot, ty: Ty) -> Value {
        let (Type::Scalar(scalar), 0) = (self.held(ty), self.tables.part_count(ty)) else {
            return self.compose_with(ty, |checker, index| {
                checker
                    .load_bytes(checker.part_spot(spot, ty, index), checker.tables.part(ty, index))
            });
        };
        let word = self.word_at(spot, 0);
        let bits = match scalar.bytes() {
            _ if scalar == Scalar::Bool => return self.cast(word, ty),
            2 => {
                let shift = self.half_shift(spot);
                let half = self.binary(ShiftRight, word, shift);
                self.with_component(half, Component::of(Scalar::U16))
            }
            8 => {
                let high = self.word_at(spot, 1);
                self.compose(UINT2, &[word, high])
            }
            _ => word,
        };
        self.same_bits(bits, ty)
    }

    /// `value` is held.
    fn store_bytes(&mut self, spot: Spot, value: Value) {
        let count = self.tables.part_count(value.ty);
        let (Type::Scalar(scalar), 0) = (self.held(value.ty), count) else {
            return (0..count).for_each(|index| {
                let part = self.part(value, index);
                self.store_bytes(self.part_spot(spot, value.ty, index), part);
            });
        };
        let words: Values = match scalar.bytes() {
            _ if scalar == Scalar::Bool => [self.cast(value, Ty::UINT)][..].into(),
            2 => return self.store_half(spot, value),
            8 => {
                let pair = self.same_bits(value, UINT2);
                (0..2).map(|lane| self.part(pair, lane)).collect()
            }
            _ => [self.same_bits(value, Ty::UINT)][..].into(),
        };
        for (further, word) in (0..).zip(words) {
            let place = self.word_at(spot, further);
            self.set(place, word);
        }
    }

    /// Another invocation may be writing the other half of the word.
    fn store_half(&mut self, spot: Spot, value: Value) {
        let (shift, ones) = (self.half_shift(spot), self.uint(0xffff));
        let bits = self.same_bits(value, Ty::scalar(Component::of(Scalar::U16)));
        let bits = self.cast(bits, Ty::UINT);
        let [ones, bits] = [ones, bits].map(|it| self.binary(ShiftLeft, it, shift));
        for (op, operand) in
            [(AtomicOp::And, self.unary(UnaryOp::Complement, ones)), (AtomicOp::Or, bits)]
        {
            let place = self.word_at(spot, 0);
            let change = self.intrinsic(Intrinsic::Atomic(op), Ty::UINT, &[place, operand]);
            self.effect(change);
        }
    }

    fn byte_atomic(
        &mut self,
        name: &str,
        op: AtomicOp,
        scalar: Scalar,
        spot: Spot,
        rest: &[Value],
    ) -> Option<Value> {
        let (data, original) =
            rest.split_at_checked(op.data_count()).filter(|it| it.1.len() <= 1)?;
        let is_signed = data[0].ty.component()?.scalar.is_signed() && !self.follows_glslang();
        let op = match op {
            AtomicOp::Min if is_signed => AtomicOp::SignedMin,
            AtomicOp::Max if is_signed => AtomicOp::SignedMax,
            _ => op,
        };
        let place = if scalar == Scalar::U64 {
            self.wide_word_at(name, spot)
        } else {
            self.word_at(spot, 0)
        };
        if scalar != Scalar::F32 {
            return Some(self.interlocked(name, op, place, rest));
        }
        let mut operands = self.coerce_all(data, &[Ty::FLOAT; 2]);
        operands.iter_mut().for_each(|real| *real = self.same_bits(*real, Ty::UINT));
        operands.insert(0, place);
        let old = self.intrinsic(Intrinsic::Atomic(op), Ty::UINT, &operands);
        let old = self.same_bits(old, Ty::FLOAT);
        Some(self.give_original(old, original))
    }

    /// The spot in a view of the buffer as 64-bit words.
    fn wide_word_at(&mut self, name: &str, spot: Spot) -> Value {
        let ty = Ty::scalar(Component::of(Scalar::U64));
        let mut data = self.new_member(self.symbol(""), ty, Words::empty());
        data.ty = self.types.array(data.ty, Length::Unsized);
        let block =
            self.block("type.RWByteAddressBuffer.64", vec![data], StorageClass::StorageBuffer);
        let Some(view) = self.view(spot.buffer, block) else {
            return self.fail(problems::indirect_buffer(name));
        };
        let index = self.with_number(ShiftRight, spot.address, 3.0);
        self.buffer_element(view, index, ty)
    }
}
