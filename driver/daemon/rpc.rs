//! JSON-RPC 2.0, with one message on each line.

use super::answer;
use crate::compiler::Failure;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::fmt::Display;
use std::io::{BufRead, Read};

/// The most bytes in a line: the largest source, with room for its escapes.
pub const MAX_MESSAGE: usize = 64 << 20;
/// The most requests in one array.
const MAX_ARRAY: usize = 1024;
/// The most bytes in an id or a method's name, which are kept and sent back.
const MAX_NAME: usize = 1024;

#[derive(Clone, Copy)]
pub enum Code {
    Parse = -32700,
    InvalidRequest = -32600,
    UnknownMethod = -32601,
    InvalidParams = -32602,
    Internal = -32603,
    /// The number that the Language Server Protocol has for it.
    Cancelled = -32800,
    Project = 1,
    Busy = 2,
}

#[derive(Serialize)]
pub struct Error {
    code: i32,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Box<Value>>,
}

impl Error {
    pub fn new(code: Code, message: impl Display) -> Error {
        Error { code: code as i32, message: message.to_string(), data: None }
    }

    pub fn params(message: impl Display) -> Error {
        Error::new(Code::InvalidParams, message)
    }

    pub fn cancelled() -> Error {
        Error::new(Code::Cancelled, "the request was cancelled")
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Error {
        let data = json!({ "diagnostics": answer::diagnostics(&failure.diagnostics) });
        Error { data: Some(data.into()), ..Error::new(Code::Project, failure) }
    }
}

/// A result, as JSON.
pub type Outcome = Result<Box<RawValue>, Error>;

pub fn success(result: &impl Serialize) -> Outcome {
    serde_json::value::to_raw_value(result).map_err(|error| Error::new(Code::Internal, error))
}

/// As the client spelled it.
pub type Id = Box<RawValue>;

#[derive(Deserialize)]
pub struct Call {
    #[serde(rename = "jsonrpc")]
    version: String,
    /// None in a notification, which gets no response.
    #[serde(default, deserialize_with = "present")]
    pub id: Option<Id>,
    pub method: String,
    params: Option<Box<RawValue>>,
}

/// Tells `null` from a missing field.
fn present<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Id>, D::Error> {
    Id::deserialize(field).map(Some)
}

impl Call {
    fn parse(text: &str) -> Result<Call, Error> {
        let invalid = |why: &str| Error::new(Code::InvalidRequest, why);
        let call: Call = serde_json::from_str(text).map_err(|error| {
            let is_json = serde_json::from_str::<&RawValue>(text).is_ok();
            Error::new(if is_json { Code::InvalidRequest } else { Code::Parse }, error)
        })?;
        let id = call.id.as_deref().map_or("", RawValue::get);
        if !text.starts_with('{') || call.version != "2.0" {
            Err(invalid("a request is an object whose `jsonrpc` is \"2.0\""))
        } else if id.starts_with(['{', '[', 't', 'f']) {
            Err(invalid("an id is a number or a string"))
        } else if id.len().max(call.method.len()) > MAX_NAME {
            Err(invalid(&format!("an id or a method has at most {MAX_NAME} bytes")))
        } else {
            Ok(call)
        }
    }

    pub fn params<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Error> {
        match self.params.as_deref().map_or("{}", RawValue::get) {
            text if text.starts_with('{') => serde_json::from_str(text).map_err(Error::params),
            _ => Err(Error::params("`params` is an object")),
        }
    }
}

/// One line of a client.
pub struct Message {
    pub calls: Vec<Result<Call, Error>>,
    /// Then the responses go in an array too.
    pub is_array: bool,
    pub size: usize,
}

impl Message {
    /// None at the end of the input.
    pub fn read(input: &mut dyn BufRead) -> Option<Message> {
        let mut line = Vec::new();
        while line.trim_ascii().is_empty() {
            line.clear();
            input
                .take(MAX_MESSAGE as u64 + 1)
                .read_until(b'\n', &mut line)
                .ok()
                .filter(|&n| n > 0)?;
            if line.len() > MAX_MESSAGE && !line.ends_with(b"\n") {
                drop(line);
                input.skip_until(b'\n').ok()?;
                let why = format!("a message has at most {} MiB", MAX_MESSAGE >> 20);
                return Some(Message::of(Err(Error::new(Code::InvalidRequest, why)), 0));
            }
        }
        Some(Message::parse(&line).unwrap_or_else(|error| Message::of(Err(error), 0)))
    }

    fn of(call: Result<Call, Error>, size: usize) -> Message {
        Message { calls: vec![call], is_array: false, size }
    }

    fn parse(line: &[u8]) -> Result<Message, Error> {
        let text = str::from_utf8(line).map_err(|error| Error::new(Code::Parse, error))?;
        let text = text.trim_start_matches('\u{feff}').trim_ascii();
        if !text.starts_with('[') {
            return Ok(Message::of(Call::parse(text), line.len()));
        }
        let items: Vec<&RawValue> =
            serde_json::from_str(text).map_err(|error| Error::new(Code::Parse, error))?;
        if !(1..=MAX_ARRAY).contains(&items.len()) {
            let why = format!("an array has from 1 to {MAX_ARRAY} requests");
            return Err(Error::new(Code::InvalidRequest, why));
        }
        let calls = items.into_iter().map(|item| Call::parse(item.get())).collect();
        Ok(Message { calls, is_array: true, size: line.len() })
    }
}

#[derive(Serialize)]
pub struct Response {
    jsonrpc: &'static str,
    /// Null where the request's could not be read.
    id: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
}

impl Response {
    pub fn new(id: Option<Id>, outcome: Outcome) -> Response {
        let (result, error) =
            outcome.map_or_else(|error| (None, Some(error)), |it| (Some(it), None));
        Response { jsonrpc: "2.0", id, result, error }
    }
}

#[derive(Serialize)]
pub struct Notification<T> {
    jsonrpc: &'static str,
    method: &'static str,
    params: T,
}

impl<T> Notification<T> {
    pub fn new(method: &'static str, params: T) -> Self {
        Notification { jsonrpc: "2.0", method, params }
    }
}
