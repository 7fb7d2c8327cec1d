//! HLSL as a language: conversions, operators, overloads and declarations.

use crate::support::{Project, assembly_with, check_with, lines_with, options};
use shaderc_watch_compiler::options::{
    Conventions, HlslOptions, OptimizationLevel, Options, Stage,
};

pub fn hlsl(stage: Stage, conventions: Conventions) -> Options {
    options(|options| {
        options.stage = Some(stage);
        options.language.hlsl = Some(HlslOptions { conventions, ..HlslOptions::default() });
    })
}

pub fn pixel() -> Options {
    hlsl(Stage::Fragment, Conventions::Dxc)
}

#[track_caller]
pub fn check(source: &str) {
    check_with(&format!("{source}\nvoid main() {{}}"), &pixel());
}

/// The integer that the optimiser finds a body to return.
#[track_caller]
pub fn result(declarations: &str, body: &str) -> i32 {
    let mut options = pixel();
    options.code.optimization = OptimizationLevel::Performance;
    let assembly =
        assembly_with(&format!("{declarations}\nint main() : SV_Target {{ {body} }}"), &options);
    let stored = lines_with(&assembly, "OpStore").last().and_then(|line| line.rsplit(' ').next());
    let definition = lines_with(&assembly, &format!("{} = OpConstant ", stored.expect(&assembly)));
    definition.first().and_then(|line| line.rsplit(' ').next()?.parse().ok()).expect(&assembly)
}

#[test]
fn scalars_spread_and_larger_values_are_cut() {
    assert_eq!(result("", "int3 v = 2.9; return v.x + v.z;"), 4);
    assert_eq!(result("", "int2 v = (int2)(int4(1, 2, 3, 4) * int4(5, 6, 7, 8)); return v.y;"), 12);
    assert_eq!(result("", "return true + true;"), 2);
    check("float4 wide(float2 v) { return v; } // error: type_mismatch");
    let mut options = pixel();
    options.warnings.lints = true;
    check_with("float2 main(float3 v : A) : SV_Target { return v; } // lint: truncation", &options);
}

#[test]
fn a_remainder_has_the_sign_of_the_dividend() {
    assert_eq!(result("", "return -7 % 3;"), -1);
    let assembly = assembly_with(
        "float main(int i : A, float f : B) : SV_Target { return i % 3 + fmod(f, 2) + f % 2; }",
        &pixel(),
    );
    assert_eq!([" OpSRem", " OpFRem"].map(|op| lines_with(&assembly, op).len()), [1, 2]);
}

#[test]
fn lists_and_casts_go_by_scalars() {
    let record = "struct S { int a; int2 b[2]; };";
    assert_eq!(
        result(record, "S s = {int3(1, 2, 3), {{4}, 5}}; return s.b[0].y * 10 + s.b[1].x;"),
        34
    );
    assert_eq!(result(record, "S s = (S)7; return s.a + s.b[1].y;"), 14);
    assert_eq!(result(record, "S s = {1, 2, 3, 4, 5}; int a[] = {s, 6}; return a[4] + a[5];"), 11);
    check("static float3 v = {1, 2}; // error: component_count");
}

#[test]
fn matrices_are_written_and_indexed_by_rows() {
    let matrix = "int2x3 m = {1, 2, 3, 4, 5, 6};";
    assert_eq!(result("", &format!("{matrix} return m[1][0] * 100 + m._13 * 10 + m._m11;")), 435);
    assert_eq!(result("", &format!("{matrix} return mul(m, int3(1, 10, 100)).y;")), 654);
    assert_eq!(
        result("", &format!("{matrix} m._11_22 = m._22_11; return m[0][0] * 10 + m[1][1];")),
        51
    );
    assert_eq!(result("", "return mul(float2(1, 10), float2x2(1, 2, 3, 4)).x;"), 31);
    assert_eq!(result("", "return mul(float2x2(1, 2, 3, 4), float2x2(0, 1, 1, 0))._11;"), 2);
    assert_eq!(result("", "return (float2x2(1, 2, 3, 4) * float2x2(5, 6, 7, 8))._21;"), 21);
    check("void f(float2x2 m) { m._11_22_11 = 0; } // error: repeated_component");
}

#[test]
fn conditions_are_scalars_and_cut_evaluation_short() {
    assert_eq!(result("", "int n = 0; bool b = false && ++n > 0; return true ? n : n++;"), 0);
    check("int2 f(int2 v) { return v > 2 ? 10 : 30; } // error: vector_logic");
    check("bool2 f(bool2 v) { return v && true; } // error: vector_logic");
    check("void f(float2 v) { if (v > 0) {} } // error: expected_bool");
}

