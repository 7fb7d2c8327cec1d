//! Compile time inside one process, on one thread, beside naga. Each round has a new database, so
//! no shader is compiled twice by one. Both compilers read each file from disk.

use std::hint::black_box;
use std::path::Path;

use anyhow::{Result, ensure};

use super::{median, seconds};
use crate::unit::{Unit, new_session, shaders_under};

/// Compiles the text of a unit.
type Peer = fn(&Unit, &str) -> Result<Vec<u32>>;

#[cfg(feature = "naga")]
const NAGA: Option<Peer> = Some(naga);
#[cfg(not(feature = "naga"))]
const NAGA: Option<Peer> = None;

const NAGA_IS_ABSENT: &str = "naga is left out: build with `--features naga`";

/// Parsing, validation, which its back end needs, and emission.
#[cfg(feature = "naga")]
fn naga(unit: &Unit, text: &str) -> Result<Vec<u32>> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    use shaderc_watch_compiler::options::Stage;

    let stage = match unit.stage() {
        Some(Stage::Vertex) => naga::ShaderStage::Vertex,
        Some(Stage::Fragment) => naga::ShaderStage::Fragment,
        Some(Stage::Compute) => naga::ShaderStage::Compute,
        _ => anyhow::bail!("it lacks the stage"),
    };
    let module = naga::front::glsl::Frontend::default().parse(&stage.into(), text)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
    Ok(naga::back::spv::write_vec(&module, &info, &Default::default(), None)?)
}

fn compile_with(peer: Peer, unit: &Unit) -> Result<Vec<u32>> {
    peer(unit, &std::fs::read_to_string(&unit.file)?)
}

/// Says why naga is not timed on the tree that has `unit`.
pub fn report_whether_naga_takes(unit: &Unit) -> Result<()> {
    let Some(naga) = NAGA else {
        println!("{NAGA_IS_ABSENT}");
        return Ok(());
    };
    let text = unit.preprocess(&new_session())?;
    let lines = text.lines().filter(|line| !line.starts_with('#') || line.starts_with("#version"));
    match naga(unit, &lines.collect::<Vec<_>>().join("\n")) {
        Ok(_) => {
            println!("naga is left out: it has no #include, though it takes the flattened text")
        }
        Err(why) => {
            let why = why.to_string();
            let why = why.lines().next().unwrap_or_default();
            println!("naga is left out: it refuses even the flattened text ({why})");
        }
    }
    Ok(())
}

pub fn run(tree: &Path, runs: usize) -> Result<()> {
    let mut units = shaders_under(tree)?;
    let found = units.len();
    match NAGA {
        Some(naga) => {
            let takes = |unit: &Unit| compile_with(naga, unit).is_ok();
            units.retain(|unit| std::panic::catch_unwind(|| takes(unit)).unwrap_or(false));
        }
        None => println!("{NAGA_IS_ABSENT}"),
    }
    ensure!(!units.is_empty(), "there is no shader that every contestant takes");

    let ours = || {
        let session = new_session();
        units.iter().try_for_each(|unit| unit.compile(&session).map(black_box).map(drop))
    };
    let theirs =
        |peer| units.iter().try_for_each(|unit| compile_with(peer, unit).map(black_box).map(drop));
    let (mut our_times, mut their_times) = (Vec::new(), Vec::new());
    for _ in 0..runs {
        our_times.push(seconds(ours)?);
        their_times.extend(NAGA.map(|naga| seconds(|| theirs(naga))).transpose()?);
    }
    println!("{} of {found} shaders on one thread, median of {runs}", units.len());
    let [ours, theirs] =
        [our_times, their_times].map(|times| median(times) * 1e6 / units.len() as f64);
    println!("shaderc-watch {ours:8.1} us a shader");
    if NAGA.is_some() {
        println!("naga          {theirs:8.1} us a shader   {:.2}x", theirs / ours);
    }
    Ok(())
}
