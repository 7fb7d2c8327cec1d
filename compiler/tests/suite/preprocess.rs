//! The preprocessor, and files as people save them.

use crate::support::{Project, check, check_with, compile_with, options, request};
use shaderc_watch_compiler::options::{Macro, Options, Stage, Target};
use shaderc_watch_compiler::session::{Compiled, Source};

const MAIN: &str = "#version 450\n#include \"a.glsl\"\nvoid main() {}\n";

/// The preprocessed text of `main`, less its directives and with single spaces.
#[track_caller]
fn expanded_in(project: &Project, options: &Options) -> String {
    let result = project.session.preprocess(&request("main", options)).unwrap();
    let text = result.text.unwrap_or_else(|| panic!("{:#?}", result.diagnostics));
    let code = text.lines().filter(|line| !line.starts_with('#'));
    code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn expanded(source: &str) -> String {
    let source = format!("#version 450\n{source}");
    expanded_in(&Project::new(&[("main", &source)]), &options(|_| {}))
}

fn codes(compiled: &Compiled) -> Vec<&str> {
    compiled.diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
}

#[test]
fn macros_are_rescanned_with_what_follows() {
    assert_eq!(expanded("#define F(x) x + 1\n#define G F\nG(2) F"), "2 + 1 F");
    assert_eq!(expanded("#define F(a, b) b a\nF((1, 2),\nF(3, 4))"), "4 3 (1, 2)");
    assert_eq!(expanded("#define F (x) x\n#define E()\nF E() y"), "(x) x y");
}

#[test]
fn a_macro_is_not_expanded_inside_itself() {
    assert_eq!(expanded("#define a a b\n#define b a\n#define I(x) x\nI(I(a))"), "a a");
    assert_eq!(expanded("#define f(x) x * g\n#define g(x) f(x)\nf(2)(9)"), "2 * 9 * g");
}

#[test]
fn keywords_can_be_macros() {
    assert_eq!(expanded("float\n#define float int\nfloat\n#undef float\nfloat"), "float int float");
}

#[test]
fn pasting_joins_arguments_as_written() {
    let macros = "#define P(a, b) a ## b\n#define Q(a, b) P(a, b)\n#define X y\n#define XX z\n";
    let uses = "P(X, X) Q(X, X) P(image, 2D) P(+, =) P(, k) P(k, ) P(1, u) P(__LINE, __)";
    assert_eq!(expanded(&format!("{macros}{uses}")), "z yy image2D += k k 1u 6");
}

#[test]
fn stringizing_keeps_the_spacing() {
    assert_eq!(expanded("#define S(x) #x\nS(a  +b \"c\")"), r#""a +b \"c\"""#);
}

#[test]
fn conditions_follow_c() {
    for (condition, holds) in [
        ("1 + 2 * 3 == 7 && (1 << 4 | 1) == 0x11", true),
        ("-1 < 0 && ~0 == -1 && 010 == 8 && 7 % 4 == 3", true),
        ("defined A && defined(F) && !defined(B)", true),
        ("defined(B) || defined(C)", false),
        ("defined(B) || defined(A) && 0", false),
        ("F(A) == 6", true),
        ("UNKNOWN", false),
        ("0 && 1 / 0", false),
    ] {
        let source =
            format!("#define A 3\n#define F(x) x * 2\n#if {condition}\n1\n#else\n0\n#endif");
        assert_eq!(expanded(&source), u8::from(holds).to_string(), "{condition}");
    }
}

#[test]
fn only_the_first_true_group_is_read() {
    let source = "#if 0\n#if 1\na\n#else\n' @ 09\n#nonsense\n#endif\n#elif 1\nb\n#elif 1 / 0\nc\n#else\nd\n#endif\ne";
    assert_eq!(expanded(source), "b e");
}

#[test]
fn predefined_macros_follow_profile_stage_and_target() {
    let names =
        "__VERSION__ GL_ES GL_core_profile VULKAN GL_SPIRV GL_COMPUTE_SHADER GL_EXT_ray_query";
    let expand = |version, target| {
        let project = Project::new(&[("main", &format!("#version {version}\n{names}"))]);
        expanded_in(&project, &options(|o| (o.target, o.stage) = (target, Some(Stage::Compute))))
    };
    assert_eq!(expand("460", Target::OPENGL), "460 GL_ES 1 VULKAN 100 1 1");
    assert_eq!(
        expand("310 es", Target::vulkan(0)),
        "310 1 GL_core_profile 100 GL_SPIRV GL_COMPUTE_SHADER GL_EXT_ray_query"
    );
}

#[test]
fn macros_of_the_command_line_apply_in_order() {
    let define = |name: &str, value: &str| Macro::Define { name: name.into(), value: value.into() };
    let macros = vec![
        define("A", "1"),
        define("A", "2"),
        define("F(x)", "x\n#error"),
        define("B", ""),
        Macro::Undefine { name: "B".into() },
        define("G(x)", "-x"),
    ];
    let project = Project::new(&[("main", "#version 450\nA B G(A)")]);
    let result = project.compile("main", &options(|o| o.preprocessor.macros = macros.clone()));
    assert_eq!(result.diagnostics[0].code, "misplaced_stringize", "a value starts no directive");
    let macros = [&macros[..2], &macros[3..]].concat();
    assert_eq!(expanded_in(&project, &options(|o| o.preprocessor.macros = macros)), "2 B - 2");
}

#[test]
fn line_directives_renumber_and_rename() {
    let source =
        "__LINE__\n#line 4 * 10\n__LINE__\n#line 7 \"x\"\n\n__LINE__ __FILE__\n#line 1 3\n__FILE__";
    assert_eq!(expanded(source), "2 40 8 \"x\" 3");
}

#[test]
fn lines_are_continued_anywhere() {
    assert_eq!(expanded("fo\\\no +\\\r\n= 1\\\n2 // a\\\nb\n__LINE__"), "foo += 12 7");
}

#[test]
fn each_bad_directive_is_reported() {
    check(
        "#defin A // error: unknown_directive
        #define // error: malformed_directive
        #define F(a, a) a // error: repeated_macro_parameter
        #define GL_MINE 1 // error: reserved_macro_name
        #define a__b // warning: double_underscore_macro
        #define B a+b
        #define B a+b
        #define B a + b // error: macro_redefined
        #undef B C // error: trailing_tokens
        #if 1 + // error: bad_condition
        #elif 1 / 0 // error: condition_divides_by_zero
        #else
        #else // error: after_else
        #endif
        #endif // error: unmatched_directive
        #error don't // error: error_directive
        #version 450 // error: misplaced_version
        #extension GL_no_such : require // error: unsupported_extension
        #extension GL_no_such : enable // warning: ignored_extension
        #extension all : enable // error: all_extensions_enabled
        #pragma whatever it is
        void main() {}",
    );
}

#[test]
fn nothing_is_reported_after_text_was_lost() {
    check("#include \"gone\" // error: include_not_found\nvoid main() { from_the_header(); }");
    check("#define F(a) a\nvoid main() { int x = F(1, 2); } // error: macro_arguments");
    check("#define F(a) a\nvoid main() { F(1; } // error: unclosed_macro_call");
    check("#ifdef A\nvoid main() {} // error: missing_endif");
    check("int a = before; // error: undeclared\n#include <gone> // error: include_not_found");
    check("void main() { /* // error: unclosed_comment\n}");
}

#[test]
fn versions_must_suit_spirv_and_the_stage() {
    check("#version 120 // error: unsupported_version\nvoid main() {}");
    check("#version 310 // error: version_needs_es\nvoid main() {}");
    check("#version 450 compatibility // warning: compatibility_profile\nvoid main() {}");
    check("\n#version 310 es // error: late_es_version\nvoid main() {}");
    check(
        "#version 330 // error: stage_not_in_version\n#pragma shader_stage(compute)\nvoid main() {}",
    );
    let project = Project::new(&[("main", "void main() {}")]);
    assert_eq!(codes(&project.compile("main", &options(|_| {}))), ["missing_version"]);
}

#[test]
fn an_extension_can_need_a_newer_target() {
    let source =
        "#extension GL_EXT_ray_tracing : require // error: extension_needs_spirv\nvoid main() {}";
    check_with(source, &options(|o| o.target = Target::vulkan(1)));
}

#[test]
fn a_word_is_a_keyword_only_while_its_extension_is_on() {
    check(
        "void before() { int int64_t; }
        #extension GL_EXT_shader_subgroup_extended_types_int64 : require
        void during() { int64_t x; }
        #extension all : disable
        void main() { int int64_t; }",
    );
}

#[test]
fn the_option_outranks_the_pragma_which_outranks_the_default() {
    let source = "#pragma shader_stage(vertex)\nvoid main() {}";
    assert_eq!(check(source).stage, Some(Stage::Vertex));
    let forced = options(|o| o.stage = Some(Stage::Compute));
    assert_eq!(check_with(source, &forced).stage, Some(Stage::Compute));
}

#[test]
fn quoted_includes_are_looked_for_beside_their_file_first() {
    let project = Project::new(&[
        ("main", "#version 450\n#include \"sub\\a\"\n#include <b>"),
        ("sub/a", "#include \"b\"\n#include \"c\""),
        ("sub/b", "beside"),
        ("lib/b", "library"),
        ("lib/c", "fallback"),
    ]);
    let options = options(|o| o.preprocessor.include_paths.push("lib".into()));
    assert_eq!(expanded_in(&project, &options), "beside fallback library");
    let dependencies = project.compile("main", &options).dependencies;
    let seen = dependencies.iter().map(|d| (d.typed.to_str().unwrap(), d.fingerprint.is_some()));
    let expected = [
        ("main", true),
        ("sub/a", true),
        ("sub/b", true),
        ("sub/c", false),
        ("lib/c", true),
        ("lib/b", true),
    ];
    assert_eq!(seen.collect::<Vec<_>>(), expected);
}

#[test]
fn pragma_once_knows_a_file_by_any_path_but_not_its_copy() {
    let header = "#pragma once\nx";
    let main = "#version 450\n#include \"a\"\n#include \"sub/../a\"\n#include \"copy\"";
    let project = Project::new(&[("main", main), ("a", header), ("copy", header)]);
    assert_eq!(expanded_in(&project, &options(|_| {})), "x x");
}

#[test]
fn a_wrong_letter_case_is_named() {
    let main = "#version 450\n#include \"lib/fog.glsl\"";
    let project = Project::new(&[("main", main), ("Lib/Fog.glsl", "")]);
    let help = project.compile("main", &options(|_| {})).diagnostics.remove(0).help.unwrap();
    assert!(help.contains("Fog.glsl differs only in letter case"), "{help}");
}

#[test]
fn a_diagnostic_shows_the_way_through_includes_and_macros() {
    let header = "#define INNER 1 + ;\n#define OUTER INNER\n\t/* é */ int x = OUTER";
    let project = Project::new(&[("main", MAIN), ("a.glsl", header)]);
    let [found] = &project.compile("main", &options(|_| {})).diagnostics[..] else { panic!() };
    let at = found.location.as_ref().unwrap();
    assert_eq!((at.path.to_str(), at.line, at.column), (Some("a.glsl"), 3, 18));
    assert_eq!(&at.text[at.span.clone()], "OUTER");
    let macros: Vec<_> = found.expansions.iter().map(|(name, at)| (&name[..], at.line)).collect();
    assert_eq!(macros, [("OUTER", 2), ("INNER", 1)]);
    assert_eq!(found.included_from.iter().map(|at| at.line).collect::<Vec<_>>(), [2]);
}

#[test]
fn preprocessed_text_compiles_with_the_same_lines() {
    let header = "#extension GL_EXT_shader_16bit_storage : require\n\nint x = 1 - -1 + missing;";
    let project = Project::new(&[("main", MAIN), ("a.glsl", header)]);
    let mut request = request("main", &options(|_| {}));
    let text = project.session.preprocess(&request).unwrap().text.unwrap();
    request.sources = vec![Source::Text { name: "buffer".into(), bytes: text.as_bytes().into() }];
    let [found] = &project.session.compile(&request).unwrap().diagnostics[..] else { panic!() };
    let at = found.location.as_ref().unwrap();
    assert_eq!((at.renamed.as_deref(), at.line), (Some("a.glsl"), 3));
}

#[test]
fn files_as_people_save_them_give_the_clean_result() {
    let clean =
        "#define V \\\n 2.0\n// note\nlayout(location = 0) out float c;\nvoid f() { c = V; }\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}").encode_utf16().flat_map(order).collect()
    };
    let commented = |bytes: &[u8]| {
        let (before, after) = clean.split_once("note").unwrap();
        [before.as_bytes(), bytes, after.as_bytes()].concat()
    };
    let mut project = Project::new(&[("main", &MAIN.replace("{}", "{ f(); }")), ("a.glsl", clean)]);
    let expected = project.compile("main", &options(|_| {})).module.unwrap();
    let variants: [Vec<u8>; 8] = [
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        format!("\u{feff}{clean}").into(),
        clean.trim_end().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        commented(b"caf\xe9"),
        // In Shift-JIS, this character ends in the byte of a backslash.
        commented(b"\x95\x5c"),
    ];
    for (index, variant) in variants.into_iter().enumerate() {
        project.write("a.glsl", variant);
        let module = project.compile("main", &options(|_| {})).module;
        assert_eq!(module.as_ref(), Some(&expected), "variant {index}");
    }
}

#[test]
fn runaway_input_is_refused() {
    let refusal = |source: &str| compile_with(source, &Options::default()).diagnostics[0].code;
    let doubling: String = (0..40).map(|n| format!("#define M{} M{n} M{n}\n", n + 1)).collect();
    assert_eq!(refusal(&(doubling + "M40")), "expansion_too_long");
    let calls = format!("#define F(x) x\n{}1{}", "F(".repeat(300), ")".repeat(300));
    assert_eq!(refusal(&calls), "macros_too_deep");
    assert_eq!(refusal(&format!("#if {}1\n#endif", "(".repeat(300))), "condition_too_deep");
    assert_eq!(refusal("#include \"shader.glsl\""), "includes_too_deep");
}
