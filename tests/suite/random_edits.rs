//! After any edit, a watcher, a build from saved state and a cold build have the same outputs.

use crate::support::{Tree, fragment};
use fastrand::Rng;

const FOLDERS: [&str; 3] = ["", "fx/", "fx/deep/"];
const HEADERS: [&str; 2] = ["a.glsl", "b.glsl"];

/// A project that stays free of errors, since a unit with errors keeps a module that a cold build
/// does not have.
struct Project {
    tree: Tree,
    random: Rng,
}

impl Project {
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.random.usize(..items.len())]
    }

    fn save(&mut self, name: &str, text: &str) {
        if self.random.bool() {
            self.tree.write(name, text);
        } else {
            self.tree.write("draft", text);
            self.tree.rename("draft", name);
        }
    }

    fn shader_name(&mut self) -> String {
        format!("s/{}{}.frag", self.pick(&FOLDERS), self.random.u8(..4))
    }

    fn write_shader(&mut self) {
        let (name, header) = (self.shader_name(), self.pick(&HEADERS));
        let value = format!("value() * {}.0 + BASE", self.random.u8(1..4));
        self.save(&name, &fragment(&format!("#include \"{header}\""), &value));
    }

    fn write_header(&mut self, folder: &str, name: &str) {
        let remark = "// A remark.\n".repeat(self.random.usize(..3));
        let (near, far) = (self.random.u8(..3), self.random.u8(..3));
        let text = format!(
            "{remark}float value() {{\n#ifdef FOG\nreturn {near}.5 * FOG;\n#endif\nreturn {far}.25;\n}}\n"
        );
        self.save(&format!("{folder}{name}"), &text);
    }

    fn write_manifest(&mut self) {
        let output = [
            "",
            "pack = 'all.pack'",
            "pack = '{name}.pack', modules = true",
            "c = 'all.h', reflection = true",
        ];
        let text = format!(
            "include = {}\ndefines.BASE = {}.0\noutput = {{ {} }}\n[[shader]]\nfiles = '{}'\naxes.FOG = {}\n",
            self.pick(&["['../near', '../far']", "['../far', '../near']"]),
            self.random.u8(..2),
            self.pick(&output),
            self.pick(&["**", "**", "fx/**"]),
            self.pick(&["[false]", "[false, 1]", "[1, 2, 3]"]),
        );
        self.save("s/shaders.toml", &text);
    }

    fn edit(&mut self) {
        let (shader, header) = (self.shader_name(), self.pick(&HEADERS));
        let shadowing = self.pick(&["near/", "s/", "s/fx/"]);
        match self.random.u8(..12) {
            0 | 1 => self.write_manifest(),
            2 | 3 => self.write_header("far/", header),
            4 => self.write_header(shadowing, header),
            5 if self.tree.has(&format!("{shadowing}{header}")) => {
                self.tree.remove(&format!("{shadowing}{header}"))
            }
            6 if self.tree.has(&shader) => self.tree.remove(&shader),
            7 if self.tree.has(&shader) => {
                let to = self.shader_name();
                self.tree.rename(&shader, &to);
            }
            8 if self.tree.has("s/moved") => self.tree.remove("s/moved"),
            9 if self.tree.has("s/fx") && !self.tree.has("s/moved") => {
                self.tree.rename("s/fx", "s/moved")
            }
            _ => self.write_shader(),
        }
    }
}

#[test]
fn watching_and_restarted_builds_equal_a_cold_build() {
    // SEEDS=100 searches further.
    let seeds = std::env::var("SEEDS").map_or(8, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut project = Project { tree: Tree::new(&[]), random: Rng::with_seed(seed) };
        HEADERS.iter().for_each(|name| project.write_header("far/", name));
        (0..4).for_each(|_| project.write_shader());
        project.write_manifest();
        let watcher = project.tree.watch("s --out watched");
        for step in 0..40 {
            println!("seed {seed}, step {step}");
            (0..project.random.u8(1..3)).for_each(|_| project.edit());
            let tree = &project.tree;
            tree.build(&format!("s --out cold{step}"));
            let cold = tree.files(&format!("cold{step}"));
            tree.build("s --out restarted");
            assert!(
                tree.files("restarted") == cold,
                "{:?} are not {:?}",
                tree.names("restarted"),
                cold.keys()
            );
            watcher.until(|| tree.files("watched") == cold);
        }
    }
}
