//! `--stats`: how much of a build was shared, and which axes earn their place.

use crate::build::{Builder, Pass, Record};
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
    /// How often each of the compiler's queries ran.
    queries: BTreeMap<String, usize>,
    idle_axes: Vec<IdleAxis>,
}

/// An axis that never changes the module.
#[derive(Serialize)]
struct IdleAxis {
    shader: String,
    axis: String,
}

impl Stats {
    pub fn new(builder: &Builder, pass: &Pass) -> Stats {
        let built: Vec<_> = builder.plan.units.iter().zip(&builder.state.records).collect();
        let shaders = built.chunk_by(|a, b| Arc::ptr_eq(&a.0.shader, &b.0.shader));
        Stats {
            units: builder.records().count(),
            compiled: pass.compiled,
            distinct_modules: builder
                .records()
                .filter_map(|record| record.module)
                .collect::<FxHashSet<_>>()
                .len(),
            queries: builder.take_query_runs(),
            idle_axes: shaders.flat_map(idle_axes).collect(),
        }
    }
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
        for (name, &runs) in &self.queries {
            writeln!(f, "{name:20}{:>12}", number(runs))?;
        }
        for IdleAxis { shader, axis } in &self.idle_axes {
            writeln!(f, "{axis} never changes the module of {}", printable(shader))?;
        }
        Ok(())
    }
}
