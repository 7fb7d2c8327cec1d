//! Places, and the reading and writing of those that the typed tree has no expression for.

use super::checker::Checker;
use super::problems;
use super::value::{Value, Values, any_error};
use crate::base::{Id, Problem};
use crate::hlsl::entity::Entity;
use crate::hlsl::types::{BitField, Shape, Ty};
use crate::hlsl::words::Words;
use crate::spirv::StorageClass;
use crate::tree::{ExprId, ExprKind, Variable};
use crate::types::{BinaryOp, Flags, ImageKind, Length, Operation, Swizzle};

/// What a placeholder stands for until it is read or written.
#[derive(Clone)]
pub(super) enum Virtual {
    /// The parts of an [`Entity::Bundle`].
    Bundle(Box<[Id<Entity>]>),
    Texel {
        texture: Value,
        position: Value,
        lanes: Option<Swizzle>,
    },
    /// A bit-field, with the integer that it is in.
    Bits(Value, BitField),
    /// A value whose parts are places of their own, which are held: a swizzle of a matrix, or an
    /// output of a mesh shader.
    Scattered(Values),
    /// `texture.mips` or `texture.sample`, and then with its level or sample.
    Mips(Value, Option<Value>),
    /// Some dimensions of an array of resources, which Vulkan has with only one: that array, and
    /// the index at which they start.
    Run(Value, Value),
}

fn has_repeats<T: PartialEq>(lanes: &[T]) -> bool {
    (1..lanes.len()).any(|at| lanes[..at].contains(&lanes[at]))
}

impl<'a> Checker<'a> {
    pub fn add_virtual(&mut self, meaning: Virtual, ty: Ty) -> Value {
        let value = self.add(ExprKind::Error, ty);
        self.virtuals.insert(value.id, meaning);
        value
    }

    #[inline]
    pub fn virtual_of(&self, value: Value) -> Option<Virtual> {
        self.may_be_virtual(value).then(|| self.meaning_of(value))?
    }

    #[inline]
    fn may_be_virtual(&self, value: Value) -> bool {
        matches!(self[value].kind, ExprKind::Error)
    }

    #[cold]
    fn meaning_of(&self, value: Value) -> Option<Virtual> {
        self.virtuals.get(&value.id).cloned()
    }

    /// Whether loading it changes nothing, as holds for most values.
    #[inline]
    pub fn is_plain(&self, value: Value) -> bool {
        matches!(value.ty, Ty::Numeric(..)) && !self.may_be_virtual(value) && !self.is_spread(value)
    }

    pub fn virtual_part(&mut self, whole: Value, index: u32) -> Option<Value> {
        match self.virtual_of(whole)? {
            Virtual::Bundle(parts) => self.use_entity(&self.tables.entities[parts[index as usize]]),
            Virtual::Scattered(parts) => parts.get(index as usize).copied(),
            Virtual::Run(..) => {
                let index = self.filled(Ty::INT, index.into());
                self.run_element(whole, index)
            }
            // A texel that is a matrix has rows, and no components, for its parts.
            _ if matches!(whole.ty, Ty::Numeric(_, Shape::Matrix(..))) => None,
            _ => whole.ty.shape().map(|_| self.swizzle(whole, &[index as u8])),
        }
    }

    /// None unless `whole` is a [`Virtual::Run`].
    pub fn run_element(&mut self, whole: Value, index: Value) -> Option<Value> {
        let Virtual::Run(array, first) = self.virtual_of(whole)? else { return None };
        let ty = self.tables.part(whole.ty, 0);
        let stride = self.filled(index.ty, self.tables.leaf_count(ty) as f64);
        let offset = self.binary(BinaryOp::Multiply, index, stride);
        let at = self.binary(BinaryOp::Add, first, offset);
        Some(if let Ty::Array(_) = ty {
            self.add_virtual(Virtual::Run(array, at), ty)
        } else {
            self.element(array, at, ty)
        })
    }

