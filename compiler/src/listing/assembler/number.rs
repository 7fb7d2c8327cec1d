//! The bits of a literal, by its type.

use crate::spirv::grammar::newer::encoding;
use rspirv::spirv::FPEncoding;

#[derive(Clone, Copy)]
pub enum Numeric {
    Integer { width: u32, is_signed: bool },
    Float { exponent: u32, fraction: u32 },
}

/// The encodings that are not IEEE's, with the bits of their exponent and their fraction.
const ENCODINGS: [(u32, u32, u32); 6] = [
    (FPEncoding::BFloat16KHR as u32, 8, 7),
    (FPEncoding::Float8E4M3EXT as u32, 4, 3),
    (FPEncoding::Float8E5M2EXT as u32, 5, 2),
    (encoding::FLOAT6_E2M3_EXT, 2, 3),
    (encoding::FLOAT6_E3M2_EXT, 3, 2),
    (encoding::FLOAT4_E2M1_EXT, 2, 1),
];

impl Numeric {
    pub const WORD: Numeric = Numeric::Integer { width: 32, is_signed: false };
    pub const SINGLE: Numeric = Numeric::Float { exponent: 8, fraction: 23 };

    /// The type that `OpTypeFloat` declares with these operands.
    pub fn float(operands: &[u32]) -> Option<Numeric> {
        let (exponent, fraction) = match *operands {
            [16] => (5, 10),
            [32] => (8, 23),
            [64] => (11, 52),
            [_, encoding] => ENCODINGS.iter().find(|row| row.0 == encoding).map(|r| (r.1, r.2))?,
            _ => return None,
        };
        Some(Numeric::Float { exponent, fraction })
    }

    /// The same for `OpTypeInt`.
    pub fn integer(operands: &[u32]) -> Option<Numeric> {
        let &[width @ 1..=64, sign] = operands else { return None };
        Some(Numeric::Integer { width, is_signed: sign != 0 })
    }

    /// The words of a literal, low word first; none if `text` is no value of this type.
    pub fn encode(self, text: &str) -> Option<impl Iterator<Item = u32> + use<>> {
        let (is_negative, digits) = text.strip_prefix('-').map_or((false, text), |d| (true, d));
        let (width, bits) = match self {
            Numeric::Integer { width, is_signed } => {
                (width, integer(is_negative, digits, width, is_signed)?)
            }
            Numeric::Float { exponent, fraction } => {
                let sign = u64::from(is_negative) << (exponent + fraction);
                (1 + exponent + fraction, sign | float(digits, exponent, fraction)?)
            }
        };
        Some([bits as u32, (bits >> 32) as u32].into_iter().take(width.div_ceil(32) as usize))
    }
}

fn hexadecimal(digits: &str) -> Option<&str> {
    digits.strip_prefix("0x").or(digits.strip_prefix("0X"))
}

/// A signed value is extended to 64 bits. In hexadecimal it may be given by its bits.
fn integer(is_negative: bool, digits: &str, width: u32, is_signed: bool) -> Option<u64> {
    let hex = hexadecimal(digits);
    let size = u64::from_str_radix(hex.unwrap_or(digits), if hex.is_some() { 16 } else { 10 });
    let value = i128::from(size.ok()?) * if is_negative { -1 } else { 1 };
    let lowest = if is_signed { -(1 << (width - 1)) } else { 0 };
    let end = 1 << (width - u32::from(is_signed && hex.is_none()));
    let unused = 128 - width;
    let bits = if is_signed { value << unused >> unused } else { value };
    (lowest..end).contains(&value).then_some(bits as u64)
}

/// A number as an integer and the power of two that scales it.
type Scaled = (u128, i64);

fn scaled_hexadecimal(digits: &str) -> Option<Scaled> {
    let (digits, power) = digits.split_once(['p', 'P']).unwrap_or((digits, "0"));
    let (whole, part) = digits.split_once('.').unwrap_or((digits, ""));
    let integer = u128::from_str_radix(&[whole, part].concat(), 16).ok()?;
    Some((integer, i64::from(power.parse::<i32>().ok()?) - 4 * part.len() as i64))
}

fn scaled_decimal(digits: &str, is_single: bool) -> Option<Scaled> {
    // Rounding to a double first could round a float twice.
    let value: f64 =
        if is_single { digits.parse::<f32>().ok()?.into() } else { digits.parse().ok()? };
    let (field, fraction) = (value.to_bits() >> 52, u128::from(value.to_bits()) % (1 << 52));
    let leading_one = u128::from(field != 0) << 52;
    (value.is_finite() && field < 1 << 11)
        .then(|| (leading_one | fraction, field.max(1) as i64 - 1075))
}

/// The bits of a float without its sign. Infinities and NaNs are spelled in hexadecimal, with an
/// exponent of one more than the largest.
fn float(digits: &str, exponent: u32, fraction: u32) -> Option<u64> {
    let hex = hexadecimal(digits);
    let (integer, power) =
        hex.map_or_else(|| scaled_decimal(digits, fraction == 23), scaled_hexadecimal)?;
    let Some(top) = integer.checked_ilog2() else { return Some(0) };
    let bias = (1 << (exponent - 1)) - 1;
    // Subnormal numbers have the scale of field 1. In others the leading one carries into the field.
    let field = (power + i64::from(top) + bias).max(1);
    let steps = shift_rounding(integer, field - bias - i64::from(fraction) - power);
    let bits = (((field - 1) as u128) << fraction) + steps;
    // The encodings with under five bits of exponent have no infinity.
    let fields = (1 << exponent) - u128::from(hex.is_none() && exponent >= 5);
    (bits < fields << fraction).then_some(bits as u64)
}

/// `integer` over two to the power `by`, to the nearest, with ties to even.
fn shift_rounding(integer: u128, by: i64) -> u128 {
    match by {
        ..=0 => integer << -by,
        1..128 => {
            let (kept, lost, half) = (integer >> by, integer % (1 << by), 1 << (by - 1));
            kept + u128::from(lost > half || lost == half && kept % 2 == 1)
        }
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::Numeric;

    fn words(ty: Option<Numeric>, text: &str) -> Option<Vec<u32>> {
        ty.unwrap().encode(text).map(Iterator::collect)
    }

    #[test]
    fn integers_are_held_to_their_type() {
        for (ty, text, expected) in [
            ([16, 1], "-2", Some(vec![!1])),
            ([16, 1], "0xfffe", Some(vec![!1])),
            ([16, 1], "32768", None),
            ([16, 0], "65535", Some(vec![0xffff])),
            ([32, 0], "-1", None),
            ([64, 1], "-4294967296", Some(vec![0, !0])),
        ] {
            assert_eq!(words(Numeric::integer(&ty), text), expected, "{text}");
        }
    }

    #[test]
    fn floats_keep_their_bits() {
        for (width, text, expected) in [
            (32, "0.1", Some(vec![0.1f32.to_bits()])),
            (32, "-0", Some(vec![1 << 31])),
            (32, "0x1p-149", Some(vec![1])),
            (32, "-0x1p+128", Some(vec![f32::NEG_INFINITY.to_bits()])),
            (32, "0x1.8p+128", Some(vec![0x7fc0_0000])),
            (32, "0x1p+129", None),
            (32, "nan", None),
            (16, "65504", Some(vec![0x7bff])),
            (16, "1e5", None),
            (64, "5e-324", Some(vec![1, 0])),
            (64, "1.5", Some(vec![0, 0x3ff8_0000])),
        ] {
            assert_eq!(words(Numeric::float(&[width]), text), expected, "{text}");
        }
    }
}
