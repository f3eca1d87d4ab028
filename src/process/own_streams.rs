//! Lets a program use our own standard streams.

use std::io::{self, IsTerminal, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::thread::Scope;

use crate::text::copy_escaped;

/// Our stdin, for a program to read.
pub fn own_stdin() -> Option<OwnedFd> {
    io::stdin().as_fd().try_clone_to_owned().ok()
}

/// A stream for a program's output that leads to `target`. On a terminal, escapes are made visible,
/// except that colours work if it `keeps_colours`.
pub fn outlet<'scope>(
    scope: &'scope Scope<'scope, '_>,
    mut target: impl AsFd + IsTerminal + Write + Send + 'scope,
    keeps_colours: bool,
) -> io::Result<OwnedFd> {
    if !target.is_terminal() {
        return target.as_fd().try_clone_to_owned();
    }
    let (reader, writer) = io::pipe()?;
    scope.spawn(move || copy_escaped(reader, &mut target, keeps_colours));
    Ok(writer.into())
}
