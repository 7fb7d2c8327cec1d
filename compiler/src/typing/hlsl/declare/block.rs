//! `cbuffer` and `tbuffer`, and where the members of a block lie.

use crate::base::Symbol;
use crate::hlsl::entity::Entity;
use crate::hlsl::types::{Field, Shape, Ty};
use crate::hlsl::words::Words;
use crate::parse::hlsl::syntax as s;
use crate::spirv::StorageClass;
use crate::tree::{Binding, Variable};
use crate::types::layout::{Packing, Rules};
use crate::types::{Array, Flags, Length, Member, Type};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::problems;
use crate::typing::hlsl::resource::variable;
use crate::typing::hlsl::value::Value;

impl<'a> Checker<'a> {
    pub(super) fn buffer(&mut self, buffer: &'a s::Buffer) {
        if !self.is_global() {
            return self.report(problems::misplaced_declaration("a buffer"));
        }
        let attributes = self.attributes(&buffer.modifiers.attributes);
        let (mut names, mut members) = (Vec::<(s::Name, Ty)>::new(), Vec::new());
        for variables in &buffer.members {
            self.each_declarator(variables, |checker, it, declarator| {
                if it.words.contains(Words::STATIC) || checker.tables.contains_object(it.ty) {
                    return checker.variable(it, declarator);
                }
                declarator.initializer.inspect(|_| {
                    checker.report(problems::ignored_initializer(checker.text(it.name)))
                });
                let ty = checker.value_type(it.ty, "a member");
                let order = if it.words.intersects(Words::ORDER) {
                    it.words
                } else {
                    it.words | buffer.modifiers.words & Words::ORDER
                };
                let offset = it.attributes.offset.or(it.annotations.packoffset);
                names.push((declarator.name, ty));
                members.push(Member { offset, ..checker.new_member(it.name, ty, order) });
            });
        }
        if members.is_empty() {
            return;
        }
        let usual =
            if buffer.is_texture { StorageClass::StorageBuffer } else { StorageClass::Uniform };
        let storage = attributes.storage.unwrap_or(usual);
        // Only a buffer that is used must be one that Vulkan can have.
        if let Some(member) = self.place_members(&mut members, storage) {
            return names
                .into_iter()
                .for_each(|(name, _)| self.declare(name, self.intern(Entity::Misplaced(member))));
        }
        let name = self.text(buffer.name.symbol);
        let (own_name, type_name) = if self.follows_glslang() {
            ("", name.to_owned())
        } else {
            (name, format!("type.{name}"))
        };
        let own_name = buffer.instance.map_or(own_name, |instance| self.text(instance.symbol));
        let record = buffer.instance.map(|_| {
            let fields = names.iter().map(|&(name, ty)| Field {
                name: name.symbol,
                ty,
                io: Default::default(),
            });
            self.record(buffer.name.symbol, fields.collect(), members.clone())
        });
        // Buffers may share a name, and their members may not.
        let key = self.symbol(&format!(
            "{{{}}}",
            self.text(self.qualified(buffer.instance.map_or(members[0].name, |it| it.symbol)))
        ));
        let mut block = Variable {
            key,
            ..variable(self.symbol(own_name), self.block(&type_name, members, storage), storage)
        };
        if storage == StorageClass::StorageBuffer {
            block.set_memory_flags(self.types, Flags::READONLY, true);
        }
        let (binding, set) = Self::binding_of(&attributes, buffer.annotations);
        Self::bind_resource(&mut block, binding, set);
        self.note_placement(key, &attributes);
        let block = self.add_variable(block);
        if let Some((name, ty)) = buffer.instance.zip(record) {
            return self.declare(
                name,
                self.intern(Entity::Variable { ty, variable: block, counter: None }),
            );
        }
        for (index, (name, ty)) in (0..).zip(names) {
            self.declare(
                name,
                if ty == Ty::Error {
                    Binding::Error
                } else {
                    self.intern(Entity::Member { ty, block, index })
                },
            );
        }
    }

    /// Gives a member the form that it has in a buffer.
    pub fn store_in_buffer(&self, member: &mut Member, storage: StorageClass) {
        self.spread_over_registers(member, storage);
        if self.has_matrix_by_columns(member) {
            member.ty = self.by_columns(member.ty, member.qualifiers.flags);
            member.qualifiers.flags -= Flags::BY_COLUMNS;
            member.qualifiers.flags |= Flags::UNREADABLE_ORDER;
        }
    }

    fn has_matrix_by_columns(&self, member: &Member) -> bool {
        let inner = self.types.as_struct(self.types.innermost(member.ty));
        member.qualifiers.flags.contains(Flags::BY_COLUMNS)
            || inner.is_some_and(|it| it.members.iter().any(|it| self.has_matrix_by_columns(it)))
    }

