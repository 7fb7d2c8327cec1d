//! Prototypes and definitions of functions.

use super::problems;
use super::qualifiers::{Stated, Words};
use super::variable::PARAMETER_FLAGS;
use crate::base::{Id, TokenIndex};
use crate::glsl::Extension::{self, *};
use crate::glsl::layouts::{Site, Storage};
use crate::glsl::{Gate, functions};
use crate::parse::glsl::syntax::{self as s, Attribute, Name};
use crate::spirv::{ExecutionMode, Need};
use crate::tree::{Binding, Function, Local, Parameter, Signature};
use crate::types::{Flags, GenericKind, ImageKind, Precision, Type};
use crate::typing::Subject;
use crate::typing::glsl::checker::Checker;

/// Bits of SPIR-V's function control.
const INLINE: u32 = 1;
const DONT_INLINE: u32 = 2;

/// Each attribute with its extension, its function control and its needs.
const ATTRIBUTES: [(&str, &[Extension], u32, &[Need]); 4] = [
    ("inline", &[EXT_function_control_attributes], INLINE, &[]),
    ("noinline", &[EXT_function_control_attributes], DONT_INLINE, &[]),
    (
        "subgroup_uniform_control_flow",
        &[EXT_subgroup_uniform_control_flow],
        0,
        &[
            Need::Mode(ExecutionMode::SubgroupUniformControlFlowKHR as u32),
            Need::Extension("SPV_KHR_subgroup_uniform_control_flow"),
        ],
    ),
    (
        "maximally_reconverges",
        &[EXT_maximal_reconvergence],
        0,
        &[
            Need::Mode(ExecutionMode::MaximallyReconvergesKHR as u32),
            Need::Extension("SPV_KHR_maximal_reconvergence"),
        ],
    ),
];

