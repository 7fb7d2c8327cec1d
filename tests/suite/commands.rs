//! `--commands`: a compilation database.

use crate::support::{Tree, assert_has, fragment};
use serde_json::{Value, json};

fn tree(entries: Value) -> Tree {
    Tree::new(&[("src/a.frag", &fragment("", "X")), ("build/db.json", &entries.to_string())])
}

#[test]
fn both_forms_are_built_and_other_tools_passed_over() {
    let tree = tree(json!([
        { "directory": "..", "arguments": ["/usr/bin/glslc", "-DX=1.0", "src/a.frag", "-o", "out/1.spv", "-MD"] },
        { "directory": ".", "command": "glslangValidator -V '-DX=1.0 + 1.0' ../src/a.frag -o 2.spv" },
        { "directory": ".", "command": "cd ../src && shaderc-watch glslc -DX=3.0 a.frag -o 3.spv && touch done" },
        { "directory": ".", "command": "cd ../src && shaderc-watch glslc -DX=3.0 a.frag -o 3.spv && touch done" },
        { "directory": ".", "command": "c++ -c glsl.cpp -o glsl.o" },
        { "directory": ".", "command": "" },
    ]));
    assert_eq!(tree.build("--commands build/db.json"), (3, 3));
    assert!(
        tree.holds("out/1.spv", 1.0)
            && tree.holds("build/2.spv", 2.0)
            && tree.holds("src/3.spv", 3.0)
    );
    assert_eq!(tree.text("out/1.spv.d"), "out/1.spv: src/a.frag\n");
    assert_eq!(tree.build("--commands build/db.json"), (0, 0));
    assert_eq!(tree.read("out/1.spv"), tree.run(0, "glslc -DX=1.0 src/a.frag -o -").bytes);
}

#[test]
fn a_faulty_entry_keeps_its_module_and_stops_no_other() {
    let entries = |first: &str, second: &str| {
        json!([
            { "directory": "..", "command": format!("glslc {first} src/a.frag -o 1.spv") },
            { "directory": "..", "command": format!("glslc {second} src/a.frag -o 2.spv") },
        ])
    };
    let tree = tree(entries("-DX=1.0", "-DX=2.0"));
    tree.build("--commands build/db.json");
    tree.write("build/db.json", entries("-frobnicate", "-DX=3.0").to_string());
    assert_has(
        &tree.run(1, "build --commands build/db.json").stderr,
        &["entry 1 of build/db.json", "-frobnicate"],
    );
    assert!(tree.holds("1.spv", 1.0) && tree.holds("2.spv", 3.0));
}

#[test]
fn two_entries_with_one_output_are_refused() {
    let tree = tree(json!([
        { "directory": "..", "command": "glslc -DX=1.0 src/a.frag -o a.spv" },
        { "directory": ".", "command": "glslc -DX=2.0 ../src/a.frag -o ../a.spv" },
    ]));
    assert_has(&tree.run(1, "build --commands build/db.json").stderr, &["would both write a.spv"]);
    assert!(!tree.has("a.spv"));
}

#[test]
fn watching_follows_the_sources_and_the_database() {
    let entries = |value: &str| json!([{ "directory": "..", "command": format!("glslc -DX={value} src/a.frag -o a.spv") }]);
    let tree = tree(entries("1.0"));
    let watcher = tree.watch("watch --commands build/db.json");
    tree.write("src/a.frag", fragment("", "X + 1.0"));
    watcher.until(|| tree.holds("a.spv", 2.0));
    tree.write("build/db.json", entries("5.0").to_string());
    watcher.until(|| tree.holds("a.spv", 6.0));
}
