//! The messages that wake `watch`. They all come through one channel.

use std::path::PathBuf;
use std::sync::mpsc::Sender;

use crate::files::Fingerprint;
use crate::model::Event;

/// A reason to wake.
pub enum Message {
    /// Something may have changed at this real path.
    Hint(PathBuf, Change),
    /// The system dropped some events.
    Overflow,
    /// No more keys are read until the sender is dropped.
    Key(Key, Sender<()>),
    /// What to show while the user types, or `None` once the typing is over.
    Prompt(Option<String>),
    Jump(String),
    /// A statement's text.
    Paste(String),
    /// The user wants to type a case. The reply is the id of its problem, if there is one.
    BeginCase(Sender<String>),
    /// The input and the answer that were typed. Either may be empty.
    Case(String, String),
    /// From the job with this number.
    Job(u64, Update),
    /// To be shown at once, such as an event from the listener.
    Report(Event),
    Interrupted,
}

/// What a hint says of a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    /// The file is open, and its closing will be reported.
    Writing,
    Written,
    /// Its times or permissions changed.
    Touched,
    Gone,
    /// It differs from the last scan, and may be half-written.
    Unknown,
}

/// What a key asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Rerun,
    All,
    Next,
    Previous,
    Jump,
    Debug,
    TakeHint,
    ManyAnswers,
    TypeCase,
    Accept,
    Expand,
    Stress,
    Check,
    Paste,
    SaveFormat,
    Bundle,
    Help,
    Quit,
}

/// What a job reports.
pub enum Update {
    Event(Event),
    Activity(String),
    /// A build read these files.
    Read(Fingerprint),
    Ended,
}
