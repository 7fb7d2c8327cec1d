//! Which method does what, and the responses to one message.

use super::compile::compile;
use super::outlet::{Outlet, Ticket};
use super::projects::Task;
use super::rpc::{Call, Code, Error, Id, Message, Outcome, Response, success};
use super::state::{Counted, Daemon, Gauge};
use serde::Deserialize;
use serde_json::json;

/// The version of the protocol. It changes when a client of the last one could go wrong.
const PROTOCOL: u32 = 1;

/// The most subscriptions of one client.
const MAX_SUBSCRIPTIONS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Compile,
    Units,
    Build,
    Batch,
    Subscribe,
    Cancel,
    Status,
    Shutdown,
}

const METHODS: [(&str, Method); 8] = [
    ("compile", Method::Compile),
    ("units", Method::Units),
    ("build", Method::Build),
    ("batch", Method::Batch),
    ("subscribe", Method::Subscribe),
    ("cancel", Method::Cancel),
    ("status", Method::Status),
    ("shutdown", Method::Shutdown),
];

fn method(name: &str) -> Result<Method, Error> {
    METHODS.iter().find(|row| row.0 == name).map(|row| row.1).ok_or_else(|| {
        let known = METHODS.map(|row| row.0).join(", ");
        Error::new(Code::UnknownMethod, format!("`{name}` is not a method; these are: {known}"))
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CancelParams {
    id: Id,
}

/// A message that has been read, and whose requests can be cancelled.
pub struct Job<'a> {
    steps: Vec<Step<'a>>,
    is_array: bool,
    /// About the bytes that it holds.
    pub size: usize,
}

enum Step<'a> {
    Run(Method, Call, Ticket<'a>),
    Answered(Response),
}

/// One that has been answered, and is to run until it is cancelled.
pub type Subscription<'a> = (Task<'a>, Counted<'a>);

impl Job<'_> {
    pub fn calls(&self, method: Method) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Run(called, ..) if *called == method))
    }
}

/// Carries out one client's requests.
pub struct Methods<'a> {
    pub daemon: &'a Daemon,
    pub outlet: &'a Outlet<'a>,
    pub subscriptions: &'a Gauge,
}

impl<'a> Methods<'a> {
    /// Does what must be done in the order of the messages. It never waits.
    pub fn admit(&self, message: Message) -> Job<'a> {
        let step = |call: Result<Call, Error>| match call {
            Ok(call) => self.admit_call(call),
            Err(error) => Some(Step::Answered(Response::new(None, Err(error)))),
        };
        let size = message.size + 512 * message.calls.len();
        let steps = message.calls.into_iter().filter_map(step).collect();
        Job { steps, is_array: message.is_array, size }
    }

    fn admit_call(&self, call: Call) -> Option<Step<'a>> {
        let outcome = match method(&call.method) {
            Ok(Method::Cancel) => call.params().and_then(|CancelParams { id }| {
                success(&json!({ "found": self.outlet.cancel(id.get()) }))
            }),
            // Nothing could name it, to cancel it or in its notifications.
            Ok(Method::Subscribe | Method::Batch) if call.id.is_none() => return None,
            Ok(method) => match self.outlet.ticket(call.id.clone(), method == Method::Subscribe) {
                Ok(ticket) => return Some(Step::Run(method, call, ticket)),
                Err(error) => Err(error),
            },
            Err(error) => Err(error),
        };
        Some(Step::Answered(Response::new(Some(call.id?), outcome)))
    }

    /// Runs the requests in order, and responds.
    pub fn run(&self, job: Job<'a>) -> Vec<Subscription<'a>> {
        let mut subscriptions = Vec::new();
        let respond = |step| match step {
            Step::Answered(response) => Some(response),
            Step::Run(method, call, ticket) => {
                let outcome = guarded(|| self.call(method, &call, ticket, &mut subscriptions));
                Some(Response::new(Some(call.id?), outcome))
            }
        };
        match &job.steps.into_iter().filter_map(respond).collect::<Vec<_>>()[..] {
            [] => {}
            [response] if !job.is_array => self.outlet.send(response),
            responses => self.outlet.send(&responses),
        }
        subscriptions
    }

    fn call(
        &self,
        method: Method,
        call: &Call,
        ticket: Ticket<'a>,
        subscriptions: &mut Vec<Subscription<'a>>,
    ) -> Outcome {
        if ticket.stop.is_stopped() || self.outlet.is_gone() {
            return Err(Error::cancelled());
        }
        let task = |ticket| Task::new(self.daemon, self.outlet, ticket, call.params()?);
        match method {
            Method::Compile => compile(self.daemon, call.params()?),
            Method::Units => task(ticket)?.units(),
            Method::Build => task(ticket)?.build(),
            Method::Batch => task(ticket)?.batch(),
            Method::Subscribe => {
                let full = format!("a client has at most {MAX_SUBSCRIPTIONS} subscriptions");
                let counted = self.subscriptions.enter_below(MAX_SUBSCRIPTIONS);
                let counted = counted.ok_or_else(|| Error::new(Code::Busy, full))?;
                subscriptions.push((task(ticket)?, counted));
                success(&json!({ "subscription": call.id }))
            }
            Method::Status => self.status(),
            // The one was done when it was read, and the other is done after its response.
            Method::Cancel | Method::Shutdown => success(&json!({})),
        }
    }

    fn status(&self) -> Outcome {
        let mut status = json!(self.daemon.counts);
        status["version"] = env!("CARGO_PKG_VERSION").into();
        status["protocol"] = PROTOCOL.into();
        status["process"] = std::process::id().into();
        status["memory"] = self.daemon.compiler.memory().into();
        success(&status)
    }
}

/// A bug fails its request alone.
fn guarded(work: impl FnOnce() -> Outcome) -> Outcome {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Error::new(Code::Internal, "this is a bug in shaderc-watch; please report it"))
    })
}
