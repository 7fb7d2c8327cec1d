//! `explain`: why units were or will be built, and what includes a header.

use super::some_of;
use crate::build::{Builder, Cause, Record, Status};
use crate::console::{counted, printable};
use crate::disk::{real, shown};
use crate::plan::Unit;
use crate::problem::{Problem, Result};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use std::path::Path;

fn reason(cause: &Cause) -> String {
    match cause {
        Cause::New => "there was no earlier build".into(),
        Cause::Options => "the options changed".into(),
        Cause::Compiler => "the compiler changed".into(),
        Cause::StateIgnored => "--no-cache was given".into(),
        Cause::Failure => "the build before failed".into(),
        Cause::Edited(path) => format!("{} changed", shown(path)),
        Cause::Appeared(path) => {
            format!("{} appeared, where an include was looked for", shown(path))
        }
        Cause::Vanished(path) => format!("{} was removed", shown(path)),
        Cause::Unreadable(path) => format!("{} cannot be read", shown(path)),
        Cause::Output(path) => format!("the output {} was deleted or changed", shown(path)),
    }
}

/// `subject` is a unit's key, or the path of a shader, a header or an output; none is every unit.
/// `roots` are the folders that a relative path may start from.
pub fn explain(builder: &Builder, subject: Option<&str>, roots: &[&Path]) -> Result<String> {
    let all = || {
        builder.plan.units.iter().zip(&builder.state.records).filter(|(unit, _)| unit.is_selected)
    };
    let Some(subject) = subject else { return Ok(histories(all())) };
    let paths: Vec<_> = roots.iter().map(|root| real(&root.join(subject))).collect();
    let mut known = FxHashMap::default();
    let mut is_subject =
        |path: &Path| *known.entry(path.to_owned()).or_insert_with(|| paths.contains(&real(path)));

    let is_named = |unit: &Unit| {
        let is_output = |path: &std::path::PathBuf| {
            path.file_name() == unit.path.file_name() && *path == real(&unit.path)
        };
        unit.shader.name == subject || unit.key() == subject || paths.iter().any(is_output)
    };
    let named: Vec<_> =
        all().filter(|(unit, _)| is_named(unit) || is_subject(&unit.shader.source())).collect();
    if let [(_, first), ..] = named[..] {
        let files = first
            .inputs
            .filter(|_| named.len() == 1)
            .into_iter()
            .flat_map(|list| builder.state.inputs.files(list));
        let files: String =
            files.map(|file| format!("  reads {}\n", printable(&shown(file)))).collect();
        return Ok(histories(named.into_iter()) + &files);
    }

    let mut lists = FxHashMap::default();
    let mut reads_it = |list| {
        *lists.entry(list).or_insert_with(|| builder.state.inputs.files(list).any(&mut is_subject))
    };
    let mut sources = IndexMap::<_, (usize, usize)>::new();
    for (unit, record) in all() {
        let (with, of) = sources.entry(unit.shader.source()).or_default();
        (*with, *of) = (*with + usize::from(record.inputs.is_some_and(&mut reads_it)), *of + 1);
    }
    sources.retain(|_, counts| counts.0 > 0);
    if sources.is_empty() {
        let problem = Problem::new(
            "unknown_subject",
            format!("`{subject}` is no unit, and no unit of the last build read it"),
        );
        return Err(problem.help("`shaderc-watch list` prints the units"));
    }
    let heading =
        format!("{} is included by {}:\n", printable(subject), counted(sources.len(), "shader"));
    Ok(sources.into_iter().fold(heading, |text, (source, (with, of))| {
        let share = if of > 1 {
            format!(" ({with} of {})", counted(of, "permutation"))
        } else {
            String::new()
        };
        format!("{text}  {}{share}\n", printable(&shown(&source)))
    }))
}

/// A line for each group of units with the same story.
fn histories<'a>(units: impl Iterator<Item = (&'a Unit, &'a Record)>) -> String {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for (unit, record) in units {
        groups.entry((record.status == Status::Stale, &record.cause)).or_default().push(unit);
    }
    let line = |((is_stale, cause), units): ((bool, &Cause), Vec<&Unit>)| {
        let keys: Vec<_> = units.iter().take(3).map(|unit| unit.key()).collect();
        let verb = if is_stale { "to be built" } else { "up to date; last built" };
        format!(
            "{}\n",
            printable(&format!(
                "{}: {verb} because {}",
                some_of(&keys, units.len()),
                reason(cause)
            ))
        )
    };
    groups.into_iter().map(line).collect()
}
