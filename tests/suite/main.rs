//! End-to-end tests, through the program.

mod build;
mod commands;
mod daemon;
mod daemon_client;
mod daemon_socket;
mod diagnostics;
mod faults;
mod library;
mod manifest;
mod packs;
mod random_edits;
mod reflection;
mod state;
mod support;
mod tools;
mod watch;
