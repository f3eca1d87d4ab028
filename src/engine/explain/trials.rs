//! Runs a solution on some of the tests of a case, and checks what it prints for them.

use std::ops::Range;

use anyhow::{Result, bail, ensure};

use crate::cache::Slot;
use crate::engine::formats::text_of;
use crate::engine::solution::Solution;
use crate::format::Split;
use crate::model::{Cancel, CaseReport, Data, Verdict};
use crate::problem::Case;

/// A failed case that holds many tests.
pub struct Trials<'a> {
    pub solution: &'a Solution,
    pub case: &'a Case,
    pub failure: &'a CaseReport,
    pub split: &'a Split<'a>,
    /// These two are of the whole case. The answer is empty if the case has none.
    pub output: &'a str,
    pub answer: &'a str,
    pub slot: &'a Slot,
    pub cancel: &'a Cancel,
}

/// A run on some of the tests.
#[derive(Default)]
pub struct Trial {
    pub output: String,
    /// Its message, if it crashed.
    pub crash: Option<String>,
}

/// A test that fails after the earlier ones, which pass together.
pub struct Suspect {
    pub index: usize,
    /// The run on the tests before it.
    pub before: Trial,
    /// The run on those tests and this one.
    pub with: Trial,
}

impl Suspect {
    /// What this test added to the output. `None` if it changed the output of earlier ones.
    pub fn own_output(&self) -> Option<String> {
        added(&self.before.output, &self.with.output)
    }

    /// Whether its output starts on the last line of the earlier tests.
    pub fn continues_a_line(&self) -> bool {
        let before = self.before.output.trim_end();
        let rest = self.with.output.strip_prefix(before).unwrap_or_default();
        let same_line = rest.lines().next().unwrap_or_default();
        !before.is_empty() && !same_line.trim().is_empty()
    }
}

impl Trials<'_> {
    /// How many tests the case has.
    pub fn count(&self) -> usize {
        self.split.tests.len()
    }

    /// Whether the case crashed.
    pub fn is_crash(&self) -> bool {
        self.failure.verdict == Verdict::RuntimeError
    }

    /// Whether the case is wrong only in its white space.
    pub fn is_in_space(&self) -> bool {
        let difference = self.failure.difference;
        difference.is_some_and(|position| position.token.is_none())
    }

    /// The case with only these tests, and no answer.
    pub fn case_of(&self, tests: Range<usize>) -> Case {
        self.case_with(self.split.with_only(tests), None)
    }

    /// The case with another input and answer.
    pub fn case_with(&self, input: String, answer: Option<&str>) -> Case {
        Case {
            input: Data::Bytes(input.into()),
            answer: answer.map(|answer| Data::Bytes(answer.into())),
            ..self.case.clone()
        }
    }

    /// Runs the solution on these tests.
    pub fn run(&self, tests: Range<usize>) -> Result<Trial> {
        let report = self
            .solution
            .run(&self.case_of(tests), self.slot, self.cancel)?;
        let crash = match report.verdict {
            Verdict::NotJudged => None,
            Verdict::RuntimeError => report.message,
            other => bail!("a part of the case gets {other}"),
        };
        let output = text_of(&Data::File(self.slot.path(Slot::OUTPUT)))?;
        Ok(Trial { output, crash })
    }

    /// A binary search over prefixes of the input. `fails` is given a number of tests and the run
    /// on them, and is taken to hold for all the tests.
    pub fn bisect(&self, fails: impl Fn(usize, &Trial) -> Result<bool>) -> Result<Suspect> {
        let mut failing = self.count();
        let mut suspect = Suspect {
            index: 0,
            before: Trial::default(),
            with: Trial {
                output: self.output.to_owned(),
                crash: None,
            },
        };
        if self.is_crash() {
            suspect.with.crash = self.failure.message.clone();
        }
        while failing - suspect.index > 1 {
            let middle = suspect.index.midpoint(failing);
            let trial = self.run(0..middle)?;
            if fails(middle, &trial)? {
                failing = middle;
                suspect.with = trial;
            } else {
                suspect.index = middle;
                suspect.before = trial;
            }
        }
        Ok(suspect)
    }

    /// As `bisect`, for a wrong output. `answer_for` gives the answer for a number of tests, and
    /// is also given their output. `None` if the runs do not print a start of the whole output.
    pub fn bisect_output(
        &self,
        answer_for: impl Fn(usize, &str) -> Result<String>,
    ) -> Result<Option<Suspect>> {
        let suspect = self.bisect(|tests, trial| {
            ensure!(trial.crash.is_none(), "a part of the case crashes");
            self.is_wrong(0..tests, &trial.output, &answer_for(tests, &trial.output)?)
        })?;
        let is_start = self.output.starts_with(suspect.with.output.trim_end());
        if !is_start || suspect.own_output().is_none() {
            return Ok(None);
        }
        Ok(Some(suspect))
    }

    /// Whether `output` is wrong for these tests, in the way that the case is. Blank lines at the
    /// end do not count, since they may belong to the next test.
    pub fn is_wrong(&self, tests: Range<usize>, output: &str, answer: &str) -> Result<bool> {
        let solution = self.solution;
        // Only a checker reads the input, which may be large.
        let mut input = String::new();
        if solution.has_checker() {
            input = self.split.with_only(tests);
        }
        let case = self.case_with(input, Some(&without_blank_end(answer)));
        let output = without_blank_end(output);
        let decision = solution.check_output(&case, output.as_bytes(), self.slot, self.cancel)?;
        ensure!(
            decision.verdict != Verdict::JudgeError,
            "the checker fails on a part of the case"
        );
        let is_in_space = decision.mismatch.is_some_and(|mismatch| mismatch.in_space);
        let counts = !is_in_space || self.is_in_space() || solution.has_checker();
        Ok(decision.verdict.is_wrong_output() && counts)
    }
}

/// What `longer` has after `shorter`, without the space between them, and without blank lines at
/// its end. `None` if it starts otherwise.
pub fn added(shorter: &str, longer: &str) -> Option<String> {
    let rest = longer.strip_prefix(shorter.trim_end())?;
    let space = &rest[..rest.len() - rest.trim_start().len()];
    let start = match space.rfind('\n') {
        Some(end) => end + 1,
        None if shorter.trim_end().is_empty() => 0,
        None => space.len(),
    };
    Some(without_blank_end(&rest[start..]))
}

/// `text` up to its last line that is not blank, with a line break after that.
fn without_blank_end(text: &str) -> String {
    let end = text.trim_end().len();
    if end == 0 {
        return String::new();
    }
    let line_end = text[end..].find('\n').map_or(text.len(), |at| end + at);
    format!("{}\n", &text[..line_end])
}
