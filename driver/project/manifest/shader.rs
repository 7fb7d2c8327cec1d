//! A `[[shader]]` table: files, their axes, and the rules that thin out the cross product.

use super::node::{Key, Node, Table};
use crate::compiler::options::{Macro, Stage};
use crate::plan::{Axis, Choice};
use crate::problem::{Place, Problem, Result};
use crate::project::settings::{Settings, is_identifier};
use crate::project::template::Template;
use globset::{GlobBuilder, GlobSet};
use std::path::Path;

#[derive(Default)]
pub struct Entry {
    pub files: Vec<Pattern>,
    pub skip: Vec<Pattern>,
    pub name: Option<Template>,
    pub output: Option<Template>,
    pub stage: Option<Stage>,
    pub entry_points: Vec<String>,
    pub settings: Settings,
    pub axes: Vec<Axis>,
    pub exclude: Vec<Rule>,
    pub only: Vec<Rule>,
}

/// A path or a glob, from the manifest's folder.
pub struct Pattern {
    pub text: String,
    /// None for a plain path.
    pub glob: Option<GlobSet>,
    pub place: Place,
}

impl Pattern {
    pub fn matches(&self, file: &Path) -> bool {
        self.glob.as_ref().map_or_else(|| file == &self.text, |glob| glob.is_match(file))
    }
}

/// Matches the permutations in which each of these axes has one of these labels.
pub type Rule = Vec<(String, Vec<Option<String>>)>;

pub fn entry(table: &mut Table) -> Result<Entry> {
    let stages: Vec<_> = Stage::all().map(Stage::extension).collect();
    let axes = table.get("axes", |node| node.pairs(axis))?.unwrap_or_default();
    let entry_point = |node: Node| match node.string()? {
        name if is_identifier(name) => Ok(name.to_owned()),
        name => Err(node.problem(format!("`{name}` is not the name of a function"))),
    };
    let files = |node: Node| match node.each(pattern)? {
        patterns if patterns.is_empty() => Err(node.problem("expected at least one file")),
        patterns => Ok(patterns),
    };
    Ok(Entry {
        files: table.require("files", files)?,
        skip: table.list("skip", pattern)?,
        name: table.get("name", super::template)?,
        output: table.get("output", super::template)?,
        stage: table.get("stage", |node| node.word("a stage", &stages, Stage::from_name))?,
        entry_points: table.list("entry", entry_point)?,
        settings: super::settings(table)?,
        exclude: table.list("exclude", |node| rule(node, &axes))?,
        only: table.list("only", |node| rule(node, &axes))?,
        axes,
    })
}

fn pattern(node: Node) -> Result<Pattern> {
    let text = node.path()?;
    let text = text.trim_start_matches("./");
    if text.starts_with('/') || text.split('/').any(|part| part == "..") {
        return Err(node
            .problem("shaders must be inside the manifest's folder")
            .help("move the manifest up"));
    }
    let glob = text
        .contains(['*', '?', '[', '{'])
        .then(|| GlobSet::new([GlobBuilder::new(text).literal_separator(true).build()?]));
    let glob = glob.transpose().map_err(|error| node.problem(error))?;
    Ok(Pattern { text: text.to_owned(), glob, place: node.place() })
}

fn check_macro_name(key: &Key, name: &str) -> Result<()> {
    let problem =
        || Problem::new("bad_value", format!("`{}` is not the name of a macro", key.name));
    if is_identifier(name) { Ok(()) } else { Err(problem().at(Some(&key.place))) }
}

pub fn defines(node: Node) -> Result<Vec<Macro>> {
    node.pairs(|key, value| {
        check_macro_name(&key, key.name.split('(').next().unwrap_or_default())?;
        Ok(Choice::plain(key.name, value.macro_value()?).macros.remove(0))
    })
}

fn axis(key: Key, node: Node) -> Result<Axis> {
    check_macro_name(&key, key.name)?;
    let mut seen = rustc_hash::FxHashSet::default();
    let choices = if node.is_table() {
        node.pairs(|label, macros| {
            Ok(Choice::new(key.name, Some(label.name.to_owned()), defines(macros)?))
        })?
    } else {
        node.each(|item| match item.macro_value()? {
            value if seen.insert(value.clone()) => Ok(Choice::plain(key.name, value)),
            _ => Err(item.problem("this value is listed twice")),
        })?
    };
    if choices.is_empty() {
        return Err(node.problem("an axis needs at least one value"));
    }
    Ok(Axis { name: key.name.to_owned(), choices })
}

fn rule(node: Node, axes: &[Axis]) -> Result<Rule> {
    node.pairs(|key, values| {
        let axis = axes.iter().find(|axis| axis.name == key.name).ok_or_else(|| {
            let known: Vec<_> = axes.iter().map(|axis| &*axis.name).collect();
            let problem = Problem::new(
                "unknown_key",
                format!("`{}` is not an axis of this shader", key.name),
            );
            problem.at(Some(&key.place)).suggesting(key.name, &known)
        })?;
        Ok((axis.name.clone(), values.each(|value| label(value, axis))?))
    })
}

fn label(node: Node, axis: &Axis) -> Result<Option<String>> {
    let label = node.macro_value()?;
    if axis.choices.iter().any(|choice| choice.label == label) {
        return Ok(label);
    }
    let known: Vec<_> =
        axis.choices.iter().map(|choice| choice.label.as_deref().unwrap_or("false")).collect();
    let label = label.as_deref().unwrap_or("false");
    Err(node
        .problem(format!("`{label}` is not a value of {}", axis.name))
        .suggesting(label, &known))
}
