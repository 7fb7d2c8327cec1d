//! Finds the arguments of a template by holding what is written in it against types.
//!
//! What does not match is passed over. The caller fills in the arguments that were found, and
//! then sees whether the result is what it has.

use crate::base::Symbol;
use crate::hlsl::entity::Entity;
use crate::hlsl::template::{Argument, Template};
use crate::hlsl::types::{Shape, Ty};
use crate::hlsl::words::{Builtin, Words};
use crate::parse::hlsl::syntax as s;
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::lookup::Bindings;

pub(super) struct Deduction<'a> {
    parameters: &'a [s::TemplateParameter],
    pub found: Vec<Option<Argument>>,
    /// How many of them were given, and are not deduced.
    given: usize,
    /// Two places ask for different arguments.
    pub has_conflict: bool,
}

impl<'a> Deduction<'a> {
    pub fn new(parameters: &'a [s::TemplateParameter], given: &[Argument]) -> Self {
        let mut found: Vec<_> = given.iter().copied().map(Some).collect();
        found.resize(parameters.len().max(given.len()), None);
        Deduction { parameters, found, given: given.len(), has_conflict: false }
    }
}

impl<'a> Checker<'a> {
    fn deduce_name(&self, deduction: &mut Deduction, name: Symbol, argument: Argument) {
        let at = deduction.parameters.iter().position(|it| it.name.symbol == name);
        if let Some(at) = at.filter(|&at| at >= deduction.given) {
            let earlier = *deduction.found[at].get_or_insert(argument);
            deduction.has_conflict |= !self.is_same_argument(earlier, argument);
        }
    }

    pub(super) fn deduce_all(
        &mut self,
        deduction: &mut Deduction,
        written: &[s::Argument],
        arguments: &[Argument],
    ) {
        for (&written, &argument) in written.iter().zip(arguments) {
            self.deduce_argument(deduction, written, argument);
        }
    }

    fn deduce_argument(
        &mut self,
        deduction: &mut Deduction,
        written: s::Argument,
        argument: Argument,
    ) {
        match (written, argument) {
            (s::Argument::Type(_, id), Argument::Type(ty, _)) => {
                self.deduce(deduction, id, &[], ty)
            }
            (s::Argument::Type(_, id), _)
                if let s::BaseType::Named(name) = self.syntax.types[id].base =>
            {
                self.deduce_name(deduction, name, argument);
            }
            (s::Argument::Value(id), _)
                if let s::ExprKind::Name(name) = self.syntax.exprs[id].kind =>
            {
                self.deduce_name(deduction, name, argument);
            }
            _ => {}
        }
    }

    /// `dimensions` are those of a parameter, which follow its name.
    pub(super) fn deduce(
        &mut self,
        deduction: &mut Deduction,
        id: s::TypeId,
        dimensions: &[s::Dimension],
        mut ty: Ty,
    ) {
        let written = &self.syntax.types[id];
        for &(_, size) in dimensions.iter().chain(&written.dimensions) {
            let Some(array) = self.tables.as_array(ty) else { return };
            if let Some((size, length)) = size.zip(array.length) {
                self.deduce_argument(deduction, s::Argument::Value(size), self.count(length));
            }
            ty = array.element;
        }
        match &written.base {
            &s::BaseType::Named(name) => {
                self.deduce_name(deduction, name, Argument::Type(ty, Words::empty()))
            }
            s::BaseType::Builtin(builtin, written) => {
                self.deduce_all(deduction, written, &self.builtin_arguments(*builtin, ty));
            }
            s::BaseType::Path(segments)
                if let [s::Segment { name, arguments: Some(written) }] = &segments[..] =>
            {
                let found = self.find(*name);
                let Some(template) = self.templates_named(&found.bindings).next() else { return };
                for (&written, argument) in written.iter().zip(self.arguments_in(template, ty)) {
                    argument
                        .inspect(|&argument| self.deduce_argument(deduction, written, argument));
                }
            }
            _ => {}
        }
    }

