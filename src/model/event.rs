//! What commands report. Each event serialises to the object that `docs/events.md` describes.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::case::CaseReport;
use super::check::{Checked, Extreme};
use super::finding::Finding;
use super::score::{GroupReport, Score};
use super::target::{Suggestion, Target};
use super::verdict::{Profile, Verdict};
use super::wire;

/// Something that happened. The engine emits these, and a reporter shows them.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    Build(BuildReport),
    Case {
        #[serde(flatten)]
        subject: Subject,
        #[serde(flatten)]
        report: Box<CaseReport>,
    },
    Group {
        #[serde(flatten)]
        subject: Subject,
        #[serde(flatten)]
        group: GroupReport,
    },
    Result {
        #[serde(flatten)]
        subject: Subject,
        #[serde(flatten)]
        summary: Summary,
    },
    #[serde(rename = "result")]
    Verified(Verified),
    /// `verify` did not run a submission.
    #[serde(rename = "warning")]
    Skipped(Skipped),
    /// Several solutions of one problem.
    #[serde(skip)]
    Compared(Vec<Tested>),
    #[serde(rename = "problem")]
    Listed(Listed),
    #[serde(rename = "problem")]
    Received {
        problem: String,
        #[serde(serialize_with = "wire::path")]
        path: PathBuf,
        message: String,
    },
    Listening {
        port: u16,
    },
    Counterexample(Box<Counterexample>),
    /// A search for a counterexample ended without one.
    Survived {
        #[serde(flatten)]
        subject: Subject,
        /// `NA` if the limits are unknown, or if there were no answers to compare with.
        verdict: Verdict,
        inputs: u64,
        tests: u64,
        seed: u64,
        message: String,
    },
    Growth {
        #[serde(flatten)]
        subject: Subject,
        #[serde(flatten)]
        growth: Growth,
    },
    Extreme {
        #[serde(flatten)]
        subject: Subject,
        #[serde(flatten)]
        extreme: Box<Extreme>,
    },
    /// `watch` has ended a run, and has nothing left to do.
    Idle,
    /// A format that was guessed, and what to say about it.
    #[serde(rename = "note")]
    Guess {
        message: String,
        format: String,
    },
    #[serde(serialize_with = "wire::message")]
    Note(String),
    /// A note about a file that was just written, which starts a run in `watch`.
    #[serde(rename = "note", serialize_with = "wire::message")]
    Saved(String),
    #[serde(serialize_with = "wire::message")]
    Warning(String),
    #[serde(serialize_with = "wire::message")]
    Error(String),
    /// It follows the result that it is about. The finding gives the event its name.
    #[serde(untagged)]
    Finding {
        #[serde(flatten)]
        finding: Finding,
        #[serde(flatten)]
        subject: Subject,
    },
}

impl Event {
    /// An error, with its causes.
    pub fn error(error: &anyhow::Error) -> Self {
        Self::Error(format!("{error:#}"))
    }

    /// Whether only a terminal shows it, so that it has no JSON form.
    pub fn is_terminal_only(&self) -> bool {
        match self {
            Self::Compared(_) => true,
            Self::Finding { finding, .. } => {
                matches!(finding, Finding::Drawing { .. } | Finding::NoTest)
            }
            _ => false,
        }
    }
}

/// What is being judged.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Subject {
    pub problem: String,
    pub solution: Option<String>,
    pub profile: Profile,
    /// The problem has other solutions.
    #[serde(skip)]
    pub has_alternatives: bool,
    #[serde(skip)]
    pub target: Target,
    #[serde(skip)]
    pub is_interactive: bool,
    #[serde(skip)]
    pub has_passes: bool,
}

impl Subject {
    /// The command that runs the solution on one case, and prints all that it writes.
    /// `None` if that would need a helper.
    pub fn run_command(&self, profile: Profile, case: &str) -> Option<Suggestion> {
        if self.is_interactive || self.has_passes {
            return None;
        }
        let command = self.target.command("run").option("--case", case);
        if profile == Profile::Judge {
            return Some(command);
        }
        Some(command.option("--profile", profile.name()))
    }
}

/// How a solution's build went.
#[derive(Clone, Debug, Serialize)]
pub struct BuildReport {
    #[serde(flatten)]
    pub subject: Subject,
    #[serde(rename = "wall_ms", serialize_with = "wire::milliseconds")]
    pub wall: Duration,
    pub cached: bool,
    /// Each of the compiler's warnings.
    #[serde(serialize_with = "wire::lines", skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The names of the cases that will run.
    #[serde(skip)]
    pub cases: Vec<String>,
    /// The standard that it was built in, if it does not compile in the default one.
    #[serde(skip)]
    pub fallback_standard: Option<String>,
    /// The compiler of a draft, if it is not the one that gives the verdict.
    #[serde(skip)]
    pub draft_compiler: Option<String>,
}

impl BuildReport {
    /// A build that was not cached, and has no warnings.
    pub fn new(subject: Subject, wall: Duration, cases: Vec<String>) -> Self {
        Self {
            subject,
            wall,
            cached: false,
            warnings: Vec::new(),
            cases,
            fallback_standard: None,
            draft_compiler: None,
        }
    }
}

