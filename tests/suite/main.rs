//! End-to-end tests, through the program.

mod build;
mod commands;
mod daemon;
mod daemon_client;
mod daemon_socket;
mod diagnostics;
mod dxc;
mod faults;
mod library;
mod manifest;
mod packs;
mod random_edits;
mod readers;
mod reflection;
mod saved_files;
mod state;
mod support;
mod text;
mod tools;
mod watch;
