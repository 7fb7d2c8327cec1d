//! The attributes of selections and loops.

use super::checker::Checker;
use super::problems;
use crate::glsl::Extension::{self, *};
use crate::glsl::Gate;
use crate::parse::glsl::syntax::Attribute;
use crate::spirv::grammar::newer::loop_control::MULTIPLE_WAIT_QUEUES_QCOM;
use crate::tree::LoopControl;
use crate::typing::Subject;

struct Row {
    name: &'static str,
    /// The bit of the control mask.
    bit: u32,
    /// The least value of its argument, if it takes one.
    least: Option<i64>,
    /// The least minor version of SPIR-V that has it. It is a hint, so older targets drop it.
    spirv: u8,
    extensions: &'static [Extension],
}

const fn hint(name: &'static str, bit: u32) -> Row {
    let extensions = &[EXT_control_flow_attributes, EXT_control_flow_attributes2];
    Row { name, bit, least: None, spirv: 0, extensions }
}

const fn count(name: &'static str, bit: u32, least: i64) -> Row {
    Row { least: Some(least), spirv: 4, ..hint(name, bit) }
}

const SELECTION: &[Row] = &[hint("flatten", 1), hint("dont_flatten", 2), hint("branch", 2)];

const LOOP: &[Row] = &[
    hint("unroll", 1),
    hint("dont_unroll", 2),
    hint("loop", 2),
    Row { spirv: 1, ..hint("dependency_infinite", 4) },
    Row { spirv: 1, ..count("dependency_length", 8, 1) },
    count("min_iterations", 0x10, 0),
    count("max_iterations", 0x20, 0),
    count("iteration_multiple", 0x40, 1),
    count("peel_count", 0x80, 0),
    count("partial_count", 0x100, 0),
    Row {
        least: Some(0),
        extensions: &[QCOM_multiple_wait_queues],
        ..hint("multiple_wait_queuesQCOM", MULTIPLE_WAIT_QUEUES_QCOM)
    },
];

/// Bits that SPIR-V forbids together.
const CONFLICTS: [u32; 4] = [1 | 2, 4 | 8, 2 | 0x80, 2 | 0x100];

impl Checker<'_> {
    pub(super) fn selection_control(&mut self, attributes: &[Attribute]) -> u32 {
        self.control(attributes, SELECTION).iter().fold(0, |mask, (bit, _)| mask | bit)
    }

    pub(super) fn loop_control(&mut self, attributes: &[Attribute]) -> LoopControl {
        self.control(attributes, LOOP)
    }

    fn control(&mut self, attributes: &[Attribute], rows: &[Row]) -> LoopControl {
        let mut control = LoopControl::new();
        for attribute in attributes {
            let (name, token) = (self.text(attribute.name.symbol), attribute.name.token);
            let row = rows.iter().find(|row| row.name == name);
            let extensions = row.unwrap_or(&rows[0]).extensions;
            self.require(Gate::extension(extensions), Subject::Phrase("an attribute"), token);
            let Some(row) = row.filter(|row| row.least.is_some() || attribute.arguments.is_empty())
            else {
                self.report(token, problems::ignored_attribute(name));
                continue;
            };
            let is_omitted = row.bit == MULTIPLE_WAIT_QUEUES_QCOM && attribute.arguments.is_empty();
            let literal = row.least.map(|least| {
                if is_omitted { 0 } else { self.attribute_argument(attribute, least) }
            });
            // Of two hints that contradict each other, the later holds.
            control.retain(|&(bit, _)| bit != row.bit && !CONFLICTS.contains(&(bit | row.bit)));
            if self.dialect.target.has_spirv(row.spirv) {
                control.push((row.bit, literal));
            }
        }
        control.sort_unstable();
        control
    }

    fn attribute_argument(&mut self, attribute: &Attribute, least: i64) -> u32 {
        let value = match self.syntax.expr_lists[attribute.arguments] {
            [argument] => {
                self.integer_constant(argument, "an attribute's argument").or(Some(least))
            }
            _ => None,
        };
        let value =
            value.filter(|&value| value >= least).and_then(|value| u32::try_from(value).ok());
        value.unwrap_or_else(|| {
            self.report(
                attribute.name.token,
                problems::attribute_argument(self.text(attribute.name.symbol), least),
            );
            1
        })
    }
}
