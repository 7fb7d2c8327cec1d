//! What glslang can do between the stages of one call.

use super::Job;
use crate::compiler::diagnostic::{Diagnostic, Severity};
use crate::compiler::options::Stage::{self, *};
use crate::compiler::reflect::Reflection;
use crate::compiler::session::Session;

#[derive(Clone, Copy, Debug, Default)]
pub struct Linkage {
    pub checks_inputs: bool,
    pub drops_outputs: bool,
}

/// The stages that pass values on, in their order.
const PIPELINE: [Stage; 6] = [Vertex, TessControl, TessEvaluation, Geometry, Mesh, Fragment];

/// The outputs of the others are shared between invocations, which plain globals are not.
const OWNS_ITS_OUTPUTS: [Stage; 3] = [Vertex, TessEvaluation, Geometry];

impl Linkage {
    pub fn is_wanted(self) -> bool {
        self.checks_inputs || self.drops_outputs
    }

    /// Tells jobs which outputs to drop, and gives the mismatches with the index of each one's job.
    /// A stage with errors is passed over, since its own compile will say them.
    pub fn link(self, session: &Session, jobs: &mut [Job]) -> Vec<(usize, Diagnostic)> {
        let described = |stage: Stage| {
            let index = jobs.iter().position(|job| job.request.options.stage == Some(stage))?;
            Some((stage, index, session.reflect(&jobs[index].request).ok().flatten()))
        };
        let stages: Vec<_> = PIPELINE.into_iter().filter_map(described).collect();
        let mut mismatches = Vec::new();
        for pair in stages.windows(2) {
            let [(earlier, writing, Some(writer)), (later, reading, Some(reader))] = pair else {
                continue;
            };
            if self.checks_inputs {
                let names = [earlier, later].map(|stage| format!("the {stage} shader"));
                let read = reader.inputs.iter().filter(|it| !reader.unread_inputs.contains(it));
                let said = read.filter_map(|it| it.mismatch(&names[1], &writer.outputs, &names[0]));
                mismatches.extend(said.map(|message| (*reading, mismatch(message))));
            }
            let options = &mut jobs[*writing].request.options;
            // Automatic locations would move up into the gaps.
            let can_drop = OWNS_ITS_OUTPUTS.contains(earlier) && !options.interface.auto_locations;
            if self.drops_outputs && can_drop {
                options.language.unread_outputs = unread_outputs(writer, reader);
            }
        }
        mismatches
    }
}

fn unread_outputs(writer: &Reflection, reader: &Reflection) -> Vec<String> {
    let is_read = |output| reader.inputs.iter().any(|input| input.overlaps(output));
    writer.outputs.iter().filter(|it| !is_read(it)).map(|output| output.name.clone()).collect()
}

fn mismatch(message: String) -> Diagnostic {
    Diagnostic {
        severity: Severity::Error,
        code: "interface_mismatch",
        message,
        help: None,
        notes: Vec::new(),
        location: None,
        expansions: Vec::new(),
        included_from: Vec::new(),
    }
}
