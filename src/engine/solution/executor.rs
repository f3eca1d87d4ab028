//! The interface between grading and the code that starts processes.

use std::path::PathBuf;

use anyhow::Result;

use crate::cache::Slot;
use crate::model::{Cancel, Capture, Hint, Mismatch, Points, Transcript, Usage, Verdict};
use crate::problem::Case;

/// A way to run a solution on a case. Unit tests use one that starts no process.
pub trait Executor: Send + Sync {
    /// Runs the solution, and leaves what it printed at `job.output`.
    fn execute(&self, job: &Job) -> Result<Executed>;

    /// False once someone has deleted the program from the cache.
    fn is_present(&self) -> bool;
}

/// One case, with its files in clean form. They last until the slot is used again.
#[derive(Clone)]
pub struct Job<'a> {
    pub case: &'a Case,
    pub input: PathBuf,
    pub output: PathBuf,
    pub answer: Option<PathBuf>,
    /// Whether another pass is known to follow, so that no points are given yet.
    pub has_next_pass: bool,
    pub slot: &'a Slot,
    pub cancel: &'a Cancel,
}

impl<'a> Job<'a> {
    /// Cleans the files of `case`.
    pub fn new(case: &'a Case, slot: &'a Slot, cancel: &'a Cancel) -> Result<Self> {
        let input = slot.clean(&case.input, "input")?;
        let answer = match &case.answer {
            Some(answer) => Some(slot.clean(answer, "answer")?),
            None => None,
        };
        Ok(Self {
            case,
            input,
            output: slot.path(Slot::OUTPUT),
            answer,
            has_next_pass: false,
            slot,
            cancel,
        })
    }
}

/// How a solution ran on a case.
#[derive(Default)]
pub struct Executed {
    pub usage: Usage,
    pub stderr: Capture,
    /// What the run itself decided: a fault, or an interactor's verdict.
    pub decision: Option<Decision>,
    pub transcript: Option<Transcript>,
    pub used_named_files: bool,
    /// The last pass that ran, if the problem has several.
    pub pass: Option<Pass>,
}

/// One run of a solution that runs several times on a case.
pub struct Pass {
    /// From 1.
    pub number: u32,
    pub input: PathBuf,
}

/// A verdict on one case, and its reasons.
pub struct Decision {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub mismatch: Option<Mismatch>,
    pub points: Option<Points>,
    pub hint: Option<Hint>,
    /// The program ran out of time, memory or stack, which a build with checks does sooner.
    pub is_exhaustion: bool,
    /// As in `CaseReport`.
    pub is_undecided: bool,
    /// A Kattis validator has accepted the output, and has written the input of another pass.
    pub wants_next_pass: bool,
}

impl Decision {
    /// A decision with no mismatch to show.
    pub fn new(verdict: Verdict, message: impl Into<Option<String>>) -> Self {
        Self {
            verdict,
            message: message.into(),
            mismatch: None,
            points: None,
            hint: None,
            is_exhaustion: false,
            is_undecided: false,
            wants_next_pass: false,
        }
    }

    /// For a program that ran out of time, memory or stack.
    pub fn exhaustion(verdict: Verdict, message: String) -> Self {
        Self {
            is_exhaustion: true,
            ..Self::new(verdict, message)
        }
    }
}
