//! The command line of DXC, and the shaders of `Test/dxc`, which no test can run.

use crate::support::{Tree, assert_has, has_constant};
use std::fs;

const PIXEL: &str =
    "#include \"value.hlsli\"\nfloat4 shade() : SV_Target { return VALUE * ONE; }\n";
const CALL: &str = "dxc -spirv -T ps_6_0 -E shade -D ONE a.hlsl";

fn tree() -> Tree {
    Tree::new(&[("a.hlsl", PIXEL), ("value.hlsli", "#define VALUE 2.5\n")])
}

/// What follows `// key: ` on each line that has it.
fn marked<'a>(source: &'a str, key: &str) -> Vec<&'a str> {
    let value = |line: &'a str| line.strip_prefix("// ")?.strip_prefix(key)?.strip_prefix(": ");
    source.lines().filter_map(value).collect()
}

/// Whether some line has the pieces between ` .. `, in their order.
fn has_line(listing: &str, pattern: &str) -> bool {
    listing.lines().any(|line| {
        pattern
            .split(" .. ")
            .try_fold(line, |rest, piece| Some(rest.split_once(piece)?.1))
            .is_some()
    })
}

#[test]
fn each_listing_has_the_lines_in_its_shaders_comments() {
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/Test/dxc")).unwrap() {
        let path = entry.unwrap().path();
        let source = fs::read_to_string(&path).unwrap();
        let tree = Tree::new(&[("a.hlsl", &source)]);
        let call = format!("dxc -spirv {} a.hlsl", marked(&source, "dxc")[0]);
        tree.run(0, &format!("{call} -Fo optimised.spv"));
        tree.run(0, &format!("{call} -Od -Fc listing.txt"));
        let listing = tree.text("listing.txt");
        for (key, is_wanted) in [("has", true), ("lacks", false)] {
            for pattern in marked(&source, key) {
                let has = has_line(&listing, pattern);
                assert_eq!(has, is_wanted, "{}: {key}: {pattern}\n{listing}", path.display());
            }
        }
    }
}

#[test]
fn one_call_writes_every_output() {
    let tree = tree();
    let run = tree.run(0, &format!("{CALL} /Fo a.spv -Fh a.h -Fc a.txt -MD -MF a.d"));
    assert_eq!(run.stderr, "");
    assert!(has_constant(&tree.read("a.spv"), 2.5));
    assert_has(&tree.text("a.h"), &["const unsigned char g_shade[] = {\n 0x03, 0x02, 0x23, 0x07,"]);
    assert_has(&tree.text("a.txt"), &["\"shade\"", "\"out.var.SV_Target\"", "Version: 1.0"]);
    assert_eq!(tree.text("a.d"), "a.spv: a.hlsl value.hlsli\n");
}

#[test]
fn with_no_output_file_it_prints() {
    let tree = tree();
    let printed = |flags: &str| String::from_utf8(tree.run(0, &format!("{CALL} {flags}")).bytes);
    assert_has(&printed("-fspv-entrypoint-name=main").unwrap(), &["Fragment %shade \"main\""]);
    assert_has(&printed("-M").unwrap(), &["a.hlsl value.hlsli"]);
    tree.run(0, &format!("{CALL} -P"));
    assert_has(&tree.text("a.i"), &["2.5"]);
}

#[test]
fn a_faulty_call_says_what_is_wrong_and_writes_nothing() {
    for (args, message) in [
        ("-T ps_6_0 a.hlsl", "does not produce DXIL"),
        ("-spirv a.hlsl", "profile is missing"),
        ("-spirv -T px_6_0 a.hlsl", "invalid value 'px_6_0'"),
        ("-spirv -T ps_6_0 -Fd a.pdb a.hlsl", "concerns DXIL"),
        ("-spirv -T ps_6_0 -enable-16bit-types a.hlsl", "shader model 6.2"),
        ("-spirv -T ps_6_0 -E shade -Fh a.h a.hlsl", "a.hlsl:2:45: error: `ONE` is not declared"),
        ("-spirv -T lib_6_3 -DONE a.hlsl", "no entry point"),
    ] {
        let tree = tree();
        let run = tree.run(1, &format!("dxc {args} -Fo a.spv"));
        assert_eq!(run.stderr.matches(message).count(), 1, "{args}: {}", run.stderr);
        assert!(!tree.has("a.spv"));
    }
}

#[test]
fn a_compilation_database_gives_the_same_module() {
    let tree = tree();
    tree.write("calls.json", format!(r#"[{{"command": "{CALL} -Fo built.spv -Fh built.h"}}]"#));
    tree.run(0, "build --commands calls.json");
    tree.run(0, &format!("{CALL} -Fo alone.spv"));
    assert_eq!(tree.read("built.spv"), tree.read("alone.spv"));
    assert!(tree.has("built.h"));
}

#[test]
fn the_manuals_example_works() {
    let page = include_str!("../../docs/dxc.md");
    let block =
        |language: &str| page.split(&format!("```{language}\n")).nth(1)?.split("```").next();
    let tree = Tree::new(&[("rays.hlsl", block("hlsl").unwrap())]);
    tree.run(0, block("sh").unwrap().trim().strip_prefix("shaderc-watch ").unwrap());
    assert!(tree.has("rays.spv"));
}
