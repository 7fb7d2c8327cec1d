//! Type specifiers, and the declaration of structs.

use super::Declared;
use crate::base::{List, Symbol};
use crate::hlsl::entity::Entity;
use crate::hlsl::types::{
    Array, Buffer, Component, Field, Object, ObjectKind, Record, Shape, Texture, Ty,
};
use crate::hlsl::words::{self, Builtin, Words};
use crate::parse::hlsl::syntax as s;
use crate::types::{Flags, ImageKind, Member, Qualifiers, Scalar, Struct, Type};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::problems;

const FLOAT4: Ty = Ty::lanes(Component::FLOAT, 4);
const MAX_PATCH_VERTICES: i64 = 32;
/// Every walk over a struct visits its members at all depths, and recurses as deeply as they nest.
const MAX_FIELDS: usize = 4096;

impl<'a> Checker<'a> {
    /// The type, and the order of matrices that comes with it.
    pub(in crate::typing::hlsl) fn specified_type(&mut self, id: s::TypeId) -> (Ty, Words) {
        let specifier = &self.syntax.types[id];
        let (ty, order) = self.at(specifier.token, |checker| match specifier.base {
            s::BaseType::Error => (Ty::Error, Words::empty()),
            s::BaseType::Builtin(builtin, element, values) => {
                let (words, element) =
                    element.map(|(words, id)| (words, checker.specified_type(id))).unzip();
                let order = words.unwrap_or_default() | element.map(|it| it.1).unwrap_or_default();
                (
                    checker.builtin_type(builtin, element.map(|it| it.0), values),
                    order & Words::ORDER,
                )
            }
            s::BaseType::Named(name) => checker.named_type(name),
            s::BaseType::Struct(ref definition) => (checker.structure(definition), Words::empty()),
        });
        (self.with_dimensions(ty, &specifier.dimensions), order)
    }

    /// A variable does not hide a type, as in `Light Light;`.
    fn named_type(&mut self, name: Symbol) -> (Ty, Words) {
        let global = self.find_global(name).unwrap_or(name);
        let found = self.locals.all(name).chain(self.globals.all(global)).find_map(|binding| {
            match self.entity(binding) {
                Some(&Entity::Type(ty, order)) => Some((ty, order)),
                _ => {
                    (binding == crate::tree::Binding::Error).then_some((Ty::Error, Words::empty()))
                }
            }
        });
        found.unwrap_or_else(|| {
            let hole = match self.lookup(name) {
                Some(_) => self.fail(problems::not_a(self.text(name), "a type")),
                None => self.undeclared(name),
            };
            (hole.ty, Words::empty())
        })
    }

    pub(super) fn with_dimensions(&mut self, element: Ty, dimensions: &s::Dimensions) -> Ty {
        dimensions.iter().rev().fold(element, |element, &(token, size)| {
            let length = size
                .map(|size| self.integer_constant(size, "an array's size", 1..=i32::MAX.into()));
            let element =
                self.at(token, |checker| checker.value_type(element, "an array's element"));
            if length == Some(None) {
                Ty::Error
            } else {
                self.tables.array(element, length.flatten().map(|it| it as u32))
            }
        })
    }

    /// What a component is under the option of 16-bit types.
    pub(in crate::typing::hlsl) fn sized_component(&self, component: Component) -> Component {
        match component.scalar {
            _ if !component.is_minimum || !self.context.options.sixteen_bit_types => component,
            Scalar::F32 => Component::of(Scalar::F16),
            scalar => Component::of(Scalar::integer(16, scalar.is_signed())),
        }
    }

    fn builtin_type(&mut self, builtin: Builtin, element: Option<Ty>, values: List) -> Ty {
        let most =
            if let Builtin::Vector | Builtin::Matrix = builtin { 4 } else { MAX_PATCH_VERTICES };
        let least = i64::from(!matches!(builtin, Builtin::Object(_)));
        let values = &self.syntax.expr_lists[values];
        let value = |&id: &s::ExprId| {
            self.integer_constant(id, "a template's argument", least..=most).map(|it| it as u8)
        };
        let values: Option<Vec<u8>> = values.iter().map(value).collect();
        let Some(values) = values.filter(|_| element != Some(Ty::Error)) else { return Ty::Error };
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
                let texture =
                    Texture { kind: ImageKind::Combined, dim, arrayed: false, multisampled: false };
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
            (ObjectKind::Sampler { .. }, None) => Ty::Void,
            (ObjectKind::Buffer(Buffer::Bytes | Buffer::RwBytes), None) => Ty::UINT,
            _ => self.fail(problems::template_arguments(format_args!("{name}<Element>"))).ty,
        };
        let is_wide = |ty: Ty| ty.component().is_some_and(|it| it.scalar.bits() > 32);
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

