//! From a request to a command; and running one in the user's terminal, with no supervisor.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitStatus};

use anyhow::{Context as _, Result};

use super::protocol::Request;
use super::signals::ignoring_interrupts;
use super::terminal::with_plain_terminal;

impl Request {
    /// The command, with its folder, its variables and its confinement. It will write to `outputs`.
    pub(super) fn to_command(&self, outputs: [&OwnedFd; 2]) -> io::Result<Command> {
        let (program, arguments) = self.command.split_first().ok_or(io::ErrorKind::NotFound)?;
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(&self.folder)
            .env("PWD", &self.folder);
        for (name, value) in &self.environment {
            if value.is_empty() {
                command.env_remove(name);
            } else {
                command.env(name, value);
            }
        }
        if let Some(places) = &self.writable {
            // SAFETY: the step only makes system calls.
            unsafe { command.pre_exec(super::confine::confiner(places, outputs)?) };
        }
        Ok(command)
    }
}

/// Runs a debugger, to which the terminal and Ctrl-C belong until it ends. Only the stack is bounded.
pub fn run_in_terminal(mut request: Request) -> Result<ExitStatus> {
    ["/dev/tty", "/dev/pts", "/dev/ptmx", "/proc"]
        .iter()
        .for_each(|place| request.allow_writing(Path::new(place)));
    let outputs = [
        io::stdout().as_fd().try_clone_to_owned()?,
        io::stderr().as_fd().try_clone_to_owned()?,
    ];
    let mut command = request.to_command([&outputs[0], &outputs[1]])?;
    // SAFETY: the step only makes system calls.
    unsafe { command.pre_exec(super::limits::stack_setter(request.bounds.stack)) };
    let status = ignoring_interrupts(|| with_plain_terminal(|| command.status()));
    status.with_context(|| format!("cannot start {}", request.command[0].display()))
}
