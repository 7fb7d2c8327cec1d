//! The qualifiers and types of `GL_EXT_spirv_intrinsics`, which spell SPIR-V out.

use super::problems;
use super::qualifiers::Stated;
use crate::base::{List, Symbol, TokenIndex};
use crate::glsl::Extension::EXT_spirv_intrinsics;
use crate::glsl::Gate;
use crate::glsl::layouts::Storage;
use crate::glsl::qualifiers::SpirvWord;
use crate::parse::glsl::syntax as s;
use crate::spirv::{Need, Op, Opcode, StorageClass};
use crate::tree::{Binding, Mode, SpirvInstruction};
use crate::types::{
    Argument, Constant, Decoration, Generic, GenericKind, Scalar, SpirvType, Type, Value,
    arithmetic,
};
use crate::typing::Subject;
use crate::typing::glsl::checker::Checker;

/// The arguments of one `spirv_...(...)`.
#[derive(Default)]
struct Spelled {
    needs: Vec<Need>,
    set: Option<Symbol>,
    id: Option<u32>,
    operands: Vec<Argument>,
}

impl Spelled {
    /// The number of a mode, decoration or storage class, which comes before its operands.
    fn take_number(&mut self) -> Option<u32> {
        let &Argument::Literal(number) = self.operands.first()? else { return None };
        self.operands.remove(0);
        Some(number)
    }

    fn opcode(&self) -> Option<Opcode> {
        self.id.and_then(|id| u16::try_from(id).ok()).map(Opcode)
    }
}

