//! Syntax, and recovery from its errors.

use crate::support::{assembly, check, compile_with, options};
use shaderc_watch_compiler::options::{DebugInfo, Options};

/// Asserts that a constant condition is true.
#[track_caller]
fn holds(condition: &str) {
    check(&format!("int proof[({condition}) ? 1 : -1]; void main() {{}}"));
}

#[track_caller]
fn first_problem(source: &str) -> String {
    let found = compile_with(source, &Options::default()).diagnostics.remove(0);
    format!("{}; {}", found.message, found.help.unwrap_or_default())
}

#[test]
fn operators_bind_as_specified() {
    holds("1 + 2 * 3 == 7 && 8 - 2 - 1 == 5 && 1 << 1 + 1 == 4 && -2 * -2 == 4");
    holds("(1 | 2 ^ 3 & 6) == 1 && 1 < 2 == true");
    holds("true || true ^^ true && true");
    holds("(false ? 1 : true ? 2 : 3) == 2");
}

#[test]
fn numbers_have_their_values() {
    holds("0x1F == 31 && 017 == 15 && 0xE+1 == 15 && 4294967295 == -1 && 0xFFFFFFFFu > 0U");
    holds("1. == 1.0f && .5 == 5e-1 && 1.5E+2 == 150.0 && 09.0 == 9.0 && 2.0.x == 2.0");
    holds("0.1lf != double(float(0.1lf))");
}

#[test]
fn bad_numbers_are_explained() {
    check(
        "void main() {
            09; // error: bad_octal
            0x; // error: bad_number
            1.0u; // error: bad_number
            1f; // error: float_without_point
            4294967296; // error: number_too_large
            99999999999999999999; // error: number_too_large
        }",
    );
}

#[test]
fn gated_syntax_names_its_extension() {
    assert!(first_problem("void main() { 1.0hf; }").contains("explicit_arithmetic_types_float16"));
    assert!(first_problem("void main() { (float) 1; }").contains("GL_NV_explicit_typecast"));
    assert!(first_problem("rayPayloadEXT vec3 p;").contains("#extension GL_EXT_ray_tracing"));
    assert!(
        first_problem("void main() { coopvecNV<float, 4> v; }")
            .contains("GL_NV_cooperative_vector")
    );
    assert!(first_problem("#version 450\nvoid main() {};").contains("460"));
}

#[test]
fn declarations_are_told_from_expressions_without_knowing_types() {
    check(
        "struct S { int a; };
        void main() {
            S[2] pair = S[](S(1), S(2)), other = { S(3), S(4), };
            pair[0].a = other.length();
            float[2](1.0, 2.0)[0];
            S S = pair[1];
            (S).a - 1;
            while (bool go = S.a > 0) S.a--;
        }",
    );
}

#[test]
fn strings_decode_their_escapes() {
    let text = assembly(
        r#"#extension GL_EXT_debug_printf : require
        void main() { debugPrintfEXT("\x41\102\?// z"); }"#,
    );
    assert!(text.contains(r#""AB?// z""#), "{text}");
}

#[test]
fn each_broken_statement_is_reported_once() {
    check(
        "void main() {
            int a = 1 + ; // error: syntax
            a = max(a, ; // error: syntax
            if (a > ) { // error: syntax
                a = nothing; // error: undeclared
            }
            for (int i = 0; i < ; i++) a += i; // error: syntax
            int list[] = { 1, + }; // error: syntax
            float half = 0.5; // error: reserved_word
            a = list[0];
        }",
    );
}

#[test]
fn a_missing_semicolon_loses_nothing() {
    check(
        "struct S { int a }  // error: syntax
        layout(binding = 0) uniform Block { S s; } // error: syntax
        void main() { // error: syntax
            int a = s.a
            int b = a + nothing; // error: syntax, undeclared
        }",
    );
}

#[test]
fn a_broken_declaration_still_declares_its_names() {
    check(
        "struct S { int a b c; int d; }; // error: syntax
        layout(binding = ) uniform Block { int member; }; // error: syntax
        int f(int a int b) { return a; } // error: syntax
        void main() { S s; s.d = f(member, 2) + nothing; } // error: undeclared",
    );
}

#[test]
fn an_unbalanced_brace_hides_no_later_error() {
    check(
        "void f() { if (true) {
        }
        void g() { one; } // error: missing_brace, undeclared
        void main() { f(); g(); two; } // error: undeclared",
    );
    check(
        "void f(int a) { a++; }
            a = 2; // error: syntax
            return;
        }
        void main() { two; } // error: undeclared",
    );
}

