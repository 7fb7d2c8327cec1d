//! `shaders.toml`.

use crate::support::{Tree, assert_has, fragment};

fn tree(manifest: &str) -> Tree {
    Tree::new(&[
        ("shaders.toml", manifest),
        ("lit.frag", &fragment("", "X")),
        ("fx/blur.frag", &fragment("", "X")),
    ])
}

fn keys(tree: &Tree, args: &str) -> Vec<String> {
    let listed = tree.run(0, &format!("list {args}")).stdout;
    listed.lines().map(|line| line.split('\t').next().unwrap().to_owned()).collect()
}

const AXES: &str = r#"
out = "out"
defines = { X = 9.0 }

[[shader]]
files = "lit.frag"
exclude = [{ QUALITY = "low", SHADOWS = [1, 2] }]
only = [{ SKINNED = false }, { SHADOWS = 2 }]

[shader.axes]
SKINNED = [false, true]
SHADOWS = [0, 1, 2]
QUALITY = { low = {}, high = { X = "1.0 + SHADOWS" } }
"#;

#[test]
fn rules_thin_out_the_cross_product() {
    let tree = tree(AXES);
    let expected = [
        "low,SHADOWS=0",
        "high,SHADOWS=0",
        "high,SHADOWS=1",
        "high,SHADOWS=2",
        "high,SHADOWS=2,SKINNED=1",
    ];
    assert_eq!(keys(&tree, ""), expected.map(|rest| format!("lit.frag:QUALITY={rest}")));
    tree.build("");
    assert!(tree.holds("out/lit.frag.QUALITY=low.SHADOWS=0.spv", 9.0));
    assert!(tree.holds("out/lit.frag.QUALITY=high.SHADOWS=2.SKINNED=1.spv", 3.0));
}

#[test]
fn the_command_line_narrows_and_adds_axes() {
    assert_eq!(
        keys(&tree(AXES), "-D QUALITY=low -D 'TINT={,vec2(1, 2)}'"),
        ["lit.frag:QUALITY=low,SHADOWS=0", "lit.frag:QUALITY=low,SHADOWS=0,TINT=vec2(1, 2)"]
    );
}

#[test]
fn later_layers_win() {
    let tree = tree(
        r#"
        out = "out/{profile}"
        defines = { X = 1.0 }
        default-profile = "quick"
        profile.quick = {}
        profile.ship = { defines = { X = 2.0 } }
        shader = [{ files = "**", skip = "fx/*" }, { files = "fx/*.frag", defines = { X = 3.0 } }]
        "#,
    );
    tree.build("");
    tree.build("--profile ship");
    assert!(tree.holds("out/quick/lit.frag.spv", 1.0) && tree.holds("out/ship/lit.frag.spv", 2.0));
    assert!(tree.holds("out/ship/fx/blur.frag.spv", 3.0));
    tree.build("--profile ship -D X=4.0");
    assert!(tree.holds("out/ship/fx/blur.frag.spv", 4.0));
    assert_has(&tree.run(1, "build --profile shop").stderr, &["did you mean `ship`?"]);
}

#[test]
fn names_come_from_a_template_that_no_value_can_leave() {
    let tree = tree(
        r#"
        out = "out"
        defines = { X = 1.0 }
        output.name = "{dir}/{P}/{stem}_{stage}.spv"
        shader = [{ files = "fx/blur.frag", axes.P = ["..", "/a/b", false] }]
        "#,
    );
    tree.build("");
    assert_eq!(
        tree.names("out"),
        ["fx/%2E./blur_frag.spv", "fx/%2Fa%2Fb/blur_frag.spv", "fx/undefined/blur_frag.spv"]
    );
}

#[test]
fn each_entry_point_is_a_unit() {
    let tree = Tree::new(&[
        (
            "shaders.toml",
            "shader = [{ files = 'two.txt', stage = 'frag', entry = ['day', 'night'] }]",
        ),
        (
            "two.txt",
            "#version 450\nlayout(location = 0) out float c;\nvoid day() { c = 2.0; }\nvoid night() { c = 3.0; }\n",
        ),
    ]);
    tree.build("");
    assert!(tree.holds("two.txt.day.spv", 2.0) && tree.holds("two.txt.night.spv", 3.0));
    assert!(!tree.holds("two.txt.day.spv", 3.0));
}

