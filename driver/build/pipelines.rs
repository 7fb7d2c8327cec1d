//! Checks that a vertex shader writes all that its fragment shader reads, by Vulkan's rules: the
//! same scalar type in the same location and components, of which the output may have more.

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

/// The components that `slot` has in `location`, as bits.
fn components(slot: &Slot, location: u32) -> u32 {
    let Some(row) = location.checked_sub(slot.location).filter(|&row| row < slot.locations) else {
        return 0;
    };
    // A wide vector of 64-bit values spills into a second location.
    let row = row % slot.components.div_ceil(4);
    ((1 << slot.components) - 1) << slot.component >> (4 * row) & 0b1111
}

fn mismatch(input: &Slot, outputs: &[Slot], pipeline: &Pipeline) -> Option<Problem> {
    let fault = |location| {
        let wanted = components(input, location);
        let output = outputs.iter().find(|output| components(output, location) & wanted != 0);
        let fits = |output: &Slot| {
            (output.scalar, output.component) == (input.scalar, input.component)
                && components(output, location) & wanted == wanted
        };
        (!output.is_some_and(fits)).then_some((location, output))
    };
    let (location, output) =
        (input.location..input.location.saturating_add(input.locations)).find_map(fault)?;
    let written =
        output.map_or("nothing".to_owned(), |output| format!("`{} {}`", output.ty, output.name));
    let Pipeline { vertex, fragment } = pipeline;
    let read = format!("`{} {}`", input.ty, input.name);
    let message =
        format!("{fragment} reads {read} at location {location}, where {vertex} writes {written}");
    Some(Problem::new("interface_mismatch", message))
}
