//! Operations that are one instruction, be it described in a table or by the shader.

use crate::base::Id;
use crate::ir::{Decoration, Function, Global, Marks, Operand, Value};
use crate::lower::builder::{Lowerer, marks_of};
use crate::lower::operator::{Emit, Parts};
use crate::lower::place::Place;
use crate::spirv::grammar::newer;
use crate::spirv::{
    Capability, DecorationKind, GlslStd450Op as Std, Need, Op, Opcode, StorageClass, string_words,
};
use crate::tree::intrinsic::{Instruction, InstructionSet, Output, Style, Word};
use crate::tree::{Expr, ExprId, ExprKind, Signature, is_payload};
use crate::types::{Flags, Opaque, Precision, Scalar, Type, Value as ConstantValue, arithmetic};

/// An instruction with its opcode chosen.
#[derive(Clone, Copy)]
struct Form<'a> {
    /// The name of an extended set.
    set: Option<&'a str>,
    opcode: Opcode,
    needs: &'a [Need],
    is_amd_half: bool,
    marks: Marks,
}

impl Lowerer<'_> {
    pub(super) fn built_in_instruction(
        &mut self,
        instruction: &Instruction,
        arguments: &[ExprId],
        expr: &Expr,
    ) -> Option<Operand> {
        // Outputs have no operand, and keep their slot so that `order` can count arguments.
        let (mut values, mut outputs) = (Parts::new(), Vec::new());
        for (at, &argument) in arguments.iter().enumerate() {
            values.push(if instruction.is_output(at, arguments.len()) {
                outputs.push(self.place(argument));
                Operand::Literal(0)
            } else {
                self.instruction_argument(instruction, at, argument)
            });
        }
        if instruction.style.contains(Style::SPLAT) {
            for (value, &argument) in values.iter_mut().zip(arguments) {
                if self.argument_type(argument).is_scalar() {
                    *value = self.splat(*value, expr.ty);
                }
            }
        }
        if arguments
            .first()
            .is_some_and(|&first| matches!(self.argument_type(first), Type::Image(_)))
        {
            self.decorate_textures(instruction, &values);
        }
        let form = self.choose_form(instruction, arguments, expr);
        if instruction.style.contains(Style::BY_PART) && !expr.ty.is_scalar() {
            return Some(self.by_part(instruction, form, &values, arguments, expr.ty));
        }
        let operands = self.arrange(instruction, &values);
        if instruction.style.contains(Style::TERMINATES) {
            self.terminate(form.opcode, &operands);
            return None;
        }
        match instruction.output {
            Output::Returned => self.apply(form, expr.ty, &operands),
            Output::Stored(at) => {
                let [to, from] = [arguments[usize::from(at)], arguments[arguments.len() - 1]];
                let value = if instruction.style.contains(Style::SATURATES) {
                    self.saturate(operands[0], self.argument_type(from), self.argument_type(to))
                } else if instruction.style.contains(Style::TRANSPOSES) {
                    self.transpose(operands[0], self.argument_type(from), self.argument_type(to))
                } else {
                    self.apply(form, self.argument_type(to), &operands)?
                };
                self.store(&mut outputs[0], value);
                None
            }
            Output::Pair | Output::Halves => self.pair(form, &operands, arguments, &mut outputs),
        }
    }

    #[inline]
    fn instruction_argument(
        &mut self,
        instruction: &Instruction,
        at: usize,
        argument: ExprId,
    ) -> Operand {
        if instruction.literal == Some(at as u8) {
            return Operand::Literal(self.known_word(argument));
        }
        if instruction.takes_location()
            && let ExprKind::Global(id) = self.body.exprs[argument].kind
            && let variable = &self.globals.store.declarations.variables[id]
            && is_payload(variable.storage)
        {
            return self.globals.location_of(variable.key).into();
        }
        let is_pointer = u32::from(instruction.pointers).unbounded_shr(at as u32) & 1 == 1;
        if is_pointer || self.is_passed_by_address(argument) {
            self.pointer(argument)
        } else {
            self.value(argument)
        }
    }

    /// Ray queries and hit objects have no value, and typing flags the payloads that it adds.
    fn is_passed_by_address(&self, argument: ExprId) -> bool {
        matches!(
            self.argument_type(argument),
            Type::Opaque(Opaque::RayQuery | Opaque::HitObject | Opaque::HitObjectNv)
        ) || self.body.exprs[argument].flags.contains(Flags::BY_REFERENCE)
            && matches!(self.body.exprs[argument].kind, ExprKind::Global(_))
    }

    /// Decorates the pointers that textures and samplers were loaded through, unless they are variables.
    fn decorate_textures(&mut self, instruction: &Instruction, values: &[Operand]) {
        let inputs = |function: &Function, of: Operand, op: Op| {
            of.as_value()
                .filter(|&it| function.insts[it].op == op)
                .map(|it| function.operands(it).to_vec())
        };
        for (at, &value) in values.iter().enumerate() {
            let parts = inputs(&self.function, value, Op::SampledImage).unwrap_or(vec![value; 2]);
            for (part, kind) in parts.into_iter().zip(instruction.decorations(at)) {
                let pointer =
                    inputs(&self.function, part, Op::Load).and_then(|it| it[0].as_value());
                if let (Some(pointer), Some(kind)) = (pointer, kind) {
                    self.decorate(pointer, kind as u32);
                }
            }
        }
    }

    fn decorate(&mut self, value: Value, kind: u32) {
        let decoration = Decoration { member: None, kind, operands: [].into(), is_string: false };
        self.annotate(value, |notes| {
            if !notes.decorations.contains(&decoration) {
                notes.decorations.push(decoration);
            }
        });
    }

    fn choose_form<'a>(
        &self,
        instruction: &'a Instruction,
        arguments: &[ExprId],
        expr: &Expr,
    ) -> Form<'a> {
        let first = arguments.first().map(|&argument| &self.body.exprs[argument]);
        let mut opcode = instruction.opcode(first.and_then(|first| self.types.component(first.ty)));
        if self.settings.nan_clamp && instruction.set == InstructionSet::Std450 {
            let rows = [(Std::FMin, Std::NMin), (Std::FMax, Std::NMax), (Std::FClamp, Std::NClamp)];
            opcode.0 = rows
                .iter()
                .find(|row| row.0 as u16 == opcode.0)
                .map_or(opcode.0, |row| row.1 as u16);
        }
        let mut marks = marks_of(expr);
        if !marks.is_empty() {
            // A result of low precision, such as a count of bits, may come of a precise value.
            if instruction.style.contains(Style::FULL_PRECISION)
                || first.is_some_and(|it| it.precision == Precision::High)
            {
                marks -= Marks::RELAXED_PRECISION;
            }
            if instruction.set != InstructionSet::Core
                || !matches!(opcode.known(), Op::FMul | Op::FMod | Op::Dot | Op::OuterProduct)
            {
                marks -= Marks::NO_CONTRACTION;
            }
        }
        let is_amd_half =
            instruction.style.contains(Style::AMD_HALF) && expr.ty.scalar() == Some(Scalar::F16);
        Form { set: instruction.set.import(), opcode, needs: instruction.needs, is_amd_half, marks }
    }

    /// The operands, from the value of each argument.
    fn arrange(&mut self, instruction: &Instruction, values: &[Operand]) -> Parts {
        let mut operands = Parts::new();
        let is_as_given = instruction.scope.is_none()
            && instruction.operation.is_none()
            && instruction.order.is_empty()
            && instruction.last.is_none();
        if is_as_given && matches!(instruction.output, Output::Returned) {
            return Parts::from(values);
        }
        operands.extend(instruction.scope.map(|scope| self.uint(scope as u32)));
        operands.extend(instruction.operation.map(|operation| Operand::Literal(operation as u32)));
        operands.extend(instruction.order.iter().map(|&at| values[usize::from(at)]));
        let follows = |&at: &usize| {
            !instruction.order.contains(&(at as u8)) && !instruction.is_output(at, values.len())
        };
        operands.extend((0..values.len()).filter(follows).map(|at| values[at]));
        operands.extend(instruction.last.map(|word| match word {
            Word::Literal(literal) => Operand::Literal(literal.into()),
            Word::Uint(value) => self.uint(value.into()),
        }));
        operands
    }

    fn apply(&mut self, form: Form, ty: Type, operands: &[Operand]) -> Option<Operand> {
        // An extended instruction has a result even if that is `void`.
        let lowered = (ty != Type::Void || form.set.is_some()).then(|| self.ty(ty));
        let value = self.append_form(form, lowered, operands);
        (ty != Type::Void).then(|| self.mark(value.into(), form.marks))
    }

    fn append_form(&mut self, form: Form, ty: Option<Global>, operands: &[Operand]) -> Value {
        let value = match form.set {
            None => self.append(form.opcode, ty, operands),
            Some(set) => {
                let mut all = Parts::from([
                    self.globals.globals.import(set).into(),
                    Operand::Literal(form.opcode.0.into()),
                ]);
                all.extend(operands);
                self.append(Op::ExtInst, ty, &all)
            }
        };
        if !form.needs.is_empty() {
            self.annotate(value, |notes| notes.needs.extend(form.needs));
        }
        if form.is_amd_half {
            self.need(Need::Extension("SPV_AMD_gpu_shader_half_float"));
        }
        value
    }

    /// Arguments of the result's type are taken apart, and the others serve for every part.
    fn by_part(
        &mut self,
        instruction: &Instruction,
        form: Form,
        values: &[Operand],
        arguments: &[ExprId],
        ty: Type,
    ) -> Operand {
        let (part, mut parts) = (self.types.part(ty, 0), Parts::new());
        for index in 0..self.types.part_count(ty) {
            let mut values = Parts::from(values);
            for (value, &argument) in values.iter_mut().zip(arguments) {
                if self.argument_type(argument) == ty {
                    *value = self.member(*value, index, part);
                }
            }
            let operands = self.arrange(instruction, &values);
            parts.extend(self.apply(form, part, &operands));
        }
        let whole = self.compose(ty, &parts);
        self.mark(whole, form.marks & Marks::RELAXED_PRECISION)
    }

    /// With two outputs both members are stored, else the first is returned.
    fn pair(
        &mut self,
        form: Form,
        operands: &[Operand],
        arguments: &[ExprId],
        outputs: &mut [Place],
    ) -> Option<Operand> {
        let types = [arguments[0], arguments[arguments.len() - 1]].map(|it| self.argument_type(it));
        let ty = self.results_type(&types);
        let pair = self.append_form(form, Some(ty), operands).into();
        if let [_, low] = outputs {
            let first = self.member(pair, 0, types[0]);
            self.store(low, first);
        }
        let second = self.member(pair, 1, types[1]);
        self.store(&mut outputs[0], second);
        (outputs.len() == 1).then(|| self.member(pair, 0, types[0]))
    }

    fn saturate(&mut self, value: Operand, from: Type, to: Type) -> Operand {
        let kind = DecorationKind::SaturatedToLargestFloat8NormalConversionEXT;
        self.decorated_conversion(value, from, to, kind as u32)
    }

    fn transpose(&mut self, value: Operand, from: Type, to: Type) -> Operand {
        // A change of sign is a second instruction, which must not transpose again.
        let turned = match (self.types.component(from), self.types.component(to)) {
            (Some(source), Some(target)) if source.is_integer() && target.is_integer() => {
                self.types.with_component(to, Scalar::integer(target.bits(), source.is_signed()))
            }
            _ => to,
        };
        let kind = newer::decoration::COOPERATIVE_MATRIX_TRANSPOSE_EXT;
        let value = self.decorated_conversion(value, from, turned, kind);
        self.convert(value, turned, to)
    }

    fn decorated_conversion(&mut self, value: Operand, from: Type, to: Type, kind: u32) -> Operand {
        self.note_conversion(from, to);
        let converted = self.convert(value, from, to);
        if let Operand::Value(converted) = converted {
            self.decorate(converted, kind);
        }
        converted
    }

    /// Changing the use of a cooperative matrix has a capability in each of two extensions.
    pub(in crate::lower) fn note_conversion(&mut self, from: Type, to: Type) {
        if self.types.changes_use(from, to) {
            self.need_always(Need::Capability(match self.settings.portable_matrices {
                true => newer::capability::COOPERATIVE_MATRIX_CONVERSIONS_EXT,
                false => Capability::CooperativeMatrixConversionsNV as u32,
            }));
        }
    }

    pub(super) fn declared_instruction(
        &mut self,
        id: Id<Signature>,
        arguments: &[ExprId],
        expr: &Expr,
    ) -> Option<Operand> {
        let signature = &self.globals.store.declarations.signatures[id];
        let instruction = signature.instruction.as_deref()?;
        let mut operands = Parts::new();
        let mut copies = Vec::new();
        for (at, &argument) in arguments.iter().enumerate() {
            let flags = signature.parameters.get(at).map_or(Flags::IN, |it| it.qualifiers.flags);
            if flags.contains(Flags::LITERAL) {
                operands.extend(self.literal_words(argument).into_iter().map(Operand::Literal));
            } else if flags.contains(Flags::BY_REFERENCE) {
                operands.push(self.reference_to(argument, &mut copies));
            } else {
                operands.push(self.value(argument));
            }
        }
        let set = instruction.set.map(|set| &self.types.symbols[set]);
        let marks = marks_of(expr) - Marks::NO_CONTRACTION;
        let form = Form {
            set,
            opcode: instruction.opcode,
            needs: &instruction.needs,
            is_amd_half: false,
            marks,
        };
        let result = self.apply(form, expr.ty, &operands);
        for (mut place, mut copy) in copies {
            let value = self.load(&mut copy);
            self.store(&mut place, value);
        }
        result
    }

    /// A swizzle has no address, so it is passed as a copy, which is added to `copies` beside it.
    fn reference_to(&mut self, argument: ExprId, copies: &mut Vec<(Place, Place)>) -> Operand {
        let mut place = self.place(argument);
        if place.swizzle.is_none() {
            return self.address(&mut place);
        }
        let ty = self.argument_type(argument);
        let variable = self.temporary(Some("swizzleTemp"), ty, place.precision);
        let mut copy = Place::new(variable, Some(StorageClass::Function), ty);
        let value = self.load(&mut place);
        self.store(&mut copy, value);
        copies.push((place, copy));
        variable
    }

    fn literal_words(&self, argument: ExprId) -> Vec<u32> {
        let Expr { kind: ExprKind::Constant(constant), ty, .. } = self.body.exprs[argument] else {
            return Vec::new();
        };
        if let ConstantValue::String(text) = self.types.constants[constant].value {
            return string_words(&self.types.symbols[text]).collect();
        }
        let Some((scalar, components)) = ty.scalar().zip(self.types.components(constant)) else {
            return Vec::new();
        };
        let words = |&value| {
            let code = arithmetic::encode(scalar, value);
            [code as u32, (code >> 32) as u32].into_iter().take(scalar.bits().div_ceil(32).into())
        };
        components.iter().flat_map(words).collect()
    }
}
