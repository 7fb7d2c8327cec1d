//! The types that HLSL has built in, and the variables that their declarations need.

use super::Declared;
use crate::base::Symbol;
use crate::hlsl::entity::Entity;
use crate::hlsl::io::Io;
use crate::hlsl::predeclared::{self, Predeclared};
use crate::hlsl::template::Argument;
use crate::hlsl::types::{Array, Buffer, Component, Field, Object, ObjectKind, Shape, Texture, Ty};
use crate::hlsl::words::{self, Builtin, Words};
use crate::options::BufferLayout;
use crate::spirv::{DecorationKind, StorageClass};
use crate::tree::{Binding, StmtKind, Variable};
use crate::types::{Flags, ImageKind, Length, Member, Opaque, Qualifiers, Scalar, Type};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::problems;
use crate::typing::hlsl::value::Value;

const FLOAT4: Ty = Ty::lanes(Component::FLOAT, 4);
/// The most scalars and objects of a struct whose ray queries are created with it.
const MAX_WITH_QUERIES: usize = 1 << 12;
const MAX_PATCH_VERTICES: i64 = 32;

impl Checker<'_> {
    /// What a component is under the option of 16-bit types.
    pub(in crate::typing::hlsl) fn sized_component(&self, component: Component) -> Component {
        match component.scalar {
            _ if !component.is_minimum || !self.context.options.sixteen_bit_types => component,
            Scalar::F32 => Component::of(Scalar::F16),
            scalar => Component::of(Scalar::integer(16, scalar.is_signed())),
        }
    }

    /// The type or constant that a name stands for where the source does not declare it.
    pub fn predeclared(&mut self, name: Symbol) -> Option<Binding> {
        let entity = match predeclared::find(self.text(name))? {
            Predeclared::Uint(value) => Entity::Constant(Ty::UINT, self.types.uint(value)),
            Predeclared::Heap(heap) => {
                let heap = Object { kind: ObjectKind::Heap(heap), element: Ty::Void };
                Entity::Constant(Ty::Object(self.tables.objects.intern(heap)), self.types.uint(0))
            }
            _ => Entity::Type(self.predeclared_type(self.text(name))?, Words::empty()),
        };
        Some(self.intern(entity))
    }

    pub fn predeclared_type(&mut self, name: &str) -> Option<Ty> {
        let Predeclared::Struct(rows) = predeclared::find(name)? else { return Some(Ty::UINT) };
        let field = |&(name, ty): &(&str, Ty)| {
            let name = self.symbol(name);
            (Field { name, ty, io: Io::default() }, self.new_member(name, ty, Words::empty()))
        };
        let (fields, members) = rows.iter().map(field).unzip();
        Some(self.record(self.symbol(name), fields, members))
    }

    /// How far an implicit conversion of an object to another type goes, if there is one.
    pub fn object_conversion_cost(&self, from: Ty, to: Ty) -> Option<u32> {
        let (from, to) = (self.tables.as_object(from)?, self.tables.as_object(to)?);
        let converts = match (from.kind, to.kind) {
            (ObjectKind::HeapEntry(_), _) => to.is_resource(),
            // A struct that is only declared is the same as its definition.
            (ObjectKind::Pointer(own), ObjectKind::Pointer(wanted)) => {
                own >= wanted && self.tables.is_same(from.element, to.element)
            }
            _ => from.kind == to.kind && self.held(from.element) == self.held(to.element),
        };
        converts.then_some(1)
    }

    /// A cast from or to an object, if it is one of the object's own.
    pub fn convert_object(&mut self, value: Value, to: Ty) -> Option<Value> {
        if self.object_conversion_cost(value.ty, to).is_none() {
            return self.convert_address(value, to);
        }
        Some(match self.tables.as_object(value.ty)?.kind {
            ObjectKind::HeapEntry(heap) => {
                self.heap_resource(heap, value, to, self.tables.as_object(to)?)
            }
            _ => self.load(value).seen_as(to),
        })
    }

    /// The templates whose arguments are not an element and small numbers.
    fn special_template(&mut self, kind: ObjectKind, arguments: &[Argument]) -> Ty {
        let (ty, form) = match (kind, arguments) {
            (ObjectKind::Pointer(_), _) => {
                (self.pointer_type(arguments), "vk::BufferPointer<Element, 16>")
            }
            _ => {
                let flags = match *arguments {
                    [Argument::Value(_, flags), ..] => self.types.integer_value(flags),
                    _ => None,
                };
                let query =
                    |flags| Object { kind: ObjectKind::RayQuery(flags as u32), element: Ty::Void };
                (
                    flags.map(|flags| Ty::Object(self.tables.objects.intern(query(flags)))),
                    "RayQuery<RAY_FLAG_NONE>",
                )
            }
        };
        ty.unwrap_or_else(|| self.fail(problems::template_arguments(form)).ty)
    }

    /// No argument has an error.
    pub(in crate::typing::hlsl) fn builtin_type(
        &mut self,
        builtin: Builtin,
        arguments: &[Argument],
    ) -> Ty {
        if let Builtin::Object(kind @ (ObjectKind::Pointer(_) | ObjectKind::RayQuery(_))) = builtin
        {
            return self.special_template(kind, arguments);
        }
        let most =
            if let Builtin::Vector | Builtin::Matrix = builtin { 4 } else { MAX_PATCH_VERTICES };
        let least = i64::from(!matches!(builtin, Builtin::Object(_)));
        let (element, values) = match *arguments {
            [Argument::Type(element, _), ref values @ ..] => (Some(element), values),
            _ => (None, arguments),
        };
        let value = |&argument: &Argument| match argument {
            Argument::Value(_, constant) => {
                self.types.integer_value(constant).filter(|it| (least..=most).contains(it))
            }
            Argument::Type(..) => None,
        };
        let values: Option<Vec<u8>> = values.iter().map(|it| Some(value(it)? as u8)).collect();
        let Some(values) = values else {
            return self.fail(problems::out_of_range("a template's argument", least, most)).ty;
        };
        let scalar = match element.unwrap_or(Ty::FLOAT) {
            Ty::Numeric(component, Shape::Scalar) => Some(component),
            _ => None,
        };
        let form = match (builtin, scalar, &values[..]) {
            (Builtin::Void, ..) => return Ty::Void,
            (Builtin::String, ..) => return Ty::String,
            (Builtin::Numeric(component, shape), ..) => {
                return Ty::Numeric(self.sized_component(component), shape);
            }
            (Builtin::Vector, Some(it), []) => return Ty::Numeric(it, Shape::Vector(4)),
            (Builtin::Vector, Some(it), &[width]) => return Ty::Numeric(it, Shape::Vector(width)),
            (Builtin::Vector, ..) => "vector<float, 4>",
            (Builtin::Matrix, Some(it), []) => return Ty::Numeric(it, Shape::Matrix(4, 4)),
            (Builtin::Matrix, Some(it), &[rows, columns]) => {
                return Ty::Numeric(it, Shape::Matrix(rows, columns));
            }
            (Builtin::Matrix, ..) => "matrix<float, 4, 4>",
            (Builtin::Patch(patch), _, &[count]) if let Some(element) = element => {
                let array = Array {
                    element: self.value_type(element, "a patch"),
                    length: Some(count.into()),
                    patch: Some(patch),
                };
                return Ty::Array(self.tables.arrays.intern(array));
            }
            (Builtin::Patch(_), ..) => "InputPatch<Vertex, 3>",
            (Builtin::Object(kind), ..) => return self.object_type(kind, element),
            (Builtin::OldSampler(dim), ..) if self.context.options.dx9 => {
                let texture = Texture::new(ImageKind::Combined, dim);
                return self.object_type(ObjectKind::Texture(texture), None);
            }
            (Builtin::OldSampler(_), ..) => {
                return self.object_type(ObjectKind::Sampler { compares: false }, None);
            }
        };
        self.fail(problems::template_arguments(form)).ty
    }

    fn object_type(&mut self, kind: ObjectKind, element: Option<Ty>) -> Ty {
        let name = words::object_name(kind);
        let element = match (kind, element) {
            (
                ObjectKind::Buffer(Buffer::Structured | Buffer::RwStructured),
                Some(element @ Ty::Record(_)),
            ) => element,
            (_, Some(element)) => self.value_type(element, "an element"),
            (ObjectKind::Texture(_), None) => FLOAT4,
            (ObjectKind::Sampler { .. } | ObjectKind::Scene, None) => Ty::Void,
            (ObjectKind::Buffer(buffer), None) if buffer.has_bytes() => Ty::UINT,
            _ => self.fail(problems::template_arguments(format_args!("{name}<Element>"))).ty,
        };
        // An image may have one 64-bit integer in each texel.
        let is_wide = |ty: Ty| {
            let is_lone = ty == element && self.tables.leaf_count(ty) == 1;
            ty.component()
                .is_some_and(|it| it.scalar.bits() > 32 && !(is_lone && it.scalar.is_integer()))
        };
        let fits = !self.tables.contains_object(element)
            && match kind {
                ObjectKind::Texture(_) => {
                    (1..=4).contains(&self.tables.leaf_count(element))
                        && !self.tables.contains(element, &is_wide)
                }
                ObjectKind::Buffer(buffer) if buffer.is_single() => {
                    matches!(element, Ty::Record(_))
                }
                _ => true,
            };
        match element {
            Ty::Error => Ty::Error,
            _ if fits => Ty::Object(self.tables.objects.intern(Object { kind, element })),
            _ => {
                self.fail(problems::invalid_type(
                    format_args!("the element of a `{name}`"),
                    self.show(element),
                ))
                .ty
            }
        }
    }

    pub fn is_row_major(&self, words: Words) -> bool {
        words.contains(Words::ROW_MAJOR)
            || self.context.row_major && !words.contains(Words::COLUMN_MAJOR)
    }

    /// A member of a struct or block. A row of HLSL is a column of SPIR-V, so the orders swap.
    pub(in crate::typing::hlsl) fn new_member(&self, name: Symbol, ty: Ty, words: Words) -> Member {
        let mut flags = super::flags_of(words) - Flags::CONST;
        if let Type::Matrix(..) = self.types.innermost(self.held(ty)) {
            flags |= if self.is_row_major(words) { Flags::COLUMN_MAJOR } else { Flags::ROW_MAJOR };
        } else if let Some(Shape::Matrix(rows, columns)) = self.tables.innermost(ty).shape() {
            // It is held as a vector, and this marks it for `spread_over_registers`.
            let runs = if self.is_row_major(words) { rows } else { columns };
            let is_spread = runs > 1 && rows.min(columns) == 1;
            flags.set(
                Flags::ROW_MAJOR,
                is_spread && self.context.options.layout == BufferLayout::Direct3d,
            );
            flags.set(Flags::BY_COLUMNS, rows.min(columns) > 1 && !self.is_row_major(words));
        }
        Member {
            name,
            ty: self.held(ty),
            qualifiers: Qualifiers {
                flags,
                precision: self.precision(ty),
                ..Qualifiers::default()
            },
            offset: None,
            align: None,
        }
    }

    /// The binding of a variable that is no uniform, if it is more than a place for values.
    pub(super) fn special_variable(
        &mut self,
        it: &Declared,
        value: Option<Value>,
    ) -> Option<Binding> {
        if matches!(it.ty, Ty::Object(_)) && it.words.contains(Words::COHERENT) {
            self.make_heap_coherent(it.ty);
        }
        let is_new = value.is_none_or(|value| self.constant_of(value).is_some());
        let variable = match (it.attributes.builtin_input, it.attributes.builtin_output) {
            (Some(builtin), _) => self.numbered_builtin(it, builtin, StorageClass::Input),
            (_, Some(builtin)) => self.numbered_builtin(it, builtin, StorageClass::Output),
            _ if !is_new || !self.has_query(it.ty) => return None,
            _ if let Ty::Record(_) = self.tables.innermost(it.ty) => {
                return self.local_with_queries(it, value);
            }
            _ => self.query_variable(it.name, it.ty),
        };
        let variable = self.add_variable(variable);
        Some(self.intern(Entity::Variable { ty: it.ty, variable, counter: None }))
    }

    fn numbered_builtin(&self, it: &Declared, builtin: u32, storage: StorageClass) -> Variable {
        let mut variable = self.private_variable(it.name, it.ty, storage);
        variable.qualifiers.set(DecorationKind::BuiltIn, &[builtin]);
        variable.qualifiers.flags = Flags::IMPLIED;
        variable
    }

    fn has_query(&self, ty: Ty) -> bool {
        let is_query = |object: Object| matches!(object.kind, ObjectKind::RayQuery(_));
        self.tables.contains(ty, &|ty| self.tables.as_object(ty).is_some_and(is_query))
    }

    /// A ray query, or an array of them, is a global, so that handles can lead to it.
    fn query_variable(&self, name: Symbol, ty: Ty) -> Variable {
        let (query, count) = (Type::Opaque(Opaque::RayQuery), self.tables.leaf_count(ty));
        let length = Length::Fixed(u32::try_from(count).unwrap_or(u32::MAX));
        let held = if let Ty::Array(_) = ty { self.types.array(query, length) } else { query };
        Variable { ty: held, ..self.private_variable(name, ty, StorageClass::Private) }
    }

    /// A local struct, with a new query in each member that is one.
    fn local_with_queries(&mut self, it: &Declared, value: Option<Value>) -> Option<Binding> {
        if self.is_global()
            || it.words.contains(Words::STATIC)
            || self.tables.leaf_count(it.ty) > MAX_WITH_QUERIES
        {
            return None;
        }
        let local = self.new_local(it.name, it.ty, Flags::empty());
        self.add_statement(StmtKind::Declare(local, value.map(|value| value.id)));
        let mut pending = vec![(self.use_local(local), self.text(it.name).to_owned())];
        while let Some((place, name)) = pending.pop() {
            if let Ty::Object(_) = place.ty {
                let query = self.add_variable(self.query_variable(self.symbol(&name), place.ty));
                self.add_expression(|checker| {
                    let query = checker.use_variable(query, place.ty);
                    let handle = checker.load(query);
                    checker.store(place, handle)
                });
            }
            for at in 0..self.tables.part_count(place.ty) {
                if self.has_query(self.tables.part(place.ty, at)) {
                    pending.push((self.part(place, at), format!("{name}.{at}")));
                }
            }
        }
        Some(Binding::Local(local))
    }
}
