//! `shaderc-watch daemon`: the library's functions over JSON-RPC. docs/daemon.md has the protocol.
//!
//! The modules are listed so that each imports only from earlier ones.

// The wire.
mod answer;

mod rpc;

mod outlet;

// What clients share.
mod priority;

mod state;

// Their requests.
mod compile;

mod projects;

mod methods;

// Their connections.
mod client;

mod sandbox;

#[cfg(unix)]
mod socket;

pub use sandbox::serve_in_sandbox;

use crate::problem::{Problem, Result};
use state::Daemon;
use std::io::{self, BufReader};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Serve any number of clients on this local socket, and not one on standard input and output
    #[arg(long, value_name = "PATH")]
    socket: Option<PathBuf>,
    /// How many threads compile for one client, and for one build [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Forget the work of earlier `compile` requests when its estimated size passes this
    #[arg(long, value_name = "MIB", default_value_t = 64)]
    memory: usize,
}

/// Serves until a shutdown, or the end of standard input.
pub(crate) fn run(args: &Args) -> Result<()> {
    let directory =
        std::env::current_dir().map_err(|error| Problem::cannot_read(Path::new("."), error))?;
    let jobs = args.jobs.or_else(|| std::thread::available_parallelism().ok());
    let memory = args.memory.saturating_mul(1 << 20);
    let daemon = Daemon::new(directory, jobs.unwrap_or(NonZeroUsize::MIN), memory);
    match &args.socket {
        None => {
            let _counted = daemon.counts.clients.enter();
            let mut input = BufReader::with_capacity(64 << 10, io::stdin());
            client::serve(&daemon, &mut input, &mut io::stdout());
            Ok(())
        }
        #[cfg(unix)]
        Some(path) => socket::listen(daemon, path),
        #[cfg(not(unix))]
        Some(_) => Err(Problem::new("cannot_listen", "this system has no socket for one owner")
            .help("leave out --socket, and use standard input and output")),
    }
}
