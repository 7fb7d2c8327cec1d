//! Implicit conversions, and which types have arithmetic.

use super::checker::Checker;
use super::problems;
use crate::base::TokenIndex;
use crate::glsl::Extension::*;
use crate::glsl::Gate;
use crate::tree::ExprId;
use crate::types::Scalar::{self, *};
use crate::types::{Operation, Type};
use crate::typing::Subject;

/// What turns a conversion on, besides `GL_EXT_shader_explicit_arithmetic_types`.
#[derive(Clone, Copy)]
enum Under {
    /// Desktop GLSL, or `GL_EXT_shader_implicit_conversions`.
    Basic,
    /// As `Basic`, from GLSL 400 on.
    Shader5,
    Double,
    Desktop,
    AmdInt16,
    AmdHalf,
    ExplicitTypesOnly,
}

/// Every implicit conversion. The first row that has a pair decides.
const CONVERSIONS: &[(&[Scalar], &[Scalar], Under)] = &[
    (&[I32, U32], &[F32], Under::Basic),
    (&[I32], &[U32], Under::Shader5),
    (&[I32, U32, I64, U64, F32], &[F64], Under::Double),
    (&[I32], &[I64, U64], Under::Desktop),
    (&[U32, I64], &[U64], Under::Desktop),
    (&[F16], &[F32, F64], Under::AmdHalf),
    (&[I16], &[U16, I32, U32, I64, U64, F16, F32, F64], Under::AmdInt16),
    (&[U16], &[U32, U64, F16, F32, F64], Under::AmdInt16),
    (&[U16], &[I32, I64], Under::ExplicitTypesOnly),
    (&[U32], &[I64], Under::ExplicitTypesOnly),
    (&[I8], &[U8], Under::ExplicitTypesOnly),
    (&[I8, U8], &[I16, U16, I32, U32, I64, U64, F16, F32, F64], Under::ExplicitTypesOnly),
    (&[BFloat16], &[F32, F64], Under::Desktop),
    (&[E5M2, E4M3, E3M2, E2M3, E2M1], &[BFloat16, F16, F32, F64], Under::Desktop),
    (&[UE8M0, MxInt8], &[BFloat16, F32, F64], Under::Desktop),
];

/// The extensions that give a storage type its arithmetic.
pub(super) fn arithmetic_gate(scalar: Scalar) -> Option<Gate> {
    Some(Gate::extension(match scalar {
        F16 => &[
            EXT_shader_explicit_arithmetic_types_float16,
            EXT_shader_explicit_arithmetic_types,
            AMD_gpu_shader_half_float,
            NV_gpu_shader5,
        ],
        I16 | U16 => &[
            EXT_shader_explicit_arithmetic_types_int16,
            EXT_shader_explicit_arithmetic_types,
            AMD_gpu_shader_int16,
            NV_gpu_shader5,
        ],
        I8 | U8 => &[
            EXT_shader_explicit_arithmetic_types_int8,
            EXT_shader_explicit_arithmetic_types,
            NV_gpu_shader5,
        ],
        _ => return None,
    }))
}

/// The formats that Vulkan can only widen to another float.
fn is_microscaling(scalar: Scalar) -> bool {
    matches!(scalar, E3M2 | E2M3 | E2M1 | UE8M0 | MxInt8)
}

