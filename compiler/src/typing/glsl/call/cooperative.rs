//! The rules of operations on cooperative matrices and vectors.

use super::{Call, problems};
use crate::glsl::functions::Rule;
use crate::glsl::{Extension, Gate};
use crate::spirv::StorageClass;
use crate::tree::intrinsic::{Addressing, Transfer};
use crate::tree::{ExprId, ExprKind, Signature};
use crate::types::{Constant, Flags, GenericKind, Length, Scalar, Type};
use crate::typing::Subject;
use crate::typing::glsl::checker::Checker;
use rspirv::spirv::{ComponentType, CooperativeMatrixLayout, CooperativeMatrixOperands};

/// The parameters of a matrix type.
const SCOPE: usize = 0;
const ROWS: usize = 1;
const COLUMNS: usize = 2;
const USE: usize = 3;

/// The uses of a matrix.
const USE_A: i64 = 0;
const USE_B: i64 = 1;
const ACCUMULATOR: i64 = 2;

/// The layouts of `GL_ARM_cooperative_matrix_layouts`.
const ROW_BLOCKED: i64 = CooperativeMatrixLayout::RowBlockedInterleavedARM as i64;
const COLUMN_BLOCKED: i64 = CooperativeMatrixLayout::ColumnBlockedInterleavedARM as i64;

/// The interpretations that find four values in each component of a vector.
const PACKED: [u32; 2] =
    [ComponentType::SignedInt8PackedNV as u32, ComponentType::UnsignedInt8PackedNV as u32];

impl<'a> Checker<'a> {
    fn type_argument(&self, ty: Type, index: usize) -> Option<Constant> {
        self.types.as_generic(ty)?.arguments.get(index).copied()
    }

    /// A parameter of a generic type, if specialization cannot change it.
    pub(super) fn known_type_argument(&self, ty: Type, index: usize) -> Option<i64> {
        self.types.integer_value(self.type_argument(ty, index)?)
    }

    /// Whether two parameters of types are known to differ.
    fn differ(&self, (a, in_a): (Type, usize), (b, in_b): (Type, usize)) -> bool {
        self.known_type_argument(a, in_a)
            .zip(self.known_type_argument(b, in_b))
            .is_some_and(|(a, b)| a != b)
    }

    fn lacks_use(&self, matrix: Type, wanted: i64) -> bool {
        self.known_type_argument(matrix, USE).is_some_and(|given| given != wanted)
    }

    /// A use changes only from or to that of an accumulator.
    pub(in crate::typing::glsl) fn may_change_use(&self, from: Type, to: Type) -> bool {
        !(self.lacks_use(from, ACCUMULATOR) && self.lacks_use(to, ACCUMULATOR))
    }

    /// Reports the first rule that is broken.
    pub(super) fn check_rules<const N: usize>(&mut self, call: &Call, rules: [(bool, &str); N]) {
        if let Some((_, rule)) = rules.into_iter().find(|rule| rule.0) {
            self.report(call.token, problems::invalid_call(call.name, rule));
        }
    }

    /// A bit for each of these types that has signed components.
    fn signedness(&self, types: &[Type]) -> u32 {
        let is_signed =
            |ty| self.types.component(self.types.innermost(ty)).is_some_and(Scalar::is_signed);
        types.iter().rev().fold(0, |bits, &ty| bits << 1 | u32::from(is_signed(ty)))
    }

    /// Ends the arguments with the mask of an instruction's further operands, if it is not empty.
    fn add_mask(&mut self, call: &mut Call, mask: u32) {
        if mask != 0 {
            call.arguments.push(self.add_constant(self.types.uint(mask), call.token));
        }
    }

    pub(super) fn check_transfer(&mut self, transfer: Transfer, call: &Call) {
        let buffer = call.arguments[1];
        match self.root_variable(buffer).map(|root| root.storage) {
            Some(StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer)
                if transfer.stores =>
            {
                self.check_writable(buffer);
            }
            _ if transfer.stores => {}
            _ => self.check_readable(buffer),
        }
        self.require_index(call.arguments[2], call);
        let element = self.types.element(call.types[1]).unwrap_or(Type::Error);
        let is_numbers = element.width().is_some() && element.scalar() != Some(Scalar::Bool);
        if transfer.addressing != Addressing::Tensor && !is_numbers {
            self.report(
                call.token,
                problems::wrong_argument(2, call.name, "an array of numbers or of their vectors"),
            );
        }
        match (transfer.addressing, &call.arguments[..]) {
            (Addressing::Tensor, _) => self.check_decoders(call),
            (Addressing::Strided, &[.., stride, layout]) => self.check_blocks(call, stride, layout),
            _ => {}
        }
    }

