//! The report on one case.

use std::path::PathBuf;

use serde::Serialize;

use super::evidence::{Capture, Evidence, Position};
use super::finding::{Hint, ManyAnswers};
use super::score::Points;
use super::units::{ByteSize, Limits, Usage};
use super::verdict::Verdict;
use super::wire;

/// How one case went. As JSON, it is the `case` event.
#[derive(Clone, Debug, Serialize)]
pub struct CaseReport {
    #[serde(rename = "case")]
    pub name: String,
    pub verdict: Verdict,
    #[serde(flatten, serialize_with = "wire::usage")]
    pub usage: Usage,
    #[serde(rename = "time_limit_ms", serialize_with = "wire::time_limit")]
    pub limits: Limits,
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Capture::is_empty")]
    pub stderr: Capture,
    /// The user's own file, or else the copy in the evidence.
    #[serde(serialize_with = "wire::optional_path")]
    pub input_path: Option<PathBuf>,
    /// As `input_path`.
    #[serde(serialize_with = "wire::optional_path")]
    pub answer_path: Option<PathBuf>,
    /// The last pass that ran, if the problem has several.
    pub pass: Option<u32>,
    /// Where the output first differs from the answer.
    #[serde(flatten)]
    pub difference: Option<Position>,
    /// Only the failures that may be shown have it.
    #[serde(flatten)]
    pub evidence: Option<Evidence>,
    #[serde(serialize_with = "wire::optional_text")]
    pub hint: Option<Hint>,
    #[serde(rename = "advice", serialize_with = "wire::optional_text")]
    pub many_answers: Option<ManyAnswers>,
    #[serde(flatten)]
    pub generated: Option<GeneratedInput>,
    /// What a checker awarded.
    #[serde(skip)]
    pub points: Option<Points>,
    /// A build with checks ran out of time or memory, which says nothing about the judge build.
    #[serde(skip)]
    pub is_inconclusive: bool,
    /// The output may be wrong, and only the site can say. Either the checker has left the score to
    /// it, or there is no checker for a problem with several right answers.
    #[serde(skip)]
    pub is_undecided: bool,
    /// The user has just typed this case, and wants to see it.
    #[serde(skip)]
    pub is_focus: bool,
    /// The solution used the files that it names, in place of stdin and stdout.
    #[serde(skip)]
    pub used_named_files: bool,
    /// Of the output of a run with no fault: in the proof of a bundle, or if the user may accept it.
    #[serde(skip)]
    pub output_hash: Option<[u8; 32]>,
}

/// An input that `scale` made.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct GeneratedInput {
    /// The generator's `SIZE`.
    pub size: u32,
    pub input_bytes: ByteSize,
}

impl CaseReport {
    /// A report with no measurements and no files.
    pub fn new(name: String, verdict: Verdict, limits: Limits, message: Option<String>) -> Self {
        Self {
            name,
            verdict,
            usage: Usage::default(),
            limits,
            message,
            stderr: Capture::default(),
            input_path: None,
            answer_path: None,
            pass: None,
            difference: None,
            evidence: None,
            hint: None,
            many_answers: None,
            generated: None,
            points: None,
            is_inconclusive: false,
            is_undecided: false,
            is_focus: false,
            used_named_files: false,
            output_hash: None,
        }
    }

    /// A sort key that puts the case to show in full first. Among failures, that is the one with the
    /// smallest input, since it is the easiest to read.
    pub fn reading_order(&self) -> (u8, u64) {
        let size = self
            .evidence
            .as_ref()
            .map_or(u64::MAX, |it| it.input_size.0);
        if self.is_focus && self.evidence.is_some() {
            (0, 0)
        } else if self.verdict.is_failure() {
            (1, size)
        } else if self.is_undecided {
            (2, size)
        } else {
            (3, u64::from(self.evidence.is_none()))
        }
    }

    /// Whether it ran with no fault, and only lacks an answer.
    pub fn is_unanswered(&self) -> bool {
        self.verdict == Verdict::NotJudged && !self.is_undecided && !self.is_inconclusive
    }

    /// Whether its output differs from the answer, which is only one of the right ones.
    pub fn has_other_answer(&self) -> bool {
        self.is_undecided && self.difference.is_some()
    }

    /// Whether it got `TLE` for computing, and not for sleeping or waiting.
    pub fn computed_too_long(&self) -> bool {
        self.verdict == Verdict::TimeLimit && self.usage.cpu >= self.limits.time
    }

    /// Its message, after its name.
    pub fn named_message(&self) -> String {
        let message = self.message.as_deref().unwrap_or_default();
        format!("{}: {message}", self.name)
    }
}
