//! Timings, as the trace events that Perfetto and Chrome open.

use parking_lot::Mutex;
use serde::Serialize;
use std::time::Instant;

pub struct Trace {
    start: Instant,
    /// None if nobody asked for timings.
    events: Option<Mutex<Vec<Event>>>,
}

/// The names are the format's; times are in microseconds.
#[derive(Serialize)]
struct Event {
    name: String,
    ph: char,
    ts: f64,
    dur: f64,
    pid: u32,
    tid: usize,
}

/// Becomes an event when it is dropped.
pub struct Span<'a> {
    trace: &'a Trace,
    name: String,
    start: Instant,
}

impl Trace {
    pub fn new(is_on: bool) -> Trace {
        Trace { start: Instant::now(), events: is_on.then(Mutex::default) }
    }

    pub fn span(&self, name: impl FnOnce() -> String) -> Option<Span<'_>> {
        self.events.as_ref().map(|_| Span { trace: self, name: name(), start: Instant::now() })
    }

    /// The events since the last call.
    pub fn take_json(&self) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec(&self.events.as_ref().map(|events| std::mem::take(&mut *events.lock())))
    }
}

impl Drop for Span<'_> {
    fn drop(&mut self) {
        let event = Event {
            name: std::mem::take(&mut self.name),
            ph: 'X',
            ts: (self.start - self.trace.start).as_secs_f64() * 1e6,
            dur: self.start.elapsed().as_secs_f64() * 1e6,
            pid: 1,
            tid: rayon::current_thread_index().map_or(0, |index| index + 1),
        };
        if let Some(events) = &self.trace.events {
            events.lock().push(event);
        }
    }
}
