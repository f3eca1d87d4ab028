//! What is found out about a failure after its verdict.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

/// One such thing.
#[derive(Clone, Debug)]
pub enum Finding {
    /// What the visualizer made of a case.
    Drawing {
        case: String,
        bytes: Vec<u8>,
    },
    Diagnosis(Diagnosis),
}

/// What a failing case said when it ran with checks and symbols.
#[derive(Clone, Debug)]
pub struct Diagnosis {
    pub case: String,
    /// What went wrong, if it crashed.
    pub cause: Option<String>,
    pub stderr: String,
    /// What the user's own debug prints wrote, if they were on.
    pub prints: String,
    /// The user's own, innermost first.
    pub frames: Vec<Frame>,
}

/// A place in the user's source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Frame {
    pub file: String,
    pub line: usize,
    /// The text of that line.
    pub source: String,
}

/// A setting under which a failed case would have passed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub key: &'static str,
    pub value: &'static str,
    /// The file that it belongs in.
    pub file: PathBuf,
}

impl fmt::Display for Hint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} = {}", self.key, self.value)
    }
}
