//! The threads of one client.
//!
//! They take turns at reading. The one that has read a request runs it, so that no request waits
//! for a thread to wake, and another reads on, so that a client may send many before it reads any.

use super::methods::{Job, Method, Methods};
use super::outlet::Outlet;
use super::rpc::{MAX_MESSAGE, Message};
use super::state::{Daemon, Gauge};
use crate::build::WORKER_STACK;
use parking_lot::{Condvar, Mutex};
use std::collections::VecDeque;
use std::io::{BufRead, Write};
use std::thread::{self, Scope};

/// So many builds of one client run beside its other requests. More wait their turn among those.
const MAX_BUILDS: usize = 4;

#[derive(PartialEq)]
pub enum Ending {
    Left,
    Shutdown,
}

/// Serves until the input has ended and every request has its response.
pub fn serve(
    daemon: &Daemon,
    input: &mut (dyn BufRead + Send),
    output: &mut (dyn Write + Send),
) -> Ending {
    let (outlet, subscriptions) = (Outlet::new(output), Gauge::default());
    let methods = Methods { daemon, outlet: &outlet, subscriptions: &subscriptions };
    let (queue, room, builds, shutdown) = Default::default();
    let client = Client { methods, input: Mutex::new(Some(input)), queue, room, builds, shutdown };
    thread::scope(|scope| client.work(scope));
    let Some(shutdown) = client.shutdown.lock().take() else { return Ending::Left };
    client.methods.run(shutdown);
    Ending::Shutdown
}

struct Client<'a> {
    methods: Methods<'a>,
    /// None after its end.
    input: Mutex<Option<&'a mut (dyn BufRead + Send)>>,
    queue: Mutex<Queue<'a>>,
    room: Condvar,
    builds: Gauge,
    /// It is run after all else.
    shutdown: Mutex<Option<Job<'a>>>,
}

#[derive(Default)]
struct Queue<'a> {
    waiting: VecDeque<Job<'a>>,
    size: usize,
    /// The threads that run jobs, and those that were started beside the first.
    busy: usize,
    started: usize,
}

impl<'a> Client<'a> {
    fn work<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        while let Some(job) = self.read_until_own_job(scope) {
            self.run(job, scope);
            while let Some(job) = self.take_waiting() {
                self.run(job, scope);
            }
        }
    }

    fn run<'scope>(&'scope self, job: Job<'a>, scope: &'scope Scope<'scope, '_>) {
        for (task, counted) in self.methods.run(job) {
            scope.spawn(move || {
                task.follow();
                drop(counted);
            });
        }
    }

    fn read_until_own_job<'scope>(
        &'scope self,
        scope: &'scope Scope<'scope, '_>,
    ) -> Option<Job<'a>> {
        let mut input = self.input.lock();
        while let Some(message) = Message::read(input.as_mut()?) {
            let job = self.methods.admit(message);
            if job.calls(Method::Shutdown) {
                *self.shutdown.lock() = Some(job);
                break;
            }
            let is_long = job.calls(Method::Build) || job.calls(Method::Batch);
            if let Some(counted) = is_long.then(|| self.builds.enter_below(MAX_BUILDS)).flatten() {
                scope.spawn(move || {
                    self.run(job, scope);
                    drop(counted);
                });
            } else if let Some(job) = self.claim_or_queue(job, scope) {
                return Some(job);
            }
        }
        *input = None;
        self.methods.outlet.cancel_endless();
        None
    }

    /// Gives the job back if this thread is to run it.
    fn claim_or_queue<'scope>(
        &'scope self,
        job: Job<'a>,
        scope: &'scope Scope<'scope, '_>,
    ) -> Option<Job<'a>> {
        let mut queue = self.queue.lock();
        if queue.busy >= self.methods.daemon.jobs.get() {
            queue.size += job.size;
            queue.waiting.push_back(job);
            self.room.wait_while(&mut queue, |queue| queue.size > MAX_MESSAGE);
            return None;
        }
        queue.busy += 1;
        if queue.busy > queue.started {
            // Without a new thread, reading goes on after this job.
            let builder = thread::Builder::new().stack_size(WORKER_STACK);
            queue.started += usize::from(builder.spawn_scoped(scope, || self.work(scope)).is_ok());
        }
        Some(job)
    }

    /// With none, this thread is no longer busy.
    fn take_waiting(&self) -> Option<Job<'a>> {
        let mut queue = self.queue.lock();
        let job = queue.waiting.pop_front();
        match &job {
            Some(job) => queue.size -= job.size,
            None => queue.busy -= 1,
        }
        self.room.notify_one();
        job
    }
}