    /// A member of a struct or block. A row of HLSL is a column of SPIR-V, so the orders swap.
    pub(in crate::typing::hlsl) fn new_member(&self, name: Symbol, ty: Ty, words: Words) -> Member {
        let mut flags = super::flags_of(words) - Flags::CONST;
        if let Type::Matrix(..) = self.types.innermost(self.held(ty)) {
            let is_row_major = words.contains(Words::ROW_MAJOR)
                || self.context.row_major && !words.contains(Words::COLUMN_MAJOR);
            flags |= if is_row_major { Flags::COLUMN_MAJOR } else { Flags::ROW_MAJOR };
        }
        Member {
            name,
            ty: self.held(ty),
            qualifiers: Qualifiers { flags, ..Qualifiers::default() },
            offset: None,
            align: None,
        }
    }

    pub(super) fn record(&mut self, name: Symbol, fields: Vec<Field>, members: Vec<Member>) -> Ty {
        let (mut leaves, mut weight) = (0usize, fields.len());
        for field in &fields {
            leaves = leaves.saturating_add(self.tables.leaf_count(field.ty));
            if let Ty::Record(inner) = self.tables.innermost(field.ty) {
                weight += self.tables.records[inner].weight;
            }
        }
        if weight > MAX_FIELDS {
            return self.fail(problems::too_many_fields(MAX_FIELDS)).ty;
        }
        let held_as = Type::Struct(self.types.structs.intern(Struct {
            name,
            members: members.into(),
            block: None,
        }));
        Ty::Record(self.tables.records.intern(Record {
            name,
            fields: fields.into(),
            held_as,
            leaves,
            weight,
        }))
    }

    fn structure(&mut self, definition: &'a s::Struct) -> Ty {
        let name = self.qualified(definition.name.symbol);
        let (outer, path) = (self.path, self.symbol(&format!("{}::", self.text(name))));
        if self.is_global() && !self.text(definition.name.symbol).is_empty() {
            self.path = self.text(path);
        }
        let is_nested = self.struct_depth > 0;
        self.struct_depth += 1;
        let (mut fields, mut members) = (Vec::<Field>::new(), Vec::new());
        for variables in &definition.members {
            self.each_declarator(variables, |checker, it, declarator| {
                if it.words.contains(Words::STATIC) {
                    return checker.variable(it, declarator);
                }
                declarator.initializer.inspect(|_| checker.report(problems::member_initializer()));
                if fields.iter().any(|field| field.name == it.name) {
                    checker.report(problems::redeclared(checker.text(it.name)));
                }
                let Declared { name, words, .. } = *it;
                let is_last = definition
                    .members
                    .last()
                    .and_then(|it| it.declarators.last())
                    .is_some_and(|it| std::ptr::eq(it, declarator));
                let ty = if is_last && matches!(it.ty, Ty::Array(_)) {
                    it.ty
                } else {
                    checker.value_type(it.ty, "a member")
                };
                fields.push(Field { name, ty, io: it.attributes.io(words, it.annotations) });
                members.push(Member {
                    offset: it.attributes.offset,
                    ..checker.new_member(name, ty, words)
                });
            });
        }
        self.struct_depth -= 1;
        let inner = std::mem::replace(&mut self.path, outer);
        let ty = self.record(name, fields, members);
        if !self.text(definition.name.symbol).is_empty() {
            self.declare(definition.name, self.intern(Entity::Type(ty, Words::empty())));
        }
        match definition.methods.first() {
            Some(method) if inner == outer || is_nested => {
                self.report_at(
                    method.name.token,
                    problems::unsupported("a method of a local, nested or unnamed struct"),
                );
            }
            _ => {
                self.path = inner;
                for method in &definition.methods {
                    self.declare_function(method);
                }
                self.path = outer;
            }
        }
        ty
    }
}
