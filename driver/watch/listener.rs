//! Whom a watcher tells what it does.

use crate::build::{Builder, Finding, Work};
use crate::compiler::session::Compiled;
use crate::plan::{Plan, Unit};
use crate::problem::Problem;
use crate::report::{Occasion, Reporter};
use std::time::Duration;

pub trait Listener: Sync {
    /// Something is wrong with the project, or with watching it.
    fn problem(&self, problem: &Problem);
    fn findings(&self, plan: &Plan, findings: &[Finding]);
    /// All is up to date again, but for the units that failed.
    fn summary(&self, builder: &Builder, work: Work, occasion: Occasion, time: Duration);
    /// News for people alone.
    fn remark(&self, _text: &str) {}
    /// Called on a worker for each unit that was compiled, once its files are written.
    fn built(&self, _unit: &Unit, _compiled: &Compiled) {}
    /// Called on a worker before each compile, which it may hold up.
    fn pause(&self) {}
}

impl Listener for Reporter {
    fn problem(&self, problem: &Problem) {
        Reporter::problem(self, problem);
    }

    fn findings(&self, plan: &Plan, findings: &[Finding]) {
        Reporter::findings(self, plan, findings);
    }

    fn summary(&self, builder: &Builder, work: Work, occasion: Occasion, time: Duration) {
        Reporter::summary(self, builder, work, occasion, time);
    }

    fn remark(&self, text: &str) {
        Reporter::remark(self, text);
    }
}
