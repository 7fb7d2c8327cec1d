//! What must hold for any bytes that shaderc-watch reads. `fuzz/run` gives these checks to
//! libFuzzer, and the test below gives them a few seeded mutations.

mod shader;

use std::path::{Path, PathBuf};

pub struct Target {
    pub name: &'static str,
    /// Panics if the bytes show a fault.
    pub check: fn(&[u8]),
    /// Sound inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

pub static TARGETS: &[Target] = &[
    Target { name: "preprocessor", check: shader::preprocess, seeds: shader::macro_seeds },
    Target { name: "glsl", check: shader::compile_glsl, seeds: shader::glsl_seeds },
    Target { name: "hlsl", check: shader::compile_hlsl, seeds: shader::hlsl_seeds },
];

/// The files under a folder of this project, in order.
fn files_under(folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(folder);
    let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().flatten();
    entries.map(walkdir::DirEntry::into_path).filter(|path| path.is_file())
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::TARGETS;

    /// Replaces a short stretch with a stretch of another seed, with a byte, or with nothing.
    fn mutate(seeds: &[Vec<u8>], rng: &mut Rng) -> Vec<u8> {
        let stretch = |length: usize, rng: &mut Rng| {
            let start = rng.usize(..=length);
            start..length.min(start + rng.usize(..12))
        };
        let mut bytes = seeds[rng.usize(..seeds.len())].clone();
        let donor = &seeds[rng.usize(..seeds.len())];
        let new = match rng.u8(..3) {
            0 => donor[stretch(donor.len(), rng)].to_vec(),
            1 => vec![rng.u8(..)],
            _ => Vec::new(),
        };
        bytes.splice(stretch(bytes.len(), rng), new);
        bytes
    }

    #[test]
    fn every_target_survives_mutations_of_its_seeds() {
        for target in TARGETS {
            let (seeds, mut rng) = ((target.seeds)(), Rng::with_seed(0));
            assert!(!seeds.is_empty(), "{} has no seeds", target.name);
            (0..500).for_each(|_| (target.check)(&mutate(&seeds, &mut rng)));
        }
    }
}
