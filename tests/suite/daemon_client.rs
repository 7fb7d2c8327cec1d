//! A daemon, and clients of it.

use crate::support::Tree;
use base64::Engine;
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

/// Killed when dropped.
pub struct Daemon(pub Child);

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub fn request(id: impl Into<Value>, method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": id.into(), "method": method, "params": params })
}

/// The module of a compile's result.
#[track_caller]
pub fn module(result: &Value) -> Vec<u8> {
    let text = result["module"].as_str().unwrap_or_else(|| panic!("no module in {result}"));
    base64::prelude::BASE64_STANDARD.decode(text).unwrap()
}

pub struct Client {
    pub input: Box<dyn Write + Send>,
    output: Box<dyn BufRead + Send>,
    /// What came while something else was awaited.
    passed: VecDeque<Value>,
}

impl Client {
    pub fn new(
        input: impl Write + Send + 'static,
        output: impl BufRead + Send + 'static,
    ) -> Client {
        Client { input: Box::new(input), output: Box::new(output), passed: VecDeque::new() }
    }

    /// Starts a daemon on standard input and output.
    pub fn start(tree: &Tree, args: &str) -> (Daemon, Client) {
        let mut child = tree.spawn(&format!("daemon {args}"), Stdio::inherit());
        let (input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        (Daemon(child), Client::new(input, BufReader::new(output)))
    }

    pub fn send(&mut self, message: impl std::fmt::Display) {
        self.input.write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    /// None if the daemon has closed the connection.
    pub fn read(&mut self) -> Option<Value> {
        let mut line = String::new();
        (self.output.read_line(&mut line).unwrap() > 0)
            .then(|| serde_json::from_str(&line).unwrap())
    }

    pub fn wait_for(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.passed.iter().position(&is_it) {
            return self.passed.remove(index).unwrap();
        }
        loop {
            match self.read().expect("the daemon has gone") {
                message if is_it(&message) => return message,
                message => self.passed.push_back(message),
            }
        }
    }

    pub fn response(&mut self, id: &str) -> Value {
        self.wait_for(|message| message["id"] == id)
    }

    /// The parameters of the next one of this method.
    pub fn notification(&mut self, method: &str) -> Value {
        self.wait_for(|message| message["method"] == method)["params"].take()
    }

    /// The result of a request whose id is its method's name.
    #[track_caller]
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(request(method, method, params));
        let mut response = self.response(method);
        assert!(response.get("result").is_some(), "{response}");
        response["result"].take()
    }

    pub fn compile(&mut self, params: Value) -> Value {
        self.call("compile", params)
    }

    /// The code and message of a request that fails.
    #[track_caller]
    pub fn refusal(&mut self, method: &str, params: Value) -> (i64, String) {
        self.send(request("refused", method, params));
        let response = self.response("refused");
        let code = response["error"]["code"].as_i64().unwrap_or_else(|| panic!("{response}"));
        (code, response["error"]["message"].as_str().unwrap().to_owned())
    }
}

/// A manifest that gives `a.frag` an axis `N` of this many values, from one.
pub fn manifest(values: usize) -> String {
    let values = Vec::from_iter(1..=values);
    format!("out = 'out'\n[[shader]]\nfiles = '*.frag'\naxes = {{ N = {values:?} }}\n")
}
