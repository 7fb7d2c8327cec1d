//! A compute shader of ordinary vector arithmetic, loops, branches and calls, with no macros. Two
//! seeds give shaders that have no function in common.

use fastrand::Rng;

use super::frame::framed;

/// `$v` is a `vec3` in scope and `$f` a `float`; `$V` and `$F` are new ones. `$n` is a number, and
/// `$c` an earlier function.
const STATEMENTS: [&str; 14] = [
    "vec3 $V = normalize($v + $v * $n);",
    "vec3 $V = mix($v, $v.zxy, clamp($f, 0.0, 1.0));",
    "vec3 $V = vec3($f, $f * $n, $v.y) - cross($v, $v);",
    "vec3 $V = $c($v * $n, $f + $n);",
    "vec3 $V = data[uint(abs($f) * $n) & 255u].xyz * $v;",
    "float $F = max(dot($v, $v), $n) / ($f * $f + $n);",
    "float $F = smoothstep($n, 2.0, length($v - $v));",
    "float $F = pow(fract($f * $n), $n) * $v.x;",
    "float $F = $f > $n ? sin($f) : $f - $v.z;",
    "$v += reflect($v, $v) * $f;",
    "$v.xy = $v.yx * $f + vec2($n, $f);",
    "if ($f < $n && $v.x > $f) {\n        $v *= $n;\n    } else {\n        $f -= $v.y;\n    }",
    "for (int i = 0; i < int($f); i++) {\n        $v += $v * exp(-$f * float(i));\n    }",
    "if (dot($v, $v) < $n) {\n        return $v;\n    }",
];

const FIRST_FUNCTION: &str = "vec3 f0(vec3 v0, float x0) { return v0 * x0; }\n";

pub fn generate(seed: u64, lines: usize, is_hlsl: bool) -> String {
    let mut random = Rng::with_seed(seed);
    let (mut functions, mut calls, mut written) = (FIRST_FUNCTION.to_owned(), String::new(), 0);
    for index in 1.. {
        let text = function(&mut random, index);
        written += text.lines().count() + 1;
        functions += &text;
        calls += &format!("    color.xyz = f{index}(color.xyz, color.w);\n");
        if written >= lines {
            break;
        }
    }
    framed(&functions, &calls, is_hlsl)
}

fn function(random: &mut Rng, index: usize) -> String {
    let mut text = format!("\nvec3 f{index}(vec3 v0, float x0) {{\n");
    let (mut vectors, mut floats) = (1, 1);
    for _ in 0..random.usize(4..16) {
        let statement = STATEMENTS[random.usize(..STATEMENTS.len())];
        let mut pieces = statement.split('$');
        text += &format!("    {}", pieces.next().unwrap_or_default());
        for (kind, rest) in pieces.map(|piece| piece.split_at(1)) {
            text += &match kind {
                "v" => format!("v{}", random.usize(..vectors)),
                "f" => format!("x{}", random.usize(..floats)),
                "V" => format!("v{vectors}"),
                "F" => format!("x{floats}"),
                // Few are called from others, or a compiler that inlines everything never ends.
                "c" => format!("f{}", random.usize(..index.min(3))),
                _ => format!("{:.3}", random.f32()),
            };
            text += rest;
        }
        text += "\n";
        vectors += usize::from(statement.contains("$V"));
        floats += usize::from(statement.contains("$F"));
    }
    text + &format!("    return v{} * x{} + v0;\n}}\n", vectors - 1, floats - 1)
}
