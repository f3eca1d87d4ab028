//! Verdicts, exit statuses and profiles.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a case or a problem gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "PE")]
    Presentation,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "CE")]
    CompileError,
    #[serde(rename = "JE")]
    JudgeError,
    #[serde(rename = "NA")]
    NotJudged,
}

impl Verdict {
    /// Such as "AC".
    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::Presentation => "PE",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::CompileError => "CE",
            Self::JudgeError => "JE",
            Self::NotJudged => "NA",
        }
    }

    /// Whether a case with this verdict fails its problem. One without an answer does not.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::NotJudged)
    }

    /// Whether the program exceeded a limit.
    pub fn is_over_limit(self) -> bool {
        matches!(
            self,
            Self::TimeLimit | Self::MemoryLimit | Self::OutputLimit
        )
    }

    /// Whether the program ran well, and only its output is wrong.
    pub fn is_wrong_output(self) -> bool {
        matches!(self, Self::WrongAnswer | Self::Presentation)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.code())
    }
}

/// How a command ended. The worst status of its parts is its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    Rejected = 1,
    Error = 2,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Success,
            Verdict::JudgeError => Self::Error,
            _ => Self::Rejected,
        }
    }
}

/// A way to compile.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    /// Compiled as online judges do
    #[default]
    Judge,
    /// Unoptimised, with overflow and bounds checks
    Draft,
    /// With the sanitizers for C and C++, and all checks for Rust
    Sanitize,
    /// With symbols and checks, and LOCAL defined in place of ONLINE_JUDGE
    Debug,
}

impl Profile {
    /// As it is typed.
    pub fn name(self) -> &'static str {
        match self {
            Self::Judge => "judge",
            Self::Draft => "draft",
            Self::Sanitize => "sanitize",
            Self::Debug => "debug",
        }
    }

    /// How many times the time limit it gets, since a checked build is slower.
    pub fn time_factor(self) -> u32 {
        if self == Self::Judge { 1 } else { 4 }
    }
}
