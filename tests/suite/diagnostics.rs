//! How problems are shown.

use crate::support::{Tree, assert_has, fragment};

fn shared_header() -> Tree {
    Tree::new(&[
        (
            "s/common.glsl",
            "const float bright = 1.0;\n#define GLOW brihgt\nfloat glow() { return GLOW; }\n",
        ),
        ("s/a.frag", &fragment("#include \"common.glsl\"", "glow()")),
        ("s/deep/b.frag", &fragment("#include \"../common.glsl\"", "glow()")),
    ])
}

#[test]
fn an_error_in_a_shared_header_is_said_once_with_its_context() {
    let said = shared_header().run(1, "check s").stderr;
    assert_eq!(said.matches("error[").count(), 1, "{said}");
    assert_has(
        &said,
        &[
            "s/common.glsl:3:23",
            "float glow() { return GLOW; }",
            "did you mean `bright`?",
            "in the macro `GLOW`",
            "included from s/a.frag:2",
            "in 2 shaders: s/a.frag and s/deep/b.frag",
        ],
    );
}

#[test]
fn the_short_form_is_one_line() {
    let said = shared_header().run(1, "check s --message-format short").stderr;
    assert!(said.starts_with("s/common.glsl:3:23: error: ") && said.lines().count() == 1, "{said}");
}

#[test]
fn the_json_form_has_the_places() {
    let run = shared_header().run(1, "check s --message-format json");
    let [diagnostic] = &run.json("diagnostic")[..] else { panic!("{run:?}") };
    assert_eq!(diagnostic["location"]["file"], "s/common.glsl");
    assert_eq!(diagnostic["location"]["line"], 3);
    assert_eq!(diagnostic["expansions"][0]["macro"], "GLOW");
    assert_eq!(diagnostic["included_from"][0]["file"], "s/a.frag");
    assert_eq!(run.json("summary")[0]["failed"], 2);
}

#[test]
fn an_error_of_some_permutations_comes_with_its_condition_and_a_command() {
    let tree = Tree::new(&[(
        "a.frag",
        &fragment("#if defined SKINNED && SHADOWS > 0 && !defined FOG\n#error no\n#endif", "1.0"),
    )]);
    let run = tree.run(1, "build -D 'SKINNED={,1}' -D 'SHADOWS={0,1,2}' -D 'FOG={,1}' -D 'OTHER={0,1}' --message-format json");
    let [diagnostic] = &run.json("diagnostic")[..] else { panic!("{run:?}") };
    assert_eq!((&diagnostic["units"], &diagnostic["of"]), (&4.into(), &24.into()));
    assert_eq!(diagnostic["condition"], "FOG not defined and SHADOWS=1 or 2 and SKINNED=1");

    let command = diagnostic["reproduce"].as_str().unwrap().strip_prefix("shaderc-watch ").unwrap();
    let again = tree.run(1, command);
    assert_has(&again.stdout, &["1 module checked, 1 failed"]);
    assert_has(&again.stderr, &["#error no"]);
}

#[test]
fn lints_are_for_the_native_commands_only() {
    let tree =
        Tree::new(&[("a.frag", &fragment("float f() { float unset; return unset; }", "f()"))]);
    assert_has(&tree.run(0, "check").stderr, &["warning[", "unset"]);
    assert_eq!(tree.run(0, "glslc a.frag").stderr, "");
}
