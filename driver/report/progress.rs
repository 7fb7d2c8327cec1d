//! A bar that follows a build, on a terminal.

use super::{MessageFormat, Reporter};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::IsTerminal;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// A build that ends sooner shows no bar, which would only flicker.
const DELAY: Duration = Duration::from_millis(150);

const TEMPLATE: &str = "{wide_bar} {human_pos} of {human_len}, {eta} left";

/// The bar goes when this is dropped.
pub struct Progress {
    /// When it is to appear, if it is.
    due: Option<Instant>,
    bar: OnceLock<ProgressBar>,
    shown: OnceLock<()>,
}

impl Progress {
    pub fn new(reporter: &Reporter) -> Progress {
        let is_wanted = !reporter.is_quiet && reporter.format != MessageFormat::Json;
        let due = (is_wanted && std::io::stderr().is_terminal()).then(|| Instant::now() + DELAY);
        Progress { due, bar: OnceLock::new(), shown: OnceLock::new() }
    }

    pub fn begin(&self, units: usize) {
        if let Some(Ok(style)) = self.due.map(|_| ProgressStyle::with_template(TEMPLATE)) {
            let bar =
                ProgressBar::with_draw_target(Some(units as u64), ProgressDrawTarget::hidden());
            let _ = self.bar.set(bar.with_style(style));
        }
    }

    pub fn advance(&self) {
        let Some(bar) = self.bar.get() else { return };
        if self.due <= Some(Instant::now()) {
            self.shown.get_or_init(|| bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        bar.inc(1);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.get().inspect(|bar| bar.finish_and_clear());
    }
}
