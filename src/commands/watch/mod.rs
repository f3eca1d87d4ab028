//! Judges again on every change.
//!
//! File events are only hints: they get lost, and they come for saves that change nothing. So a
//! hint names a place to look at again, and fingerprints decide whether anything has changed.

mod actions;
mod debounce;
mod folders;
mod index;
mod job;
mod keys;
mod message;
mod poller;
mod session;
mod workspace;

pub use session::watch;