    pub fn virtual_swizzle(&mut self, whole: Value, swizzle: Swizzle, ty: Ty) -> Option<Value> {
        let meaning = match (self.virtual_of(whole)?, swizzle.lanes()) {
            (Virtual::Texel { texture, position, lanes }, _) => {
                let lanes = Some(lanes.map_or(swizzle, |first| first.then(swizzle)));
                Virtual::Texel { texture, position, lanes }
            }
            (Virtual::Bits(..), _) => {
                let bits = self.read(whole);
                return Some(self.compose(ty, &[bits]));
            }
            (Virtual::Scattered(parts), &[lane]) => return Some(parts[usize::from(lane)]),
            (Virtual::Scattered(parts), lanes) => {
                Virtual::Scattered(lanes.iter().map(|&lane| parts[usize::from(lane)]).collect())
            }
            _ => return None,
        };
        Some(self.add_virtual(meaning, ty))
    }

    /// An expression in place of a placeholder. A resource stays the variable that it is.
    #[inline]
    pub fn read(&mut self, value: Value) -> Value {
        if self.may_be_virtual(value) || self.is_spread(value) {
            self.read_virtual(value)
        } else {
            value
        }
    }

    #[cold]
    fn read_virtual(&mut self, value: Value) -> Value {
        match self.virtual_of(value) {
            None if self.is_spread(value) => self.gather_spread(value),
            None => value,
            Some(Virtual::Bundle(_) | Virtual::Run(..)) => self.load_parts(value),
            Some(Virtual::Scattered(parts)) => self.compose_with(value.ty, |checker, index| {
                checker.cast(parts[index as usize], checker.tables.part(value.ty, index))
            }),
            Some(Virtual::Bits(unit, field)) => self.read_bits(unit, field),
            Some(Virtual::Mips(..)) => self.fail(problems::incomplete_mips()),
            Some(Virtual::Texel { texture, position, lanes }) => {
                let texel = self.load_texel(texture, position, None);
                lanes.map_or(texel, |lanes| self.swizzle(texel, lanes.lanes())).seen_as(value.ty)
            }
        }
    }

    /// A value that can be stored and passed: resources become handles.
    #[inline]
    pub fn load(&mut self, value: Value) -> Value {
        if self.is_plain(value) { value } else { self.load_other(value) }
    }

    fn load_other(&mut self, value: Value) -> Value {
        let value = self.read(value);
        match value.ty {
            Ty::Array(_) if self.tables.is_resource_table(value.ty) => {
                self.table_handle(value, value.ty)
            }
            Ty::Array(_) | Ty::Record(_) if self.is_resource(value) => self.load_parts(value),
            Ty::Object(_) if self.is_resource(value) => self.handle(value),
            _ => value,
        }
    }

    /// Whether it is in a resource's own form, and not in that of values of its type.
    pub fn is_resource(&self, value: Value) -> bool {
        self[value].ty != self.held(value.ty)
    }

    /// The handle of a whole array of resources, for a parameter that has no size.
    pub fn table_handle(&mut self, array: Value, ty: Ty) -> Value {
        match self[array].kind {
            _ if array.ty == ty && !self.is_resource(array) => array,
            ExprKind::Global(_) if self.is_resource(array) => {
                self.out.summary.needs_legalising = true;
                self.add(ExprKind::Address(array.id), ty)
            }
            _ => self.fail(problems::type_mismatch(self.show(array.ty), self.show(ty))),
        }
    }

    /// The array that such a handle leads to. Any other value is itself.
    pub fn table(&mut self, value: Value) -> Value {
        let is_handle = self.tables.is_resource_table(value.ty) && !self.is_resource(value);
        let Some(object) =
            self.tables.as_object(self.tables.innermost(value.ty)).filter(|_| is_handle)
        else {
            return value;
        };
        let mut form = self.resource_variable(self.symbol(""), object, Words::empty());
        form.ty = self.types.array(form.ty, Length::Unsized);
        self.out.summary.needs_legalising = true;
        let (held, flags) = (form.ty, form.qualifiers.flags);
        self.add_held(
            ExprKind::Resource(value.id, self.declarations.variables.intern(form)),
            value.ty,
            held,
            flags,
        )
    }

    fn load_parts(&mut self, whole: Value) -> Value {
        if self.tables.is_unsized(whole.ty) || !self.is_small(whole.ty) {
            return self.fail(problems::invalid_type("a value", self.show(whole.ty)));
        }
        self.sequenced(|checker| {
            let whole = checker.hold(whole);
            checker.compose_with(whole.ty, |checker, index| {
                let part = checker.part(whole, index);
                checker.load(part)
            })
        })
    }

