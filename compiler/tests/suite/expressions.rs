//! Typing of expressions and statements.

use crate::support::{assembly, check, compile_with, lines_with};

/// Holds when the shader can size an array by the condition.
#[track_caller]
fn folds_to_true(prelude: &str, condition: &str) {
    check(&format!("{prelude}\nfloat holds[({condition}) ? 1 : -1];\nvoid main() {{}}"));
}

const EXPLICIT_TYPES: &str = "#extension GL_EXT_shader_explicit_arithmetic_types : require";

#[test]
fn constants_fold_in_their_own_precision() {
    folds_to_true("", "16777216.0 + 1.0 == 16777216.0");
    folds_to_true("", "16777216.0lf + 1.0lf == 16777217.0lf");
    folds_to_true("", "2147483647 + 1 < 0 && 0u - 1u == 0xffffffffu && -8 >> 1 == -4");
    folds_to_true(EXPLICIT_TYPES, "2048.0hf + 1.0hf == 2048.0hf");
    folds_to_true(EXPLICIT_TYPES, "int8_t(127) + int8_t(1) == int8_t(-128)");
}

#[test]
fn composites_fold() {
    folds_to_true("", "mat2(1, 2, 3, 4) * vec2(1, 1) == vec2(4, 6)");
    folds_to_true("", "vec2(1, 1) * mat2(1, 2, 3, 4) == vec2(3, 7)");
    folds_to_true("", "mat3(mat2(5))[2] == vec3(0, 0, 1) && ivec2(mat2(1, 2, 3, 4)).y == 2");
    folds_to_true("struct S { int a[2]; vec2 b; };", "S(int[](1, 2), vec2(3, 4)).b.yx.x == 4.0");
    folds_to_true(
        "const float table[][2] = {{1, 2}, {3, 4}};",
        "table[1][0] == 3 && table.length() == 2",
    );
}

#[test]
fn operators_check_their_operands() {
    check(
        "void main() {
            vec2 a; vec3 b; int i; float f; mat2x3 m;
            a + b; // error: invalid_operands
            m * b; // error: invalid_operands
            f % 2.0; // error: invalid_operands
            i << a; // error: invalid_operands
            a < a; // error: invalid_operands
            !i; // error: invalid_operand
            i += f; // error: invalid_operands
            i = f; // error: type_mismatch
            f > 0.0 ? a : b; // error: branch_mismatch
            b = m * a; a = b * m; f += i; a *= f;
        }",
    );
}

#[test]
fn an_error_is_not_reported_again_by_what_uses_it() {
    check(
        "void main() {
            float a = missing * 2.0 + vec2(missing).x; // error: undeclared
            a = missing[3].field + a;
        }",
    );
}

#[test]
fn es_converts_only_under_its_extension() {
    check("#version 310 es\nvoid main() { highp float f = 1; } // error: type_mismatch");
    check(
        "#version 310 es\n#extension GL_EXT_shader_implicit_conversions : enable\nvoid main() { highp float f = 1; }",
    );
}

#[test]
fn only_places_are_written() {
    check(
        "layout(location = 0) in vec4 color;
        layout(binding = 0) uniform U { float u; };
        layout(binding = 1) buffer B { readonly float r; writeonly float w; };
        void f(const float p) {
            const int c = 1;
            vec2 v;
            color.x = 1.0; // error: not_assignable
            u++; // error: not_assignable
            r = 1.0; // error: not_assignable
            p = 1.0; // error: not_assignable
            c = 2; // error: not_assignable
            vec2(v).x = 1.0; // error: not_assignable
            v.xx = v; // error: repeated_component
            w + 1.0; // error: write_only
            w = r;
        }
        void main() {}",
    );
}

#[test]
fn accesses_are_checked() {
    check(
        "struct S { float weight; };
        float open[];
        void main() {
            vec2 v; S s; float a[2]; int i;
            v.z; // error: swizzle_out_of_range
            v.xg; // error: invalid_swizzle
            s.wieght; // error: unknown_member
            a[2]; // error: index_out_of_range
            a[1.0]; // error: index_type
            i[0]; // error: not_indexable
            open[i]; // error: variable_index
            open.length(); // error: length_unknown
        }",
    );
}

#[test]
fn constructors_take_exactly_what_they_need() {
    check(
        "struct S { float a; int b; };
        void main() {
            vec3(1, 2); // error: too_few_components
            vec2(1, 2, 3); // error: unused_argument
            mat3(mat2(1), 1); // error: matrix_not_alone
            S(1); // error: part_count
            S(1, 2.0); // error: type_mismatch
            vec2(S(1, 2)); // error: constructor_argument
            float a[2] = {1, 2, 3}; // error: part_count
            vec3(vec2(1), vec2(2));
        }",
    );
}

#[test]
fn statements_are_checked() {
    check(
        "float f(int i) {
            if (i) {} // error: expected_bool
            break; // error: misplaced_jump
            switch (i) {
                case 1: continue; // error: misplaced_jump
                case 1: break; // error: duplicate_label
                case i: break; // error: expected_constant
            }
            return; // error: missing_return_value
        }
        void main() { return 1; } // error: unwanted_return_value",
    );
}

#[test]
fn an_uncalled_function_is_held_to_the_stage() {
    check(
        "#pragma shader_stage(vertex)\nvoid f() { discard; } // error: wrong_stage\nvoid main() {}",
    );
}

#[test]
fn storage_types_have_no_arithmetic() {
    let source = "#extension GL_EXT_shader_16bit_storage : require
        layout(binding = 0) buffer B { float16_t h; };
        void main() { h = float16_t(float(h) + 1.0); h = float16_t(2); }";
    assert!(lines_with(&assembly(source), "Capability Float16").is_empty());
    check(&source.replace("h = float16_t(2); }", "h += h; } // error: missing_extension"));
}

#[test]
fn precise_reaches_back_through_locals() {
    let assembly = assembly(
        "layout(location = 0) in float x;
        layout(location = 0) precise out float exact;
        layout(location = 1) out float loose;
        void main() { float t = x * x; exact = t + x; loose = x * x - x; }",
    );
    assert_eq!(lines_with(&assembly, "NoContraction").len(), 2);
}

#[test]
fn what_would_grow_without_bound_is_refused() {
    check("void main() { float a[100000], b[100000]; a == b; } // error: too_large_to_expand");
    check(
        "layout(binding = 0) buffer B { float a[100000]; };\nvoid main() { float b[] = a; } // error: too_large_to_expand",
    );
    let chain: String = (0..2000).map(|n| format!("const int c{} = c{n} + 1; ", n + 1)).collect();
    check(&format!(
        "layout(constant_id = 0) const int c0 = 1;\n{chain} // error: constant_too_large\nvoid main() {{}}"
    ));
    let labels: String = (0..17_000).map(|n| format!("case {n}: ")).collect();
    let switch = format!("void main() {{ int n; switch (n) {{ {labels} break; }} }}");
    assert_eq!(compile_with(&switch, &Default::default()).diagnostics[0].code, "oversized");
}