impl Checker<'_> {
    fn has_explicit_types(&self) -> bool {
        self.dialect.has(EXT_shader_explicit_arithmetic_types) || self.dialect.has(NV_gpu_shader5)
    }

    pub(super) fn scalar_converts(&self, from: Scalar, to: Scalar) -> bool {
        if from == to {
            return true;
        }
        let Some(row) = CONVERSIONS.iter().find(|row| row.0.contains(&from) && row.1.contains(&to))
        else {
            return false;
        };
        let (dialect, version) = (&self.dialect, self.dialect.version);
        self.has_explicit_types()
            || match row.2 {
                Under::Basic | Under::Shader5 if version.is_es() => {
                    dialect.has(EXT_shader_implicit_conversions)
                }
                _ if version.is_es() => false,
                Under::Basic | Under::Desktop => true,
                Under::Shader5 => version.number >= 400 || dialect.has(ARB_gpu_shader5),
                Under::Double => version.number >= 400 || dialect.has(ARB_gpu_shader_fp64),
                Under::AmdInt16 => dialect.has(AMD_gpu_shader_int16),
                Under::AmdHalf => dialect.has(AMD_gpu_shader_half_float),
                Under::ExplicitTypesOnly => false,
            }
    }

    pub(super) fn converts_implicitly(&self, from: Type, to: Type) -> bool {
        if from == to || from.is_error() || to.is_error() {
            return true;
        }
        let (Some(source), Some(target)) = (self.types.component(from), self.types.component(to))
        else {
            return false;
        };
        // Cooperative matrices convert only through their constructors.
        !self.types.as_generic(from).is_some_and(|generic| generic.is_matrix())
            && self.scalar_converts(source, target)
            && self.types.with_component(from, target) == to
    }

    /// Whether converting `from` to `to` beats converting it to `than`, in choosing an overload.
    pub(super) fn is_better_conversion(&self, from: Type, to: Type, than: Type) -> bool {
        if from == to || from == than {
            return from != than;
        }
        let [Some(from), Some(to), Some(than)] =
            [from, to, than].map(|ty| self.types.component(ty))
        else {
            return false;
        };
        let is_promotion = |to| matches!((from, to), (F32, F64) | (I8 | U8 | I16 | U16, I32));
        if is_promotion(to) != is_promotion(than) {
            return is_promotion(to);
        }
        (to, than) == (F32, F64)
    }

    /// The component that two operands meet in.
    pub(super) fn common_scalar(&self, left: Scalar, right: Scalar) -> Option<Scalar> {
        [(left, right), (right, left)]
            .into_iter()
            .find_map(|(from, to)| self.scalar_converts(from, to).then_some(to))
    }

    /// To `to`, which has the same shape, with no check.
    #[inline]
    pub(super) fn convert(&mut self, expr: ExprId, to: Type) -> ExprId {
        if self[expr].ty == to { expr } else { self.change_type(expr, to) }
    }

    fn change_type(&mut self, expr: ExprId, to: Type) -> ExprId {
        let from = self[expr];
        if from.ty.is_error() || to.is_error() {
            return expr;
        }
        if let (Type::Scalar(F64), Some(digits)) = (to, self.digits_of(expr)) {
            return self.add_constant(self.types.scalar_constant(F64, digits), from.token);
        }
        let converted = self.operation(Operation::Convert, to, &[expr], from.token);
        if self.types.component(to).is_some_and(is_microscaling)
            && self.dialect.target.is_vulkan()
            && self.constant_of(converted).is_none_or(|it| self.types.is_specialized(it))
        {
            self.report(from.token, problems::microscaling_conversion(self.types.display(to)));
        }
        converted
    }

    /// `double pi = 3.141592653589793;` keeps its digits, as its author meant and glslang does.
    pub(super) fn digits_of(&self, expr: ExprId) -> Option<u64> {
        let at =
            self.literal_digits.binary_search_by_key(&expr.index(), |row| row.0.index()).ok()?;
        Some(self.literal_digits[at].1)
    }

    pub(super) fn convert_component(&mut self, expr: ExprId, to: Scalar) -> ExprId {
        self.convert(expr, self.types.with_component(self[expr].ty, to))
    }

    /// An implicit conversion, or an error.
    pub(super) fn coerce(&mut self, expr: ExprId, to: Type) -> ExprId {
        self.coerce_at(expr, to, self[expr].token)
    }

    pub(super) fn coerce_at(&mut self, expr: ExprId, to: Type, token: TokenIndex) -> ExprId {
        let from = self[expr].ty;
        if from == to {
            return expr;
        }
        if !self.converts_implicitly(from, to) {
            let problem = problems::type_mismatch(self.types.display(from), self.types.display(to));
            let is_numeric = from.scalar().is_some() && to.scalar().is_some();
            let fits = is_numeric && self.types.flat_len(from) >= self.types.flat_len(to);
            let help = fits.then(|| format!("convert it with `{}(...)`", self.types.display(to)));
            return self.fail(token, problem.with_help(help));
        }
        match (self.types.component(from), self.types.component(to)) {
            (Some(source), Some(target)) => self.convert_storage(expr, source, target),
            _ => expr,
        }
    }

    /// A type with no arithmetic converts only by changing its width, so anything else goes by way
    /// of the 32-bit type of its kind.
    pub(super) fn convert_storage(&mut self, mut expr: ExprId, from: Scalar, to: Scalar) -> ExprId {
        let wide = |scalar: Scalar| {
            if scalar.is_float() { Scalar::F32 } else { Scalar::integer(32, scalar.is_signed()) }
        };
        if from != to && !matches!(self[expr].ty, Type::Generic(_)) {
            let changes_kind = wide(from) != wide(to) || [from, to].contains(&Scalar::Bool);
            for end in [from, to] {
                let is_compared = to == Scalar::Bool && end.is_storage_float();
                let is_limited = !self.dialect.has_arithmetic(end) || is_microscaling(end);
                if changes_kind && (is_limited || is_compared) {
                    expr = self.convert_component(expr, wide(end));
                }
            }
        }
        self.convert_component(expr, to)
    }

    /// The storage extensions give 8- and 16-bit types no arithmetic.
    #[inline]
    pub(super) fn require_arithmetic(&mut self, ty: Type, token: TokenIndex) {
        if !matches!(ty.scalar(), Some(F32 | I32 | U32 | Bool)) {
            self.require_arithmetic_of_parts(ty, token);
        }
    }

    fn require_arithmetic_of_parts(&mut self, ty: Type, token: TokenIndex) {
        match ty {
            Type::Array(id) => self.require_arithmetic(self.types.arrays[id].element, token),
            Type::Struct(id) => {
                for member in &self.types.structs[id].members {
                    self.require_arithmetic(member.ty, token);
                }
            }
            _ => {
                let lacking = ty.scalar().filter(|&scalar| !self.dialect.has_arithmetic(scalar));
                if let Some(gate) = lacking.and_then(arithmetic_gate) {
                    self.require(gate, Subject::Arithmetic(ty), token);
                }
            }
        }
    }
}
