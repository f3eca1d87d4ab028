//! What is found out about a failure after its verdict.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::wire;

/// One fact about a failure.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Finding {
    /// What the visualizer made of a case.
    #[serde(skip)]
    Drawing {
        case: String,
        bytes: Vec<u8>,
    },
    Diagnosis(Diagnosis),
    Located(Located),
}

/// The wrong test in a case that holds many.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Located {
    pub case: String,
    /// From 1.
    pub test: usize,
    pub tests: usize,
    pub first_line: usize,
    pub last_line: usize,
    pub passes_alone: bool,
    /// That test, as an input of its own.
    #[serde(serialize_with = "wire::path")]
    pub path: PathBuf,
    /// The start of its lines in the case.
    #[serde(skip)]
    pub lines: String,
    /// Its parts of the output and the answer.
    #[serde(skip)]
    pub output: String,
    #[serde(skip)]
    pub answer: String,
}

/// What a failing case said when it ran with checks and symbols.
#[derive(Clone, Debug, Serialize)]
pub struct Diagnosis {
    pub case: String,
    /// What went wrong, if it crashed.
    #[serde(rename = "message")]
    pub cause: Option<String>,
    pub stderr: String,
    /// What the user's own debug prints wrote, if they were on.
    #[serde(skip)]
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
    /// What the user must make sure of, since only the site knows it.
    pub condition: &'static str,
    /// The file that it belongs in.
    pub file: PathBuf,
}

impl fmt::Display for Hint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} = {}", self.key, self.value)
    }
}