    fn count(&self, count: u32) -> Argument {
        Argument::Value(Ty::UINT, self.types.uint(count))
    }

    fn builtin_arguments(&self, builtin: Builtin, ty: Ty) -> Vec<Argument> {
        let (element, counts) = match (builtin, ty) {
            (Builtin::Vector, Ty::Numeric(it, Shape::Vector(width))) => {
                (Ty::scalar(it), vec![width.into()])
            }
            (Builtin::Matrix, Ty::Numeric(it, Shape::Matrix(rows, columns))) => {
                (Ty::scalar(it), vec![rows.into(), columns.into()])
            }
            (Builtin::Patch(_), _) if let Some(array) = self.tables.as_array(ty) => {
                (array.element, array.length.into_iter().collect())
            }
            (_, Ty::Object(id)) => (self.tables.objects[id].element, Vec::new()),
            _ => return Vec::new(),
        };
        let counts = counts.into_iter().map(|count| self.count(count));
        [Argument::Type(element, Words::empty())].into_iter().chain(counts).collect()
    }

    /// The arguments with which a template gives `ty`, or a base of it.
    fn arguments_in(&mut self, template: Template, ty: Ty) -> Vec<Option<Argument>> {
        if let (Some(head), s::Declaration::Typedef(alias)) = self.parts_of(template) {
            let mut deduction = Deduction::new(&head.parameters, &[]);
            self.enter(template.surroundings, |checker| {
                checker.deduce(&mut deduction, alias.ty, &[], ty);
                Some(())
            });
            return deduction.found;
        }
        let Some(record) = self.tables.as_record(ty) else { return Vec::new() };
        match record.scope.instance.map(|id| &self.tables.instances[id]) {
            Some(it) if (it.template, it.name) == (template.name, record.scope.key) => {
                it.arguments.iter().copied().map(Some).collect()
            }
            _ => record
                .bases()
                .map(|base| self.arguments_in(template, base))
                .find(|it| !it.is_empty())
                .unwrap_or_default(),
        }
    }

    /// How much of `written` is fixed, which orders the templates that match: all counts but the
    /// first mention of each parameter.
    pub(super) fn specificity(
        &self,
        parameters: &[s::TemplateParameter],
        written: impl IntoIterator<Item = s::Argument>,
    ) -> usize {
        let mut free: Vec<Symbol> = parameters.iter().map(|it| it.name.symbol).collect();
        let (mut pending, mut count) = (Vec::from_iter(written), 0);
        while let Some(argument) = pending.pop() {
            count += 1;
            let s::Argument::Type(_, id) = argument else { continue };
            count += self.syntax.types[id].dimensions.len();
            match &self.syntax.types[id].base {
                s::BaseType::Named(name)
                    if let Some(at) = free.iter().position(|it| it == name) =>
                {
                    free.swap_remove(at);
                    count -= 1;
                }
                s::BaseType::Builtin(_, inner) if !inner.is_empty() => pending.extend(inner),
                s::BaseType::Path(segments) => {
                    pending.extend(segments.iter().flat_map(|it| it.arguments.iter().flatten()))
                }
                // `float4` says as much as `vector<float, 4>`.
                s::BaseType::Builtin(Builtin::Numeric(_, Shape::Vector(_)), _) => count += 2,
                s::BaseType::Builtin(Builtin::Numeric(_, Shape::Matrix(..)), _) => count += 3,
                _ => {}
            }
        }
        count
    }

    /// Inside an instance, the name of its template stands for both.
    pub(super) fn templates_named(
        &self,
        bindings: &Bindings,
    ) -> impl Iterator<Item = Template> + use<> {
        let template = match bindings.first().and_then(|&binding| self.entity(binding)) {
            Some(Entity::Template(template)) => Some(template.name),
            Some(&Entity::Type(ty, _)) => self
                .tables
                .scope_of(ty)
                .and_then(|it| it.instance)
                .map(|it| self.tables.instances[it].template),
            _ => None,
        };
        self.templates_in(&template.into_iter().flat_map(|name| self.globals.all(name)).collect())
    }
}
