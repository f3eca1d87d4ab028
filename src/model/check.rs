//! What `check` reports.

use std::path::PathBuf;

use serde::Serialize;

use super::units::{ByteSize, Usage};
use super::verdict::Verdict;
use super::wire;

/// One run on one input at the limits.
#[derive(Clone, Debug, Serialize)]
pub struct Extreme {
    /// What the input holds, in words.
    pub shape: String,
    /// `AC` says only that the run had no fault.
    pub verdict: Verdict,
    #[serde(flatten, serialize_with = "wire::usage")]
    pub usage: Usage,
    pub input_bytes: ByteSize,
    pub message: Option<String>,
    /// Set if the input is kept.
    #[serde(serialize_with = "wire::optional_path")]
    pub path: Option<PathBuf>,
}

/// The result of a whole check.
#[derive(Clone, Debug, Serialize)]
pub struct Checked {
    /// If nothing failed, it is `AC` only if answers were compared and the format is no guess.
    pub verdict: Verdict,
    /// The worst first.
    pub rows: Vec<CheckRow>,
    /// What the rows do not show, or do not prove.
    pub notes: Vec<String>,
    /// The conditions of the statement that the inputs may break.
    pub not_checked: Vec<String>,
    /// The name under which `--case` finds the input of the first row, if that is kept.
    pub case: Option<String>,
    /// A command to look at that input with.
    pub command: Option<String>,
}

/// One line of the result: some inputs, and what happened on them.
#[derive(Clone, Debug, Serialize)]
pub struct CheckRow {
    pub verdict: Verdict,
    /// They pass, but use over half of a limit.
    pub is_near_limit: bool,
    pub inputs: String,
    pub outcome: String,
}
