//! The way to one client, and its requests that have not ended.
//!
//! Invariant: only a client's own threads write to it, and they hold no lock of the daemon then.
//! So a client that reads slowly, or not at all, holds up nothing but its own work.

use super::rpc::{Code, Error, Id};
use crate::watch::Stop;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::io::Write;

pub struct Outlet<'a> {
    output: Mutex<&'a mut (dyn Write + Send)>,
    /// By id.
    open: Mutex<FxHashMap<Box<str>, Open>>,
    /// Stopped when a write has failed.
    gone: Stop,
}

struct Open {
    stop: Stop,
    is_endless: bool,
}

/// A request, which can be cancelled for as long as this lives.
pub struct Ticket<'a> {
    pub id: Option<Id>,
    pub stop: Stop,
    open: &'a Mutex<FxHashMap<Box<str>, Open>>,
}

impl<'a> Outlet<'a> {
    pub fn new(output: &'a mut (dyn Write + Send)) -> Self {
        Outlet { output: Mutex::new(output), open: Mutex::default(), gone: Stop::default() }
    }

    /// If the client has gone, all its requests are cancelled.
    pub fn send(&self, message: &impl Serialize) {
        let Ok(mut line) = serde_json::to_vec(message) else { return };
        line.push(b'\n');
        let mut output = self.output.lock();
        if output.write_all(&line).and_then(|()| output.flush()).is_err() {
            self.gone.stop();
            self.open.lock().values().for_each(|open| open.stop.stop());
        }
    }

    pub fn is_gone(&self) -> bool {
        self.gone.is_stopped()
    }

    /// An endless request goes on until it is cancelled.
    pub fn ticket(&self, id: Option<Id>, is_endless: bool) -> Result<Ticket<'_>, Error> {
        let stop = Stop::default();
        if let Some(id) = &id {
            let mut open = self.open.lock();
            if open.contains_key(id.get()) {
                return Err(Error::new(
                    Code::InvalidRequest,
                    format!("the id {id} is still in use"),
                ));
            }
            open.insert(id.get().into(), Open { stop: stop.clone(), is_endless });
        }
        Ok(Ticket { id, stop, open: &self.open })
    }

    /// Gives whether there is such a request.
    pub fn cancel(&self, id: &str) -> bool {
        self.open.lock().get(id).inspect(|open| open.stop.stop()).is_some()
    }

    pub fn cancel_endless(&self) {
        self.open.lock().values().filter(|open| open.is_endless).for_each(|open| open.stop.stop());
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        if let Some(id) = &self.id {
            self.open.lock().remove(id.get());
        }
    }
}
