//! What commands report.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::finding::{Finding, Hint};
use super::score::{GroupReport, Score};
use super::{ByteSize, Capture, Evidence, Limits, Profile, Usage, Verdict};

/// Something that happened. The engine emits these, and a reporter draws them.
#[derive(Clone, Debug)]
pub enum Event {
    Build {
        subject: Subject,
        wall: Duration,
        cached: bool,
        cases: Vec<String>,
        /// Each of the compiler's warnings.
        warnings: Vec<String>,
    },
    Case(Subject, Box<CaseReport>),
    Group(Subject, GroupReport),
    Result(Subject, Summary),
    /// It follows the result that it is about.
    Finding(Subject, Finding),
    Listed(Vec<Listed>),
    Received {
        problem: String,
        path: PathBuf,
        message: String,
    },
    Listening(u16),
    /// Several solutions of one problem, each with its verdict and its cases.
    Compared(Vec<(Subject, Verdict, Vec<CaseReport>)>),
    Verified(Verified),
    Counterexample(Subject, Box<Counterexample>),
    Growth(Subject, Growth),

    /// `watch` has ended a run, and has nothing left to do.
    Idle,

    /// A search for a counterexample ended without one.
    Survived {
        subject: Subject,
        inputs: u64,
        tests: u64,
        seed: u64,
        message: String,
    },
    /// A format that was guessed, and what to say about it.
    Guess {
        format: String,
        message: String,
    },
    Note(String),
    Warning(String),
    Error(String),
}

impl Event {
    /// An error, with its causes.
    pub fn error(error: &anyhow::Error) -> Self {
        Self::Error(format!("{error:#}"))
    }
}

/// What is being judged.
#[derive(Clone, Debug, Serialize)]
pub struct Subject {
    pub problem: String,
    pub solution: Option<String>,
    pub profile: Profile,
    /// The problem has other solutions.
    #[serde(skip)]
    pub has_alternatives: bool,
}

/// How one case went.
#[derive(Clone, Debug)]
pub struct CaseReport {
    pub name: String,
    pub verdict: Verdict,
    pub usage: Usage,
    pub limits: Limits,
    pub message: Option<String>,
    pub stderr: Capture,
    pub evidence: Option<Evidence>,
    pub hint: Option<Hint>,
    /// For a generated input: the generator's `SIZE`, and how much it printed.
    pub generated: Option<(u32, ByteSize)>,
}

impl CaseReport {
    /// For a case of which no run was measured.
    pub fn unmeasured(name: String, verdict: Verdict, limits: Limits, message: String) -> Self {
        Self {
            name,
            verdict,
            usage: Usage::default(),
            limits,
            message: Some(message),
            stderr: Capture::default(),
            evidence: None,
            hint: None,
            generated: None,
        }
    }

    /// Orders failures so that the one most worth reading comes first: that with the smallest input.
    pub fn reading_order(&self) -> u64 {
        self.evidence
            .as_ref()
            .map_or(u64::MAX, |evidence| evidence.input_size.0)
    }

    /// Its message, after its name.
    pub fn named_message(&self) -> String {
        let message = self.message.as_deref().unwrap_or_default();
        format!("{}: {message}", self.name)
    }
}

/// A solution's verdict on a problem.
#[derive(Clone, Debug)]
pub struct Summary {
    pub verdict: Verdict,
    pub message: Option<String>,
    /// A fault that the checks of the draft build caught, and the judge build hid.
    pub draft_fault: Option<String>,
    pub score: Option<Score>,
}

impl Summary {
    /// A verdict, and why.
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: Some(message.into()),
            draft_fault: None,
            score: None,
        }
    }
}

/// One row of `judge list`.
#[derive(Clone, Debug, Default)]
pub struct Listed {
    pub problem: String,
    pub path: PathBuf,
    pub title: Option<String>,
    pub language: Option<String>,
    pub cases: usize,
    pub verdict: Option<Verdict>,
    /// The problem's files have changed since `verdict` was given.
    pub edited: bool,
    /// The candidates, the default first.
    pub solutions: Vec<PathBuf>,
    /// Why it cannot be judged, if it cannot.
    pub lack: Option<String>,
    /// How its files were paired, if that was asked for.
    pub explanation: Vec<String>,
}

/// How far practice on a problem has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PracticeState {
    Solved,
    Failing,
    Untouched,
}

impl PracticeState {
    /// By the problem's last verdict.
    pub fn after(last: Option<Verdict>) -> Self {
        match last {
            Some(Verdict::Accepted) => Self::Solved,
            None | Some(Verdict::NotJudged) => Self::Untouched,
            Some(_) => Self::Failing,
        }
    }
}

/// One row of `judge verify`.
#[derive(Clone, Debug)]
pub struct Verified {
    pub subject: Subject,
    pub expected: String,
    /// `None` if the submission was skipped.
    pub actual: Option<Verdict>,
    pub matches: bool,
    pub score: Option<Score>,
    pub slowest: Duration,
    pub message: Option<String>,
}

/// A failing input that `stress` found and saved.
#[derive(Clone, Debug)]
pub struct Counterexample {
    pub case: CaseReport,
    pub path: PathBuf,
    /// The `--seed` that finds it again.
    pub seed: u64,
    /// The generator's arguments for the input that was then shrunk.
    pub generator_seed: u32,
    pub size: u32,
    pub command: String,
    pub findings: Vec<Finding>,
    pub message: String,
}

/// How a solution's cost grows with its input.
#[derive(Clone, Debug)]
pub struct Growth {
    pub time: Option<f64>,
    pub memory: Option<f64>,
    pub message: String,
}
