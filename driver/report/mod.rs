//! Tells people and tools what a build found and did.

mod excerpt;
mod explain;
mod message;
mod progress;
mod reach;
mod stats;
mod window;

pub use explain::explain;
pub use message::diagnostic_json;
pub use progress::Progress;

use crate::build::{Builder, Finding, Work};
use crate::console::{self, counted, printable};
use crate::plan::Plan;
use crate::problem::Problem;
use indicatif::HumanCount;
use message::Message;
use rayon::prelude::*;
use serde_json::json;
use stats::Stats;
use std::time::Duration;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum MessageFormat {
    #[default]
    Human,
    Short,
    Json,
}

#[derive(Default)]
pub struct Reporter {
    pub format: MessageFormat,
    /// Leaves out the summary line.
    pub is_quiet: bool,
    pub has_stats: bool,
    /// The words of a command that checks this project.
    pub check_command: Vec<String>,
}

/// What led to a pass, for its summary.
pub enum Occasion<'a> {
    Build,
    Check,
    /// These files changed.
    Change(&'a [String]),
}

impl Reporter {
    pub fn problem(&self, problem: &Problem) {
        self.findings(&Plan::default(), &[problem.clone().into()]);
    }

    pub fn findings(&self, plan: &Plan, findings: &[Finding]) {
        if findings.is_empty() {
            return;
        }
        let families = plan.families();
        let render = |finding| {
            let message = Message::new(finding, plan, &families, &self.check_command);
            match self.format {
                MessageFormat::Human => excerpt::render(&message),
                MessageFormat::Short => message.short(),
                MessageFormat::Json => format!("{}\n", message.json()),
            }
        };
        // Outside a pool, rayon would start one.
        let text: String = match rayon::current_thread_index() {
            Some(_) => findings.par_iter().with_min_len(16).map(render).collect(),
            None => findings.iter().map(render).collect(),
        };
        if self.format == MessageFormat::Json { console::out(&text) } else { console::err(&text) }
    }

    /// The one line that ends a pass, after the statistics if they are asked for.
    pub fn summary(&self, builder: &Builder, work: Work, occasion: Occasion, time: Duration) {
        if self.has_stats {
            let stats = Stats::new(builder, work);
            console::out(&if self.format == MessageFormat::Json {
                format!("{}\n", json!(stats))
            } else {
                stats.to_string()
            });
        }
        if self.is_quiet {
            return;
        }
        let (units, failed) = (builder.plan.selected().count(), builder.failures());
        if self.format == MessageFormat::Json {
            let changed = if let Occasion::Change(files) = occasion { files } else { &[] };
            let summary = json!({
                "type": "summary", "changed": changed, "units": units, "compiled": work.compiled,
                "rebuilt": work.rebuilt, "removed": work.removed, "failed": failed,
                "milliseconds": time.as_micros() as f64 / 1e3,
            });
            return console::out(&format!("{summary}\n"));
        }
        let rebuilt = counted(work.rebuilt, "module");
        let mut line = match occasion {
            Occasion::Check => format!("{} checked", counted(units, "module")),
            Occasion::Build | Occasion::Change([]) => format!("{rebuilt} built"),
            Occasion::Change(files) => {
                format!("{} changed: {rebuilt} rebuilt", printable(&some_of(files, files.len())))
            }
        };
        let unchanged = if let Occasion::Check = occasion {
            0
        } else {
            units.saturating_sub(work.rebuilt + failed)
        };
        for (count, what) in
            [(unchanged, "unchanged"), (work.removed, "removed"), (failed, "failed")]
        {
            if count > 0 {
                line += &format!(", {} {what}", HumanCount(count as u64));
            }
        }
        console::out(&format!("{line} in {time:.1?}\n"));
    }

    /// A line for people alone.
    pub fn remark(&self, text: &str) {
        if !self.is_quiet && self.format != MessageFormat::Json {
            console::out(&format!("{}\n", printable(text)));
        }
    }
}

/// "a, b, c and 9 more", of `count` names.
fn some_of(names: &[String], count: usize) -> String {
    match names {
        [first @ .., last] if count <= 3 && !first.is_empty() => {
            format!("{} and {last}", first.join(", "))
        }
        _ if count <= 3 => names.concat(),
        _ => format!("{} and {} more", names[..3].join(", "), HumanCount(count as u64 - 3)),
    }
}