#[test]
fn the_nearest_overload_wins() {
    let overloads =
        "int f(int x) { return 1; } int f(float x) { return 2; } int f(half x) { return 3; }
        int f(float3 x) { return 4; }";
    assert_eq!(
        result(
            overloads,
            "return f(1u) * 1000 + f(1.0) * 100 + f(1.0h) * 10 + f(int4(0, 0, 0, 0).xyz);"
        ),
        1234
    );
    assert_eq!(
        result(
            "int g(int a, int b = 2 + 3); int g(int a, int b) { return a * b; }",
            "return g(4);"
        ),
        20
    );
    assert_eq!(result("void h(inout float2 v) { v += 0.5; }", "int2 v = 3; h(v); return v.y;"), 3);
    check("void f(float2 v) {} void f(float3 v) {} void g() { f(1.0); } // error: ambiguous_call");
}

#[test]
fn methods_namespaces_and_statics() {
    let counter = "namespace Tools { static const int STEP = 3;
        struct Counter { int n; void step() { n += size(); } static int size() { return STEP; } int get(); }; }
        int Tools::Counter::get() { return this.n; }";
    assert_eq!(result(counter, "Tools::Counter c = {1}; c.step(); c.step(); return c.get();"), 7);
    assert_eq!(
        result(
            "int next(int start) { static int n = start; return n++; }",
            "next(5); return next(100);"
        ),
        6
    );
    assert_eq!(result("static int zero;", "return zero;"), 0);
}

#[test]
fn a_name_in_parentheses_is_a_cast_only_if_it_is_a_type() {
    assert_eq!(result("typedef int T;", "return 2 * (T)-3.5;"), -6);
    assert_eq!(result("static const int T = 10;", "return 2 * (T)-3;"), 17);
    assert_eq!(result("", "int sample = 1, half = 2, point = 3; return sample + half * point;"), 7);
}

#[test]
fn literals_have_their_values() {
    assert_eq!(result("", "return 0b101 + 010 + 'a' + 2.xx.y;"), 112);
    assert_eq!(result("", "double d = -0.1; return d == -0.1l && d != -0.1f;"), 1);
    check("static const string joined = \"a\" \"b\"; static uint64_t n = 1llu + 2lu;");
    check("static int n = 0b12; // error: bad_number");
}

#[test]
fn what_is_not_supported_is_named() {
    check("template<typename... T> void f() {} // error: unsupported");
    check("technique Blur { pass First {} } // error: unsupported");
    check("struct A { void operator=(A other) {} }; // error: not_overloadable");
}

#[test]
fn mistakes_are_reported_once() {
    check(
        "cbuffer Constants { float scale; };
        void f(const int n, Texture2D t) {
            scale = 1; // error: not_assignable
            n++; // error: not_assignable
            t[uint2(0, 0)] = 1; // error: not_assignable
            t.Smaple(); // error: unknown_method
            float3 v = missing + missing; // error: undeclared
            v.w; // error: unknown_member
            v[3]; // error: index_out_of_range
        }",
    );
}

#[test]
fn structs_that_would_take_for_ever_are_refused() {
    let nested: String =
        (0..11).map(|n| format!("struct S{} {{ S{n} a, b; }};\n", n + 1)).collect();
    check(&format!("struct S0 {{ int a; }};\n{} // error: too_many_fields", nested.trim_end()));
}

#[test]
fn the_preprocessor_has_the_habits_of_hlsl() {
    assert_eq!(
        result("#define HAS_B defined(B)\n#define B\n#if HAS_B\n#define N 1\n#endif", "return N;"),
        1
    );
    let pasting = "#define ALIAS real\n#define GET(name) name##_value\nstatic int real_value;\nvoid main() { GET(ALIAS); }";
    check_with(pasting, &hlsl(Stage::Fragment, Conventions::Glslang));
    check_with(&format!("{pasting} // error: undeclared"), &pixel());
}

#[test]
fn an_edit_to_a_body_types_that_function_alone() {
    let source =
        "namespace Light { float dim(float x) { return x * 0.5; } float off() { return 0; } }
        float gain;
        float main(float x : A) : SV_Target { return Light::dim(x) + gain * 2.0; }";
    let mut project = Project::new(&[("a.hlsl", source)]);
    project.compile("a.hlsl", &pixel()).module.unwrap();
    for (old, new) in [("0.5", "0.25"), ("2.0", "3.0")] {
        project.session.take_query_runs();
        project.edit("a.hlsl", old, new);
        project.compile("a.hlsl", &pixel()).module.unwrap();
        let runs = project.session.take_query_runs();
        assert_eq!([runs["typed"], runs["lower"]], [1, 1], "{new}");
    }
}