    /// With each such matrix as an array of columns, which leaves later members their offsets.
    fn by_columns(&self, ty: Type, flags: Flags) -> Type {
        match (ty, self.types.as_array(ty)) {
            (
                _,
                Some(Array { element: Type::Vector(scalar, columns), length: Length::Fixed(rows) }),
            ) if flags.contains(Flags::BY_COLUMNS) => {
                self.types.array(Type::Vector(scalar, rows as u8), Length::Fixed(columns.into()))
            }
            (_, Some(array)) => {
                self.types.array(self.by_columns(array.element, flags), array.length)
            }
            (Type::Struct(id), _) => {
                let mut inner = self.types.structs[id].clone();
                for member in &mut inner.members {
                    member.ty = self.by_columns(member.ty, member.qualifiers.flags);
                    member.qualifiers.flags -= Flags::BY_COLUMNS;
                }
                Type::Struct(self.types.structs.intern(inner))
            }
            _ => ty,
        }
    }

    /// In Direct3D's layout each column of a `float1x3` has a register, so it is stored as an array.
    fn spread_over_registers(&self, member: &mut Member, storage: StorageClass) {
        if self.packing(storage) != Packing::Registers {
            return;
        }
        let is_spread = member.qualifiers.flags.contains(Flags::ROW_MAJOR);
        let innermost = match self.types.innermost(member.ty) {
            Type::Vector(scalar, width) if is_spread => {
                self.types.array(Type::Scalar(scalar), Length::Fixed(width.into()))
            }
            Type::Struct(id) => {
                let mut inner = self.types.structs[id].clone();
                inner.members.iter_mut().for_each(|it| self.spread_over_registers(it, storage));
                Type::Struct(self.types.structs.intern(inner))
            }
            _ => return,
        };
        member.qualifiers.flags -= Flags::ROW_MAJOR;
        member.ty = self.types.with_innermost(member.ty, innermost);
    }

    /// Whether it is a matrix that is stored so.
    #[inline]
    pub fn is_spread(&self, value: Value) -> bool {
        matches!(value.ty, Ty::Numeric(_, shape @ Shape::Matrix(..)) if shape.is_flat())
            && self.is_resource(value)
    }

    /// The value of such a matrix.
    pub fn gather_spread(&mut self, stored: Value) -> Value {
        let Ty::Numeric(component, shape) = stored.ty else { return stored };
        self.sequenced(|checker| {
            let array = checker.tables.array(Ty::scalar(component), Some(shape.count().into()));
            let array = checker.hold(stored.seen_as(array));
            let vector = Ty::lanes(component, shape.count());
            checker.compose_with(vector, |checker, at| checker.part(array, at)).seen_as(stored.ty)
        })
    }

    /// As in Direct3D, glslang lets the next member start in the last register of an array or matrix.
    fn used_bytes(&self, rules: Rules, ty: Type) -> u32 {
        let size = rules.extent(self.types, ty).size;
        match ty {
            _ if !self.follows_glslang() => size,
            Type::Array(_) => {
                let element = self.types.part(ty, 0);
                (size.saturating_sub(rules.array_stride(self.types, element)))
                    .saturating_add(self.used_bytes(rules, element))
            }
            Type::Matrix(scalar, columns, rows) => {
                let width = if rules.row_major { columns } else { rows };
                size - rules.matrix_stride(self.types, ty).unwrap_or(0)
                    + u32::from(width) * scalar.bytes()
            }
            _ => size,
        }
    }

    pub fn place_all<'m>(
        &mut self,
        members: impl IntoIterator<Item = &'m mut Member>,
        storage: StorageClass,
    ) {
        if let Some(member) = self.place_members(members, storage) {
            self.report(problems::misaligned_member(self.text(member)));
        }
    }

    /// Gives each member of a block its offset. One that has none follows all those before it.
    /// Stops at one that is misaligned, and gives its name.
    fn place_members<'m>(
        &mut self,
        members: impl IntoIterator<Item = &'m mut Member>,
        storage: StorageClass,
    ) -> Option<Symbol> {
        let outer = Rules::new(self.packing(storage));
        let (mut taken, mut end) = (Vec::<(u32, u32, Symbol)>::new(), 0);
        for member in members {
            self.store_in_buffer(member, storage);
            let rules = outer.within(member);
            let extent = rules.extent(self.types, member.ty);
            // Any layout admits a vector that keeps within its register.
            let is_tight = rules.packing == Packing::Natural;
            let relaxed = if is_tight { rules } else { Rules::new(Packing::Registers) };
            let own = if self.follows_glslang() { relaxed } else { rules };
            let start = member.offset.unwrap_or(own.next_offset(member.ty, extent, end));
            let stop = start.saturating_add(self.used_bytes(rules, member.ty));
            if stop == u32::MAX {
                self.report(problems::out_of_range("the size of a buffer", 0, u32::MAX - 1));
            } else if relaxed.next_offset(member.ty, extent, start) != start {
                return Some(member.name);
            } else if start < end
                && let Some(other) = taken.iter().find(|other| other.0 < stop && start < other.1)
            {
                self.report(problems::overlapping_members(
                    self.text(member.name),
                    self.text(other.2),
                ));
            }
            taken.push((start, stop, member.name));
            (member.offset, end) = (Some(start), end.max(stop));
        }
        None
    }
}
