//! How fast our `-O` modules run beside glslc's, over the compute shaders of `assets/` and of the
//! generated tree.

use anyhow::Result;
use shaderc_watch_compiler::options::Stage;

use super::pictures::{PASSES, Pass};
use super::scene::{self, GROUPS};
use crate::engine::{Shape, Tree};
use crate::tools::{Native, reference_module};
use crate::unit::{Level, new_session};

/// One in this many of the generated compute shaders is run.
const STEP: usize = 85;

pub fn run(runs: usize) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let tree =
        Tree::generate(folder.path(), Shape { permutations: 4096, seed: 1, level: Level::O })?;
    let assets =
        PASSES.iter().flat_map(Pass::units).filter(|unit| unit.stage() == Some(Stage::Compute));
    let generated = tree.units.into_iter().filter(|unit| unit.stage() == Some(Stage::Compute));

    let host = Native::vulkan_host()?;
    // The third runs glslc's module again, to show the noise.
    let mut devices = [scene::open(&host)?, scene::open(&host)?, scene::open(&host)?];
    let session = new_session();
    let mut logarithms = Vec::new();
    println!("the fastest of {runs} dispatches\n{:>12}{:>12}{:>8}", "ours", "glslc's", "ratio");
    for unit in assets.chain(generated.step_by(STEP)).map(|unit| unit.at(Level::O)) {
        let (ours, theirs) = (unit.compile(&session)?, reference_module(&unit)?);
        for (device, module) in devices.iter_mut().zip([&ours, &theirs, &theirs]) {
            device.prepare_dispatch(module, GROUPS)?;
        }
        let mut best = [f64::INFINITY; 3];
        for _ in 0..runs {
            for (device, best) in devices.iter_mut().zip(&mut best) {
                *best = best.min(device.run()?);
            }
        }
        let [ours, theirs, again] = best.map(|seconds| seconds * 1e3);
        let name = unit.file.file_name().unwrap_or_default().display();
        let on: Vec<_> =
            unit.definitions().filter(|definition| !definition.ends_with("=0")).collect();
        println!("{ours:9.3} ms{theirs:9.3} ms{:8.3}  {name} {}", ours / theirs, on.join(" "));
        logarithms.push([(ours / theirs).ln(), (again / theirs).ln().abs()]);
    }
    let [ratio, noise] = [0, 1].map(|column| {
        (logarithms.iter().map(|row| row[column]).sum::<f64>() / logarithms.len() as f64).exp()
    });
    println!(
        "our time is {ratio:.3} of glslc's (geometric mean); two timings of one module differ by {:.1}% on average",
        (noise - 1.0) * 100.0
    );
    Ok(())
}
