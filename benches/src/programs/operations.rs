//! The operations of random programs, each defined for every input that it can be given.
//!
//! Floats are kept exact, since a driver may fuse and reorder inexact arithmetic differently in two
//! correct modules. Every float value is a multiple of 1/4 between -16 and 16. An operation may
//! leave that set, but not a float's 24 bits, and `FIT` brings its result back. The sign of a zero
//! must reach no integer: a driver need not keep it, and lavapipe's `abs(0.0)` can be `-0.0`.
//!
//! In a template, `$T` is a value of the result's type and `$t` one of its scalar type. `$B`, `$I`,
//! `$U` and `$F` have the result's size and another scalar type, and `$b`, `$i`, `$u` and `$f` are
//! scalars. `$V` is a float vector, `$W` an integer vector and `$M` a matrix, all of one size.
//! `$A` is a value of the result's type, the same one wherever it stands. `$N` is the type's name.

use super::types::Scalar;

pub const FITTING: &str = "\
#define FIT(x) (mod(floor((x) * 4.0), 128.0) * 0.25 - 16.0)
#define LIMIT(x) clamp(floor((x) * 4.0) * 0.25, -16.0, 16.0)
";

/// What HLSL spells in another way.
pub const PRELUDE: &str = "\
#define PICK(a, b, condition) mix(a, b, condition)
#define LAZY(condition, a, b) condition ? a : b
#define LAZY_AND(a, b) a && b
#define MUL(a, b) (a * b)
#define SAME(a, b) (a == b)
#define DIFFER(a, b) (a != b)
#define DIAGONAL(type, x) type(x)
#define RESIZED(type, m) type(m)
";

#[rustfmt::skip]
const ANY: &[&str] = &[
    "($b ? $T : $T)", "($b ? $A : $A)", "PICK($T, $T, $B)", "$N($t)", "$N($B)", "$N($T)",
];

#[rustfmt::skip]
const INTEGER: &[&str] = &[
    "($T + $T)", "($T - $T)", "($T * $T)", "($T + $t)", "($t * $T)", "($T & $T)", "($T | $T)",
    "($T ^ $T)", "(~$T)", "(- $T)", "($T << ($U & 31u))", "($T >> ($i & 31))", "($T >> 3)",
    "($T << 1)", "($T / ($T & $N(255) | $N(1)))", "($T / $N(4))", "($T * $N(8))",
    "(($T & $N(0x7fffffff)) % ($T & $N(15) | $N(1)))", "(($T & $N(0xffff)) % $N(8))",
    "min($T, $T)", "max($T, $t)", "clamp($T, $N(2), $N(100))", "$N($I)", "$N($U)",
    "$N(bitCount($T))", "$N(findLSB($T))", "$N(findMSB($T))", "bitfieldReverse($T)",
    "bitfieldExtract($T, $i & 15, ($i & 7) + 1)", "bitfieldInsert($T, $T, $i & 15, $i & 15)",
    "($A - $A)", "($A ^ $A)", "($A & $A)", "($A + $T - $A)", "($A * $T + $A)", "(~(~$T))",
    "($T + $N(0))", "($T * $N(1))", "($T * $N(0))", "($T + $N(5) + $N(7))", "($N(9) - ($T - $N(2)))",
    "(($T << 20) << 20)", "(($T >> 9) >> 25)", "(($T & $N(60)) | $N(15))",
];

const INT: &[&str] =
    &["$N($F)", "$N($F * 4.0)", "abs($T >> 1)", "sign($T)", "(floatBitsToInt($F) & 0x7fffffff)"];

const UINT: &[&str] = &["$N(abs($F))", "($T % ($T | 1u))", "($T % 16u)", "($T / 3u)"];

#[rustfmt::skip]
const FLOAT: &[&str] = &[
    "FIT($T + $T)", "FIT($T - $t)", "FIT($T * $T)", "LIMIT($T * $t + $T)", "FIT($T * $T * $T)",
    "FIT(($T + $T) * ($T - $T))", "LIMIT($T / 2.0)", "FIT(fma($T, $T, $T))", "(- $T)", "abs($T)",
    "sign($T)", "floor($T)", "ceil($T)", "trunc($T)", "roundEven($T)", "fract($T)", "mod($T, 4.0)",
    "min($T, $T)", "max($T, $t)", "clamp($T, -2.0, 7.5)", "step($T, $T)", "LIMIT(mix($T, $T, 0.25))",
    "($N($I & 63) * 0.25)", "$N($U % 17u)", "$N($I >> 27)", "($T * 1.0)", "($T + 0.0)", "($T * 0.0)",
    "($A - $A)", "FIT($A * $A + $A)", "(0.0 - $T)", "FIT(ldexp($T, $I & 3))",
];

const FLOAT_SCALAR: &[&str] = &["FIT(dot($V, $V))", "FIT(MUL($M, $V).y)", "FIT(MUL($V, $M).x)"];

const FLOAT_VECTOR: &[&str] = &[
    "FIT(MUL($M, $T))",
    "FIT(MUL($T, $M))",
    "FIT(MUL($M, $M)[1])",
    "FIT(outerProduct($T, $T)[0])",
];

#[rustfmt::skip]
const BOOL_SCALAR: &[&str] = &[
    "($T && $T)", "($T || $T)", "($T ^^ $T)", "(!$T)", "($A == $A)", "($A && !$A)", "($T != $T)",
    "($i < $i)", "($i >= $i)", "($i == $i)", "($u > $u)", "($u <= $u)", "($u != $u)", "($f < $f)",
    "($f >= $f)", "($f == $f)", "(!($f > $f))", "(!($i <= $i))", "(($u & 1u) == 0u)", "($u >= 0u)",
    "SAME($V, $V)", "DIFFER($W, $W)", "SAME($M, $M)", "any(lessThan($V, $V))", "all(notEqual($W, $W))",
    "bool($i)", "bool($f)",
];

#[rustfmt::skip]
const BOOL_VECTOR: &[&str] = &[
    "not($T)", "equal($T, $T)", "lessThan($I, $I)", "greaterThanEqual($U, $U)", "notEqual($I, $I)",
    "lessThanEqual($F, $F)", "equal($F, $F)", "$N($U)", "$N($F)",
];

/// The condition is never a specialization constant: lavapipe crashes on one that selects between
/// constant aggregates.
pub const SELECTION: &str = "($b != (me == 3u) ? $T : $T)";

pub const MATRIX: &[&str] =
    &["transpose($T)", "(- $T)", "DIAGONAL($N, $f)", "RESIZED($N, $M)", "($T * 1.0)", SELECTION];

/// The operations that give a scalar or vector.
pub fn giving(scalar: Scalar, size: usize) -> Vec<&'static str> {
    let tables: &[&[&str]] = match (scalar, size) {
        (Scalar::Bool, 1) => &[BOOL_SCALAR],
        (Scalar::Bool, _) => &[BOOL_VECTOR],
        (Scalar::Int, _) => &[INTEGER, INT],
        (Scalar::Uint, _) => &[INTEGER, UINT],
        (Scalar::Float, 1) => &[FLOAT, FLOAT_SCALAR],
        (Scalar::Float, _) => &[FLOAT, FLOAT_VECTOR],
    };
    [ANY, &tables.concat()].concat()
}