impl Checker<'_> {
    pub(super) fn function(&mut self, function: &s::Function) {
        let (name, token) = (function.name, function.name.token);
        let is_local = !self.scopes.is_global();
        if is_local && function.body.is_some() {
            return self.report(token, problems::nested_function());
        } else if is_local && self.is_es() {
            self.report(token, problems::not_in_essl("a prototype inside a function"));
        }
        let signature = self.signature_of(function);
        let parameters = function.body.map(|_| signature.parameters.clone());
        let id = self.declare_function(name, signature);
        let (control, mut needs) = self.function_attributes(&function.attributes, id, token);
        let (Some(body), Some(parameters)) = (function.body, parameters) else {
            if control != 0 {
                self.rare_defaults_mut().controls.push((id, control));
            }
            return;
        };
        self.signature = Some(&self.declarations.signatures[id]);
        self.scopes.enter();
        for (syntax, Parameter { ty, qualifiers }) in function.parameters.iter().zip(parameters) {
            let Name { symbol, token } =
                syntax.name.unwrap_or_else(|| Name { symbol: self.symbol(""), token });
            let local = self.out.body.locals.push(Local { name: symbol, ty, qualifiers, token });
            if let Some(name) = syntax.name {
                self.declare(name, Binding::Local(local));
            }
        }
        if self.is_relaxed() {
            self.add_leaf_parameters();
        }
        let end = self.function_body(body);
        self.scopes.leave();
        self.signature = None;
        needs.append(&mut self.needs);
        self.out.function = Some(Function { signature: id, control, needs, token, end });
    }

    fn signature_of(&mut self, function: &s::Function) -> Signature {
        let name = function.name;
        let mut stated =
            self.stated(&function.qualifiers, self.syntax.types[function.result].token);
        let (result, result_precision) = self.result_of(function, &mut stated);
        let parameters =
            function.parameters.iter().map(|parameter| self.parameter(parameter)).collect();
        self.out.limit_parameters(function.parameters.len(), name.token);
        let mut instruction = stated.instruction;
        match &mut instruction {
            Some(_) if function.body.is_some() => {
                self.report(name.token, problems::instruction_with_body(self.text(name.symbol)))
            }
            Some(instruction) => instruction.variadic = function.variadic,
            None if function.variadic => self.report(name.token, problems::variadic()),
            None => {}
        }
        if self.text(name.symbol) == "main"
            && !(matches!(result, Type::Void | Type::Error) && function.parameters.is_empty())
        {
            self.report(name.token, problems::main_signature());
        }
        Signature { name: name.symbol, parameters, result, result_precision, instruction }
    }

    fn result_of(&mut self, function: &s::Function, stated: &mut Stated) -> (Type, Precision) {
        let place = "the result of a function";
        self.allow_storage(stated, Storage::PLAIN, place);
        self.forbid(stated, Words::all(), PARAMETER_FLAGS, place);
        self.check_layouts(stated, Site::empty(), Storage::PLAIN);
        let ty = self.specified_type(function.result);
        let ty = self.check_sizes(ty, function.name, false);
        self.check_memory_qualifiers(stated, ty);
        if stated.instruction.is_none() {
            self.require_arithmetic(ty, stated.token);
            if self.types.contains_opaque(ty) {
                self.report(stated.token, problems::misplaced_type(self.types.display(ty), place));
            }
        }
        (ty, self.precision(ty, stated.qualifiers.precision, stated.token))
    }

    fn parameter(&mut self, parameter: &s::Parameter) -> Parameter {
        let type_token = self.syntax.types[parameter.ty].token;
        let mut stated = self.stated(&parameter.qualifiers, type_token);
        if !parameter.qualifiers.is_empty() {
            self.allow_storage(
                &stated,
                Storage::PLAIN | Storage::CONST | Storage::IO | Storage::INOUT,
                "a parameter",
            );
            self.forbid(&stated, Words::all(), Flags::empty(), "a parameter");
            self.check_layouts(&mut stated, Site::empty(), Storage::PLAIN);
        }
        let base = self.specified_type(parameter.ty);
        let mut ty = self.with_dimensions(base, &parameter.dimensions);
        if matches!(ty, Type::Void | Type::Array(_)) {
            let name = parameter
                .name
                .unwrap_or_else(|| Name { symbol: self.symbol("parameter"), token: type_token });
            if ty == Type::Void {
                self.report(name.token, problems::void_variable(self.text(name.symbol)));
                ty = Type::Error;
            }
            ty = self.check_sizes(ty, name, false);
        }
        self.require_arithmetic(ty, type_token);
        if ty.scalar().is_none() && self.types.contains(ty, &|ty| self.is_buffer_type(ty)) {
            self.report(
                type_token,
                problems::misplaced_type(self.types.display(ty), "a parameter"),
            );
        }
        let mut qualifiers = stated.qualifiers;
        qualifiers.precision = self.precision(base, qualifiers.precision, type_token);
        let has_memory = match self.types.innermost(ty) {
            Type::Image(image) => image.kind == ImageKind::Storage,
            Type::Reference(_) => true,
            inner => self.types.as_generic(inner).is_some_and(|it| it.kind == GenericKind::Tensor),
        };
        // glslang lets these pass on any parameter, but SPIR-V has no decorations for them.
        if !has_memory && !qualifiers.flags.contains(Flags::BY_REFERENCE) {
            qualifiers.flags -= Flags::READONLY | Flags::WRITEONLY;
        }
        qualifiers.flags |= match stated.storage {
            Storage::CONST => Flags::IN | Flags::CONST,
            Storage::OUT => Flags::OUT,
            Storage::INOUT => Flags::IN | Flags::OUT,
            _ => Flags::IN,
        };
        if qualifiers.flags.contains(Flags::OUT)
            && self.types.contains(ty, &|ty| matches!(ty, Type::Image(_) | Type::Sampler { .. }))
        {
            self.report(
                type_token,
                problems::misplaced_type(self.types.display(ty), "an `out` parameter"),
            );
        }
        Parameter { ty, qualifiers }
    }

    /// A function that was declared before keeps its first signature.
    fn declare_function(&mut self, name: Name, signature: Signature) -> Id<Signature> {
        let (text, signatures) = (self.text(name.symbol), &self.declarations.signatures);
        let has_same_types = |other: &Signature| {
            other
                .parameters
                .iter()
                .map(|own| own.ty)
                .eq(signature.parameters.iter().map(|own| own.ty))
        };
        let earlier = self.scopes.all(name.symbol).find_map(|binding| match binding {
            Binding::Function(id) if has_same_types(&signatures[id]) => Some(id),
            _ => None,
        });
        if let Some(id) = earlier {
            if let Some(what) = difference(&signatures[id], &signature) {
                self.report(name.token, problems::overload_differs(text, what));
            }
            if self.scopes.get(name.symbol) != Some(Binding::Function(id))
                && !self.scopes.is_global()
            {
                self.bind(name.symbol, Binding::Function(id));
            }
            return id;
        }
        self.check_not_reserved(name);
        if self
            .scopes
            .innermost(name.symbol)
            .any(|other| !matches!(other, Binding::Function(_) | Binding::Error))
        {
            self.report(name.token, problems::redeclared(text));
        } else if self.is_es()
            && signature.instruction.is_none()
            && functions::is_core(text, self.dialect.version)
        {
            self.report(name.token, problems::builtin_redefined(text));
        }
        let id = signatures.intern(signature);
        self.bind(name.symbol, Binding::Function(id));
        id
    }

    fn function_attributes(
        &mut self,
        attributes: &[Attribute],
        id: Id<Signature>,
        token: TokenIndex,
    ) -> (u32, Vec<Need>) {
        let declared = self.defaults().rare().into_iter().flat_map(|rare| &rare.controls);
        let mut control =
            declared.filter(|row| row.0 == id).fold(0, |control, row| control | row.1);
        let mut needs = Vec::new();
        for Attribute { name, arguments } in attributes {
            let text = self.text(name.symbol);
            match ATTRIBUTES.iter().find(|row| row.0 == text && arguments.is_empty()) {
                Some(&(word, extensions, bit, own)) => {
                    self.require(Gate::extension(extensions), Subject::Word(word), name.token);
                    control |= bit;
                    needs.extend_from_slice(own);
                }
                None => {
                    self.report(name.token, crate::typing::glsl::problems::ignored_attribute(text))
                }
            }
        }
        if control == INLINE | DONT_INLINE {
            self.report(token, problems::attribute_conflict());
            control = 0;
        }
        (control, needs)
    }
}

/// What keeps two declarations with the same parameter types from being one function.
fn difference(first: &Signature, second: &Signature) -> Option<&'static str> {
    let pairs = || {
        first.parameters.iter().zip(&second.parameters).map(|(a, b)| (&a.qualifiers, &b.qualifiers))
    };
    let passing = Flags::IN | Flags::OUT | Flags::CONST;
    if first.parameters.iter().any(|parameter| parameter.ty.is_error()) {
        None
    } else if first.result != second.result && !first.result.is_error() && !second.result.is_error()
    {
        Some("result")
    } else if pairs().any(|(a, b)| a.flags & passing != b.flags & passing) {
        Some("`in`, `out` or `const`")
    } else if pairs().any(|(a, b)| a.precision != b.precision) {
        Some("precision")
    } else {
        (first.instruction != second.instruction).then_some("`spirv_instruction`")
    }
}
