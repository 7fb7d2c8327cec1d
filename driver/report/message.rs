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

    pub fn short(&self) -> String {
        let place = self.diagnostic.location.as_ref().map(|location| self.place(location));
        let place =
            place.or_else(|| self.source()).unwrap_or_else(|| env!("CARGO_PKG_NAME").to_owned());
        let mut line =
            format!("{place}: {}: {}", severity(self.diagnostic), self.diagnostic.message);
        for remark in self.diagnostic.help.iter().chain(&self.reach.sentence()) {
            line.extend([" (", remark, ")"]);
        }
        format!("{}\n", printable(&line))
    }

    pub fn json(&self) -> Value {
        let parts = [
            json!({ "type": "diagnostic" }),
            diagnostic_json(self.diagnostic, |location| self.file(location)),
            json!({
                "source": self.source(), "unit": self.unit.map(Unit::key), "units": self.reach.units,
                "of": self.reach.of, "condition": self.reach.condition, "reproduce": self.reproduce,
            }),
        ];
        let fields = |part| if let Value::Object(fields) = part { Some(fields) } else { None };
        Value::Object(parts.into_iter().filter_map(fields).flatten().collect())
    }
}

pub fn severity(diagnostic: &Diagnostic) -> &'static str {
    if diagnostic.severity == Severity::Error { "error" } else { "warning" }
}

/// What a diagnostic says by itself. `file` names the file of a location.
pub fn diagnostic_json(diagnostic: &Diagnostic, file: impl Fn(&Location) -> String) -> Value {
    let location = |location: &Location| {
        json!({
            "file": file(location), "renamed": location.renamed, "line": location.line,
            "column": location.column, "start": location.span.start, "end": location.span.end,
        })
    };
    let Diagnostic { code, message, help, notes, expansions, included_from, .. } = diagnostic;
    let expansions = expansions
        .iter()
        .map(|(name, place)| json!({ "macro": name, "location": location(place) }));
    json!({
        "severity": severity(diagnostic), "code": code, "message": message,
        "help": help, "notes": notes, "location": diagnostic.location.as_ref().map(location),
        "expansions": expansions.collect::<Value>(),
        "included_from": included_from.iter().map(location).collect::<Value>(),
    })
}
