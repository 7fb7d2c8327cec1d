//! Files as people save them give the clean file's result, or a message that names the cause.

use crate::support::{Tree, assert_has, fragment};

const HEADER: &str =
    "#pragma once\n// Note\n#define VALUE \\\n\t2.0\nfloat one() { return 1.0; }\n";
const MANIFEST: &str = "include = ['lib']\n# Note\n[[shader]]\nfiles = '**'\naxes.A = [1, 2]\n";
const DATABASE: &str = r#"[{ "directory": "s",
    "command": "glslc -I lib -DA=1 a.glsl -o ../called/a.spv" }]
"#;

fn shader(includes: &str) -> String {
    fragment(&format!("#pragma shader_stage(fragment)\n{includes}"), "VALUE * A * one()")
}

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes_of).collect()
}

fn with_note(text: &str, note: &[u8]) -> Vec<u8> {
    Vec::from_iter(text.split("Note").map(str::as_bytes)).join(note)
}

type Saver = fn(&str) -> Vec<u8>;

const SAVERS: &[(&str, Saver)] = &[
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("a byte order mark", |text| format!("\u{feff}{text}").into()),
    ("no last newline", |text| text.trim_end().into()),
    ("UTF-16LE", |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
    ("UTF-16BE", |text| utf16(text, u16::to_be_bytes)),
    ("Latin-1", |text| with_note(text, b"caf\xe9")),
    ("Shift-JIS", |text| with_note(text, b"\x93\xfa\x96\x7b\x8c\xea")),
    ("tabs", |text| text.replace(" = ", "\t=\t").into()),
];

fn project(save: Saver) -> Tree {
    let tree = Tree::new(&[]);
    tree.write("s/a.glsl", save(&shader("#include <value.glsl>")));
    tree.write("s/lib/value.glsl", save(HEADER));
    tree.write("s/shaders.toml", save(MANIFEST));
    tree.write("commands.json", save(DATABASE));
    tree
}

fn clean() -> Tree {
    let tree = project(|text| text.into());
    assert_eq!(
        (tree.build("s --out out"), tree.build("--commands commands.json")),
        ((2, 2), (1, 1))
    );
    tree
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let clean = clean();
    for &(form, save) in SAVERS {
        let tree = project(save);
        tree.build("--commands commands.json");
        assert!(tree.files("called") == clean.files("called"), "{form}");
        let watcher = tree.watch("s --out out");
        assert!(tree.files("out") == clean.files("out"), "{form}");
        tree.write("s/lib/value.glsl", save(&HEADER.replace("2.0", "3.0")));
        watcher.until(|| tree.holds("out/a.A=2.spv", 6.0));
    }
}

#[test]
fn paths_may_have_spaces_other_scripts_and_backslashes() {
    let root = "my shaders/Шейдеры";
    let manifest = "out = 'built\\here'\ninclude = '..\\共 通'\ndefines.A = 1\nshader = [{ files = 'fx\\*.glsl' }]";
    let tree = Tree::new(&[
        (&format!("{root}/fx/ö 影.glsl"), &shader("#include \"sub\\väl ue.glsl\"")),
        (&format!("{root}/shaders.toml"), manifest),
        ("my shaders/共 通/sub/väl ue.glsl", HEADER),
    ]);
    let module = format!("{root}/built/here/fx/ö 影.spv");
    let watcher = tree.watch(&format!("'{root}'"));
    assert!(tree.holds(&module, 2.0));
    tree.write("my shaders/共 通/sub/väl ue.glsl", HEADER.replace("2.0", "3.0"));
    watcher.until(|| tree.holds(&module, 3.0));
}

#[test]
fn no_glob_takes_an_editors_files_or_our_own() {
    let tree = Tree::new(&[
        ("a.ps", &fragment("", "1.0")),
        ("shaders.toml", "shader = [{ files = '*', stage = 'frag' }]"),
    ]);
    let endings = ["~", ".bak", ".orig", ".swp", "___jb_tmp___", "~RF12.TMP"];
    let names = endings.map(|ending| format!("a.ps{ending}"));
    for name in names.iter().map(String::as_str).chain([".a.ps.swp", "#a.ps#", ".#a.ps", "._a.ps"])
    {
        tree.write(name, "not a shader");
    }
    assert_eq!(tree.build("--reflect --depfiles"), (1, 1));
    assert_eq!(tree.build("--reflect --depfiles"), (0, 0));
}

#[test]
fn letter_case_is_named_as_the_cause() {
    let tree = Tree::new(&[("Lit.frag", &fragment("", "1.0")), ("sky.FRAG", "")]);
    assert_has(
        &tree.run(0, "check").stderr,
        &["sky.FRAG is passed over because of its letter case"],
    );
    tree.write("shaders.toml", "shader = [{ files = 'lit.frag' }]");
    assert_has(&tree.run(1, "check").stderr, &["`Lit.frag` differs only in letter case"]);
}

#[test]
fn what_is_pasted_into_a_manifest_is_named_as_the_cause() {
    for (manifest, cause) in [
        ("out = \u{201c}out\u{201d}", "curly quote"),
        ("out\u{a0}= 'out'", "non-breaking"),
        ("o\0u\0t\0", "UTF-16"),
        (r#"include = "lib\shared""#, "backslash"),
        (r#"include = "lib\tools""#, "backslash"),
    ] {
        assert_has(&Tree::new(&[("shaders.toml", manifest)]).run(1, "check").stderr, &[cause]);
    }
}

#[cfg(unix)]
#[test]
fn a_header_reached_by_two_paths_is_one_header() {
    let tree = project(|text| text.into());
    std::os::unix::fs::symlink("lib", tree.path("s/alias")).unwrap();
    tree.write(
        "s/a.glsl",
        shader("#include \"alias/value.glsl\"\n#include \"../s/lib/value.glsl\""),
    );
    let watcher = tree.watch("s --out out");
    assert!(tree.files("out") == clean().files("out"));
    tree.write("s/lib/value.glsl", HEADER.replace("2.0", "3.0"));
    watcher.until(|| tree.holds("out/a.A=2.spv", 6.0));
}

#[cfg(unix)]
#[test]
fn links_that_loop_or_dangle_are_passed_over() {
    let tree = project(|text| text.into());
    tree.write("elsewhere/b.frag", "not ours");
    let links = [(".", "here"), ("..", "up"), ("self.frag", "self.frag"), ("nothing", "gone.frag")];
    for (target, name) in links {
        std::os::unix::fs::symlink(target, tree.path("s").join(name)).unwrap();
    }
    assert_eq!(tree.build("s --out out"), (2, 2));
    tree.write("s/a.glsl", shader("#include \"self.frag\""));
    assert_has(&tree.run(1, "build s --out out").stderr, &["symbolic links"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_may_have_any_bytes_in_its_name_and_a_shader_is_told_that_it_may_not() {
    use std::os::unix::ffi::OsStrExt;
    let tree = project(|text| text.into());
    let latin = |name: &[u8]| tree.path("").join(std::ffi::OsStr::from_bytes(name));
    std::fs::rename(tree.path("s"), latin(b"caf\xe9")).unwrap();
    std::os::unix::fs::symlink(latin(b"caf\xe9"), tree.path("s")).unwrap();
    assert_eq!((tree.build("s"), tree.build("s")), ((2, 2), (0, 0)));
    std::fs::write(latin(b"s/th\xe9.frag"), "").unwrap();
    assert_has(&tree.run(1, "build s").stderr, &["is not UTF-8"]);
}
