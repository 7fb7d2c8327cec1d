//! The local socket, which only its owner can open.

use super::client::{Ending, serve};
use super::outlet::Outlet;
use super::rpc::{Code, Error, Response};
use super::state::Daemon;
use crate::build::WORKER_STACK;
use crate::console::{self, printable};
use crate::disk::shown;
use crate::interrupt;
use crate::problem::{Problem, Result};
use socket2::{Domain, SockAddr, Socket, Type};
use std::fs::{self, File, Permissions, TryLockError};
use std::io::{self, BufReader};
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt, PermissionsExt};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

const MAX_CLIENTS: usize = 256;
const OWNER_ONLY: u32 = 0o600;

/// The pause when the system has no room for another connection.
const BACK_OFF: Duration = Duration::from_millis(50);

/// Serves until a client asks for a shutdown, or Ctrl-C.
pub fn listen(daemon: Daemon, path: &Path) -> Result<()> {
    let cannot =
        |error| Problem::new("cannot_listen", format!("cannot listen on {}: {error}", shown(path)));
    let (listener, lock) = claim(path).map_err(cannot)?;
    let (daemon, (sender, shutdown)) = (Arc::new(daemon), mpsc::channel());
    let on_signal = sender.clone();
    interrupt::on_request(move || drop(on_signal.send(None)));
    thread::Builder::new().spawn(move || accept(&listener, &daemon, &sender)).map_err(cannot)?;
    console::out(&format!("Listening on {}\n", printable(&shown(path))));
    // The client that asked sees its connection close only when a new daemon could start.
    let last_client = shutdown.recv().ok().flatten();
    let removed = fs::remove_file(path).or_else(ignore_missing).map_err(cannot);
    drop(lock);
    last_client.map_or_else(|| interrupt::exit(), |_| removed)
}

/// Gives each client a thread, and hands over the connection of one that asks for a shutdown.
fn accept(listener: &UnixListener, daemon: &Arc<Daemon>, ended: &Sender<Option<UnixStream>>) {
    let start = |stream| {
        let (daemon, ended) = (daemon.clone(), ended.clone());
        thread::Builder::new().stack_size(WORKER_STACK).spawn(move || {
            if welcome(&daemon, &stream) == Ending::Shutdown {
                let _ = ended.send(Some(stream));
            }
        })
    };
    for stream in listener.incoming() {
        if stream.and_then(start).is_err() {
            thread::sleep(BACK_OFF);
        }
    }
}

fn welcome(daemon: &Daemon, mut stream: &UnixStream) -> Ending {
    if let Some(_counted) = daemon.counts.clients.enter_below(MAX_CLIENTS) {
        return serve(daemon, &mut BufReader::with_capacity(64 << 10, stream), &mut stream);
    }
    let error = Error::new(Code::Busy, format!("a daemon has at most {MAX_CLIENTS} clients"));
    Outlet::new(&mut stream).send(&Response::new(None, Err(error)));
    Ending::Left
}

/// The lock beside the socket settles which of two daemons takes over a stale one. The system
/// releases it however its holder ends.
fn claim(path: &Path) -> io::Result<(UnixListener, File)> {
    let in_use = || io::Error::other("another daemon is listening there");
    let address = SockAddr::unix(path)?;
    if fs::symlink_metadata(path).is_ok_and(|found| !found.file_type().is_socket()) {
        return Err(io::Error::other("there is a file that is not a socket"));
    }
    let lock = File::options()
        .append(true)
        .create(true)
        .mode(OWNER_ONLY)
        .open(path.with_added_extension("lock"))?;
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => in_use(),
        TryLockError::Error(error) => error,
    })?;
    match UnixStream::connect(path) {
        Ok(_) => return Err(in_use()),
        Err(error) if error.kind() == io::ErrorKind::ConnectionRefused => fs::remove_file(path)?,
        Err(error) => ignore_missing(error)?,
    }
    // No one can connect before `listen`, so the socket is never open to others.
    let socket = Socket::new(Domain::UNIX, Type::STREAM, None)?;
    socket.bind(&address)?;
    fs::set_permissions(path, Permissions::from_mode(OWNER_ONLY))?;
    socket.listen(MAX_CLIENTS as i32)?;
    Ok((std::os::fd::OwnedFd::from(socket).into(), lock))
}

fn ignore_missing(error: io::Error) -> io::Result<()> {
    if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) }
}
