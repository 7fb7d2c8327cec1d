//! Which combinations of a shader's axes are built, within the limits on their number.

use super::manifest::{Entry, Rule};
use crate::plan::Axis;
use crate::problem::{Problem, Result};
use indicatif::HumanCount;
use rayon::prelude::*;

/// The most combinations of axes in a project, before rules thin them out.
const MAX_COMBINATIONS: u64 = 1 << 24;
/// The most combinations times the rules that each is held against.
const MAX_TRIES: u64 = 1 << 28;
const MAX_UNITS: u64 = 1 << 20;

/// Counts a project's entries before any unit is made, so that too many are refused at once.
#[derive(Default)]
pub struct Tally {
    combinations: u64,
    tries: u64,
    units: u64,
}

fn count(total: &mut u64, more: u64, limit: u64, what: &str) -> Result<()> {
    *total = total.saturating_add(more);
    if *total <= limit {
        return Ok(());
    }
    let message = format!("the project has more than {} {what}", HumanCount(limit));
    Err(Problem::new("too_many_permutations", message)
        .help("use fewer values, or join axes into named bundles"))
}

impl Tally {
    /// The indices in the cross product of `axes` that the rules let through, for each of the
    /// entry's `shaders`.
    pub fn permutations(
        &mut self,
        entry: &Entry,
        axes: &[Axis],
        shaders: usize,
    ) -> Result<Vec<u32>> {
        let all =
            axes.iter().fold(1, |all: u64, axis| all.saturating_mul(axis.choices.len() as u64));
        let rules = (entry.only.len() + entry.exclude.len()) as u64;
        count(&mut self.combinations, all, MAX_COMBINATIONS, "combinations of axes")?;
        count(&mut self.tries, all * rules, MAX_TRIES, "pairs of a combination and a rule")?;
        let (only, exclude) = (Tests::new(&entry.only, axes), Tests::new(&entry.exclude, axes));
        let is_kept =
            |&index: &u32| (only.0.is_empty() || only.matches(index)) && !exclude.matches(index);
        let kept: Vec<_> =
            (0..all as u32).into_par_iter().with_min_len(4096).filter(is_kept).collect();
        count(&mut self.units, kept.len() as u64 * shaders as u64, MAX_UNITS, "units")
            .map(|()| kept)
    }
}

/// Rules in a form that is quick to try. Each is a list of axes, given by how many permutations
/// pass before the axis changes, and by which of its choices match.
struct Tests(Vec<Vec<(u32, Vec<bool>)>>);

impl Tests {
    fn new(rules: &[Rule], axes: &[Axis]) -> Tests {
        let test = |(name, labels): &(String, Vec<Option<String>>)| {
            let index = axes.iter().position(|axis| axis.name == *name)?;
            let stride = axes[index + 1..].iter().map(|axis| axis.choices.len() as u32).product();
            let choices = axes[index].choices.iter();
            Some((stride, choices.map(|choice| labels.contains(&choice.label)).collect()))
        };
        Tests(rules.iter().map(|rule| rule.iter().filter_map(test).collect()).collect())
    }

    fn matches(&self, permutation: u32) -> bool {
        let passes = |(stride, choices): &(u32, Vec<bool>)| {
            choices[(permutation / stride % choices.len() as u32) as usize]
        };
        self.0.iter().any(|rule| rule.iter().all(passes))
    }
}
