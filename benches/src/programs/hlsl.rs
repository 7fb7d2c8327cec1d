//! A random program in HLSL 2021. It must leave the buffer that its GLSL form does, so what it is held
//! against does not depend on any other compiler's reading of HLSL.

use std::collections::BTreeSet;

use super::generator::{INTERFACE_END, INVOCATIONS};
use super::operations::FITTING;
use crate::respell::{as_hlsl, pieces};

/// The macros of GLSL's prelude, what GLSL has built in, and the interface.
const PRELUDE: &str = "\
#define PICK(a, b, condition) select(condition, b, a)
#define LAZY(condition, a, b) ((condition) ? (a) : (b))
#define LAZY_AND(a, b) ((a) && (b))
#define MUL(a, b) mul(b, a)
#define SAME(a, b) all((a) == (b))
#define DIFFER(a, b) any((a) != (b))
#define DIAGONAL(type, x) type##_diagonal(x)
#define RESIZED(type, m) type##_resized(m)
#define not(x) (!(x))
#define equal(a, b) ((a) == (b))
#define notEqual(a, b) ((a) != (b))
#define lessThan(a, b) ((a) < (b))
#define lessThanEqual(a, b) ((a) <= (b))
#define greaterThanEqual(a, b) ((a) >= (b))
#define FIELDS(T) \\
    T bitfieldExtract(T x, int at, int bits) { return x << 32 - at - bits >> 32 - bits; } \\
    T bitfieldInsert(T x, T y, int at, int bits) { T mask = (1 << bits) - 1 << at; return x & ~mask | y << at & mask; }
#define FUNCTIONS(N) FIELDS(int##N) FIELDS(uint##N) \\
    float##N mod(float##N x, float y) { float##N rest = fmod(x, y); return select(rest < 0, rest + y, rest); } \\
    float##N sign(float##N x) { return (x > 0) - (x < 0); } \\
    float##N##x##N outerProduct(float##N c, float##N r) { return mul((float##N##x1)r, (float1x##N)c); }
FUNCTIONS(1) FUNCTIONS(2) FUNCTIONS(3) FUNCTIONS(4)
float2x2 float2x2_diagonal(float x) { float2x2 m = 0; m._11_22 = x; return m; }
float3x3 float3x3_diagonal(float x) { float3x3 m = 0; m._m00_m11_m22 = x; return m; }
float2x2 float2x2_resized(float2x2 m) { return m; }
float2x2 float2x2_resized(float3x3 m) { return (float2x2)m; }
float3x3 float3x3_resized(float2x2 m) { return float3x3(m[0], 0, m[1], 0, 0, 0, 1); }
float3x3 float3x3_resized(float3x3 m) { return m; }
struct Cell { int4 ints; uint4 uints; float4 floats; uint words[4]; };
RWStructuredBuffer<Cell> cells : register(u0);
StructuredBuffer<Cell> inputs : register(t1);
groupshared uint2 exchanged[INVOCATIONS];
static uint me;
";

const REPLACEMENTS: [(&str, &str); 8] = [
    ("[[unroll]]", "[unroll]"),
    ("[[dont_unroll]]", "[loop]"),
    ("[[flatten]]", "[flatten]"),
    ("[[dont_flatten]]", "[branch]"),
    ("^^", "!="),
    ("layout(constant_id = ", "[[vk::constant_id("),
    (") const ", ")]] const "),
    (
        "void main() {",
        "[numthreads(INVOCATIONS, 1, 1)] void main(uint id : SV_GroupIndex) { me = id;",
    ),
];

pub fn translate(glsl: &str) -> String {
    let body = glsl.split_once(INTERFACE_END).map_or(glsl, |(_, body)| body);
    let body = type_literals(&as_hlsl(body));
    let body = REPLACEMENTS.iter().fold(body, |text, (old, new)| text.replace(old, new));
    let (body, mut arrays) = name_arrays(&body);
    let mut text = format!("#define INVOCATIONS {INVOCATIONS}\n{FITTING}{PRELUDE}");
    let mut declare = |text: &mut String, is_known: &dyn Fn(&str) -> bool| {
        for (element, lengths) in arrays.extract_if(.., |(element, _)| is_known(element)) {
            let name = array_name(&element, &lengths);
            let lengths: String = lengths.iter().map(|length| format!("[{length}]")).collect();
            *text += &format!("typedef {element} {name}{lengths};\n");
        }
    };
    declare(&mut text, &|element| !element.starts_with('S'));
    for line in body.lines() {
        let is_global =
            !line.starts_with([' ', '[']) && line.ends_with(';') && !line.contains(['{', '}']);
        text.extend([if is_global { "static " } else { "" }, line, "\n"]);
        if let Some(name) = line.strip_prefix("struct ").and_then(|rest| rest.split(' ').next()) {
            declare(&mut text, &|element| element == name);
        }
    }
    text
}

/// Makes `(5)` and `(-5)` 32 bits wide, as in GLSL: HLSL computes with bare literals in 64 bits.
fn type_literals(text: &str) -> String {
    let all: Vec<_> = pieces(text).collect();
    let typed = |(index, &piece): (usize, &&str)| match all.get(index.wrapping_sub(1)..index + 2) {
        Some(["(" | "-", digits, ")"]) if digits.parse::<u32>().is_ok() => format!("int({digits})"),
        _ => piece.to_owned(),
    };
    all.iter().enumerate().map(typed).collect()
}

fn array_name(element: &str, lengths: &[String]) -> String {
    format!("{element}_{}", lengths.join("_"))
}

/// Replaces each type such as `int[2][3]` with a name, and lists those types.
fn name_arrays(text: &str) -> (String, BTreeSet<(String, Vec<String>)>) {
    let (all, mut named, mut arrays) =
        (pieces(text).collect::<Vec<_>>(), String::new(), BTreeSet::new());
    let mut rest = &all[..];
    while let Some(&word) = rest.split_off_first() {
        let stem = word.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == 'x');
        let mut lengths = Vec::new();
        while let ("bool" | "int" | "uint" | "float" | "S", ["[", length, "]", later @ ..]) =
            (stem, rest)
        {
            lengths.push(length.to_string());
            rest = later;
        }
        if lengths.is_empty() {
            named += word;
        } else {
            named += &array_name(word, &lengths);
            arrays.insert((word.to_owned(), lengths));
        }
    }
    (named, arrays)
}
