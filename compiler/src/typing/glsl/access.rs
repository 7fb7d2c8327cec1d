//! Indexing, members, swizzles and `length()`.

use super::checker::Checker;
use super::operator::DEFAULT_ALIGNMENT;
use super::problems;
use crate::base::{List, Symbol, TokenIndex};
use crate::glsl::Extension::*;
use crate::glsl::{Gate, Stages};
use crate::parse::glsl::syntax as s;
use crate::spirv::StorageClass;
use crate::tree::{Binding, ExprId, ExprKind, IndexUse, Referent, Variable};
use crate::types::{BinaryOp, Flags, GenericKind, Length, Operation, Scalar, Swizzle, Type, Value};
use crate::typing::Subject;

const SWIZZLE_SETS: [&str; 3] = ["xyzw", "rgba", "stpq"];
const PACK_420: Gate = Gate::desktop(420).or(&[ARB_shading_language_420pack]);

impl<'a> Checker<'a> {
    pub(super) fn index(&mut self, base: s::ExprId, index: s::ExprId, token: TokenIndex) -> ExprId {
        let (base, mut index) = (self.expr(base), self.value(index));
        let (ty, index_type) = (self[base].ty, self[index].ty);
        match index_type {
            _ if ty.is_error() => return self.hole(token),
            Type::Error => return self.hole(token),
            Type::Scalar(scalar) if scalar.is_integer() && scalar.bits() < 32 => {
                self.require_arithmetic(index_type, token);
            }
            Type::INT | Type::UINT => {}
            Type::Scalar(scalar) if scalar.is_integer() => {
                let gate = Gate::extension(&[EXT_shader_64bit_indexing, EXT_buffer_reference2]);
                self.require(gate, Subject::Phrase("a 64-bit index"), token);
            }
            _ => index = self.fail(token, problems::index_type(self.types.display(index_type))),
        }
        if let Type::Reference(_) = ty {
            return self.binary(BinaryOp::Add, base, index, token);
        }
        let Some(element) = self.types.element(ty) else {
            return self.fail(token, problems::not_indexable(self.types.display(ty)));
        };
        match self.constant_of(index).and_then(|constant| self.types.integer_value(constant)) {
            Some(at) if !self.is_in_range(base, at) => {
                self.report(token, problems::index_out_of_range(at, self.types.display(ty)));
            }
            Some(at) if self.constant_of(base).is_some() => {
                return self.operation(Operation::Extract(at as u32), element, &[base], token);
            }
            Some(at) => self.note_index(base, as_length_bound(at), token),
            None if self[index].ty.is_error() => {}
            None => self.check_variable_index(base, token),
        }
        let flags = self[base].flags | self[index].flags & Flags::NONUNIFORM;
        self.add_qualified(
            ExprKind::Index(base, index),
            element,
            self[base].precision,
            flags,
            token,
        )
    }

    fn is_in_range(&self, array: ExprId, index: i64) -> bool {
        let is_vast =
            || self.dialect.has(EXT_shader_64bit_indexing) && self.is_run_time_array(array);
        index >= 0
            && (as_length_bound(index).is_some() || is_vast())
            && match self.types.length(self[array].ty) {
                Length::Fixed(length) => index < length.into(),
                Length::Specialized(..) | Length::Unsized => true,
            }
    }

    /// The variable that an array is, or is a member of, with the member's index.
    fn array_owner(&self, array: ExprId) -> Option<(&'a Variable, Option<u32>)> {
        // Only the elements of an array with one for each view can lack a size.
        let array = if let ExprKind::Index(views, _) = self[array].kind { views } else { array };
        let (mut expr, member) = match self[array].kind {
            ExprKind::Operation(Operation::Extract(member), base) => {
                (self.out.body.lists[base][0], Some(member))
            }
            _ => (array, None),
        };
        while let (ExprKind::Index(base, _), Some(_)) = (self[expr].kind, member) {
            expr = base;
        }
        let ExprKind::Global(variable) = self[expr].kind else { return None };
        Some((&self.declarations.variables[variable], member))
    }

    fn is_unsized(&self, expr: ExprId) -> bool {
        self.types.as_array(self[expr].ty).is_some_and(|array| array.length == Length::Unsized)
    }

    /// Link sizes an unsized array by its highest index.
    fn note_index(&mut self, array: ExprId, index: Option<u32>, token: TokenIndex) {
        if !self.is_unsized(array) {
            return;
        }
        if let Some((variable, member)) = self.array_owner(array) {
            self.out.summary.indices.push(IndexUse {
                variable: variable.key,
                member,
                index,
                token,
            });
        } else if let (ExprKind::Local(local), Some(index)) = (self[array].kind, index) {
            self.local_indices.push((local, index));
        }
    }