impl Checker<'_> {
    pub(super) fn spirv_qualifier(
        &mut self,
        stated: &mut Stated,
        word: SpirvWord,
        arguments: &[s::Argument],
        token: TokenIndex,
    ) {
        use SpirvWord::*;
        let (name, wanted) = match word {
            Instruction => ("spirv_instruction", "an `id` and optionally a `set`"),
            ExecutionMode => ("spirv_execution_mode", "a mode's number and then literals"),
            ExecutionModeId => ("spirv_execution_mode_id", "a mode's number and then constants"),
            Decorate => ("spirv_decorate", "a decoration's number and then literals"),
            DecorateId => ("spirv_decorate_id", "a decoration's number and then constants"),
            DecorateString => ("spirv_decorate_string", "a decoration's number and then strings"),
            StorageClass => ("spirv_storage_class", "the number of a known storage class"),
        };
        let by_id = matches!(word, ExecutionModeId | DecorateId);
        let Some(spelled) = self.spelled(name, arguments, by_id, token) else { return };
        if self.apply_spelled(stated, word, spelled, token).is_none() {
            self.report(token, problems::spirv_argument(name, wanted));
        }
    }

    fn apply_spelled(
        &mut self,
        stated: &mut Stated,
        word: SpirvWord,
        mut spelled: Spelled,
        token: TokenIndex,
    ) -> Option<()> {
        if word == SpirvWord::Instruction {
            let opcode = spelled.opcode().filter(|_| spelled.operands.is_empty())?;
            let Spelled { set, needs, .. } = spelled;
            stated.instruction =
                Some(Box::new(SpirvInstruction { set, opcode, needs, variadic: false }));
            return Some(());
        }
        let kind = spelled.take_number()?;
        let Spelled { needs, operands, .. } = spelled;
        match word {
            SpirvWord::ExecutionMode | SpirvWord::ExecutionModeId => {
                if !self.scopes.is_global() || self.stage().is_none() {
                    self.report(token, problems::only_global("an execution mode"));
                    return Some(());
                }
                let modes = self.modes_mut();
                modes.spelled.push(Mode { kind, arguments: operands });
                modes.needs.extend(needs);
                return Some(());
            }
            SpirvWord::StorageClass => {
                stated.class = Some(StorageClass::from_u32(kind).filter(|_| operands.is_empty())?);
                self.add_storage(stated, Storage::SPIRV, token);
            }
            _ => {
                stated.qualifiers.decorations.push(Decoration { kind, arguments: operands.into() })
            }
        }
        stated.qualifiers.needs.extend(needs);
        Some(())
    }

    pub(super) fn spirv_type(&mut self, arguments: &[s::Argument], token: TokenIndex) -> Type {
        let Some(spelled) = self.spelled("spirv_type", arguments, false, token) else {
            return Type::Error;
        };
        let Some(opcode) = spelled.opcode() else {
            self.report(token, problems::spirv_argument("spirv_type", "an `id` and then operands"));
            return Type::Error;
        };
        Type::Generic(self.types.generics.intern(Generic {
            kind: GenericKind::Spirv,
            component: None,
            arguments: Box::default(),
            spirv: Some(Box::new(SpirvType {
                opcode,
                operands: spelled.operands,
                needs: spelled.needs,
            })),
        }))
    }

    /// The scalar that a `spirv_type` spells out, if it is one that the language has.
    pub(super) fn spelled_scalar(&self, ty: Type) -> Option<Scalar> {
        let SpirvType { opcode, operands, .. } = &**self.types.as_generic(ty)?.spirv.as_ref()?;
        match (opcode.known(), &operands[..]) {
            (Op::TypeFloat, &[Argument::Literal(bits)]) => [Scalar::F16, Scalar::F32, Scalar::F64]
                .into_iter()
                .find(|scalar| u32::from(scalar.bits()) == bits),
            (
                Op::TypeInt,
                &[Argument::Literal(bits @ (8 | 16 | 32 | 64)), Argument::Literal(signed)],
            ) => Some(Scalar::integer(bits as u8, signed != 0)),
            _ => None,
        }
    }

    /// With `by_id`, all operands but the first are passed by id. None after an error.
    fn spelled(
        &mut self,
        word: &'static str,
        arguments: &[s::Argument],
        by_id: bool,
        token: TokenIndex,
    ) -> Option<Spelled> {
        self.require(Gate::extension(&[EXT_spirv_intrinsics]), Subject::Word(word), token);
        let mut spelled = Spelled::default();
        for argument in arguments {
            match *argument {
                s::Argument::Named(name, values) => {
                    self.named_argument(&mut spelled, word, name, values)?
                }
                s::Argument::Type(ty) => {
                    spelled.operands.push(Argument::Type(self.specified_type(ty)))
                }
                s::Argument::Id(expr) => {
                    spelled.operands.push(Argument::Constant(self.spelled_constant(word, expr)?))
                }
                s::Argument::Expr(expr) => {
                    let by_id = by_id && !spelled.operands.is_empty();
                    self.add_operand(&mut spelled.operands, word, expr, by_id)?
                }
            }
        }
        Some(spelled)
    }

    fn add_operand(
        &mut self,
        operands: &mut Vec<Argument>,
        word: &str,
        expr: s::ExprId,
        by_id: bool,
    ) -> Option<()> {
        let s::Expr { kind, token } = self.syntax.exprs[expr];
        if let s::ExprKind::Name(name) = kind
            && let Some(Binding::Type(_) | Binding::Reference(_)) = self.scopes.get(name)
        {
            operands.push(Argument::Type(self.named_type(name, token)));
            return Some(());
        }
        if let s::ExprKind::Name(name) = kind
            && let Some(Binding::Variable(id)) = self.scopes.get(name).filter(|_| by_id)
        {
            self.use_variable(id, token);
            operands.push(Argument::Variable(id.index() as u32));
            return Some(());
        }
        let constant = self.spelled_constant(word, expr)?;
        let data = &self.types.constants[constant];
        match (data.ty, &data.value, self.types.components(constant)) {
            (_, Value::String(text), _) => operands.push(Argument::String(*text)),
            _ if by_id => operands.push(Argument::Constant(constant)),
            (Type::Scalar(scalar), _, Some(&[value])) => {
                let bits = arithmetic::encode(scalar, value);
                let words = [bits as u32, (bits >> 32) as u32];
                operands.extend(
                    words[..scalar.bytes().div_ceil(4) as usize]
                        .iter()
                        .map(|&word| Argument::Literal(word)),
                );
            }
            _ => {
                self.report(token, problems::spirv_argument(word, "literal scalars here"));
                return None;
            }
        }
        Some(())
    }

    fn spelled_constant(&mut self, word: &str, id: s::ExprId) -> Option<Constant> {
        let expr = self.value(id);
        if self.constant_of(expr).is_none() && !self[expr].ty.is_error() {
            self.report(self[expr].token, problems::spirv_argument(word, "only constants"));
        }
        self.constant_of(expr)
    }

    fn named_argument(
        &mut self,
        spelled: &mut Spelled,
        word: &str,
        name: s::Name,
        values: List,
    ) -> Option<()> {
        for &value in &self.syntax.expr_lists[values] {
            let constant = self.spelled_constant(word, value)?;
            let number =
                self.types.integer_value(constant).and_then(|value| u32::try_from(value).ok());
            match (self.text(name.symbol), &self.types.constants[constant].value, number) {
                ("extensions", Value::String(text), _) => {
                    spelled.needs.push(Need::NamedExtension(*text))
                }
                ("capabilities", _, Some(number)) => spelled.needs.push(Need::Capability(number)),
                ("set", Value::String(text), _) => {
                    spelled.set = Some(*text).filter(|&set| !self.text(set).is_empty())
                }
                ("id", _, Some(_)) if spelled.id.is_none() => spelled.id = number,
                _ => {
                    let wanted = "`extensions` and `set` as strings, and `capabilities` and one `id` as numbers";
                    self.report(name.token, problems::spirv_argument(word, wanted));
                    return None;
                }
            }
        }
        Some(())
    }
}