    /// The same value or place, in a form that may be evaluated any number of times.
    pub fn hold(&mut self, value: Value) -> Value {
        match self.virtual_of(value) {
            Some(Virtual::Texel { texture, position, lanes }) => {
                let (texture, position) = (self.hold(texture), self.copy(position));
                self.add_virtual(Virtual::Texel { texture, position, lanes }, value.ty)
            }
            Some(Virtual::Run(array, first)) => {
                let first = self.copy(first);
                self.add_virtual(Virtual::Run(array, first), value.ty)
            }
            Some(Virtual::Bits(unit, field)) => {
                let unit = self.hold(unit);
                self.add_virtual(Virtual::Bits(unit, field), value.ty)
            }
            Some(_) => value,
            None => match self[value.at(self.out.body.root(value.id))].kind {
                ExprKind::Local(_)
                | ExprKind::Global(_)
                | ExprKind::Resource(..)
                | ExprKind::Dereference(..) => Value { id: self.pinned(value.id), ..value },
                _ => self.copy(value),
            },
        }
    }

    /// A place with its indices in temporaries.
    fn pinned(&mut self, id: ExprId) -> ExprId {
        let mut expr = self.out.body.exprs[id];
        expr.kind = match expr.kind {
            ExprKind::Index(base, index) => {
                ExprKind::Index(self.pinned(base), self.pinned_index(index))
            }
            ExprKind::Resource(handle, form) => ExprKind::Resource(self.pinned_index(handle), form),
            ExprKind::Dereference(reference, alignment) => {
                ExprKind::Dereference(self.pinned(reference), alignment)
            }
            // The address that a reference is made from.
            ExprKind::Intrinsic(cast, address) => {
                let address = self.pinned_index(self.out.body.lists[address][0]);
                ExprKind::Intrinsic(cast, self.out.body.lists.push(&[address]))
            }
            ExprKind::Operation(operation, base) => {
                let base = self.pinned(self.out.body.lists[base][0]);
                ExprKind::Operation(operation, self.out.body.lists.push(&[base]))
            }
            _ => return id,
        };
        self.out.body.exprs.push(expr)
    }

    fn pinned_index(&mut self, id: ExprId) -> ExprId {
        let expr = self.out.body.exprs[id];
        match (expr.kind, expr.ty.scalar()) {
            (ExprKind::Local(_), _) | (_, None) => id,
            (_, Some(scalar)) => {
                self.copy(Value { id, ty: Ty::scalar(crate::hlsl::types::Component::of(scalar)) })
                    .id
            }
        }
    }