/// One of several solutions that are compared.
#[derive(Clone, Debug)]
pub struct Tested {
    pub subject: Subject,
    pub verdict: Verdict,
    pub cases: Vec<CaseReport>,
}

/// A solution's verdict on a problem.
#[derive(Clone, Debug)]
pub struct Summary {
    pub verdict: Verdict,
    pub message: Option<String>,
    /// A fault that the checks of the draft build caught, and the judge build hid.
    pub draft_fault: Option<String>,
    pub score: Option<Score>,
    /// Whether a finding that names the wrong test, or says that none is named, will soon follow.
    pub awaits_test: bool,
}

impl Summary {
    /// A verdict, and why.
    pub fn new(verdict: Verdict, message: impl Into<Option<String>>) -> Self {
        Self {
            verdict,
            message: message.into(),
            draft_fault: None,
            score: None,
            awaits_test: false,
        }
    }
}

impl From<&Checked> for Summary {
    /// With the first row and the notes as its message.
    fn from(checked: &Checked) -> Self {
        let first = checked.rows.iter().take(1);
        let mut parts = Vec::from_iter(first.map(|row| format!("{}: {}", row.inputs, row.outcome)));
        parts.extend_from_slice(&checked.notes);
        Self::new(checked.verdict, parts.join("; "))
    }
}

impl Serialize for Summary {
    /// The draft's fault is a part of the message.
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields {
            verdict: Verdict,
            message: Option<String>,
            #[serde(flatten)]
            score: Option<Score>,
        }
        let message = match (&self.message, &self.draft_fault) {
            (Some(message), Some(fault)) => Some(format!("{message}\n{fault}")),
            (message, fault) => message.clone().or(fault.clone()),
        };
        let fields = Fields {
            verdict: self.verdict,
            message,
            score: self.score,
        };
        fields.serialize(out)
    }
}

/// One row of `judge list`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Listed {
    pub problem: String,
    #[serde(serialize_with = "wire::path")]
    pub path: PathBuf,
    pub title: Option<String>,
    pub language: Option<String>,
    pub cases: usize,
    pub verdict: Option<Verdict>,
    pub state: PracticeState,
    /// The problem's files have changed since `verdict` was given.
    pub edited: bool,
    /// The candidates, the default first.
    #[serde(serialize_with = "wire::paths")]
    pub solutions: Vec<PathBuf>,
    /// Why it cannot be judged, if it cannot.
    #[serde(rename = "message")]
    pub lack: Option<String>,
    /// How its files were paired, if that was asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub explanation: Vec<String>,
}

/// How far practice on a problem has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PracticeState {
    Solved,
    Failing,
    /// An output differs from the answer, and several answers are right.
    Undecided,
    #[default]
    Untouched,
}

impl PracticeState {
    /// By the problem's last verdict, and whether `NA` means that an output differs.
    pub fn after(last: Option<Verdict>, may_be_undecided: bool) -> Self {
        match last {
            Some(Verdict::Accepted) => Self::Solved,
            Some(Verdict::NotJudged) if may_be_undecided => Self::Undecided,
            None | Some(Verdict::NotJudged) => Self::Untouched,
            Some(_) => Self::Failing,
        }
    }
}

/// A submission that `judge verify` ran.
#[derive(Clone, Debug, Serialize)]
pub struct Verified {
    #[serde(flatten)]
    pub subject: Subject,
    pub verdict: Verdict,
    pub message: Option<String>,
    #[serde(flatten)]
    pub score: Option<Score>,
    pub expected: String,
    pub matches: bool,
    #[serde(skip)]
    pub slowest: Duration,
}

/// A submission that `judge verify` could not run.
#[derive(Clone, Debug, Serialize)]
pub struct Skipped {
    #[serde(flatten)]
    pub subject: Subject,
    #[serde(skip)]
    pub expected: String,
    #[serde(skip)]
    pub reason: String,
    /// The reason, after the submission's name.
    pub message: String,
}

/// A failing input that `stress` found and saved.
#[derive(Clone, Debug, Serialize)]
pub struct Counterexample {
    #[serde(flatten)]
    pub subject: Subject,
    #[serde(flatten, serialize_with = "name_and_verdict")]
    pub case: CaseReport,
    #[serde(serialize_with = "wire::path")]
    pub path: PathBuf,
    /// The `--seed` that finds it again.
    pub seed: u64,
    /// The generator's arguments for the input that was then shrunk.
    pub generator_seed: u32,
    pub size: u32,
    pub command: String,
    /// The conditions of the statement that it may break.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_checked: Vec<String>,
    /// Whether it has just been added to the problem's cases.
    #[serde(skip)]
    pub is_new_case: bool,
    #[serde(skip)]
    pub findings: Vec<Finding>,
    /// How it was found, shrunk and saved.
    #[serde(skip)]
    pub message: String,
}

/// A counterexample may not have been measured, so its figures are left out.
fn name_and_verdict<S: Serializer>(case: &CaseReport, out: S) -> Result<S::Ok, S::Error> {
    json!({ "case": case.name, "verdict": case.verdict, "message": case.message }).serialize(out)
}

/// How a solution's cost grows with its input.
#[derive(Clone, Debug, Serialize)]
pub struct Growth {
    pub time_exponent: Option<f64>,
    pub memory_exponent: Option<f64>,
    pub message: String,
}
