//! Judges again on every change.
//!
//! File events are only hints: they get lost, and they come for saves that change nothing. So a
//! hint names a place to look at again, and fingerprints decide whether anything has changed.
//!
//! A save passes through `folders` (the event), `hints` (whether it matters), `debounce` (when it
//! is complete), `changes` (what to judge), `session` (the queue), `job` (the run) and `relay`
//! (whether the result is still current). `event_loop` drives them all.

mod actions;
mod changes;
mod debounce;
mod event_loop;
mod folders;
mod hints;
mod index;
mod job;
mod keys;
mod message;
mod own_cases;
mod poller;
mod prompts;
mod relay;
mod searches;
mod session;
mod tracked;
mod workspace;

pub use event_loop::run;
pub use session::Options;