#[test]
fn members_that_lack_a_brace_hide_no_later_error() {
    check(
        "struct S { int a;
        void main() { S s; one; } // error: unclosed_members, undeclared",
    );
    check(
        "layout(binding = 0) uniform Block int a; int b; } block; // error: syntax
        void main() { block.b + two; } // error: undeclared",
    );
}

#[test]
fn pasted_characters_are_named() {
    assert!(first_problem("void main() { int\u{a0}a; }").contains("non-breaking space"));
    assert!(first_problem("void main() { f(\u{201c}a\u{201d}); }").contains("curly quote"));
    assert!(first_problem("int a = 2 \u{2212} 1;").contains("typographic dash"));
}

/// Runs on a thread with the stack that the documentation promises to be enough.
fn codes_of_body(body: String) -> Vec<&'static str> {
    let source = format!(
        "layout(location = 0) flat in int a; layout(location = 0) out int b;
        int f(int x) {{ return x; }} void main() {{ int unused; {body} }}"
    );
    let options = options(|o| {
        o.warnings.lints = true;
        o.code.debug = DebugInfo::Lines;
    });
    let compile = move || compile_with(&source, &options);
    let thread = std::thread::Builder::new().stack_size(8 << 20).spawn(compile).unwrap();
    thread.join().unwrap().diagnostics.iter().map(|found| found.code).collect()
}

/// Each way to make a deep tree, at a size that is accepted.
const SHAPES: [(&str, &str, &str, &str, usize); 12] = [
    ("b = ", "(", "a", ")", 500),
    ("b = ", "f(", "a", ")", 500),
    ("b = ", "abs(", "a", ")", 500),
    ("b = ", "- ", "a", "", 500),
    ("b = ", "", "a", " + a", 4000),
    ("bool c = ", "", "a > 0", " && a > b++", 4000),
    ("b = ", "", "a", ", a", 4000),
    ("b = ", "", "a", ".x", 4000),
    ("b = ", "a == 1 ? b++ : ", "a", "", 2000),
    ("", "{", "b = a;", "}", 500),
    ("", "while (a > b) ", "b++", "", 500),
    ("", "if (a == b) b++; else ", "b--", "", 2000),
];

#[test]
fn deep_code_compiles_within_the_stack_or_is_refused() {
    for (start, open, middle, close, size) in SHAPES {
        let body = |n| format!("{start}{}{middle}{};", open.repeat(n), close.repeat(n));
        assert_eq!(codes_of_body(body(size)), [""; 0], "{}", body(1));
        let refusal = codes_of_body(body(10 * size));
        assert!(
            matches!(refusal[..], ["nested_too_deeply" | "expression_too_long"]),
            "{}: {refusal:?}",
            body(1)
        );
    }
}

#[test]
fn junk_is_refused_after_a_hundred_errors() {
    for junk in ["a ", "} ", "@ ; "] {
        let source = format!("void main() {{ {} }}", junk.repeat(50_000));
        let found = compile_with(&source, &Options::default()).diagnostics;
        assert!((1..300).contains(&found.len()), "{junk}: {}", found.len());
    }
}

#[test]
fn no_prefix_of_a_shader_crashes() {
    let source = "#define TWICE(x) ((x) * 2)
        struct Light { vec3 at; float power[2]; };
        layout(std140, binding = 0) uniform Scene { Light lights[4]; } scene;
        layout(location = 0) out vec4 color;
        float f(in vec3 p, const int n) { do { p.x--; } while (p.x > n); return p[0]; }
        void main() {
            #if 1
            for (int i = 0; i < 4; ++i) switch (i) { case 0: break; default: continue; }
            #endif
            float k[] = { 1.0, TWICE(2.0) }; /* note */
            if (k.length() > 1) color = vec4(k[0] > 0. ? f(scene.lights[0].at, 1) : 0.); else discard;
        }";
    check(source);
    for end in 0..source.len() {
        let found = compile_with(&source[..end], &Options::default()).diagnostics;
        assert!(!found.is_empty() && found.iter().all(|d| d.code != "internal"), "{found:#?}");
    }
}
