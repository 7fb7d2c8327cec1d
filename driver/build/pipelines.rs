//! Checks that a vertex shader writes all that its fragment shader reads.

use super::findings::{Finding, Findings};
use super::sessions::Sessions;
use crate::compiler::reflect::{Reflection, Slot};
use crate::plan::{Pipeline, Plan, Unit};
use crate::problem::Problem;
use indexmap::IndexMap;
use rayon::prelude::*;

/// The distinct interfaces of a shader, each with the units that have it.
type Interfaces = IndexMap<Vec<Slot>, Vec<usize>>;

pub fn check(plan: &Plan, sessions: &Sessions) -> Vec<Finding> {
    let findings = Findings::default();
    for pipeline in &plan.pipelines {
        check_pipeline(plan, sessions, pipeline, &findings);
    }
    findings.sorted()
}

/// Permutations go together if they agree on the axes that both shaders have.
fn check_pipeline(plan: &Plan, sessions: &Sessions, pipeline: &Pipeline, findings: &Findings) {
    let axes = |name: &str| {
        let unit = plan.units.iter().find(|unit| unit.shader.name == name);
        unit.map_or_else(Vec::new, |unit| unit.shader.axes.iter().map(|axis| &*axis.name).collect())
    };
    let (mut shared, others) = (axes(&pipeline.vertex), axes(&pipeline.fragment));
    shared.retain(|axis| others.contains(axis));
    let side = |name: &str, slots: fn(Reflection) -> Vec<Slot>| {
        let units = plan.units.par_iter().enumerate().filter(|(_, unit)| unit.shader.name == name);
        let reflect = |(index, unit): (usize, &Unit)| {
            Some((index, slots(sessions.handle(1).session.reflect(&unit.request()).ok()??)))
        };
        let mut groups = IndexMap::<Vec<_>, Interfaces>::new();
        for (index, slots) in units.filter_map(reflect).collect::<Vec<_>>() {
            let unit = &plan.units[index];
            let labels =
                unit.shader.labels(unit.permutation).filter(|label| shared.contains(&label.0));
            groups.entry(labels.collect()).or_default().entry(slots).or_default().push(index);
        }
        groups
    };
    if !plan.selected().any(|unit| unit.shader.name == pipeline.fragment) {
        return;
    }
    let vertex = side(&pipeline.vertex, |reflection| reflection.outputs);
    for (labels, fragment) in side(&pipeline.fragment, |reflection| reflection.inputs) {
        for (outputs, writers) in vertex.get(&labels).into_iter().flatten() {
            for (inputs, readers) in &fragment {
                for problem in inputs.iter().filter_map(|input| mismatch(input, outputs, pipeline))
                {
                    let problem = problem.help(format!(
                        "one such vertex shader is `{}`",
                        plan.units[writers[0]].key()
                    ));
                    let readers = readers.iter().filter(|&&reader| plan.units[reader].is_selected);
                    readers
                        .for_each(|&reader| findings.add(reader, &plan.units[reader], &problem.0));
                }
            }
        }
    }
}

fn mismatch(input: &Slot, outputs: &[Slot], pipeline: &Pipeline) -> Option<Problem> {
    let message = input.mismatch(&pipeline.fragment, outputs, &pipeline.vertex)?;
    Some(Problem::new("interface_mismatch", message))
}
