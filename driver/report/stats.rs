//! `--stats`: how much of a build was shared, and which axes earn their place.

use crate::build::{Builder, Record, Work};
use crate::console::printable;
use crate::plan::Unit;
use indicatif::HumanCount;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

#[derive(Serialize)]
#[serde(tag = "type", rename = "stats")]
pub struct Stats {
    units: usize,
    compiled: usize,
    distinct_modules: usize,
    stages: Vec<Stage>,
    /// How often each of the compiler's queries ran.
    queries: BTreeMap<String, usize>,
    idle_axes: Vec<IdleAxis>,
}

#[derive(Serialize)]
struct Stage {
    name: &'static str,
    runs: usize,
    /// What its runs are: files, items, functions or units.
    of: &'static str,
    /// The share of what the units needed that was there already, where that is counted.
    reuse: Option<f64>,
}

/// An axis that never changes the module.
#[derive(Serialize)]
struct IdleAxis {
    shader: String,
    axis: String,
}

impl Stats {
    pub fn new(builder: &Builder, work: Work) -> Stats {
        let built: Vec<_> = builder.plan.units.iter().zip(&builder.state.records).collect();
        let shaders = built.chunk_by(|a, b| Arc::ptr_eq(&a.0.shader, &b.0.shader));

        let queries = builder.take_query_runs();
        Stats {
            units: builder.records().count(),
            compiled: work.compiled,
            distinct_modules: builder
                .records()
                .filter_map(|record| record.module)
                .collect::<FxHashSet<_>>()
                .len(),
            stages: stages(&queries, work),
            queries,
            idle_axes: shaders.flat_map(idle_axes).collect(),
        }
    }
}

fn stages(queries: &BTreeMap<String, usize>, work: Work) -> Vec<Stage> {
    let (items, units) = (("items", Some(work.items)), ("units", Some(work.compiled)));
    let stages = [
        ("lex", "lex", ("files", Some(work.files))),
        ("preprocess", "preprocess", units),
        ("parse", "parse", items),
        ("resolve", "resolve", units),
        ("type", "typed", items),
        ("lower", "lower", ("functions", None)),
        ("link", "link", units),
        ("emit", "emit", units),
    ];
    let stage = |(name, query, (of, needed)): (_, &str, (_, Option<usize>))| {
        let runs = queries.get(query).copied().unwrap_or(0);
        let reuse = needed
            .filter(|&needed| needed > 0)
            .map(|needed| needed.saturating_sub(runs) as f64 / needed as f64);
        Stage { name, runs, of, reuse }
    };
    stages.into_iter().map(stage).collect()
}

fn idle_axes(permutations: &[(&Unit, &Record)]) -> Vec<IdleAxis> {
    let shader = &permutations[0].0.shader;
    let is_idle = |axis: usize| {
        // The module of each permutation, by its other coordinates.
        let mut modules = FxHashMap::default();
        let mut has_compared = false;
        let agrees = permutations.iter().all(|(unit, record)| {
            let Some(module) = record.module else { return true };
            let mut others: Vec<_> = shader.coordinates(unit.permutation).collect();
            others.remove(axis);
            let earlier = modules.insert(others, module);
            has_compared |= earlier.is_some();
            earlier.is_none_or(|earlier| earlier == module)
        });
        agrees && has_compared
    };
    let idle = shader.axes.iter().enumerate().filter(|&(index, _)| is_idle(index));
    idle.map(|(_, axis)| IdleAxis { shader: shader.name.clone(), axis: axis.name.clone() })
        .collect()
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = |count: usize| HumanCount(count as u64).to_string();
        for (name, count) in [
            ("units", self.units),
            ("compiled", self.compiled),
            ("distinct modules", self.distinct_modules),
        ] {
            writeln!(f, "{name:20}{:>12}", number(count))?;
        }
        for Stage { name, runs, of, reuse } in &self.stages {
            let reuse =
                reuse.map(|share| format!(", {:.1}% reused", 100.0 * share)).unwrap_or_default();
            writeln!(f, "  {name:18}{:>12} {of}{reuse}", number(*runs))?;
        }
        for IdleAxis { shader, axis } in &self.idle_axes {
            writeln!(f, "{axis} never changes the module of {}", printable(shader))?;
        }
        Ok(())
    }
}
