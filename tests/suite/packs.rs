//! Packs, their readers, embedding, and shards.

use crate::support::{Tree, assert_has, fragment, has_constant};
use shaderc_watch::pack::{Pack, PackError, key};

fn built(output: &str) -> Tree {
    let manifest = format!(
        r#"out = "out"
        output = {{ {output} }}
        shader = [{{ files = "*.frag", axes = {{ A = [1.0, 2.0, 3.0], IDLE = [false, '"??/\\é"'] }} }}]"#
    );
    let tree = Tree::new(&[
        ("shaders.toml", &manifest),
        ("a.frag", &fragment("", "A")),
        ("b.frag", &fragment("", "A + 10.0")),
    ]);
    assert_eq!(tree.build(""), (12, 12));
    tree
}

fn holds(tree: &Tree, key: &str, value: f32) -> bool {
    has_constant(Pack::new(&tree.read("out/all.pack")).unwrap().get(key).unwrap(), value)
}

#[test]
fn a_pack_has_every_module_by_key_and_equal_ones_once() {
    let tree = built("pack = 'all.pack', modules = true");
    let bytes = tree.read("out/all.pack");
    let pack = Pack::new(&bytes).unwrap();
    let module = pack.get("b.frag:A=2.0").unwrap();
    assert_eq!(module, tree.read("out/b.frag.A=2.0.spv"));
    assert!(std::ptr::eq(
        module,
        pack.get(&key("b.frag", &[("IDLE", r#""??/\\é""#), ("A", "2.0")])).unwrap()
    ));
    assert_eq!((pack.iter().count(), pack.get("b.frag")), (12, None));
}

#[test]
fn a_pack_is_updated_from_the_units_that_changed() {
    let tree = built("pack = 'all.pack'");
    assert_eq!(tree.names("out"), ["all.pack"]);
    assert_eq!(tree.build(""), (0, 0));
    tree.write("b.frag", fragment("", "A + 20.0"));
    assert_eq!(tree.build(""), (6, 6));
    tree.build("--out cold");
    assert!(tree.files("out") == tree.files("cold"));

    tree.write("out/all.pack", "damaged");
    assert_eq!(tree.build(""), (12, 12));
    assert!(tree.files("out") == tree.files("cold"));
}

#[test]
fn a_unit_with_errors_keeps_its_module_in_the_pack() {
    let tree = built("pack = 'all.pack'");
    tree.write("a.frag", fragment("", "oops"));
    tree.write("b.frag", fragment("", "A + 20.0"));
    tree.run(1, "build");
    assert!(holds(&tree, "a.frag:A=1.0", 1.0) && holds(&tree, "b.frag:A=1.0", 21.0));
}

#[test]
fn each_shader_can_have_its_own_pack() {
    let tree = built("pack = '{name}.pack'");
    assert_eq!(tree.names("out"), ["a.frag.pack", "b.frag.pack"]);
    tree.remove("a.frag");
    assert_eq!(tree.build(""), (0, 0));
    assert_eq!(tree.names("out"), ["b.frag.pack"]);
}

#[test]
fn the_reader_refuses_damage_and_never_leaves_the_bytes() {
    let good = built("pack = 'all.pack'").read("out/all.pack");
    assert_eq!(Pack::new(b"something else").unwrap_err(), PackError::NotAPack);
    assert!(
        (8..good.len()).all(|size| Pack::new(&good[..size]).unwrap_err() == PackError::Damaged)
    );
    for at in 0..600 {
        let mut bytes = good.clone();
        bytes[at] ^= 0x80;
        match Pack::new(&bytes) {
            Ok(pack) => assert!(pack.iter().all(|(key, module)| pack.get(key) == Some(module))),
            Err(error) => assert_eq!(matches!(error, PackError::Newer(_)), (8..12).contains(&at)),
        }
    }
}

#[test]
fn shards_merge_to_the_bytes_of_one_build() {
    let tree = built("pack = 'all.pack', c = 'all.h'");
    for count in [2, 5, 13] {
        let compiled = (1..=count)
            .map(|number| tree.build(&format!("--shard {number}/{count} --out parts")).0);
        assert_eq!(compiled.sum::<u64>(), 12);
        let packs: Vec<_> =
            (1..=count).rev().map(|number| format!("parts/all.{number}-of-{count}.pack")).collect();
        for name in ["all.pack", "all.h"] {
            tree.run(0, &format!("merge {} -o merged/{name}", packs.join(" ")));
        }
        assert!(tree.files("merged") == tree.files("out"));
    }
}

#[test]
fn a_shard_keeps_a_shaders_permutations_together() {
    let tree = built("");
    tree.write("c.frag", fragment("", "A"));
    tree.write("shaders.toml", "shader = [{ files = '[ab].frag', axes.A = [1, 2, 3, 4, 5] }, { files = 'c.frag', axes.A = [1, 2] }]");
    let listed = tree.run(0, "list --shard 1/2").stdout;
    assert!(
        listed.lines().count() == 5 && listed.lines().all(|line| line.starts_with("a.frag")),
        "{listed}"
    );
}

#[test]
fn packs_that_disagree_are_not_merged() {
    let tree = built("pack = 'all.pack'");
    tree.write("a.frag", fragment("", "-A"));
    tree.build("--out other");
    assert_has(
        &tree.run(1, "merge out/all.pack other/all.pack -o merged").stderr,
        &["different modules for `a.frag:"],
    );
}

/// Rust links through `cc` on Unix, so it is there.
#[cfg(unix)]
#[test]
fn c_finds_the_same_module_in_a_pack_and_embedded() {
    let tree = built("pack = 'all.pack', c = 'all.h', modules = true");
    tree.write("shaderc_watch_pack.h", include_str!("../../driver/pack/shaderc_watch_pack.h"));
    tree.write(
        "main.c",
        r#"#include "shaderc_watch_pack.h"
        #include "out/all.h"
        #include <stdio.h>
        static char bytes[1 << 16];
        int main(void) {
            size_t count = fread(bytes, 1, sizeof bytes, fopen("out/all.pack", "rb")), size;
            swp_pack pack;
            if (swp_open(&pack, bytes, count - 1) != SWP_DAMAGED || swp_open(&pack, bytes, count) != SWP_OK) return 1;
            if (pack.count != 12 || swp_find(&pack, "b.frag", &size) || all_find("b.frag")) return 1;
            for (const all_module *module = all_modules; module->key; module++) {
                const void *code = swp_find(&pack, module->key, &size);
                if (all_find(module->key) != module || size != module->size || memcmp(code, module->code, size)) return 1;
            }
            return !fwrite(all_find("b.frag:A=2.0")->code, all_find("b.frag:A=2.0")->size, 1, stdout);
        }
        "#,
    );
    let printed =
        tree.output_of(&["cc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"], "main.c");
    assert_eq!(printed, tree.read("out/b.frag.A=2.0.spv"));
}

#[test]
fn rust_finds_an_embedded_module() {
    let tree = built("rust = 'all.rs', modules = true");
    tree.write(
        "main.rs",
        r#"include!("out/all.rs");
        fn main() {
            assert!(MODULES.len() == 12 && MODULES.iter().all(|(key, module)| find(key) == Some(module)));
            let bytes: Vec<u8> = find("b.frag:A=2.0").unwrap().iter().flat_map(|word| word.to_le_bytes()).collect();
            std::io::Write::write_all(&mut std::io::stdout(), &bytes).unwrap();
        }"#,
    );
    assert_eq!(
        tree.output_of(&["rustc", "--edition=2024", "-Dwarnings"], "main.rs"),
        tree.read("out/b.frag.A=2.0.spv")
    );
}
