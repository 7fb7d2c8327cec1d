//! One build of a project, whose result is a value and not a report.

use super::{Project, diagnostic_of};
use crate::build::{Builder, Config, Observer, Pass, Trace};
use crate::compiler::diagnostic::Diagnostic;
use crate::compiler::{Compiler, Failure};
use crate::project::Footprint;

pub struct Built {
    pub builder: Builder,
    pub pass: Pass,
    pub footprint: Footprint,
    /// Those of the project first.
    pub diagnostics: Vec<Diagnostic>,
}

impl Project {
    /// Builds with the workers of the calling thread's pool. Unless it `writes`, every unit is
    /// compiled.
    pub(crate) fn build(&self, writes: bool, observer: &dyn Observer) -> Result<Built, Failure> {
        let (plan, footprint) = self.0.plan();
        let config = Config::new(writes, Compiler::DEFAULT_MEMORY);
        let mut builder = Builder::new(config, Trace::new(false).into());
        builder.adopt(plan?);
        let pass = builder.run(observer);
        let unsaved = builder.save();
        let problems = builder.plan.problems.iter().cloned().chain(unsaved).map(|it| *it.0);
        let findings = pass.findings.iter().map(|it| diagnostic_of(it, &builder.plan));
        let diagnostics = problems.chain(findings).collect();
        Ok(Built { builder, pass, footprint, diagnostics })
    }
}
