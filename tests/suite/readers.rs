//! Seeded damage to manifests, packs and states: a quick version of the fuzz targets.

use crate::support::{Tree, fragment};
use fastrand::Rng;
use shaderc_watch::readers;

const MANIFEST: &str = r#"version = 1
defines = { X = 1.5, 'F(x)' = "x" }
output = { name = "{dir}/{stem}_{stage}{permutation}.spv", pack = "{name}.pack", depfiles = true }
profile.ship = { optimize = "size", register-shifts = { t = 4 } }
pipeline = [{ vertex = "a.vert", fragment = "a.frag" }]
[[shader]]
files = ["**/*.{frag,vert}"]
skip = "fx/[a-c]*"
exclude = [{ A = [false, 1], Q = "low" }]
axes = { A = [false, 1, ".."], Q = { low = { N = 4 }, high = {} } }
"#;

fn damage(good: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = good.to_vec();
    for _ in 0..random.u8(1..4) {
        let (at, other) = (random.usize(..bytes.len()), random.usize(..good.len()));
        match random.u8(..5) {
            0 => bytes[at] ^= 1 << random.u8(..8),
            1 => bytes[at] = random.choice(*b"\0\xff./{}[]*\\").unwrap(),
            2 => bytes.truncate(at + 1),
            3 if at > 0 => drop(bytes.remove(at)),
            _ => drop(bytes.splice(at..at, good[other..].iter().copied().take(random.usize(..12)))),
        }
    }
    bytes
}

/// The reader must survive, and the damage must be such that it both accepts and refuses.
fn try_damage(good: &[u8], read: fn(&[u8]) -> bool) {
    assert!(read(good));
    let mut random = Rng::with_seed(1);
    let accepted = (0..2000).filter(|_| read(&damage(good, &mut random))).count();
    assert!((1..2000).contains(&accepted), "{accepted}");
}

fn built() -> Tree {
    let tree = Tree::new(&[("a.frag", &fragment("", "A"))]);
    tree.build("-D 'A={1.0,2.0,1.00}' --out out --pack all.pack --reflect");
    tree
}

#[test]
fn manifests() {
    try_damage(MANIFEST.as_bytes(), readers::manifest);
}

#[test]
fn packs() {
    try_damage(&built().read("out/all.pack"), readers::pack);
}

#[test]
fn states() {
    let (_, state) = built().files("out/.shaderc-watch").pop_last().unwrap();
    try_damage(&state[16..], readers::state);
}
