//! Compile time inside one process, on one thread, beside naga. Each round has a new database, so
//! no shader is compiled twice by one. It is timed on text in memory, and again with each compiler
//! reading its files.

use std::fs;
use std::hint::black_box;
use std::path::Path;

use anyhow::{Result, ensure};
use shaderc_watch_compiler::session::{Request, Source};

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
    peer(unit, &fs::read_to_string(&unit.file)?)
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

    println!("{} of {found} shaders on one thread, median of {runs}", units.len());
    let texts: Vec<String> =
        units.iter().map(|unit| fs::read_to_string(&unit.file)).collect::<Result<_, _>>()?;
    let in_memory = |(unit, text): (&Unit, &String)| {
        let source = Source::Text { name: unit.file.clone(), bytes: text.as_bytes().into() };
        Request { sources: vec![source], ..unit.request() }
    };
    let requests: Vec<_> = units.iter().zip(&texts).map(in_memory).collect();
    race("from memory", &requests, runs, |peer, index| peer(&units[index], &texts[index]))?;
    let requests: Vec<_> = units.iter().map(Unit::request).collect();
    race("from files", &requests, runs, |peer, index| compile_with(peer, &units[index]))
}

fn race(
    name: &str,
    requests: &[Request],
    runs: usize,
    theirs: impl Fn(Peer, usize) -> Result<Vec<u32>>,
) -> Result<()> {
    let ours = || {
        let session = new_session();
        let compiles =
            |request| session.compile(request).is_ok_and(|it| black_box(it).module.is_some());
        ensure!(requests.iter().all(compiles), "a shader of the tree has errors");
        Ok(())
    };
    let theirs = |peer| {
        (0..requests.len()).try_for_each(|index| theirs(peer, index).map(black_box).map(drop))
    };
    let (mut our_times, mut their_times) = (Vec::new(), Vec::new());
    for _ in 0..runs {
        our_times.push(seconds(ours)?);
        their_times.extend(NAGA.map(|naga| seconds(|| theirs(naga))).transpose()?);
    }
    let [ours, theirs] =
        [our_times, their_times].map(|times| median(times) * 1e6 / requests.len() as f64);
    let naga = NAGA.map(|_| format!(", naga {theirs:.1} us   {:.2}x", theirs / ours));
    println!("{name:12}{ours:8.1} us a shader{}", naga.unwrap_or_default());
    Ok(())
}
