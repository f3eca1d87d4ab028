//! All that can wake `watch`. It comes through one channel.

use std::path::PathBuf;

use crate::model::Event;

pub enum Message {
    Hint(PathBuf, Change),
    /// The system dropped some events.
    Overflow,
    Key(Key),
    /// From the job with this number. `None` is its last message.
    Job(u64, Option<Event>),
    /// From the listener.
    News(Event),
    Interrupted,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    /// The file is open, and its closing will be reported.
    Writing,
    Written,
    /// Its times or permissions changed.
    Touched,
    Gone,
    /// It differs from the last look, and may be half-written.
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Rerun,
    All,
    Next,
    Expand,
    Stress,
    Help,
    Quit,
}