    /// Whether it is the last member of a block in buffer memory, whose size the buffer decides.
    fn is_run_time_array(&self, array: ExprId) -> bool {
        let ExprKind::Operation(Operation::Extract(member), base) = self[array].kind else {
            return false;
        };
        self.types.as_struct(self[self.out.body.lists[base][0]].ty).is_some_and(|owner| {
            let in_memory = owner.block.is_some_and(|block| {
                use StorageClass::*;
                matches!(
                    block.storage,
                    StorageBuffer | PhysicalStorageBuffer | ShaderRecordBufferKHR
                ) || block.storage == Uniform && self.dialect.has(EXT_uniform_buffer_unsized_array)
                    || block.storage == UniformConstant
            });
            in_memory && member as usize + 1 == owner.members.len()
        })
    }

    fn check_variable_index(&mut self, base: ExprId, token: TokenIndex) {
        let Type::Array(_) = self[base].ty else {
            if self[base].ty.scalar().is_some() {
                self.require_arithmetic(self[base].ty, token);
            }
            return;
        };
        let element = self.types.innermost(self[base].ty);
        let owner = self.array_owner(base);
        let block = self.types.as_struct(element).and_then(|element| element.block);
        let is_resource = self.types.is_opaque(element)
            || block.is_some_and(|b| {
                matches!(b.storage, StorageClass::Uniform | StorageClass::StorageBuffer)
            });
        if self.is_unsized(base) && !self.is_run_time_array(base) {
            let is_sized_later = |(variable, member): (&Variable, Option<u32>)| match member {
                None => variable.sized_by.is_some() || variable.qualifiers.builtin().is_some(),
                Some(_) => variable.qualifiers.flags.contains(Flags::DESCRIPTOR_HEAP),
            };
            if self[base].flags.contains(Flags::DESCRIPTOR_HEAP) {
            } else if is_resource {
                let gate = Gate::extension(&[EXT_nonuniform_qualifier]);
                self.require(
                    gate,
                    Subject::Phrase("a variable index into an array with no size"),
                    token,
                );
            } else if !owner.is_some_and(is_sized_later) {
                self.report(token, problems::variable_index());
            }
        }
        self.note_index(base, None, token);
        if is_resource {
            let gate = Gate::since(if block.is_some() { 0 } else { 400 }, 320).or(&[
                EXT_gpu_shader5,
                OES_gpu_shader5,
                ARB_gpu_shader5,
                NV_gpu_shader5,
                EXT_nonuniform_qualifier,
            ]);
            self.require(
                gate,
                Subject::Phrase("a variable index into an array of resources"),
                token,
            );
        } else if let Some((variable, None)) = owner
            && self.dialect.version.is_es()
            && variable.storage == StorageClass::Output
            && variable.qualifiers.builtin().is_none()
        {
            let gate = Gate::ALWAYS.only_in(Stages::ALL.except(Stages::FRAGMENT));
            self.require(gate, Subject::Phrase("a variable index into an output array"), token);
        }
    }

