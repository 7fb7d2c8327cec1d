//! HLSL 2018 and 2021 as a language: what is refused, and what an edit costs. `Test/hlsl/language`
//! has what each feature computes.

use crate::hlsl::{check, hlsl, pixel, result};
use crate::support::{Project, assembly_with, check_with, lines_with};
use shaderc_watch_compiler::options::{Conventions, Stage};

#[test]
fn a_less_than_opens_arguments_only_after_a_template() {
    let call = "return f < 1 > (2);";
    assert_eq!(result("template<int N> int f(int x) { return 10 * N + x; }", call), 12);
    assert_eq!(result("static const int f = 0;", call), 0);
    assert_eq!(
        result("template<int N> struct A { static const int n = N; };", "return A<(8 >> 1)>::n;"),
        4
    );
}

#[test]
fn mistakes_in_templates_are_reported_where_they_can_be_mended() {
    check(
        "template<typename T> T f(T x) {
            return x.missing; // error: unknown_member
        }
        template<typename T> struct Box { T held; };
        template<typename T> T same(T a, T b) { return a; }
        void g(int i, float x) {
            f(i);
            Box<void> nothing; // error: invalid_type
            Box<1> one; // error: template_mismatch
            Box<int, int> two; // error: template_mismatch
            Box<i> late; // error: expected_constant
            same(i, x); // error: no_overload
        }",
    );
    check(
        "template<class A, class B> struct P {};
        template<class A> struct P<A, int> {};
        template<class B> struct P<int, B> {};
        static P<int, int> p; // error: ambiguous_specialization",
    );
    check(
        "template<class T> int f(T x);
        template<class T> float f(T x) { return x; }
        static int n = f(1); // error: ambiguous_call",
    );
    check("template<class T> struct B {};\nB<B B<int>> b; // error: syntax");
    check("static_assert(sizeof(int) == 8, \"why\"); // error: failed_assertion");
}

#[test]
fn templates_that_do_not_end_are_refused() {
    let thread = std::thread::Builder::new().stack_size(8 << 20);
    thread.spawn(check_endless_templates).unwrap().join().unwrap();
}

fn check_endless_templates() {
    check(
        "template<int N> struct Up { static const int n = Up<N + 1>::n; };
        static const int n = Up<0>::n; // error: endless_template",
    );
    check(
        "template<class A, class B> struct Two {};
        template<class T> struct Wide { typedef typename Wide<Two<T, T> >::type type; };
        Wide<int>::type wide; // error: endless_template",
    );
    check(
        "template<int N> int up() { return up<N + 1>(); } // error: too_many_instances
        int start() { return up<0>(); }",
    );
}

#[test]
fn a_struct_cannot_hold_itself() {
    check("struct S { float a; S s; }; // error: incomplete_type\nstatic S s = (S)0;");
    check("struct S : S {}; // error: incomplete_type");
    check("template<int N> struct A { A<N> a; }; static A<1> a; // error: incomplete_type");
    check("struct S; static S s; // error: incomplete_type");
    assert_eq!(result("struct S; typedef S T; struct S { int a; };", "T t = {3}; return t.a;"), 3);
}

#[test]
fn a_struct_may_be_named_before_its_members_and_like_a_modifier() {
    let late =
        "typedef struct payload T; struct payload { int a; }; int get(payload p) { return p.a; }";
    assert_eq!(result(late, "T t = {4}; payload u = t; return get(u);"), 4);
}

#[test]
fn enums_and_structs_convert_only_by_casts() {
    check(
        "enum Open { A }; enum class Closed { B };
        struct P { int x; }; struct Q { int y; };
        void f(P p) {
            int i = A;
            Open open = 0; // error: type_mismatch
            int j = Closed::B; // error: type_mismatch
            B; // error: undeclared
            Q q = p; // error: type_mismatch
            q = (Q)p;
        }",
    );
}

#[test]
fn a_buffers_matrix_of_integers_is_never_read_in_the_wrong_order() {
    check(
        "struct Nested { bool2x2 inner; };
        cbuffer C { int2x3 columns; row_major int2x3 rows; Nested nested; };
        StructuredBuffer<uint3x3> many;
        void f() {
            int a = rows[1][2];
            int b = columns[1][2]; // error: column_major_integers
            Nested c = nested; // error: column_major_integers
            uint d = many[0][1][2]; // error: column_major_integers
        }",
    );
    let source =
        "cbuffer C { int2x3 unused; float after; }; float main() : SV_Target { return after; }";
    let assembly = assembly_with(source, &hlsl(Stage::Fragment, Conventions::Dxc));
    assert_eq!(lines_with(&assembly, "1 Offset 48").len(), 1);
}

#[test]
fn bit_fields_are_integers_that_fit() {
    check("struct S { float a : 3; }; // error: invalid_type");
    check("struct S { uint a : 33; }; // error: out_of_range");
    check("static uint a : 3; // error: misplaced_modifier");
}

#[test]
fn only_the_min16_types_have_relaxed_precision() {
    let marks = |ty: &str, conventions| {
        let source = format!("float main(float x : A) : SV_Target {{ {ty} y = x; return y * y; }}");
        lines_with(&assembly_with(&source, &hlsl(Stage::Fragment, conventions)), "RelaxedPrecision")
            .len()
    };
    assert_ne!(marks("min16float", Conventions::Dxc), 0);
    assert_eq!(
        [marks("half", Conventions::Dxc), marks("min16float", Conventions::Glslang)],
        [0, 0]
    );
}

#[test]
fn an_array_of_resources_is_passed_with_no_size() {
    let assembly = assembly_with(
        "Texture2D all[]; Texture2D few[2];
        float4 texel(Texture2D list[], uint at) { return list[at][uint2(0, 0)]; }
        float4 main(uint at : A) : SV_Target { return texel(all, at) + texel(few, 1); }",
        &pixel(),
    );
    for array in ["%all ", "%few "] {
        assert!(
            lines_with(&assembly, "OpAccessChain").iter().any(|line| line.contains(array)),
            "{assembly}"
        );
    }
    check_with("void f(float list[]) {} // error: invalid_type\nvoid main() {}", &pixel());
}

#[test]
fn an_instance_is_typed_once_for_all_its_callers() {
    let source = "template<typename T> T twice(T x) { return x * 2; }
        float other(float x) { return twice(x) + 1.0; }
        float main(float x : A) : SV_Target { return twice(x) + other(x); }";
    let mut project = Project::new(&[("a.hlsl", source)]);
    project.compile("a.hlsl", &pixel()).module.unwrap();
    // The template, its instance, the two functions and the wrapper.
    assert_eq!(project.session.take_query_runs()["typed"], 5);
    project.edit("a.hlsl", "1.0", "3.0");
    project.compile("a.hlsl", &pixel()).module.unwrap();
    assert_eq!(project.session.take_query_runs()["typed"], 1);
}

#[test]
fn the_example_of_the_manual_compiles() {
    let page = include_str!("../../../docs/hlsl.md");
    let example = page.split("```").find_map(|block| block.strip_prefix("hlsl")).unwrap();
    check_with(example, &pixel());
}

#[test]
fn a_namespace_must_end() {
    check("namespace open { // error: unclosed_namespace");
    assert_eq!(
        result(
            "namespace a { struct Buffer { int n; }; int f() { Buffer b = {2}; return b.n; } } Buffer<int> b;",
            "return a::f();"
        ),
        2
    );
}
