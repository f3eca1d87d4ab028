//! The `judge` command. The command line is the interface: this library exports only its entry.

mod build;
mod cache;
mod check;
mod cli;
mod commands;
mod config;
mod engine;
mod files;
mod format;
mod language;
mod listener;
mod model;
mod problem;
mod process;
mod report;
mod scaffold;
mod text;
mod watch;

use std::process::ExitCode;

/// Runs `judge` with this process's arguments. Call it first thing in `main`: the binary is
/// executed again to supervise programs.
pub fn main() -> ExitCode {
    process::supervise_if_asked().unwrap_or_else(commands::main)
}
