//! Which units a finding is in, and the condition that brings it about.

use super::some_of;
use crate::build::Finding;
use crate::console::counted;
use crate::disk::shown;
use crate::plan::Plan;
use indicatif::HumanCount;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// A test with more values than this explains little.
const MOST_VALUES: usize = 3;

pub struct Reach {
    /// The first few source files, and how many there are.
    sources: (Vec<String>, usize),
    pub units: usize,
    /// The selected units of those files.
    pub of: usize,
    /// What all the units have in common, as in "SKINNED=1 and SHADOWS=1 or 2".
    pub condition: Option<String>,
}

/// An axis or macro, and the values that it has; none is "not defined".
type Test<'a> = (&'a str, BTreeSet<Option<&'a str>>);
type Traits<'a> = Vec<(&'a str, &'a str)>;

impl Reach {
    pub fn new(finding: &Finding, plan: &Plan, families: &[Range<usize>]) -> Reach {
        let mut touched: Vec<_> = finding
            .units
            .iter()
            .map(|&unit| families.partition_point(|family| family.end <= unit))
            .collect();
        touched.dedup();
        let relatives = || {
            touched
                .iter()
                .flat_map(|&family| families[family].clone())
                .filter(|&unit| plan.units[unit].is_selected)
        };
        let (units, of) = (finding.units.len(), relatives().count());
        let condition = (finding.is_error() && units < of).then(|| {
            let (with, without): (Vec<_>, Vec<_>) =
                relatives().partition(|unit| finding.units.binary_search(unit).is_ok());
            let traits = |units: Vec<usize>| {
                units.into_iter().map(|unit| plan.units[unit].traits()).collect::<Vec<_>>()
            };
            condition(&traits(with), &traits(without))
        });
        let names = touched
            .iter()
            .take(3)
            .map(|&family| shown(&plan.units[families[family].start].shader.source()));
        Reach {
            sources: (names.collect(), touched.len()),
            units,
            of,
            condition: condition.flatten(),
        }
    }

    pub fn has_permutations(&self) -> bool {
        self.of > self.sources.1
    }

    /// Nothing for a lone unit.
    pub fn sentence(&self) -> Option<String> {
        let (names, count) = &self.sources;
        let (sources, of) = (some_of(names, *count), counted(self.of, "permutation"));
        let units = HumanCount(self.units as u64);
        Some(match &self.condition {
            _ if self.of <= 1 => return None,
            _ if !self.has_permutations() => format!("in {}: {sources}", counted(*count, "shader")),
            _ if self.units == self.of => format!("in all {of} of {sources}"),
            Some(condition) => format!("in {units} of {of} of {sources}: all with {condition}"),
            None => format!("in {units} of {of} of {sources}"),
        })
    }
}

fn value<'a>(traits: &Traits<'a>, name: &str) -> Option<&'a str> {
    traits.iter().rfind(|pair| pair.0 == name).map(|pair| pair.1)
}

/// Tests that all of `with` pass, chosen one by one to rule out the most of `without`.
fn condition(with: &[Traits], without: &[Traits]) -> Option<String> {
    let names: BTreeSet<_> = with.iter().chain(without).flatten().map(|pair| pair.0).collect();
    let tests = names
        .into_iter()
        .map(|name| (name, with.iter().map(|traits| value(traits, name)).collect()));
    let tests: Vec<Test> = tests.filter(|test: &Test| test.1.len() <= MOST_VALUES).collect();
    let passes = |(name, values): &Test, traits: &Traits| values.contains(&value(traits, name));

    let mut others: Vec<_> = without.iter().collect();
    let mut chosen = BTreeMap::new();
    loop {
        let survivors = tests
            .iter()
            .map(|test| (others.iter().filter(|traits| passes(test, traits)).count(), test));
        let Some((_, test)) = survivors.min().filter(|best| best.0 < others.len()) else { break };
        others.retain(|traits| passes(test, traits));
        chosen.insert(test.0, describe(test));
    }
    (!chosen.is_empty()).then(|| Vec::from_iter(chosen.into_values()).join(" and "))
}

fn describe((name, values): &Test) -> String {
    let defined: Vec<_> = values.iter().flatten().copied().collect();
    let undefined = if values.contains(&None) { " or not defined" } else { "" };
    match defined[..] {
        [] => format!("{name} not defined"),
        [""] => format!("{name} defined{undefined}"),
        _ => format!("{name}={}{undefined}", defined.join(" or ")),
    }
}
