//! A finding with all that is said about it, and its forms for editors and tools.

use super::reach::Reach;
use crate::build::Finding;
use crate::compiler::diagnostic::{Diagnostic, Location, Severity};
use crate::console::printable;
use crate::disk::shown;
use crate::plan::{Plan, Unit};
use serde_json::{Value, json};
use std::ops::Range;

pub struct Message<'a> {
    pub diagnostic: &'a Diagnostic,
    /// The first unit that has it.
    pub unit: Option<&'a Unit>,
    pub reach: Reach,
    /// A command that shows an error of one permutation among several.
    pub reproduce: Option<String>,
}

impl<'a> Message<'a> {
    pub fn new(
        finding: &'a Finding,
        plan: &'a Plan,
        families: &[Range<usize>],
        check_command: &[String],
    ) -> Self {
        let unit = finding.units.first().map(|&index| &plan.units[index]);
        let reach = Reach::new(finding, plan, families);
        let reproduce =
            unit.filter(|_| finding.is_error() && reach.has_permutations()).and_then(|unit| {
                let only = ["--only".to_owned(), unit.key()];
                shlex::try_join(check_command.iter().chain(&only).map(String::as_str)).ok()
            });
        Message { diagnostic: &finding.diagnostic, unit, reach, reproduce }
    }

    /// The file of a location, as it can be opened from the current folder.
    pub fn file(&self, location: &Location) -> String {
        match self.unit {
            Some(unit) => shown(&unit.shader.request.directory.join(&location.path)),
            None => shown(&location.path),
        }
    }

    /// `file:line:column`, as `#line` directives have it.
    pub fn place(&self, location: &Location) -> String {
        let file = location.renamed.as_deref().map_or_else(|| self.file(location), str::to_owned);
        format!("{file}:{}:{}", location.line, location.column)
    }

    pub fn source(&self) -> Option<String> {
        self.unit.map(|unit| shown(&unit.shader.source()))
    }

    fn severity(&self) -> &'static str {
        if self.diagnostic.severity == Severity::Error { "error" } else { "warning" }
    }

    pub fn short(&self) -> String {
        let place = self.diagnostic.location.as_ref().map(|location| self.place(location));
        let place =
            place.or_else(|| self.source()).unwrap_or_else(|| env!("CARGO_PKG_NAME").to_owned());
        let mut line = format!("{place}: {}: {}", self.severity(), self.diagnostic.message);
        for remark in self.diagnostic.help.iter().chain(&self.reach.sentence()) {
            line.extend([" (", remark, ")"]);
        }
        format!("{}\n", printable(&line))
    }

    pub fn json(&self) -> Value {
        let location = |location: &Location| {
            json!({
                "file": self.file(location), "renamed": location.renamed, "line": location.line,
                "column": location.column, "start": location.span.start, "end": location.span.end,
            })
        };
        let Diagnostic { code, message, help, notes, expansions, included_from, .. } =
            self.diagnostic;
        let expansions = expansions
            .iter()
            .map(|(name, place)| json!({ "macro": name, "location": location(place) }));
        json!({
            "type": "diagnostic", "severity": self.severity(), "code": code, "message": message,
            "help": help, "notes": notes, "location": self.diagnostic.location.as_ref().map(location),
            "expansions": expansions.collect::<Value>(),
            "included_from": included_from.iter().map(location).collect::<Value>(),
            "source": self.source(), "unit": self.unit.map(Unit::key), "units": self.reach.units,
            "of": self.reach.of, "condition": self.reach.condition, "reproduce": self.reproduce,
        })
    }
}