#[test]
fn faults_are_reported_at_their_place_and_nothing_is_written() {
    let shader = "[[shader]]\nfiles = 'lit.frag'\n";
    let axes: String = (0..25).map(|index| format!("axes.A{index} = [0, 1]\n")).collect();
    for (manifest, expected) in [
        ("\nincldue = []".to_owned(), &["shaders.toml:2:1", "did you mean `include`?"][..]),
        ("target = 'vulkan12'".into(), &["shaders.toml:1:10", "did you mean `vulkan1.2`?"]),
        ("optimize = true".into(), &["shaders.toml:1:12", "none, size, performance"]),
        ("out = ".into(), &["shaders.toml:1:"]),
        ("version = 2".into(), &["version 1 of the manifest, not 2"]),
        ("defines = { 'A B' = 1 }".into(), &["`A B` is not the name of a macro"]),
        ("[[shader]]\nfile = 'lit.frag'".into(), &["shaders.toml:2:1", "did you mean `files`?"]),
        ("[[shader]]".into(), &["needs the key `files`"]),
        (
            "[[shader]]\nfiles = 'lit.farg'".into(),
            &["shaders.toml:2:9", "did you mean `lit.frag`?"],
        ),
        (
            format!("{shader}axes.FOG = [0, 1]\nonly = {{ FGO = 1 }}"),
            &["shaders.toml:4:10", "did you mean `FOG`?"],
        ),
        (
            format!("{shader}axes.FOG = [0, 1]\nonly = {{ FOG = 2 }}"),
            &["shaders.toml:4:16", "`2` is not a value of FOG"],
        ),
        (format!("{shader}axes.FOG = [1, true]"), &["shaders.toml:3:16", "listed twice"]),
        (
            format!("{shader}output = '{{nmae}}.spv'"),
            &["shaders.toml:3:10", "did you mean `name`?"],
        ),
        (format!("{shader}output = '../a.spv'"), &["not a file inside the output folder"]),
        (format!("{shader}output = '{{name}}'"), &["would overwrite the source file lit.frag"]),
        (
            format!("{shader}axes.X = [0, 1]\noutput = 'a.spv'"),
            &["`lit.frag:X=0`", "`lit.frag:X=1`", "both write a.spv"],
        ),
        (format!("{shader}{axes}"), &["more than 16,777,216 combinations"]),
        (
            "pipeline = [{ vertex = 'lit.vert', fragment = 'lit.frag' }]".into(),
            &["no shader is named `lit.vert`"],
        ),
    ] {
        let tree = tree(&manifest);
        assert_has(&tree.run(1, "build --message-format short").stderr, expected);
        assert_eq!(tree.names("").len(), 3, "{manifest}");
    }
}

#[test]
fn too_many_units_are_refused_before_any_is_made() {
    let axes: String = (0..20).map(|index| format!("axes.A{index} = [0, 1]\n")).collect();
    let run = tree(&format!("[[shader]]\nfiles = '**'\n{axes}")).run(1, "build");
    assert_has(&run.stderr, &["more than 1,048,576 units", "shaders.toml:2:9"]);
}

#[test]
fn init_writes_a_manifest_that_builds_the_tree() {
    let tree = Tree::new(&[
        ("a.frag", &fragment("#include <x.glsl>", "X")),
        ("include/x.glsl", "#define X 2.0\n"),
    ]);
    tree.run(0, "init");
    tree.build("");
    assert!(tree.holds("out/debug/a.frag.spv", 2.0));
    tree.write("shaders.toml", "# Mine.");
    tree.run(1, "init");
    assert_eq!(tree.text("shaders.toml"), "# Mine.");
}

#[test]
fn depfiles_stand_beside_their_outputs() {
    let tree = tree(
        "defines.X = 1.0\nout = 'out'\noutput = { depfiles = true, modules = true, pack = 'all.pack' }",
    );
    tree.build("");
    assert_has(&tree.text("out/lit.frag.spv.d"), &["lit.frag.spv: ", "lit.frag\n"]);
    assert_has(&tree.text("out/all.pack.d"), &["all.pack: ", "blur.frag ", "lit.frag\n"]);
    tree.write("shaders.toml", "defines.X = 1.0\nout = 'out'");
    tree.build("");
    assert_eq!(tree.names("out"), ["fx/blur.frag.spv", "lit.frag.spv"]);
}