    /// ARM's interleaved layouts need whole blocks of four rows by 16 bytes.
    fn check_blocks(&mut self, call: &Call, stride: ExprId, layout: ExprId) {
        let stride = self.known_integer(stride).unwrap_or(1);
        let (across, down) = match self.known_integer(layout) {
            Some(ROW_BLOCKED) => (stride, 1),
            Some(COLUMN_BLOCKED) => (1, stride),
            _ => return,
        };
        let bytes = self.types.component(call.types[0]).map_or(1, Scalar::bytes).max(1);
        let is_cut = |index, block: i64| {
            let count = self.known_type_argument(call.types[0], index);
            count.is_some_and(|count| count.checked_rem(block) != Some(0))
        };
        let is_cut = is_cut(ROWS, 4 * down) || is_cut(COLUMNS, across * i64::from(16 / bytes));
        self.check_rules(call, [(is_cut, "the matrix must be made of whole blocks of its layout")]);
    }

    fn require_index(&mut self, index: ExprId, call: &Call) {
        if self[index].ty == Type::Scalar(Scalar::U64) {
            let gate = Gate::extension(&[Extension::EXT_shader_64bit_indexing]);
            self.require(gate, Subject::Phrase("a 64-bit offset"), call.token);
        }
    }

    /// The signature of a function that an operation calls, all of whose parameters must be values.
    fn callback(&mut self, at: usize, call: &Call) -> Option<&'a Signature> {
        let ExprKind::Function(id) = self[*call.arguments.get(at)?].kind else { return None };
        let signature = &self.declarations.signatures[id];
        let is_value = |flags: Flags| flags.contains(Flags::CONST) && !flags.contains(Flags::OUT);
        if !signature.parameters.iter().all(|parameter| is_value(parameter.qualifiers.flags)) {
            let wanted = "a function whose parameters are all `const in`";
            self.report(call.token, problems::wrong_argument(at + 1, call.name, wanted));
            return None;
        }
        Some(signature)
    }

    fn check_decoders(&mut self, call: &Call) {
        let Some(first) = call.types.iter().position(|&ty| ty == Type::Function) else { return };
        let component = self.types.component(call.types[0]);
        let dimensions = self.known_type_argument(call.types[3], 0);
        for at in first..call.types.len() {
            let Some(signature) = self.callback(at, call) else { continue };
            let is_coordinate = |ty| {
                self.types.as_array(ty).is_some_and(|array| {
                    let is_long_enough = |n| array.length.default_value() == Some(n as u32);
                    array.element == Type::UINT && dimensions.is_none_or(is_long_enough)
                })
            };
            let takes_block = matches!(&signature.parameters[..], [block, outer, inner]
                if matches!(block.ty, Type::Reference(_)) && is_coordinate(outer.ty) && is_coordinate(inner.ty));
            let is_vector = matches!(self.types.length(signature.result), Length::Fixed(2 | 4 | 8));
            let gives_component = self.types.component(signature.result) == component;
            if at > first {
                let gate = Gate::extension(&[Extension::NV_cooperative_matrix_decode_vector]);
                self.require(gate, Subject::Phrase("a function that decodes vectors"), call.token);
            }
            self.check_rules(call, [
                (
                    !takes_block,
                    "a decoder takes a reference and two `uint` arrays, one element a dimension",
                ),
                (
                    at == first && !(gives_component && signature.result.is_scalar()),
                    "the decoder must return the matrix's component",
                ),
                (
                    at > first && !(gives_component && is_vector),
                    "the second decoder must return 2, 4 or 8 of the matrix's component",
                ),
            ]);
        }
    }

    pub(super) fn check_matrix_multiply(&mut self, call: &mut Call) {
        let (a, b, c) = (call.types[0], call.types[1], call.types[2]);
        let sizes_differ = self.differ((a, ROWS), (c, ROWS))
            || self.differ((b, COLUMNS), (c, COLUMNS))
            || self.differ((a, COLUMNS), (b, ROWS));
        self.check_rules(
            call,
            [
                (
                    self.lacks_use(a, USE_A)
                        || self.lacks_use(b, USE_B)
                        || self.lacks_use(c, ACCUMULATOR),
                    "the matrices must have the uses A, B and accumulator, in that order",
                ),
                (
                    self.differ((a, SCOPE), (b, SCOPE)) || self.differ((a, SCOPE), (c, SCOPE)),
                    "the matrices must have one scope",
                ),
                (sizes_differ, "the matrices must be M by K, K by N and M by N"),
            ],
        );
        if self.types.as_generic(a).is_some_and(|it| it.kind == GenericKind::CooperativeMatrix) {
            let given = call.arguments.drain(3..).next().and_then(|mask| self.known_integer(mask));
            let is_unknown = given
                .is_some_and(|mask| CooperativeMatrixOperands::from_bits(mask as u32).is_none());
            self.check_rules(
                call,
                [(is_unknown, "the operands must be made of `gl_MatrixOperands` constants")],
            );
            self.add_mask(call, given.unwrap_or(0) as u32 | self.signedness(&[a, b, c, c]));
        }
    }

    pub(super) fn check_matrix_reduce(&mut self, call: &Call) {
        let (result, matrix) = (call.types[0], call.types[1]);
        let Some(combine) = self.callback(3, call) else { return };
        let component = self.types.element(matrix);
        let types = combine.parameters.iter().map(|parameter| parameter.ty).chain([combine.result]);
        let mask = self.known_integer(call.arguments[2]).unwrap_or(1);
        self.check_rules(
            call,
            [
                (
                    self.lacks_use(result, ACCUMULATOR) || self.lacks_use(matrix, ACCUMULATOR),
                    "both matrices must be accumulators",
                ),
                (
                    self.types.element(result) != component,
                    "both matrices must have one component type",
                ),
                (
                    !types.map(Some).eq([component; 3]),
                    "the function must take two of the matrix's components and return one",
                ),
                (!(1..=4).contains(&mask), "it reduces rows, columns, both, or blocks of 2 by 2"),
                (
                    mask == 1 && self.differ((result, ROWS), (matrix, ROWS)),
                    "the result must have as many rows as the matrix",
                ),
                (
                    mask == 2 && self.differ((result, COLUMNS), (matrix, COLUMNS)),
                    "the result must have as many columns as the matrix",
                ),
            ],
        );
    }

    /// Further arguments are converted to the function's parameters; a matrix gives its element.
    pub(super) fn check_per_element(&mut self, call: &mut Call) {
        let matrix = call.types[1];
        let Some(function) = self.callback(2, call) else { return };
        let component = self.types.element(matrix).unwrap_or(Type::Error);
        let types = || function.parameters.iter().map(|parameter| parameter.ty);
        self.check_rules(call, [
            (call.types[0] != matrix, "the result must have the type of the matrix"),
            (
                !types().take(3).eq([Type::UINT, Type::UINT, component]) || function.result != component,
                "the function must map a `uint` row, a `uint` column and an element to an element",
            ),
            (
                types().len() != call.types.len(),
                "the function needs one more parameter for each further argument",
            ),
        ]);
        for (argument, parameter) in call.arguments.iter_mut().zip(types()).skip(3) {
            if self[*argument].ty != matrix || parameter != component {
                *argument = self.coerce(*argument, parameter);
            }
        }
    }

    pub(super) fn check_matrix_transpose(&mut self, may_give_a: bool, call: &Call) {
        let (result, matrix) = (call.types[0], call.types[1]);
        self.check_rules(call, [
            (self.lacks_use(matrix, ACCUMULATOR), "the matrix must be an accumulator"),
            (!may_give_a && self.lacks_use(result, USE_B), "the result must be of use B"),
            (
                self.lacks_use(result, USE_A) && self.lacks_use(result, USE_B),
                "the result must be of use A or B",
            ),
            (self.differ((result, SCOPE), (matrix, SCOPE)), "both matrices must have one scope"),
            (
                self.differ((result, ROWS), (matrix, COLUMNS)) || self.differ((result, COLUMNS), (matrix, ROWS)),
                "the rows of the result must be the columns of the matrix, and its columns the rows",
            ),
        ]);
    }

    pub(super) fn check_vector_multiply(&mut self, call: &mut Call) {
        self.require_index(call.arguments[4], call);
        let differs = |vector: usize, from_end: usize| {
            let size = self.known_integer(call.arguments[call.arguments.len() - from_end]);
            size.zip(self.known_type_argument(call.types[vector], 0)).is_some_and(|(a, b)| a != b)
        };
        let is_packed =
            self.known_integer(call.arguments[2]).is_none_or(|it| PACKED.contains(&(it as u32)));
        self.check_rules(
            call,
            [
                (differs(0, 5), "the result must have M components"),
                (differs(1, 4) && !is_packed, "the input must have K components"),
            ],
        );
        // The input is the instruction's matrix B.
        let signed = self.signedness(&[Type::Void, call.types[1], Type::Void, call.types[0]]);
        self.add_mask(call, signed);
    }

    pub(super) fn check_outer_product(&mut self, call: &Call) {
        self.require_index(call.arguments[3], call);
        let differ = self.types.component(call.types[0]) != self.types.component(call.types[1]);
        self.check_rules(call, [(differ, "both vectors must have one component type")]);
    }

    /// The element of a sized array of numbers, and its bits in all unless they can be specialized.
    fn number_array(&self, ty: Type) -> Option<(Scalar, Option<i64>)> {
        let array = self.types.as_array(ty)?;
        let scalar =
            array.element.scalar().filter(|&it| array.element.is_scalar() && it != Scalar::Bool)?;
        match array.length {
            Length::Fixed(length) => {
                Some((scalar, Some(i64::from(length) * i64::from(scalar.bits()))))
            }
            Length::Specialized(..) => Some((scalar, None)),
            Length::Unsized => None,
        }
    }

    pub(super) fn check_array_pair(&mut self, rule: Rule, call: &Call) {
        let is_usual = |array: &(Scalar, _)| array.0.bits() == 32 || array.0 == Scalar::F16;
        let [from, to] =
            [0, call.types.len() - 1].map(|at| self.number_array(call.types[at]).filter(is_usual));
        let (elements, sizes) = from.zip(to).map(|(a, b)| ((a.0, b.0), a.1.zip(b.1))).unzip();
        let sizes = sizes.flatten();
        self.check_rules(
            call,
            [
                (
                    elements.is_none(),
                    "both arrays must be sized, and of `int`, `uint`, `float` or `float16_t`",
                ),
                (
                    rule == Rule::ArrayCast && sizes.is_some_and(|(a, b)| a != b),
                    "both arrays must have as many bits",
                ),
                (
                    rule == Rule::SubArray && elements.is_some_and(|(a, b)| a != b),
                    "both arrays must have one element type",
                ),
            ],
        );
    }

    pub(super) fn check_matrix_slice(&mut self, call: &Call) {
        let matrix_at = usize::from(self.types.as_array(call.types[0]).is_some());
        let (matrix, array) = (call.types[matrix_at], self.number_array(call.types[1 - matrix_at]));
        let Some(component) = self.types.component(matrix) else { return };
        let usage = self.known_type_argument(matrix, USE);
        let length =
            self.known_type_argument(matrix, if usage == Some(USE_B) { ROWS } else { COLUMNS });
        let bits = length.map(|length| length * i64::from(component.bits()));
        self.check_rules(
            call,
            [
                (
                    array.is_none_or(|it| it.0 != component && it.0 != Scalar::U32),
                    "the array must be sized, and of `uint` or the matrix's component",
                ),
                (
                    matches!(usage, Some(USE_A | USE_B)) && bits.is_some_and(|bits| bits != 256),
                    "a row of a matrix A, or a column of a matrix B, must have 256 bits",
                ),
                (
                    array.and_then(|it| it.1).zip(bits).is_some_and(|(a, b)| a != b),
                    "the array must be as large as a row of the matrix, or a column of a matrix B",
                ),
            ],
        );
    }

    pub(super) fn check_saturated_conversion(&mut self, call: &Call) {
        let [to, from] = [0, 1].map(|at| self.types.component(call.types[at]));
        let (result, value) = (call.types[0], call.types[1]);
        let changes_use = [result, value].iter().all(|&ty| self.type_argument(ty, USE).is_some())
            && !self.lacks_use(value, ACCUMULATOR)
            && [SCOPE, ROWS, COLUMNS].iter().all(|&at| !self.differ((result, at), (value, at)));
        let same_shape =
            changes_use || to.is_some_and(|to| self.types.with_component(value, to) == result);
        let is_byte = |scalar| matches!(scalar, Scalar::E5M2 | Scalar::E4M3);
        self.check_rules(
            call,
            [
                (!to.is_some_and(is_byte), "the result must be of `floate5m2_t` or `floate4m3_t`"),
                (
                    from.is_none_or(|from| is_byte(from) || from == Scalar::Bool),
                    "the value must be of a wider type",
                ),
                (!same_shape, "the result must have the shape of the value"),
            ],
        );
    }
}