    /// The global that a place is a part of, or the form of the resource that it is in.
    pub fn root_variable(&self, place: Value) -> Option<&'a Variable> {
        match self.out.body.exprs[self.out.body.root(place.id)].kind {
            ExprKind::Global(id) | ExprKind::Resource(_, id) => {
                Some(&self.declarations.variables[id])
            }
            _ => None,
        }
    }

    /// An assignment or a prefix `++` is the place that it writes. Anything else is itself.
    pub fn as_place(&mut self, value: Value) -> Value {
        let mut expr = self[value];
        match &mut expr.kind {
            ExprKind::Assign { target, .. }
            | ExprKind::Increment { postfix: false, target, .. } => {
                *target = self.pinned(*target);
                let place = value.at(*target);
                self.effects.push(self.out.body.exprs.push(expr));
                place
            }
            &mut ExprKind::Comma(first, last)
                if matches!(
                    self[value.at(last)].kind,
                    ExprKind::Assign { .. } | ExprKind::Increment { postfix: false, .. }
                ) =>
            {
                self.effects.push(first);
                self.as_place(value.at(last))
            }
            _ => value,
        }
    }

    /// Reports unless it is a place that may be written.
    pub fn check_writable(&mut self, place: Value) -> bool {
        let problem = self.write_problem(place);
        let is_writable = problem.is_none() && place.ty != Ty::Error;
        problem.into_iter().for_each(|problem| self.report(problem));
        is_writable
    }

    pub fn write_problem(&self, place: Value) -> Option<Problem> {
        let what = match self.virtual_of(place) {
            Some(Virtual::Texel { lanes: Some(lanes), .. }) if has_repeats(lanes.lanes()) => {
                return Some(problems::repeated_component());
            }
            Some(Virtual::Texel { texture, .. }) => {
                let is_storage =
                    self.texture_of(texture).is_some_and(|it| it.0.kind == ImageKind::Storage);
                (!is_storage).then_some("a texture that is not `RW`")?
            }
            Some(Virtual::Scattered(parts))
                if has_repeats(&parts.iter().map(|it| it.id).collect::<Vec<_>>()) =>
            {
                return Some(problems::repeated_component());
            }
            Some(Virtual::Scattered(parts)) => return self.write_problem(*parts.first()?),
            Some(Virtual::Bits(unit, _)) => return self.write_problem(unit),
            Some(_) => "a uniform",
            None => return self.plain_write_problem(place),
        };
        Some(problems::not_assignable(what))
    }

    fn plain_write_problem(&self, place: Value) -> Option<Problem> {
        let body = &self.out.body;
        let repeats = |id| matches!(self[place.at(id)].kind, ExprKind::Operation(Operation::Swizzle(it), _) if has_repeats(it.lanes()));
        if body.path(place.id).any(repeats) {
            return Some(problems::repeated_component());
        }
        let what = match (self[place.at(body.root(place.id))].kind, self.root_variable(place)) {
            (ExprKind::Error, _) => return None,
            (ExprKind::Constant(_), _) => "a constant",
            _ if self[place].flags.contains(Flags::CONST) => "a constant",
            (_, Some(variable)) if variable.is_writable() && !self.is_resource(place) => {
                return None;
            }
            (_, Some(Variable { storage: StorageClass::StorageBuffer, .. })) => {
                "a buffer that is not `RW`"
            }
            (_, Some(_)) => "a uniform",
            (ExprKind::Local(_) | ExprKind::Dereference(..), _) => return None,
            _ => "a value that is not a variable",
        };
        Some(problems::not_assignable(what))
    }

    /// Assigns a value of the place's type.
    pub fn store(&mut self, place: Value, value: Value) -> Value {
        if any_error(&[place, value]) {
            return self.hole();
        }
        let Some(meaning) = self.virtual_of(place) else {
            return self
                .add(ExprKind::Assign { op: None, target: place.id, value: value.id }, place.ty);
        };
        let value = self.copy(value);
        match meaning {
            Virtual::Texel { texture, position, lanes: None } => {
                self.store_texel(texture, position, value)
            }
            Virtual::Texel { texture, position, lanes: Some(lanes) } => {
                let (texture, position) = (self.hold(texture), self.copy(position));
                let old = self.load_texel(texture, position, None);
                let is_whole =
                    old.ty.shape().map(|shape| shape.count()) == Some(lanes.lanes().len() as u8);
                let texel = if is_whole { self.temporary(old.ty) } else { self.copy(old) };
                let written = self.swizzle(texel, lanes.lanes());
                self.set(written, value);
                self.store_texel(texture, position, texel);
            }
            Virtual::Scattered(parts) => {
                for (index, part) in (0..).zip(parts) {
                    let component = self.part(value, index);
                    let component = self.cast(component, part.ty);
                    self.set(part, component);
                }
            }
            Virtual::Bits(unit, field) => {
                let unit = self.hold(unit);
                let changed = self.with_bits(unit, field, value);
                self.set(unit, changed);
                return self.read_bits(unit, field);
            }
            Virtual::Bundle(_) | Virtual::Mips(..) | Virtual::Run(..) => {}
        }
        value
    }

    /// Adds the effect of assigning a value of the place's type.
    pub fn set(&mut self, place: Value, value: Value) {
        let assignment = self.store(place, value);
        self.effect(assignment);
    }

    /// Adds the effect of giving a result to an `out` argument.
    pub fn output(&mut self, place: Value, value: Value) {
        if self.check_writable(place) {
            let value = self.coerce(value, place.ty);
            self.set(place, value);
        }
    }
}

impl Value {
    /// Another expression, for a look at its kind.
    fn at(self, id: ExprId) -> Value {
        Value { id, ..self }
    }
}
