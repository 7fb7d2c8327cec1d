//! Our speed beside other compilers'. Each command times all contestants in one run.

pub mod build;
pub mod daemon;
pub mod in_process;
pub mod watch;

use std::time::Instant;

use anyhow::Result;

/// The seconds that `work` takes.
pub fn seconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64())
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}