    /// The block behind a reference type, which the unit has made visible.
    pub(super) fn referent(&mut self, name: Symbol, token: TokenIndex) -> Option<&'a Referent> {
        let found = self.scopes.all(name).find_map(|binding| match binding {
            Binding::Reference(referent) => referent,
            _ => None,
        });
        if found.is_none() {
            self.report(token, problems::incomplete_reference(self.text(name)));
        }
        found.map(|id| &self.declarations.referents[id])
    }

    pub(super) fn field(&mut self, base: s::ExprId, name: Symbol, token: TokenIndex) -> ExprId {
        let mut base = self.expr(base);
        let ty = self[base].ty;
        if let Type::Reference(block) = ty {
            let Some(referent) = self.referent(block, token) else { return self.hole(token) };
            let kind = ExprKind::Dereference(base, referent.alignment.unwrap_or(DEFAULT_ALIGNMENT));
            let access =
                self[base].flags & (Flags::ANY_COHERENT | Flags::VOLATILE | Flags::NONPRIVATE);
            // On a member that holds a reference, they speak of the member and not of its referent.
            let access = if self.out.body.base(base).is_some() { Flags::empty() } else { access };
            self.out.summary.needs_memory_model |= !access.is_empty();
            let flags = self[base].flags & (Flags::NONUNIFORM | Flags::NONTEMPORAL) | access;
            base = self.add_qualified(kind, referent.block, Default::default(), flags, token);
        }
        let text = self.text(name);
        let members = match self[base].ty {
            Type::Error => return self.hole(token),
            Type::Struct(id) => &self.types.structs[id].members[..],
            _ if self.has_lanes(ty) => return self.swizzle(base, text, token),
            _ => &[],
        };
        let Some(index) = members.iter().position(|member| member.name == name) else {
            let known = members.iter().map(|member| self.text(member.name));
            let problem = problems::unknown_member(text, self.types.display(ty));
            return self.fail(token, self.out.suggest(problem, text, known));
        };
        if !members[index].qualifiers.decorations.is_empty() && text.starts_with("gl_") {
            self.note_builtin_use(name, token);
        }
        self.member(base, index as u32, token)
    }

    fn has_lanes(&self, ty: Type) -> bool {
        ty.width().is_some()
            || self.types.as_generic(ty).is_some_and(|g| g.kind == GenericKind::LongVector)
    }

    pub(super) fn member(&mut self, base: ExprId, index: u32, token: TokenIndex) -> ExprId {
        let Some(owner) = self.types.as_struct(self[base].ty) else { return self.hole(token) };
        let member = &owner.members[index as usize];
        let expr = self.operation(Operation::Extract(index), member.ty, &[base], token);
        self[expr].precision = member.qualifiers.precision;
        self[expr].flags = self[base].flags | member.qualifiers.flags;
        expr
    }

    fn swizzle(&mut self, base: ExprId, text: &str, token: TokenIndex) -> ExprId {
        let ty = self[base].ty;
        let spelt_in = |set: &str| -> Option<Swizzle> {
            text.bytes()
                .map(|letter| (0..4).find(|&lane| set.as_bytes()[usize::from(lane)] == letter))
                .collect()
        };
        let swizzle = SWIZZLE_SETS.into_iter().filter(|_| text.len() <= 4).find_map(spelt_in);
        let Some(swizzle) = swizzle else {
            return self.fail(token, problems::invalid_swizzle(text));
        };
        let width = if ty.is_scalar() { Length::Fixed(1) } else { self.types.length(ty) };
        if let Length::Fixed(width) = width
            && let Some(at) = swizzle.lanes().iter().position(|&lane| u32::from(lane) >= width)
        {
            return self.fail(
                token,
                problems::swizzle_out_of_range(&text[at..=at], self.types.display(ty)),
            );
        }
        let scalar = self.types.component(ty).unwrap_or(Scalar::F32);
        let result = Type::vector(scalar, text.len() as u8);
        if text.len() > 1 {
            self.require_arithmetic(ty, token);
        }
        if ty.is_scalar() {
            self.require(PACK_420, Subject::Phrase("a swizzle of a scalar"), token);
            return if result == ty {
                base
            } else {
                self.operation(Operation::Construct, result, &[base], token)
            };
        }
        let expr = self.operation(Operation::Swizzle(swizzle), result, &[base], token);
        self[expr].flags = self[base].flags;
        expr
    }

    pub(super) fn method(
        &mut self,
        base: s::ExprId,
        name: Symbol,
        arguments: List,
        token: TokenIndex,
    ) -> ExprId {
        let base = self.expr(base);
        let ty = self[base].ty;
        let is_wide = self.text(name) == "length64";
        if self.text(name) != "length" && !is_wide {
            return self.fail(token, problems::unknown_method(self.text(name)));
        }
        if !arguments.is_empty() {
            return self.fail(token, problems::length_arguments());
        }
        if is_wide {
            let gate = Gate::extension(&[EXT_shader_64bit_indexing]);
            self.require(gate, Subject::Word("length64"), token);
        }
        let result = if is_wide { Type::Scalar(Scalar::I64) } else { Type::INT };
        match ty {
            Type::Error => return self.hole(token),
            Type::Vector(..) | Type::Matrix(..) => {
                self.require(
                    Gate { es: 0, ..PACK_420 },
                    Subject::Phrase("`length()` of a vector or matrix"),
                    token,
                );
            }
            _ if self.types.element(ty).is_some() => {}
            _ => return self.fail(token, problems::no_length(self.types.display(ty))),
        }
        let length = match self.types.length(ty) {
            Length::Fixed(length) => self.types.int(length as i32),
            Length::Specialized(constant, _) => constant,
            Length::Unsized
                if self
                    .types
                    .as_generic(ty)
                    .is_some_and(|it| it.kind == GenericKind::CooperativeMatrixNv) =>
            {
                self.types.constant(Type::UINT, Value::MatrixLength(ty))
            }
            Length::Unsized if !self.is_unsized(base) || self.is_run_time_array(base) => {
                self.note_index(base, None, token);
                return self.add(ExprKind::Length(base), result, token);
            }
            Length::Unsized => return self.fail(token, problems::length_unknown()),
        };
        let length = self.add_constant(length, token);
        self.convert(length, result)
    }
}

/// A constant index, if an array that is long enough for it can be declared.
fn as_length_bound(index: i64) -> Option<u32> {
    u32::try_from(index).ok().filter(|&index| index < i32::MAX as u32)
}
