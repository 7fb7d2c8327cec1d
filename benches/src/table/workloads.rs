//! The rows of the table: what is compiled, and with which options.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::Result;

use super::{Arguments, macros, plain};
use crate::engine::{Shape, Tree};
use crate::unit::{Level, Unit};

pub struct Workload {
    pub name: &'static str,
    /// It is one shader, for the command lines.
    pub is_single: bool,
    /// In shaders, or in lines if it is single.
    size: usize,
    sources: Sources,
}

enum Sources {
    Engine,
    /// Gives a shader from a seed, the size, and whether it is to be HLSL.
    Generated(fn(u64, usize, bool) -> String),
}

pub const WORKLOADS: [Workload; 6] = [
    Workload { name: "an uber-shader", is_single: true, size: 1, sources: Sources::Engine },
    Workload {
        name: "20,000 lines",
        is_single: true,
        size: 20_000,
        sources: Sources::Generated(plain::generate),
    },
    Workload {
        name: "macro-heavy",
        is_single: true,
        size: 400,
        sources: Sources::Generated(macros::generate),
    },
    Workload { name: "4,096 permutations", is_single: false, size: 4096, sources: Sources::Engine },
    Workload {
        name: "5,000 unrelated",
        is_single: false,
        size: 5000,
        sources: Sources::Generated(|seed, _, hlsl| {
            plain::generate(seed, 20 + seed as usize % 200, hlsl)
        }),
    },
    Workload {
        name: "500 macro-heavy",
        is_single: false,
        size: 500,
        sources: Sources::Generated(|seed, _, hlsl| macros::generate(seed, 20, hlsl)),
    },
];

pub struct Setting {
    pub name: &'static str,
    level: Level,
    debug: bool,
    /// Every shader has an error on its last line.
    pub fails: bool,
}

pub const SETTINGS: [Setting; 4] = [
    Setting { name: "-O0", level: Level::O0, debug: false, fails: false },
    Setting { name: "-O", level: Level::O, debug: false, fails: false },
    Setting { name: "-g", level: Level::O0, debug: true, fails: false },
    Setting { name: "errors", level: Level::O0, debug: false, fails: true },
];

impl Workload {
    pub fn write(
        &self,
        root: &Path,
        arguments: &Arguments,
        is_hlsl: bool,
        setting: &Setting,
    ) -> Result<Tree> {
        let size = (self.size * arguments.size).div_ceil(100);
        let shaders = if self.is_single { 1 } else { size };
        let mut tree = match self.sources {
            Sources::Engine => {
                let shape =
                    Shape { permutations: shaders as u32, seed: arguments.seed, level: Level::O0 };
                if is_hlsl {
                    Tree::generate_hlsl(root, shape)
                } else {
                    Tree::generate(root, shape)
                }?
            }
            Sources::Generated(generate) => {
                let mut tree = Tree::empty(root)?;
                let extension = if is_hlsl { "comp.hlsl" } else { "comp" };
                tree.entries = format!("[[shader]]\nfiles = [\"*.{extension}\"]\n");
                for index in 0..shaders as u64 {
                    let file = tree.root.join(format!("{index}.{extension}"));
                    fs::write(&file, generate(arguments.seed << 32 | index, size, is_hlsl))?;
                    tree.units.push(Unit::new(file));
                }
                tree
            }
        };
        for unit in &mut tree.units {
            (unit.level, unit.debug) = (setting.level, setting.debug);
        }
        if setting.fails {
            for units in tree.units.chunk_by(|a, b| a.file == b.file) {
                let mut file = fs::File::options().append(true).open(&units[0].file)?;
                writeln!(file, "\nfloat unfinished() {{ return undeclared; }}")?;
            }
        }
        tree.describe("modules")?;
        Ok(tree)
    }
}
