//! Memory by its address: `vk::BufferPointer`, which is held as that address, and raw buffers.

use super::problems;
use crate::hlsl::entity::{Entity, Lead};
use crate::hlsl::intrinsics::{BITCAST, Pointer};
use crate::hlsl::template::Argument;
use crate::hlsl::types::{Component, Object, ObjectKind, Ty};
use crate::hlsl::words::Words;
use crate::spirv::StorageClass;
use crate::tree::{ExprKind, Intrinsic, Referent};
use crate::types::{Constant, Flags, Scalar, Type};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::value::Value;

const ADDRESS: Ty = Ty::scalar(Component::of(Scalar::U64));
const RAW_ALIGNMENT: u32 = 4;

impl Checker<'_> {
    /// The place at an address.
    pub(super) fn pointee(&mut self, address: Value, ty: Ty, alignment: u32) -> Value {
        let ty = self.completed(ty);
        if !self.check_plain_data("a pointer", ty) {
            return self.hole();
        }
        let name = format!("type.BufferPointer.{}", self.show(ty));
        let members = vec![self.new_member(self.symbol(""), ty, Words::empty())];
        let block = self.block(&name, members, StorageClass::PhysicalStorageBuffer);
        let referent = self.declarations.referents.intern(Referent { block, alignment: None });
        if !self.out.summary.referents.contains(&referent) {
            self.out.summary.referents.push(referent);
        }
        let address = self.load(address);
        let cast = ExprKind::Intrinsic(
            Intrinsic::Instruction(BITCAST),
            self.out.body.lists.push(&[address.id]),
        );
        let reference =
            self.add_held(cast, ADDRESS, Type::Reference(self.symbol(&name)), Flags::empty());
        let block = self.add_held(
            ExprKind::Dereference(reference.id, alignment),
            ty,
            block,
            Flags::empty(),
        );
        self.member(block, 0, ty)
    }

    fn alignment(&mut self, given: Option<Constant>) -> u32 {
        let bytes = given.and_then(|it| u32::try_from(self.types.integer_value(it)?).ok());
        bytes.filter(|bytes| bytes.is_power_of_two()).unwrap_or_else(|| {
            self.report(problems::bad_alignment());
            1
        })
    }

    /// The type of `vk::BufferPointer<...>`. None if the arguments do not suit it.
    pub fn pointer_type(&mut self, template: &[Argument]) -> Option<Ty> {
        let (element, alignment) = match *template {
            [Argument::Type(element, _)] => (element, 1),
            [Argument::Type(element, _), Argument::Value(_, bytes)] => {
                (element, self.alignment(Some(bytes)))
            }
            _ => return None,
        };
        // Whoever calls `Get` must see the definition of a struct that is only announced here.
        if let Some(record) = self.tables.as_record(element).filter(|it| !it.is_complete) {
            let lead = Lead { from: Some(self.symbol("Get")), to: vec![record.scope.key] };
            self.ask_for(Entity::Leads(vec![lead]));
        }
        Some(Ty::Object(
            self.tables.objects.intern(Object { kind: ObjectKind::Pointer(alignment), element }),
        ))
    }

    /// None if the arguments do not suit it.
    pub(super) fn pointer_function(
        &mut self,
        name: &str,
        form: Pointer,
        template: &[Argument],
        arguments: &[Value],
    ) -> Option<Value> {
        let (ty, alignment) = match (form, template, arguments) {
            (Pointer::Cast, _, &[pointer]) => return self.cast_pointer(pointer, template),
            (Pointer::Load, [], _) => (Ty::UINT, arguments.get(1)),
            (Pointer::Load, &[Argument::Type(ty, _)], _) => (ty, arguments.get(1)),
            (Pointer::Store, [], _) => (arguments[1].ty, arguments.get(2)),
            (Pointer::Store, &[Argument::Type(ty, _)], _) => (ty, arguments.get(2)),
            _ => return None,
        };
        if !self.check_plain_data(name, ty) {
            return Some(self.hole());
        }
        let alignment = alignment.map_or(RAW_ALIGNMENT, |&it| self.alignment(self.constant_of(it)));
        let address = self.coerce(arguments[0], ADDRESS);
        let place = self.pointee(address, ty, alignment);
        if let Pointer::Load = form {
            return Some(self.copy(place));
        }
        self.output(place, arguments[1]);
        Some(self.nothing())
    }

    fn cast_pointer(&mut self, pointer: Value, template: &[Argument]) -> Option<Value> {
        let ty = self.pointer_type(template)?;
        let [ObjectKind::Pointer(from), ObjectKind::Pointer(to)] =
            [self.tables.as_object(pointer.ty)?.kind, self.tables.as_object(ty)?.kind]
        else {
            return None;
        };
        if to > from && from > 1 {
            self.report(problems::greater_alignment(from, to));
        }
        Some(pointer.seen_as(ty))
    }

    /// A cast between a pointer and a number.
    pub fn convert_address(&mut self, value: Value, to: Ty) -> Option<Value> {
        let is_pointer = |ty| self.tables.as_object(ty).is_some_and(Object::is_pointer);
        let is_single = |ty: Ty| ty.shape().is_some_and(|shape| shape.count() == 1);
        if is_pointer(value.ty) && is_single(to) {
            return Some(self.cast(value.seen_as(ADDRESS), to));
        }
        (is_single(value.ty) && is_pointer(to)).then(|| self.cast(value, ADDRESS).seen_as(to))
    }
}
