//! Users' names and values stay text, in files that we generate and on the terminal.

use crate::support::{Tree, assert_has, fragment};

/// Each would end a string, a comment or a line somewhere, or steer a terminal.
const VALUES: &str =
    r#"['"; int x = "', "*/ x", '\', "??/", "\u001b[2J", "\u202e", "{}%s$(x)", "../..", "é"]"#;

fn tree(output: &str) -> Tree {
    let manifest = format!(
        "out = 'out'\noutput = {{ {output} }}\n[[shader]]\nfiles = 'a.frag'\n[shader.axes.A]\n{}",
        values()
            .iter()
            .map(|value| format!("{} = {{}}\n", toml::Value::from(&**value)))
            .collect::<String>()
    );
    Tree::new(&[("a.frag", &fragment("", "1.0")), ("shaders.toml", &manifest)])
}

fn values() -> Vec<String> {
    VALUES.parse::<toml::Value>().unwrap().try_into().unwrap()
}

fn keys() -> Vec<String> {
    let mut keys: Vec<_> = values().iter().map(|value| format!("a.frag:A={value}")).collect();
    keys.sort();
    keys
}

#[cfg(unix)]
#[test]
fn keys_come_back_from_generated_c() {
    let tree = tree("c = '2 \"my*.h'");
    tree.build("");
    tree.rename("out/2 \"my*.h", "all.h");
    tree.write(
        "main.c",
        "#include \"all.h\"\n#include <stdio.h>\nint main(void) {
            for (const shaders_2__my__module *it = shaders_2__my__modules; it->key; it++)
                if (shaders_2__my__find(it->key) == it) puts(it->key);
        }\n",
    );
    let printed = tree.output_of(&["cc", "-std=c99", "-pedantic", "-Wall", "-Werror"], "main.c");
    assert_eq!(Vec::from_iter(String::from_utf8(printed).unwrap().lines()), keys());
}

#[test]
fn keys_come_back_from_generated_rust() {
    let tree = tree("rust = 'all.rs'");
    tree.build("");
    let main = "fn main() { for (key, _) in MODULES { find(key).unwrap(); println!(\"{key}\"); } }";
    tree.write("main.rs", format!("include!(\"out/all.rs\");\n{main}"));
    let printed = tree.output_of(&["rustc", "--edition=2024", "-Dwarnings"], "main.rs");
    assert_eq!(Vec::from_iter(String::from_utf8(printed).unwrap().lines()), keys());
}

#[test]
fn keys_come_back_from_json_and_files_stay_in_their_folder() {
    let tree = tree("reflection = true");
    tree.build("");
    let key = |json: &[u8]| {
        serde_json::from_slice::<serde_json::Value>(json).unwrap()["key"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let files = tree.files("out");
    assert!(files.keys().all(|name| !name.contains('/')) && files.len() == 2 * keys().len());
    let reflected = files.iter().filter(|file| file.0.ends_with(".json")).map(|file| key(file.1));
    let listed = tree.run(0, "list --json").stdout;
    for mut found in
        [Vec::from_iter(reflected), listed.lines().map(|line| key(line.as_bytes())).collect()]
    {
        found.sort();
        assert_eq!(found, keys());
    }
}

#[test]
fn nothing_steers_the_terminal() {
    let tree = tree("");
    tree.write("a.frag", fragment("#error \u{1b}[2J \u{9b} \u{202e} \u{7}\rfloat x;", "1.0"));
    let commands = ["check", "check --message-format short", "check --stats", "list", "explain"];
    for args in commands.into_iter().chain(["glslc a.frag", "check --profile '\u{1b}'"]) {
        let run = tree.run_with_input(args, "");
        let text = run.stdout + &run.stderr;
        assert!(!text.is_empty(), "{args}");
        assert!(
            !text.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{7}', '\r']),
            "{args}: {text:?}"
        );
    }
}

#[test]
fn an_excerpt_of_a_long_line_is_short_and_has_the_right_place() {
    let filler = "/* e */ ".repeat(2000);
    let source =
        fragment(&format!("{}{filler}float x = oops;{filler}", "//\r\n".repeat(500)), "1.0");
    let message = Tree::new(&[("a.frag", &source)]).run(1, "check").stderr;
    assert_has(&message, &["a.frag:502:16011]", "float x = oops;"]);
    assert!(message.len() < 2000, "{message}");
}

#[cfg(unix)]
#[test]
fn names_in_a_depfile_are_one_word_each_and_no_command() {
    for (name, word) in [
        ("a b#c:d$(e)", r"a\ b\#c\:d$$(e)"),
        (r"a\ b", r"a\\\ b"),
        ("a;b|c", "a*b*c"),
        ("a\nb:\n\tc", r"a*b\:**c"),
        ("a!=b", "a*=b"),
    ] {
        let tree = Tree::new(&[(&format!("{name}.frag"), &fragment("", "1.0"))]);
        tree.build("--depfiles");
        let root = tree.path("").canonicalize().unwrap();
        let rule = tree.text(&format!("{name}.frag.spv.d")).replace(root.to_str().unwrap(), "");
        assert_eq!(rule, format!("/{word}.frag.spv: /{word}.frag\n"));
    }
}

#[test]
fn a_value_that_is_left_out_cannot_lead_out_of_the_folder() {
    for name in ["{permutation}/a.spv", ".{permutation}./a.spv"] {
        let manifest =
            format!("shader = [{{ files = '*', axes.A = [1, false], output = '{name}' }}]");
        let tree = Tree::new(&[("a.frag", &fragment("", "1.0")), ("shaders.toml", &manifest)]);
        assert_has(&tree.run(1, "list").stderr, &["not a file inside the output folder"]);
    }
}

#[test]
fn a_value_cannot_pose_as_another_key() {
    let manifest = "output.pack = 'p'\nshader = [{ files = '*', axes = { A = [1, '1,B=2'], B = [false, 2] } }]";
    let tree = Tree::new(&[("a.frag", &fragment("", "1.0")), ("shaders.toml", manifest)]);
    assert_has(&tree.run(1, "build").stderr, &["two units have the key `a.frag:A=1,B=2`"]);
}
