//! The methods that take a whole project: `units`, `build`, `batch` and `subscribe`.
//!
//! Each build has workers of its own, so that one whose client is slow holds up no other.

use super::answer::{self, Answer};
use super::outlet::{Outlet, Ticket};
use super::rpc::{Error, Notification, Outcome, success};
use super::state::Daemon;
use crate::api::{self, Follower, Project, Update};
use crate::build::{self, Observer};
use crate::compiler::{Compiled, Failure};
use crate::plan::Unit;
use rayon::ThreadPool;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Params {
    project: PathBuf,
    profile: Option<String>,
}

/// One request's work on a project.
pub struct Task<'a> {
    daemon: &'a Daemon,
    outlet: &'a Outlet<'a>,
    ticket: Ticket<'a>,
    project: Project,
    pool: ThreadPool,
    /// Each unit goes to the client, and not to its file.
    streams: bool,
}

impl<'a> Task<'a> {
    pub fn new(
        daemon: &'a Daemon,
        outlet: &'a Outlet<'a>,
        ticket: Ticket<'a>,
        params: Params,
    ) -> Result<Self, Error> {
        let project = daemon.project(&params.project, params.profile.as_deref())?;
        let pool = build::pool(Some(daemon.jobs)).map_err(Failure::from)?;
        Ok(Task { daemon, outlet, ticket, project, pool, streams: false })
    }

    pub fn units(self) -> Outcome {
        let units = self.pool.install(|| self.project.units())?;
        success(&json!({ "keys": units.keys().collect::<Vec<_>>() }))
    }

    pub fn batch(self) -> Outcome {
        Task { streams: true, ..self }.build()
    }

    pub fn build(self) -> Outcome {
        let _counted = self.daemon.counts.builds.enter();
        let built = self.pool.install(|| self.project.build(!self.streams, &self))?;
        if built.pass.is_interrupted {
            return Err(Error::cancelled());
        }
        success(&json!({
            "units": built.builder.plan.units.len(), "compiled": built.pass.work.compiled,
            "rebuilt": built.pass.work.rebuilt, "removed": built.pass.work.removed,
            "failed": built.builder.failures(),
            "diagnostics": answer::diagnostics(&built.diagnostics),
        }))
    }

    /// Returns when the subscription is cancelled.
    pub fn follow(self) {
        let _counted = self.daemon.counts.subscriptions.enter();
        self.pool.install(|| api::follow(&self.project, &self, &self.ticket.stop));
    }
}

#[derive(Serialize)]
struct Streamed<'a> {
    batch: Option<&'a RawValue>,
    key: String,
    #[serde(flatten)]
    answer: Answer,
}

impl Observer for Task<'_> {
    fn built(&self, unit: &Unit, compiled: &Compiled) {
        if self.streams {
            let answer = Answer::new(compiled, None, &unit.shader.request.directory);
            let params = Streamed { batch: self.ticket.id.as_deref(), key: unit.key(), answer };
            self.outlet.send(&Notification::new("unit", params));
        }
    }

    fn advance(&self) {
        self.daemon.priority.give_way();
    }

    fn interrupts(&self) -> bool {
        self.ticket.stop.is_stopped()
    }
}

impl Follower for Task<'_> {
    type Module = ();

    fn keep(_: &Arc<[u32]>) {}

    fn deliver(&self, update: Update<()>) {
        let params = json!({
            "subscription": self.ticket.id, "changed": update.changed.keys().collect::<Vec<_>>(),
            "failed": update.failed, "removed": update.removed,
            "diagnostics": answer::diagnostics(&update.diagnostics),
        });
        self.outlet.send(&Notification::new("changed", params));
    }

    fn pause(&self) {
        self.daemon.priority.give_way();
    }
}
