//! The scalar types.

use crate::spirv::grammar::newer::capability;
use crate::spirv::{Capability, Need};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
    BFloat16,
    E5M2,
    E4M3,
    E3M2,
    E2M3,
    E2M1,
    UE8M0,
    MxInt8,
}

/// Each scalar with its bits, its name, and the prefix of its vector and matrix names.
const SCALARS: [(Scalar, u8, &str, &str); 20] = [
    (Scalar::Bool, 32, "bool", "b"),
    (Scalar::I8, 8, "int8_t", "i8"),
    (Scalar::U8, 8, "uint8_t", "u8"),
    (Scalar::I16, 16, "int16_t", "i16"),
    (Scalar::U16, 16, "uint16_t", "u16"),
    (Scalar::I32, 32, "int", "i"),
    (Scalar::U32, 32, "uint", "u"),
    (Scalar::I64, 64, "int64_t", "i64"),
    (Scalar::U64, 64, "uint64_t", "u64"),
    (Scalar::F16, 16, "float16_t", "f16"),
    (Scalar::F32, 32, "float", ""),
    (Scalar::F64, 64, "double", "d"),
    (Scalar::BFloat16, 16, "bfloat16_t", "bf16"),
    (Scalar::E5M2, 8, "floate5m2_t", "fe5m2"),
    (Scalar::E4M3, 8, "floate4m3_t", "fe4m3"),
    (Scalar::E3M2, 6, "floate3m2_t", "fe3m2"),
    (Scalar::E2M3, 6, "floate2m3_t", "fe2m3"),
    (Scalar::E2M1, 4, "floate2m1_t", "fe2m1"),
    (Scalar::UE8M0, 8, "floatue8m0_t", "fue8m0"),
    (Scalar::MxInt8, 8, "floatmxint8_t", "fmxint8"),
];

impl Scalar {
    pub const COUNT: usize = SCALARS.len();

    pub fn all() -> impl Iterator<Item = Scalar> {
        SCALARS.iter().map(|row| row.0)
    }

    /// The integer type of this many bits.
    pub const fn integer(bits: u8, signed: bool) -> Scalar {
        SCALARS[1 + 2 * (bits.ilog2() as usize - 3) + !signed as usize].0
    }

    /// The width; a `bool` takes 32 bits in memory.
    pub const fn bits(self) -> u8 {
        SCALARS[self as usize].1
    }

    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8) as u32
    }

    pub const fn name(self) -> &'static str {
        SCALARS[self as usize].2
    }

    pub const fn prefix(self) -> &'static str {
        SCALARS[self as usize].3
    }

    pub const fn is_float(self) -> bool {
        self as u8 >= Scalar::F16 as u8
    }

    pub const fn is_integer(self) -> bool {
        !self.is_float() && !matches!(self, Scalar::Bool)
    }

    pub const fn is_signed(self) -> bool {
        matches!(self, Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64)
    }

    pub const fn is_unsigned(self) -> bool {
        self.is_integer() && !self.is_signed()
    }

    /// What a module needs in order to have the type at all.
    pub fn capability(self) -> Option<Need> {
        Some(match self {
            Scalar::I64 | Scalar::U64 => Capability::Int64.into(),
            Scalar::F64 => Capability::Float64.into(),
            Scalar::BFloat16 => Capability::BFloat16TypeKHR.into(),
            Scalar::E5M2 | Scalar::E4M3 => Capability::Float8EXT.into(),
            Scalar::E3M2 | Scalar::E2M3 => Need::Capability(capability::FLOAT6_EXT),
            Scalar::E2M1 => Need::Capability(capability::FLOAT4_EXT),
            Scalar::UE8M0 => Need::Capability(capability::FLOAT8_UNSIGNED_E8M0_EXT),
            Scalar::MxInt8 => Need::Capability(capability::MX_INT8_EXT),
            _ => return None,
        })
    }

    pub const fn has_arithmetic(self) -> bool {
        !self.is_storage_float() && !matches!(self, Scalar::Bool)
    }

    /// Floats that can be stored and converted, but have no arithmetic.
    pub const fn is_storage_float(self) -> bool {
        self as u8 >= Scalar::BFloat16 as u8
    }
}
