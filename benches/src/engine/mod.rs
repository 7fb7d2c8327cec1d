//! A seeded engine tree of any size: the uber-shader of `assets/`, a library of graph nodes, and as
//! many generated materials as it takes, each permuted over the same features.

mod material;
pub mod sharing;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use crate::unit::{Level, Unit, copy_tree, project_path};

/// Each feature, with its value when it is on.
const FEATURES: [(&str, u32); 8] = [
    ("NORMAL_MAP", 1),
    ("VERTEX_COLOR", 1),
    ("LIGHTMAP", 1),
    ("EMISSIVE", 1),
    ("CLEARCOAT", 1),
    ("SHEEN", 1),
    ("SUBSURFACE", 1),
    ("SHADOWS", 2),
];

pub const PERMUTATIONS_PER_MATERIAL: usize = 1 << FEATURES.len();

#[derive(Clone, Copy, clap::Args)]
pub struct Shape {
    /// How many modules the tree has; all differ
    #[arg(long, default_value_t = 4096, value_parser = clap::value_parser!(u32).range(1..))]
    pub permutations: u32,
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    #[arg(long, value_enum, default_value_t)]
    pub level: Level,
}

pub struct Tree {
    pub root: PathBuf,
    /// Those of one material are together.
    pub units: Vec<Unit>,
    /// The part of a manifest that names them.
    pub entries: String,
}

impl Tree {
    /// Writes the sources, a `compile_commands.json` and a `shaders.toml` of the same units.
    pub fn generate(root: &Path, shape: Shape) -> Result<Tree> {
        Tree::write(root, shape, &["assets/include", "benches/engine"], material::generate)
    }

    pub fn generate_hlsl(root: &Path, shape: Shape) -> Result<Tree> {
        Tree::write(root, shape, &["benches/engine-hlsl"], |_, random| {
            material::generate_hlsl(random)
        })
    }

    pub fn empty(root: &Path) -> Result<Tree> {
        let tree =
            Tree { root: std::path::absolute(root)?, units: Vec::new(), entries: String::new() };
        fs::create_dir_all(tree.modules())?;
        Ok(tree)
    }

    fn write(
        root: &Path,
        shape: Shape,
        headers: &[&str],
        material: fn(usize, &mut fastrand::Rng) -> (&'static str, String),
    ) -> Result<Tree> {
        fs::create_dir_all(root.join("materials"))?;
        let mut tree = Tree::empty(root)?;
        headers.iter().try_for_each(|folder| copy_tree(&project_path(folder), &tree.headers()))?;

        tree.entries = "include = [\"include\"]\n".to_owned();
        let mut random = fastrand::Rng::with_seed(shape.seed);
        let total = shape.permutations as usize;
        for index in 0..total.div_ceil(PERMUTATIONS_PER_MATERIAL) {
            let (extension, text) = material(index, &mut random);
            let name = format!("materials/m{index:03}.{extension}");
            fs::write(root.join(&name), text)?;
            let count = PERMUTATIONS_PER_MATERIAL.min(total - tree.units.len());
            tree.entries += &manifest_entries(&name, count);
            for features in 0..count {
                tree.units.push(Unit {
                    file: tree.root.join(&name),
                    headers: Some(tree.headers()),
                    defines: defines(features),
                    level: shape.level,
                    debug: false,
                });
            }
        }
        tree.describe("out")?;
        Ok(tree)
    }

    pub fn headers(&self) -> PathBuf {
        self.root.join("include")
    }

    pub fn database(&self) -> PathBuf {
        self.root.join("compile_commands.json")
    }

    /// Where the compilation database puts the module of the unit at `index`.
    pub fn output(&self, index: usize) -> PathBuf {
        self.modules().join(format!("{index:06}.spv"))
    }

    pub fn modules(&self) -> PathBuf {
        self.root.join("modules")
    }

    /// Writes the compilation database, and a manifest whose modules go to the folder `out`.
    pub fn describe(&self, out: &str) -> Result<()> {
        let Unit { level, debug, .. } = self.units[0];
        let optimize = ["none", "performance", "size"][level as usize];
        let debug = if debug { "debug = \"lines\"\n" } else { "" };
        let manifest = format!(
            "version = 1\nout = \"{out}\"\ntarget = \"vulkan1.2\"\noptimize = \"{optimize}\"\n{debug}{}",
            self.entries
        );
        fs::write(self.root.join("shaders.toml"), manifest)?;
        self.write_database()
    }

    fn write_database(&self) -> Result<()> {
        let entry = |(index, unit): (usize, &Unit)| {
            let [file, output] = [&unit.file, &self.output(index)].map(|p| p.display().to_string());
            let mut arguments = vec!["glslc".to_owned()];
            arguments.extend(unit.flags());
            arguments.extend([file.clone(), "-o".to_owned(), output.clone()]);
            let directory = self.root.display().to_string();
            json!({"directory": directory, "file": file, "output": output, "arguments": arguments})
                .to_string()
        };
        let entries: Vec<_> = self.units.iter().enumerate().map(entry).collect();
        Ok(fs::write(self.database(), format!("[\n{}\n]\n", entries.join(",\n")))?)
    }
}

/// The defines of the permutation that has a bit of `features` set for each feature that is on.
fn defines(features: usize) -> Vec<(String, String)> {
    let value = |bit: usize, on: u32| if features >> bit & 1 == 1 { on } else { 0 };
    let all = FEATURES.iter().enumerate();
    all.map(|(bit, &(name, on))| (name.to_owned(), value(bit, on).to_string())).collect()
}

/// The first `count` permutations of a material, as one cross product for each bit of `count`.
fn manifest_entries(file: &str, count: usize) -> String {
    let mut text = String::new();
    for free in (0..=FEATURES.len()).rev().filter(|bit| count >> bit & 1 == 1) {
        text += &format!("\n[[shader]]\nfiles = [\"{file}\"]\n\n[shader.axes]\n");
        let first = count >> (free + 1) << (free + 1);
        for (bit, (name, fixed)) in defines(first).into_iter().enumerate() {
            let values = if bit < free { format!("0, {}", FEATURES[bit].1) } else { fixed };
            text += &format!("{name} = [{values}]\n");
        }
    }
    text
}
